//! Questions about a term of Rego.

use regorus::{Value, unstable::Expr};

/// One step of a reference, such as `.name` or `[i]`.
pub enum RefStep<'e> {
    Key(&'e str),
    Index(&'e Expr),
}

impl<'e> RefStep<'e> {
    pub fn key(&self) -> Option<&'e str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }

    pub fn index(self) -> Option<&'e Expr> {
        if let Self::Index(index) = self { Some(index) } else { None }
    }
}

/// What a reference starts from, and its steps.
pub fn steps_of(mut term: &Expr) -> (&Expr, Vec<RefStep<'_>>) {
    let mut steps = Vec::new();
    loop {
        let (holder, step) = match term {
            Expr::RefDot { refr, field: (field, _), .. } => (refr, RefStep::Key(field.text())),
            Expr::RefBrack { refr, index, .. } => match &**index {
                Expr::String { value: Value::String(key), .. } => (refr, RefStep::Key(key)),
                index => (refr, RefStep::Index(index)),
            },
            root => return (root, steps.into_iter().rev().collect()),
        };
        steps.push(step);
        term = holder;
    }
}

/// A reference of plain names, with dots between them.
pub fn path_of(term: &Expr) -> Option<String> {
    let (Expr::Var { span, .. }, steps) = steps_of(term) else { return None };
    let is_name = |key: &&str| key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let names = steps.iter().map(|step| step.key().filter(is_name));
    Some([Some(span.text())].into_iter().chain(names).collect::<Option<Vec<_>>>()?.join("."))
}

pub fn is_scalar(term: &Expr) -> bool {
    use Expr::{Bool, Null, Number, RawString, String};
    matches!(term, String { .. } | RawString { .. } | Number { .. } | Bool { .. } | Null { .. })
}

pub fn is_constant(term: &Expr) -> bool {
    parts_of(term).map_or(is_scalar(term), |parts| parts.into_iter().all(is_constant))
}

/// How many named variables a pattern has.
pub fn variables_in(term: &Expr) -> usize {
    let is_named = matches!(term, Expr::Var { span, .. } if span.text() != "_");
    parts_of(term).map_or(is_named.into(), |parts| parts.into_iter().map(variables_in).sum())
}

/// `None` unless it is the literal of a collection.
fn parts_of(term: &Expr) -> Option<Vec<&Expr>> {
    match term {
        Expr::Array { items, .. } | Expr::Set { items, .. } => Some(items.iter().map(|item| &**item).collect()),
        Expr::Object { fields, .. } => Some(fields.iter().flat_map(|(_, key, value)| [&**key, &**value]).collect()),
        _ => None,
    }
}
