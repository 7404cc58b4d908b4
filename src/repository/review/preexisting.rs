//! The findings that the base has too.

use std::collections::{HashMap, HashSet};

use super::{
    builds::NOT_RENDERED,
    outcome::{Change, Review},
    unknown_kinds::UNKNOWN_KIND,
};
use crate::{
    engine::{Operation, Outcome, Verdict},
    field::FieldError,
};

/// An object of a cluster is known by its name, wherever its file is. Anything else is known by its build or its file too.
fn key_of(Verdict { cluster, object, source, deployed_by, .. }: &Verdict) -> [&str; 6] {
    let place = match deployed_by.first() {
        _ if !object.name.is_empty() && !cluster.is_empty() => "",
        Some(build) => &build.name,
        None => source,
    };
    [cluster, object.group(), &object.kind, &object.namespace, &object.name, place]
}

pub fn mark(verdicts: &mut [Verdict], of_base: &[Verdict], changes: &[Change]) {
    let changed: HashSet<_> = changes.iter().map(|it| (&it.cluster, &it.object)).collect();
    let mut before = HashMap::<_, Vec<_>>::new();
    of_base.iter().for_each(|verdict| before.entry(key_of(verdict)).or_default().push(verdict));
    for verdict in verdicts.iter_mut().filter(|verdict| verdict.operation != Operation::Delete) {
        let Some(before) = before.get(&key_of(verdict)).cloned() else { continue };
        for error in &mut verdict.errors {
            // A failed build has nothing but its detail to tell it from another.
            let is_same = |old: &FieldError| {
                old.is_like(error)
                    && old.bad_value == error.bad_value
                    && (!old.bad_value.is_empty() || old.detail == error.detail)
            };
            error.preexisting = before.iter().flat_map(|it| &it.errors).any(is_same);
        }
        // What has changed and is not judged is a new gap, though the base has one in the same place.
        let may_differ = verdict.object.kind.is_empty() || changed.contains(&(&verdict.cluster, &verdict.object));
        for warning in
            verdict.warnings.iter_mut().filter(|it| !may_differ || ![NOT_RENDERED, UNKNOWN_KIND].contains(&it.code))
        {
            warning.preexisting = before
                .iter()
                .flat_map(|it| &it.warnings)
                .any(|old| old.is_like(warning) && (old.rule.is_empty() || old.detail == warning.detail));
        }
    }
}

impl Review {
    /// Takes out what the base has too. An object that loses all its errors is skipped, not valid.
    pub fn keep_only_new(&mut self) {
        for verdict in &mut self.verdicts {
            let count = verdict.errors.len() + verdict.warnings.len();
            verdict.errors.retain(|error| !error.preexisting && !self.is_like_base);
            verdict.warnings.retain(|warning| !warning.preexisting && !self.is_like_base);
            self.left_to_base += count - verdict.errors.len() - verdict.warnings.len();
            if verdict.outcome == Outcome::Invalid && verdict.errors.is_empty() {
                (verdict.outcome, verdict.omitted_errors) = (Outcome::Skipped, 0);
            }
        }
    }
}
