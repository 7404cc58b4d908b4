//! What verdicts depend on, read from a cluster. Nothing else in the crate talks to one.

mod api;
mod discovery;
mod kinds;
mod parameters;
mod survey;
mod trim;
mod write;

pub use api::Api;
pub use survey::take;
pub use write::text_of;
