//! Which parts of a global some expressions can read, told from their syntax. In doubt, it is more rather than less.

use std::collections::BTreeMap;

use cel::{
    IdedExpr,
    common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators},
};

use super::{properties::unescape, syntax::parse};

const VARIABLES: &str = "variables";
const RESOURCE: &str = "resource";
const ITEMS: &str = "items";

#[derive(Hash)]
pub enum Reads {
    Whole,
    /// Whether the value is there, and these members of it.
    Members(BTreeMap<String, Reads>),
}

/// One call of Kyverno's `resource.Get` or `resource.List`.
pub struct LookupReads {
    pub is_list: bool,
    /// Those that are written out.
    pub arguments: Vec<Option<String>>,
    /// Of each object that it finds.
    pub reads: Reads,
}

impl LookupReads {
    pub fn of<'a>(
        variables: impl IntoIterator<Item = (&'a str, &'a str)>,
        expressions: impl IntoIterator<Item = &'a str>,
    ) -> Vec<Self> {
        let ReadFinder { mut reads, lookups, .. } = ReadFinder::run(RESOURCE, variables, expressions);
        let with_reads = |(number, lookup): (usize, Self)| {
            let mut found = reads.take(&number.to_string());
            Self { reads: if lookup.is_list { found.take(ITEMS) } else { found }, ..lookup }
        };
        lookups.into_iter().enumerate().map(with_reads).collect()
    }
}

impl Reads {
    const PRESENCE: Self = Self::Members(BTreeMap::new());

    /// `variables` are the names and expressions of a policy's variables, in their order.
    pub fn of<'a>(
        global: &str,
        variables: impl IntoIterator<Item = (&'a str, &'a str)>,
        expressions: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        ReadFinder::run(global, variables, expressions).reads
    }

    fn take(&mut self, key: &str) -> Self {
        match self {
            Self::Whole => Self::Whole,
            Self::Members(members) => members.remove(key).unwrap_or(Self::PRESENCE),
        }
    }

    /// `None` if nothing reads it.
    pub fn member(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Whole => Some(self),
            Self::Members(members) => members.get(key),
        }
    }

    fn add(&mut self, path: &[String], read: &Self) {
        match (self, path) {
            (Self::Members(members), [key, rest @ ..]) => {
                // In an object a name may be escaped, and in a map it is not.
                if let Some(plain) = unescape(key).filter(|plain| plain != key) {
                    members.insert(plain.into_owned(), Self::Whole);
                }
                members.entry(key.clone()).or_insert(Self::PRESENCE).add(rest, read);
            }
            (reads, []) if matches!(read, Self::Whole) => *reads = Self::Whole,
            _ => {}
        }
    }
}

/// The keys that lead from the global to the value of an expression. `None` if it is no part of the global.
type KeyPath = Option<Vec<String>>;

struct ReadFinder<'a, 'v> {
    global: &'a str,
    /// The variables that stand for a part of the global.
    aliases: BTreeMap<&'v str, Vec<String>>,
    /// The variables of the loops around a node that go through what a lookup has listed.
    items: Vec<(String, Vec<String>)>,
    /// The result of each counts as a member of the global, under its number.
    lookups: Vec<LookupReads>,
    reads: Reads,
}

impl<'a, 'v> ReadFinder<'a, 'v> {
    fn run(
        global: &'a str,
        variables: impl IntoIterator<Item = (&'v str, &'v str)>,
        expressions: impl IntoIterator<Item = &'v str>,
    ) -> Self {
        let (aliases, items, lookups) = Default::default();
        let mut finder = Self { global, aliases, items, lookups, reads: Reads::PRESENCE };
        for (name, source) in variables {
            let path = finder.source(source);
            finder.aliases.extend(path.map(|path| (name, path)));
        }
        for source in expressions {
            let path = finder.source(source);
            finder.read(path, Reads::Whole);
        }
        finder
    }

    fn source(&mut self, source: &str) -> KeyPath {
        match parse(source) {
            Ok(tree) => self.visit(&tree),
            Err(_) => {
                let may_read = source.contains(self.global) || source.contains(VARIABLES);
                self.read(may_read.then(Vec::new), Reads::Whole)
            }
        }
    }

    /// Notes how a value is used. What that use gives is no part of the global.
    fn read(&mut self, path: KeyPath, read: Reads) -> KeyPath {
        self.reads.add(&path?, &read);
        None
    }

    fn read_whole<'e>(&mut self, nodes: impl IntoIterator<Item = &'e IdedExpr>) -> KeyPath {
        for node in nodes {
            let path = self.visit(node);
            self.read(path, Reads::Whole);
        }
        None
    }

    /// A path that it returns is noted as present. What more is read of it is for the caller to say.
    fn visit(&mut self, node: &IdedExpr) -> KeyPath {
        match &node.expr {
            Expr::Ident(name) if let Some((_, path)) = self.items.iter().rfind(|it| it.0 == *name) => {
                Some(path.clone())
            }
            Expr::Ident(_) if self.global != RESOURCE && is_named(node, self.global) => Some(Vec::new()),
            Expr::Ident(_) if is_named(node, VARIABLES) => {
                self.aliases.values().for_each(|path| self.reads.add(path, &Reads::Whole));
                None
            }
            Expr::Select(select) => self.member(&select.operand, &select.field).filter(|_| !select.test),
            Expr::Call(call) => self.call(call),
            Expr::List(list) => self.read_whole(&list.elements),
            Expr::Map(map) => self.read_whole(map.entries.iter().flat_map(|entry| parts_of(&entry.expr))),
            Expr::Struct(object) => self.read_whole(object.entries.iter().flat_map(|entry| parts_of(&entry.expr))),
            Expr::Comprehension(fold) => self.fold(fold),
            Expr::Ident(_) | Expr::Literal(_) | Expr::Unspecified => None,
        }
    }

    /// The items of a lookup and each one of them have the same path, so a loop reads only what its body does.
    fn fold(&mut self, fold: &ComprehensionExpr) -> KeyPath {
        let range = self.visit(&fold.iter_range);
        let Some(path) = range.clone().filter(|path| self.is_listed(path)) else {
            // Its variable may hide that of an outer loop, whose item is then taken to be read whole.
            let hidden = self.items.iter().rfind(|it| it.0 == fold.iter_var).map(|it| it.1.clone());
            self.read(hidden, Reads::Whole);
            self.read(range, Reads::Whole);
            return self.read_whole([&fold.accu_init, &fold.loop_cond, &fold.loop_step, &fold.result]);
        };
        self.items.push((fold.iter_var.clone(), path));
        let filter = filter_of(fold);
        self.read_whole([filter.unwrap_or(&fold.loop_step)]);
        self.items.pop();
        filter.and(range)
    }

    fn is_listed(&self, path: &[String]) -> bool {
        let is_list =
            |number: &str| number.parse().ok().and_then(|it: usize| self.lookups.get(it)).map(|it| it.is_list);
        matches!(path, [number, items] if items == ITEMS && is_list(number) == Some(true))
    }

    fn member(&mut self, holder: &IdedExpr, key: &str) -> KeyPath {
        if is_named(holder, VARIABLES) {
            return self.aliases.get(key).cloned();
        }
        let mut path = self.visit(holder)?;
        path.push(key.to_owned());
        self.reads.add(&path, &Reads::PRESENCE);
        Some(path)
    }

    fn call(&mut self, call: &CallExpr) -> KeyPath {
        use operators::{EQUALS, IN, INDEX, NOT_EQUALS, OPT_INDEX, OPT_SELECT};
        let is_null = |node: &IdedExpr| matches!(node.expr, Expr::Literal(LiteralValue::Null));
        match (call.target.as_deref(), call.func_name.as_str(), call.args.as_slice()) {
            (None, INDEX | OPT_INDEX | OPT_SELECT, [holder, key]) if let Some(key) = literal(key) => {
                self.member(holder, key)
            }
            (None, IN, [key, holder]) if let Some(key) = literal(key) => self.member(holder, key).and(None),
            (None, EQUALS | NOT_EQUALS, [value, other] | [other, value]) if is_null(other) => {
                self.visit(value).and(None)
            }
            (Some(target), verb @ ("Get" | "get" | "List" | "list"), arguments)
                if self.global == RESOURCE && is_named(target, RESOURCE) =>
            {
                self.read_whole(arguments);
                let arguments = arguments.iter().map(|it| literal(it).map(str::to_owned)).collect();
                let is_list = verb.eq_ignore_ascii_case("list");
                self.lookups.push(LookupReads { is_list, arguments, reads: Reads::PRESENCE });
                Some(vec![(self.lookups.len() - 1).to_string()])
            }
            (Some(value), "size", []) | (None, "size", [value]) => {
                let path = self.visit(value).filter(|path| !self.is_listed(path));
                self.read(path, Reads::Whole)
            }
            (Some(optional), "hasValue", []) => self.visit(optional).and(None),
            (Some(optional), "value" | "orValue", fallback) => {
                self.read_whole(fallback);
                self.visit(optional)
            }
            (target, _, arguments) => self.read_whole(target.into_iter().chain(arguments)),
        }
    }
}

/// The condition of a loop that is a `filter`.
fn filter_of(fold: &ComprehensionExpr) -> Option<&IdedExpr> {
    let Expr::Call(CallExpr { args, .. }) = &fold.loop_step.expr else { return None };
    let [condition, IdedExpr { expr: Expr::Call(append), .. }, _] = args.as_slice() else { return None };
    let Expr::List(appended) = &append.args.last()?.expr else { return None };
    matches!(&appended.elements[..], [item] if is_named(item, &fold.iter_var)).then_some(condition)
}

fn is_named(node: &IdedExpr, name: &str) -> bool {
    matches!(&node.expr, Expr::Ident(written) if written.trim_start_matches('.') == name)
}

fn literal(node: &IdedExpr) -> Option<&str> {
    match &node.expr {
        Expr::Literal(LiteralValue::String(text)) => Some(text.inner()),
        _ => None,
    }
}

fn parts_of(entry: &EntryExpr) -> Vec<&IdedExpr> {
    match entry {
        EntryExpr::StructField(field) => vec![&field.value],
        EntryExpr::MapEntry(entry) => vec![&entry.key, &entry.value],
    }
}

#[cfg(test)]
mod tests {
    use super::{LookupReads, Reads};

    /// `*` is a whole value.
    fn spelled(reads: &Reads) -> String {
        let Reads::Members(members) = reads else { return "*".into() };
        format!("({})", Vec::from_iter(members.iter().map(|(key, it)| format!("{key}{}", spelled(it)))).join(" "))
    }

    #[test]
    fn a_lookup_reads_what_is_read_of_its_result_or_of_its_items() {
        let variables = [("pods", "resource.List('v1', 'pods', object.metadata.namespace).items")];
        for (expression, wanted) in [
            ("size(variables.pods) < 3", "()"),
            ("variables.pods.all(it, it.spec.nodeName != '')", "(spec(nodeName*))"),
            ("variables.pods.filter(it, has(it.a)).map(it, it.b).size() > 1", "(a() b*)"),
            ("variables.pods.all(it, object.list.all(it, it.a))", "*"),
            ("variables.pods[0].a", "*"),
            ("resource.get('v1', 'configmaps', 'a', 'b').data.c", "() (data(c*))"),
        ] {
            let reads = LookupReads::of(variables, [expression]);
            assert_eq!(Vec::from_iter(reads.iter().map(|it| spelled(&it.reads))).join(" "), wanted, "{expression}");
        }
    }

    #[test]
    fn an_expression_reads_the_keys_that_it_names_and_in_doubt_all() {
        let variables = [("data", "params.?data.orValue({})"), ("most", "int(params.spec.most)"), ("other", "object")];
        for (expression, wanted) in [
            ("object.params.a == 'params.b' || params == null", "data()"),
            ("params.data.a == params['data'][?'b.c'].orValue(params.data.d)", "data(a* b.c* d*)"),
            ("has(params.data.a) && 'b' in params.data && params.data.?c.hasValue()", "data(a() b() c())"),
            ("variables.data.a < variables.other.b", "data(a*)"),
            ("params.data.a__dash__b == 1", "data(a-b* a__dash__b*)"),
            ("object.all(it, [{'k': Object{a: .params.data.a}}] == it)", "data(a*)"),
            ("params.data[object.kind] == 'a'", "data*"),
            ("params.data.exists(key, key == 'a')", "data*"),
            ("(true ? variables.data : {}).a", "data*"),
            ("params.?data.optMap(it, it.a)", "data*"),
            ("dyn(variables).data.a", "data*"),
        ] {
            let reads = Reads::of("params", variables, [expression]);
            assert_eq!(spelled(&reads), format!("({wanted} spec(most*))"), "{expression}");
        }
        for expression in ["cel.bind(it, params, it.a)", "[params].all(it, it.a)", "params.a +", "size(params)"] {
            assert_eq!(spelled(&Reads::of("params", [], [expression])), "*", "{expression}");
        }
    }
}
