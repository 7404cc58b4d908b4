//! Says which errors are due to an apply and not to the manifest, and what to do about them. Each claim is tried out.

use std::cmp::Reverse;

use super::merger::Merger;
use crate::{
    engine::{options::Apply, pipeline::assessment::Assessment},
    field::{ErrorType, FieldError, FieldPath, PathStep},
    manifest::Node,
    merge::{Leftover, leftovers},
};

const MAX_LEFTOVERS: usize = 2000;
/// Each trial judges the whole object again.
const MAX_TRIALS: usize = 12;
const TRIALS_PER_ERROR: usize = 4;

fn has(errors: &[FieldError], error: &FieldError) -> bool {
    errors.iter().any(|other| other.field == error.field && other.error_type == error.error_type)
}

/// How many errors are the same but for their indexes, which a merge may shift.
fn count_like(errors: &[FieldError], error: &FieldError) -> usize {
    fn keys(path: &FieldPath) -> impl Iterator<Item = PathStep<'_>> {
        path.steps().filter(|step| matches!(step, PathStep::Key(_)))
    }
    let is_like = |other: &&FieldError| other.error_type == error.error_type && keys(&other.path).eq(keys(&error.path));
    errors.iter().filter(is_like).count()
}

fn is_about_size_of_annotations(error: &FieldError) -> bool {
    error.field == "metadata.annotations" && error.error_type == ErrorType::TooLong
}

impl Merger<'_> {
    /// `alone` is the manifest without kubectl's copy of it.
    pub(super) fn explain_record(&self, assessment: &mut Assessment, alone: &Node) {
        let error = assessment.findings.errors.kept_mut().iter_mut().find(|error| is_about_size_of_annotations(error));
        if let Some(error) = error.filter(|error| !has(&self.try_out(alone), error)) {
            error.detail = "kubectl keeps a copy of the manifest here, which takes the annotations past 256 KiB; \
                            apply it server-side, or split the object"
                .into();
        }
    }

    /// Only a custom object's nulls are of a wrong type.
    pub(super) fn explain_nulls(&self, assessment: &mut Assessment) {
        for error in assessment.findings.errors.kept_mut() {
            if error.error_type == ErrorType::TypeInvalid && error.bad_value == "null" {
                error.detail = "server-side apply keeps a null, and makes one of a map or list that it empties; \
                                leave this out, or give it a value"
                    .into();
            }
        }
    }

    /// `sent` is what was merged into `live`, and `alone` the same as a replacement.
    pub(super) fn explain_leftovers(&self, assessment: &mut Assessment, side: Apply, [sent, alone, live]: [&Node; 3]) {
        let (errors, Some(merged)) = (assessment.findings.errors.kept_mut(), &mut assessment.merged) else { return };
        if errors.is_empty() {
            return;
        }
        let (merger, of_manifest) = (self.merged(), self.try_out(alone));
        if errors.iter().all(|error| has(&of_manifest, error)) {
            return;
        }
        let of_merge = merger.try_out(&merged.tree);
        let mut found = leftovers(self.layout(), &merged.tree, sent, live, MAX_LEFTOVERS);
        let mut trials = 0..MAX_TRIALS;
        for error in errors {
            let count = count_like(&of_merge, error);
            if count <= count_like(&of_manifest, error)
                || has(&of_manifest, error)
                || is_about_size_of_annotations(error)
            {
                continue;
            }
            found.sort_by_cached_key(|leftover| Reverse(nearness(&leftover.path, &error.path)));
            let is_cause = |leftover: &&Leftover| {
                trials.next().is_some()
                    && leftover.removed_from(&merged.tree).is_some_and(|without| {
                        let left = merger.try_out(&without);
                        !has(&left, error) && count_like(&left, error) < count
                    })
            };
            error.detail = match found.iter().take(TRIALS_PER_ERROR).find(is_cause) {
                Some(leftover) => {
                    merged.causes.push((error.field.clone(), leftover.cause));
                    let field = leftover.path.to_string();
                    let what = if field == error.field { "this" } else { &field };
                    format!("{what} stays from the old object, and no longer fits; {}", mend(side, leftover))
                }
                None => format!(
                    "{} (the manifest alone is fine: this comes of merging it with the old object)",
                    error.detail
                ),
            };
        }
    }
}

/// How many steps two paths share, and then how few more the leftover has.
fn nearness(leftover: &FieldPath, error: &FieldPath) -> (usize, Reverse<usize>) {
    let shared = leftover.shared_with(error);
    (shared, Reverse(leftover.len() - shared))
}

fn mend(side: Apply, leftover: &Leftover) -> String {
    match leftover.path.steps().next_back() {
        Some(PathStep::Key(key)) if side == Apply::ClientSide || !leftover.outlasts_null => {
            format!("add `{key}: null`")
        }
        Some(PathStep::Key(_)) => "no manifest can remove it, as server-side apply passes over a null here: \
                                  first remove it with `kubectl patch`, or apply once from the client's side"
            .into(),
        _ => "no manifest can remove an item that it never had: first remove it with `kubectl edit`".into(),
    }
}
