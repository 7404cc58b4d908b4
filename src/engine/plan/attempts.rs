//! The requests that one step makes. Most make one.

use std::cell::RefCell;

use super::{
    step::{Action, Step},
    unknowns,
};
use crate::{
    engine::{
        error::RequestError,
        pipeline::{self, Assessment, Old, Pipeline, Submission},
    },
    field::Refusal,
    rules::allocation::ServiceAllocations,
};

pub fn assess(
    pipeline: &Pipeline,
    step: &Step,
    admits: bool,
    pool: Option<&RefCell<ServiceAllocations>>,
) -> Result<Assessment, RequestError> {
    let is_delete = matches!(step.action, Action::Delete);
    let old = if is_delete { Some(&*step.document) } else { step.old() };
    let submission = Submission {
        old: old.map(|old| Old::new(old, "")).transpose()?,
        is_delete,
        admits,
        source: step.source,
        not_yet: &step.not_yet,
        pool,
        ..Submission::new(&step.document, step.sender)
    };
    let old_twin = old.and_then(|old| old.unknowns.as_ref()).map(|unknowns| &unknowns.twin);
    unknowns::assess(&submission, old_twin, |submission| send(pipeline, submission))
}

fn send(pipeline: &Pipeline, submission: &Submission) -> Result<Assessment, RequestError> {
    let assessment = send_once(pipeline, submission)?;
    let is_refused = matches!(assessment.findings.errors.refusal(), Some(Refusal::Invalid | Refusal::Conflict));
    if !is_refused || !submission.sender.recreates_if_refused || submission.old.is_none() || submission.is_delete {
        return Ok(assessment);
    }
    let mut created = send_once(pipeline, &Submission { old: None, ..*submission })?;
    let deleted = pipeline::run(pipeline, &Submission { is_delete: true, ..*submission })?;
    for mut error in deleted.findings.errors.finish().0 {
        error.detail.insert_str(0, "the old object must be deleted first, and ");
        created.findings.errors.push(error);
    }
    Ok(created)
}

fn send_once(pipeline: &Pipeline, submission: &Submission) -> Result<Assessment, RequestError> {
    #[cfg(feature = "cli")]
    if submission.sender.method == crate::engine::sender::Method::EitherApply && !submission.is_delete {
        return super::either_apply::assess(pipeline, submission);
    }
    pipeline::run(pipeline, submission)
}
