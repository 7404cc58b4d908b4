//! Joins the verdicts of several releases. A chart may render other objects for each, so they are paired by name.

use std::collections::HashMap;

use crate::{
    engine::verdict::{ObjectReference, Operation, Outcome, Verdict},
    field::{FieldError, Warning},
    release::Release,
};

/// Tells an object from the others of its release, whatever its version.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct VerdictKey {
    cluster: String,
    source: String,
    object: ObjectReference,
    is_delete: bool,
    /// How many before it have all this too.
    repeat: usize,
}

impl VerdictKey {
    pub fn of_each(verdicts: &[Verdict]) -> Vec<Self> {
        let mut counts = HashMap::new();
        let key_of = |Verdict { cluster, source, object, operation, .. }: &Verdict| {
            // A release that lacks the kind cannot tell the namespace.
            let object =
                ObjectReference { api_version: object.group().into(), namespace: String::new(), ..object.clone() };
            let (cluster, source, is_delete) = (cluster.clone(), source.clone(), *operation == Operation::Delete);
            let key = Self { cluster, source, object, is_delete, repeat: 0 };
            Self { repeat: *counts.entry(key.clone()).and_modify(|count| *count += 1).or_insert(0), ..key }
        };
        verdicts.iter().map(key_of).collect()
    }
}

/// An object is invalid if any of the releases refuses it.
#[derive(Default)]
pub struct MergedVerdicts {
    verdicts: Vec<Verdict>,
    places: HashMap<VerdictKey, usize>,
}

impl MergedVerdicts {
    pub fn add(&mut self, release: Release, verdicts: Vec<Verdict>) {
        for (key, verdict) in VerdictKey::of_each(&verdicts).into_iter().zip(verdicts) {
            let place = *self.places.entry(key).or_insert(self.verdicts.len());
            if place == self.verdicts.len() {
                self.verdicts.push(without_findings(&verdict));
            }
            let all = &mut self.verdicts[place];
            all.outcome = match (all.outcome, verdict.outcome) {
                (Outcome::Invalid, _) | (_, Outcome::Skipped) => all.outcome,
                (_, outcome) => outcome,
            };
            all.omitted_errors = all.omitted_errors.max(verdict.omitted_errors);
            all.notes.extend(verdict.notes);
            gather(&mut all.errors, verdict.errors, release);
            gather(&mut all.warnings, verdict.warnings, release);
        }
    }

    pub fn finish(self) -> Vec<Verdict> {
        self.verdicts
    }
}

pub(super) fn without_findings(verdict: &Verdict) -> Verdict {
    Verdict { errors: Vec::new(), omitted_errors: 0, warnings: Vec::new(), normalized: None, ..verdict.clone() }
}

trait OfReleases {
    /// Whether it is the same finding, though the detail may name another release.
    fn is_same(&self, other: &Self) -> bool;
    fn detail(&self) -> &str;
    fn releases(&mut self) -> &mut Vec<&'static str>;
}

impl OfReleases for FieldError {
    fn is_same(&self, other: &Self) -> bool {
        self.is_like(other) && (&self.bad_value, self.change) == (&other.bad_value, other.change)
    }

    fn detail(&self) -> &str {
        &self.detail
    }

    fn releases(&mut self) -> &mut Vec<&'static str> {
        &mut self.releases
    }
}

impl OfReleases for Warning {
    fn is_same(&self, other: &Self) -> bool {
        self.is_like(other)
    }

    fn detail(&self) -> &str {
        &self.detail
    }

    fn releases(&mut self) -> &mut Vec<&'static str> {
        &mut self.releases
    }
}

/// Adds one release's findings to those of earlier ones. One field may have several of a type, so those with the very
/// same detail are paired first.
fn gather<F: OfReleases>(all: &mut Vec<F>, mut found: Vec<F>, release: Release) {
    for wants_same_detail in [true, false] {
        found.retain(|new| {
            let fits = |old: &&mut F| old.is_same(new) && (!wants_same_detail || old.detail() == new.detail());
            let mut lists = all.iter_mut().filter(fits).map(F::releases);
            let open = lists.find(|releases| releases.last() != Some(&release.name()));
            open.map(|releases| releases.push(release.name())).is_none()
        });
    }
    found.iter_mut().for_each(|new| new.releases().push(release.name()));
    all.append(&mut found);
}
