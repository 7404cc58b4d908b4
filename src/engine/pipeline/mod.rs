//! The life of one object in the API server, written once for built-in and custom kinds.
//!
//! [`run`] is the one entrance. It finds the object's kind, `merging` makes the whole object of what was sent, and
//! `steps` takes that through the server's steps. `dependents` then sends what controllers would make through those too.

mod accepted;
mod assessment;
mod context;
mod dependents;
mod entrance;
mod lost_quantities;
mod merging;
mod scale;
mod steps;
mod submission;

pub(super) use assessment::Assessment;
pub(super) use context::Pipeline;
pub(super) use entrance::run;
pub(super) use submission::{Old, Submission};
