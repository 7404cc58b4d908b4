//! Which parts of a global some expressions can read, told from their syntax. In doubt, it is more rather than less.

use std::collections::BTreeMap;

use cel::{
    IdedExpr,
    common::ast::{CallExpr, EntryExpr, Expr, LiteralValue, operators},
};

use super::{properties::unescape, syntax::parse};

const VARIABLES: &str = "variables";

pub enum Reads {
    Whole,
    /// Whether the value is there, and these members of it.
    Members(BTreeMap<String, Reads>),
}

impl Reads {
    const PRESENCE: Self = Self::Members(BTreeMap::new());

    /// `variables` are the names and expressions of a policy's variables, in their order.
    pub fn of<'a>(
        global: &str,
        variables: impl IntoIterator<Item = (&'a str, &'a str)>,
        expressions: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut finder = ReadFinder { global, aliases: BTreeMap::new(), reads: Self::PRESENCE };
        for (name, source) in variables {
            let path = finder.source(source);
            finder.aliases.extend(path.map(|path| (name, path)));
        }
        for source in expressions {
            let path = finder.source(source);
            finder.read(path, Self::Whole);
        }
        finder.reads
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
    reads: Reads,
}

impl ReadFinder<'_, '_> {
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
            Expr::Ident(_) if is_named(node, self.global) => Some(Vec::new()),
            Expr::Ident(_) if is_named(node, VARIABLES) => {
                self.aliases.values().for_each(|path| self.reads.add(path, &Reads::Whole));
                None
            }
            Expr::Select(select) => self.member(&select.operand, &select.field).filter(|_| !select.test),
            Expr::Call(call) => self.call(call),
            Expr::List(list) => self.read_whole(&list.elements),
            Expr::Map(map) => self.read_whole(map.entries.iter().flat_map(|entry| parts_of(&entry.expr))),
            Expr::Struct(object) => self.read_whole(object.entries.iter().flat_map(|entry| parts_of(&entry.expr))),
            Expr::Comprehension(it) => {
                self.read_whole([&it.iter_range, &it.accu_init, &it.loop_cond, &it.loop_step, &it.result])
            }
            Expr::Ident(_) | Expr::Literal(_) | Expr::Unspecified => None,
        }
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
            (Some(optional), "hasValue", []) => self.visit(optional).and(None),
            (Some(optional), "value" | "orValue", fallback) => {
                self.read_whole(fallback);
                self.visit(optional)
            }
            (target, _, arguments) => self.read_whole(target.into_iter().chain(arguments)),
        }
    }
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
    use super::Reads;

    /// `*` is a whole value.
    fn spelled(reads: &Reads) -> String {
        let Reads::Members(members) = reads else { return "*".into() };
        format!("({})", Vec::from_iter(members.iter().map(|(key, it)| format!("{key}{}", spelled(it)))).join(" "))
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
