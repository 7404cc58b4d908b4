//! Tells, with no cluster, whether Kubernetes would accept an object or an update, and which fields are wrong.
//!
//! ```
//! use kubeverdict::{Engine, Input, Options, Outcome};
//!
//! let manifest = "{apiVersion: v1, kind: ConfigMap, metadata: {name: Settings}}";
//! let verdict = Engine::new().validate(Input::Manifest(manifest), &Options::default())?;
//! assert_eq!(verdict.outcome, Outcome::Invalid);
//! assert_eq!(verdict.errors[0].field, "metadata.name");
//! # Ok::<(), kubeverdict::RequestError>(())
//! ```
//!
//! With `default-features = false` the crate is this library alone, without the command line and the service.

mod admission;
mod budget;
mod cel;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cluster;
mod custom;
mod dependents;
mod engine;
mod field;
mod interrupt;
mod manifest;
mod merge;
mod model;
mod pattern;
mod release;
mod repository;
mod rules;
#[cfg(feature = "server")]
mod server;
#[cfg(feature = "snapshot")]
mod snapshot;
#[cfg(feature = "stages")]
#[doc(hidden)]
pub mod stages;

pub use admission::User;
pub use engine::{
    Apply, Cluster, CrdError, Engine, Input, KindInfo, ObjectReference, Operation, Options, Outcome, PatchType,
    RequestError, Source, StateError, Status, StatusCause, StatusDetails, Summary, Verdict,
};
pub use field::{ErrorType, FieldError, FieldPath, PathStep, Position, Warning};
pub use interrupt::Interrupt;
pub use manifest::{FieldValidation, Limits};
pub use release::Release;
pub use repository::Bundle;
