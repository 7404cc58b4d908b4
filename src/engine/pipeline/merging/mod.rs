//! The first step of the pipeline: an applied manifest or a patch becomes the whole object that the other steps judge.

mod apply;
mod explain;
mod merger;
mod method;
mod patch;

pub(super) use merger::as_stored;
pub(super) use method::merge_and_admit;
