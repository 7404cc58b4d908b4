//! The kinds that can be judged, by release, apiVersion and kind. A kind is one line in one of the tables here.

mod cluster;
mod entry;
mod extension;
mod index;
mod network;
mod optional;
mod other_release;
mod removed;
mod retired;
mod storage;
mod suggestions;
mod unknown_kind;
mod workloads;

pub use entry::KindInfo;
#[cfg(feature = "cli")]
pub(super) use entry::OPENSHIFT;
pub(super) use entry::{Availability, CUSTOM, Entry, plural_of};
use entry::{cluster_scoped, namespaced};
pub(super) use index::Registry;
pub(super) use unknown_kind::explain_unknown_kind;

use crate::release::{Feature, Release, Releases};
