//! Finds the parts of an expression whose value other policies, or later turns of a loop, may ask for again.
//!
//! Such a part names no variable of a macro around it. It is known by a hash of its tree, in which each of `variables`
//! counts as its definition, so equal parts of different policies have one fingerprint.

use std::{
    hash::{BuildHasher, Hash, Hasher, RandomState},
    mem, ptr,
    sync::LazyLock,
};

use super::{
    Program,
    environment::VARIABLES,
    run::Value,
    tree::{Access, Expr, Fingerprint, Item, Op, SharedPart},
};

/// Secret, so that nobody can write two expressions with one fingerprint.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

/// A smaller part is run as quickly as it is looked up.
const MIN_NODES: usize = 3;

/// Gives the fingerprint of one of `variables`, if it has one.
type Definitions<'d> = &'d dyn Fn(&str) -> Option<Fingerprint>;

/// What is known of a part once its operands have been seen.
struct Part {
    /// `None` if its value depends on more than the request and the parameters.
    fingerprint: Option<Fingerprint>,
    /// How many variables of the macros around it are within its reach.
    outer_locals: usize,
    /// Those of `variables` that it names, up to two.
    variables: Vec<String>,
    nodes: usize,
    /// It joins conditions or goes through data, as is a policy's own business. Its operands are likelier to recur.
    is_particular: bool,
}

impl Program {
    /// Marks the parts that a [`Memo`](super::Memo) keeps. A variable's definition is one as a whole.
    pub fn share(&mut self, is_variable: bool, definitions: Definitions) -> Option<Fingerprint> {
        let part = visit(&mut self.expr, definitions, &mut self.bytes);
        if is_variable || !part.is_particular {
            part.mark(&mut self.expr, &mut self.bytes);
        }
        part.fingerprint
    }
}

impl Part {
    fn can_be_shared(&self) -> bool {
        self.fingerprint.is_some() && self.outer_locals == 0 && self.variables.len() <= 1
    }

    fn mark(&self, expr: &mut Expr, bytes: &mut usize) {
        let is_worth_it = self.can_be_shared() && self.nodes >= MIN_NODES && expr.constant().is_none();
        let Some(fingerprint) = self.fingerprint.filter(|_| is_worth_it) else { return };
        let inner = Expr { op: mem::replace(&mut expr.op, Op::Literal(Value::Null)), sort: expr.sort };
        let variable = self.variables.first().cloned();
        *bytes += size_of::<SharedPart>() + variable.as_ref().map_or(0, String::len);
        expr.op = Op::Shared(Box::new(SharedPart { fingerprint, variable, expr: inner }));
    }
}

/// Marks the largest parts below `expr` that can be shared, unless it is one itself.
fn visit(expr: &mut Expr, definitions: Definitions, bytes: &mut usize) -> Part {
    let mut hasher = HASHER.build_hasher();
    let (mut is_pure, mut reads_params) = (hash_node(&expr.op, &mut hasher).is_some(), false);
    let mut part = Part { fingerprint: None, outer_locals: 0, variables: Vec::new(), nodes: 1, is_particular: false };
    let mut include = |fingerprint: Option<Fingerprint>| {
        fingerprint.map(|it| it.hash).hash(&mut hasher);
        is_pure &= fingerprint.is_some();
        reads_params |= fingerprint.is_some_and(|it| it.reads_params);
    };
    match &expr.op {
        Op::Local(depth) => part.outer_locals = depth + 1,
        Op::Global(name) => include(Some(Fingerprint { hash: 0, reads_params: *name == "params" })),
        Op::Select(operand, name, _) if matches!(operand.op, Op::Global(VARIABLES)) => {
            include(definitions(name.written()));
            part.variables.push(name.written().to_owned());
        }
        Op::Logic { .. } => part.is_particular = true,
        Op::Loop(r#loop) => part.is_particular = r#loop.range.constant().is_none(),
        _ => {}
    }
    // A run tells by an operand's own form whether it is optional, a pattern or a constant.
    let keeps_operands = matches!(expr.op, Op::Select(..) | Op::Folded(..) | Op::Pattern(..) | Op::Lookup(..));
    let mut inner = Vec::new();
    for (operand, locals) in operands(&mut expr.op) {
        let found = visit(operand, definitions, bytes);
        include(found.fingerprint);
        part.outer_locals = part.outer_locals.max(found.outer_locals.saturating_sub(locals));
        part.nodes += found.nodes;
        part.is_particular |= found.is_particular;
        for name in &found.variables {
            if part.variables.len() < 2 && !part.variables.contains(name) {
                part.variables.push(name.clone());
            }
        }
        inner.push((operand, found));
    }
    part.fingerprint = is_pure.then(|| Fingerprint { hash: hasher.finish(), reads_params });
    if !keeps_operands && (part.is_particular || !part.can_be_shared()) {
        for (operand, found) in
            inner.into_iter().filter(|(operand, it)| !it.is_particular && !is_optional_field(operand))
        {
            found.mark(operand, bytes);
        }
    }
    part
}

fn is_optional_field(expr: &Expr) -> bool {
    matches!(expr.op, Op::Select(.., Access::Optional))
}

/// Hashes all of a node but its operands. `None` for one that asks the cluster.
fn hash_node(op: &Op, hasher: &mut impl Hasher) -> Option<()> {
    mem::discriminant(op).hash(hasher);
    match op {
        Op::Lookup(..) | Op::Shared(_) => return None,
        Op::Literal(value) => hash_literal(value, hasher)?,
        Op::Global(name) => name.hash(hasher),
        Op::Local(depth) => depth.hash(hasher),
        Op::Select(_, name, access) => (name.written(), *access as u8).hash(hasher),
        Op::Call(overloads, _) => Vec::from_iter(overloads.iter().map(|it| ptr::from_ref(*it))).hash(hasher),
        Op::Logic { decisive: flag, .. } | Op::Fallback { unwraps: flag, .. } => flag.hash(hasher),
        Op::List(items) => items.iter().for_each(|item| item.is_optional.hash(hasher)),
        Op::Map(entries) => entries.iter().for_each(|(_, item)| item.is_optional.hash(hasher)),
        Op::Struct(name, fields) => {
            name.hash(hasher);
            fields.iter().for_each(|(field, item)| (field, item.is_optional).hash(hasher));
        }
        Op::Loop(it) => (it.gives as u8, it.has_two_variables, it.filter.is_some()).hash(hasher),
        Op::Bind(binding, _) => (*binding as u8).hash(hasher),
        Op::Folded(..) | Op::Pattern(..) | Op::Conditional(_) => {}
    }
    Some(())
}

fn hash_literal(value: &Value, hasher: &mut impl Hasher) -> Option<()> {
    mem::discriminant(value).hash(hasher);
    match value {
        Value::Null => {}
        Value::Bool(value) => value.hash(hasher),
        Value::Int(number) => number.hash(hasher),
        Value::Uint(number) => number.hash(hasher),
        Value::Double(number) => number.to_bits().hash(hasher),
        Value::String(text) => (**text).hash(hasher),
        Value::Bytes(bytes) => bytes.hash(hasher),
        Value::Type(name) => name.hash(hasher),
        _ => return None,
    }
    Some(())
}

/// Each with the number of variables that the node declares for it.
fn operands(op: &mut Op) -> Vec<(&mut Expr, usize)> {
    fn plain<'e>(operands: impl IntoIterator<Item = &'e mut Expr>) -> Vec<(&'e mut Expr, usize)> {
        operands.into_iter().map(|operand| (operand, 0)).collect()
    }
    match op {
        Op::Literal(_) | Op::Global(_) | Op::Local(_) | Op::Shared(_) => Vec::new(),
        Op::Folded(_, operand) | Op::Pattern(_, operand) | Op::Select(operand, ..) => plain([&mut **operand]),
        Op::Call(_, operands) | Op::Lookup(_, operands) | Op::Logic { terms: operands, .. } => plain(operands),
        Op::Conditional(operands) => plain(operands.iter_mut()),
        Op::Fallback { options, .. } => plain(options.iter_mut()),
        Op::List(items) => plain(items.iter_mut().map(|item| &mut item.value)),
        Op::Map(entries) => plain(entries.iter_mut().flat_map(|(key, Item { value, .. })| [key, value])),
        Op::Struct(_, fields) => plain(fields.iter_mut().map(|(_, item)| &mut item.value)),
        Op::Loop(r#loop) => {
            let locals = 1 + usize::from(r#loop.has_two_variables);
            let turn = r#loop.filter.iter_mut().chain([&mut r#loop.body]).map(|operand| (operand, locals));
            [(&mut r#loop.range, 0)].into_iter().chain(turn).collect()
        }
        Op::Bind(_, operands) => operands.iter_mut().zip([0, 1]).collect(),
    }
}
