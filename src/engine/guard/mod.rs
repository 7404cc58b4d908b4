//! A request on its way to an API server, judged without the object that the server holds.

mod excuses;
mod ruling;
mod write;

pub(super) use ruling::in_any_cluster;
pub(crate) use ruling::{Judgement, Ruling};
pub(crate) use write::{Verb, Write};
