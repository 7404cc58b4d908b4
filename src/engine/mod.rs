//! From a request or a plan to verdicts, without I/O. Every front calls this.

mod calls;
mod definitions;
mod discovery;
mod document;
mod error;
mod extension;
#[cfg(feature = "server")]
mod guard;
mod network;
mod options;
mod pipeline;
mod placing;
mod plan;
#[cfg(feature = "server")]
mod quick;
mod registry;
mod release;
#[cfg(feature = "cli")]
pub(crate) mod releases;
#[cfg(feature = "server")]
mod review;
mod secrecy;
mod sender;
mod services;
mod setup;
pub(crate) mod snapshot;
mod state;
mod summary;
mod validator;
mod verdict;

pub(crate) use definitions::{Definition, KIND as DEFINITION_KIND};
pub(crate) use discovery::Discovery;
pub(crate) use document::{Document, Form};
pub use document::{Input, Source};
pub use error::{CrdError, RequestError, StateError};
#[cfg(feature = "server")]
pub(crate) use guard::{Ruling, Verb, Write};
pub use options::{Apply, Cluster, Options, PatchType};
pub(crate) use plan::{Action, Allowance, Plan, PlanJudge, Step, map_in_order};
pub use registry::KindInfo;
#[cfg(feature = "server")]
pub(crate) use review::Concern;
pub(crate) use sender::{Method, Sender};
pub use setup::Engine;
pub use summary::Summary;
pub use verdict::{ObjectReference, Operation, Outcome, Status, StatusCause, StatusDetails, Verdict};
#[cfg(feature = "cli")]
pub(crate) use {
    definitions::Catalog, document::Unknowns, secrecy::Secrets, setup::ClusterDefaults, summary::NotedSummary,
};
