//! Chooses the merge by the way in which an object is sent.

use super::merger::Merger;
use crate::engine::{
    pipeline::{accepted::admit_and_follow, assessment::Assessment, context::ResourceRequest, submission::Submission},
    sender::Method,
};

pub fn merge_and_admit(call: ResourceRequest, submission: &Submission, assessment: &mut Assessment) {
    match submission.old.and_then(|old| old.patch) {
        Some((patch_type, patch)) => Merger(call).patch(assessment, patch_type, &patch.tree),
        None if submission.sender.method == Method::Replace => admit_and_follow(&call, assessment),
        None => Merger(call).apply(assessment, submission.sender),
    }
}
