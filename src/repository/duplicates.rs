//! An object that is defined twice for one cluster: applying the second overwrites the first.

use std::collections::HashMap;

use crate::{
    engine::{Operation, Outcome, Verdict},
    field::{Path::Root, Warning},
};

/// Warns on each later definition, and says where the first is.
pub fn warn<'v>(pool: impl IntoIterator<Item = &'v mut Verdict>) {
    let mut pool = Vec::from_iter(pool);
    let mut firsts: HashMap<_, &Verdict> = HashMap::new();
    let mut repeats = Vec::new();
    for (index, verdict @ Verdict { object, outcome, .. }) in pool.iter().map(|verdict| &**verdict).enumerate() {
        if object.name.is_empty()
            || object.kind.is_empty()
            || *outcome == Outcome::Skipped
            || verdict.operation == Operation::Delete
        {
            continue;
        }
        let first = *firsts.entry((object.group(), &object.kind, &object.namespace, &object.name)).or_insert(verdict);
        if !std::ptr::eq(first, verdict) {
            let line = first.position.map_or(1, |position| position.line);
            let source = if first.source == verdict.source { "this source" } else { &first.source };
            repeats.push((index, format!("this object is also defined at line {line} of {source:.200}; keep one")));
        }
    }
    for (index, detail) in repeats {
        let verdict = &mut pool[index];
        let warning = Warning::new("duplicate-object", detail, verdict.position);
        verdict.warnings.push(warning.at(Root("metadata.name")));
    }
}
