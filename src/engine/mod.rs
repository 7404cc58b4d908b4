//! From a request or a plan to verdicts, without I/O. Every front calls this.

mod calls;
mod definitions;
mod discovery;
mod document;
mod error;
mod extension;
#[cfg(feature = "server")]
mod guard;
mod interner;
#[cfg(feature = "server")]
mod live;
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
#[cfg(feature = "server")]
mod serving;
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
pub(crate) use guard::{Judgement, Ruling, Verb, Write};
#[cfg(feature = "server")]
pub(crate) use live::{LiveObject, LiveState};
pub use options::{Apply, Cluster, Options, PatchType};
pub(crate) use plan::{Action, Allowance, Plan, PlanJudge, Step, map_in_order};
pub use registry::KindInfo;
#[cfg(feature = "server")]
pub(crate) use review::Concern;
pub(crate) use sender::{Method, Sender};
#[cfg(feature = "server")]
pub(crate) use serving::Objection;
pub use setup::Engine;
#[cfg(feature = "server")]
pub(crate) use summary::NotedSummary;
pub use summary::Summary;
pub use verdict::{ObjectReference, Operation, Outcome, Status, StatusCause, StatusDetails, Verdict};
#[cfg(feature = "cli")]
pub(crate) use {definitions::Catalog, document::Unknowns, setup::ClusterDefaults};

/// The group and the kind of CustomResourceDefinitions.
#[cfg(feature = "cli")]
pub(crate) const DEFINITIONS: (&str, &str) = ("apiextensions.k8s.io", definitions::KIND);
