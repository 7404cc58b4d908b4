//! What verdicts depend on, read from a cluster. Nothing else in the crate talks to one.
//!
//! `connection` reaches a cluster and `keep` decides what stays of an object. Neither knows of the `survey`, which
//! lists a cluster once, so they serve whatever else follows one.

mod api;
mod connection;
mod contents;
mod discovery;
mod json;
mod keep;
mod served;
mod survey;
mod write;

pub use api::Api;
pub use survey::take;
pub use write::text_of;
