//! Verdicts, counted.

use std::collections::BTreeSet;

use serde::Serialize;

use super::verdict::{Outcome, Verdict};

/// Counts of verdicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Objects that would be accepted.
    pub valid: usize,
    /// Objects that would be refused.
    pub invalid: usize,
    /// Objects that were not judged.
    pub skipped: usize,
    /// Warnings on all objects.
    pub warnings: usize,
}

impl Summary {
    /// What these verdicts leave out, such as a webhook that would be called. Each is said once, in sorted order.
    pub fn notes(verdicts: &[Verdict]) -> Vec<&str> {
        let notes: BTreeSet<_> = verdicts.iter().flat_map(|verdict| &verdict.notes).map(|note| &*note.text).collect();
        notes.into_iter().collect()
    }

    /// Counts these verdicts.
    pub fn of(verdicts: &[Verdict]) -> Self {
        let count = |outcome| verdicts.iter().filter(|verdict| verdict.outcome == outcome).count();
        Self {
            valid: count(Outcome::Valid),
            invalid: count(Outcome::Invalid),
            skipped: count(Outcome::Skipped),
            warnings: verdicts.iter().map(|verdict| verdict.warnings.len()).sum(),
        }
    }
}

/// The JSON form of the `Summary` message.
#[cfg(feature = "server")]
#[derive(Serialize)]
pub(crate) struct NotedSummary<'a> {
    #[serde(flatten)]
    counts: Summary,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<&'a str>,
}

#[cfg(feature = "server")]
impl<'a> NotedSummary<'a> {
    pub fn of(verdicts: &'a [Verdict]) -> Self {
        Self { counts: Summary::of(verdicts), notes: Summary::notes(verdicts) }
    }
}
