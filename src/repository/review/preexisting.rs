//! The findings that the base has too.

use std::collections::{HashMap, HashSet};

use super::{
    builds::NOT_RENDERED,
    outcome::{Review, Touch},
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

pub fn mark(verdicts: &mut [Verdict], of_base: &[Verdict], touched: &HashMap<usize, Touch>) {
    let files: HashSet<_> = verdicts.iter().map(|verdict| verdict.source.clone()).collect();
    let mut before = HashMap::<_, Vec<_>>::new();
    for verdict in of_base {
        let mut key = key_of(verdict);
        // Its file is gone, so it may be in any other now.
        if !files.contains(&verdict.source) && verdict.deployed_by.is_empty() && !verdict.object.name.is_empty() {
            key[5] = "";
        }
        before.entry(key).or_default().push(verdict);
    }
    // What has changed and is not judged is a new gap, though the base has one in the same place.
    let is_comparable = |(index, it): &(usize, &mut Verdict)| {
        it.operation != Operation::Delete && touched.get(index) != Some(&Touch::Build)
    };
    for (index, verdict) in verdicts.iter_mut().enumerate().filter(is_comparable) {
        let key @ [cluster, group, kind, namespace, name, _] = key_of(verdict);
        let Some(before) =
            before.get(&key).or_else(|| before.get(&[cluster, group, kind, namespace, name, ""])).cloned()
        else {
            continue;
        };
        for error in &mut verdict.errors {
            // A failed build has nothing but its detail to tell it from another.
            let is_same = |old: &FieldError| {
                old.is_like(error)
                    && old.bad_value == error.bad_value
                    && (!old.bad_value.is_empty() || old.detail == error.detail)
            };
            error.preexisting = before.iter().flat_map(|it| &it.errors).any(is_same);
        }
        let is_gap = |code| touched.contains_key(&index) && [NOT_RENDERED, UNKNOWN_KIND].contains(&code);
        for warning in verdict.warnings.iter_mut().filter(|it| !is_gap(it.code)) {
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
