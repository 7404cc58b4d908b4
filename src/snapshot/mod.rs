//! What verdicts depend on, read from a cluster. Nothing else in the crate talks to one.
//!
//! `connection` reaches a cluster and `keep` decides what stays of an object. Neither knows of the `survey`, which
//! lists a cluster once, nor of the `watch`, which follows one.

mod api;
mod connection;
mod contents;
mod discovery;
mod json;
mod keep;
mod served;
mod survey;
#[cfg(feature = "server")]
mod watch;
mod write;

pub use api::Api;
pub use survey::take;
#[cfg(feature = "server")]
pub use watch::{ClusterAddress, News, follow};
pub use write::text_of;
