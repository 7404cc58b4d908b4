//! From files to a plan, and from its verdicts back to the files.
//!
//! A bundle needs no file, so the library has it too. The rest is the command line's, from the bottom up: `files`,
//! `render`, `delivery`, `flux` and `argo`, `discover`, `change`, `review`.

mod annotations;
#[cfg(feature = "cli")]
mod argo;
#[cfg(feature = "cli")]
mod base;
mod bundle;
#[cfg(feature = "cli")]
mod change;
mod deletion;
#[cfg(feature = "cli")]
mod delivery;
#[cfg(feature = "cli")]
mod discover;
mod duplicates;
#[cfg(feature = "cli")]
pub(crate) mod files;
#[cfg(feature = "cli")]
mod flux;
mod pairing;
#[cfg(feature = "cli")]
mod render;
#[cfg(feature = "cli")]
mod request;
#[cfg(feature = "cli")]
pub(crate) mod review;
#[cfg(feature = "cli")]
pub(crate) mod settings;
#[cfg(feature = "cli")]
pub(crate) mod variables;
#[cfg(feature = "cli")]
mod yaml;

pub use bundle::Bundle;
#[cfg(feature = "cli")]
pub(crate) use {
    base::BaseChoice,
    render::{HelmArguments, KustomizeArguments, Renderer},
    request::{Engines, Request},
};
