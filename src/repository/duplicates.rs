//! An object that is defined twice for one cluster: applying the second overwrites the first.

use std::collections::HashMap;

use crate::{
    engine::{Outcome, Verdict},
    field::{Path::Root, Warning},
};

/// Warns on each later definition, and says where the first is.
pub fn warn(pool: &mut [Verdict]) {
    if pool.len() < 2 {
        return;
    }
    let mut firsts: HashMap<_, &Verdict> = HashMap::new();
    let mut repeats = Vec::new();
    for (index, verdict @ Verdict { object, outcome, .. }) in pool.iter().enumerate() {
        if object.name.is_empty() || object.kind.is_empty() || *outcome == Outcome::Skipped {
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
