//! A cluster as a value: the kinds that it serves, and its objects in layers. Admission asks it, and it asks nothing back.

mod built_in;
mod kinds;
mod layers;
mod object;
mod snapshot_header;
mod state;
mod store;

pub use kinds::{
    ADMISSION, KindLookup, RBAC, Resource, Stored, configures_admission, is_kyverno_kind_namespaced, is_read_by_plugins,
};
pub use layers::Layers;
pub use object::{Presence, StoredObject, is_live};
pub use snapshot_header::SnapshotHeader;
pub use state::ClusterState;
pub use store::{ObjectKey, Store};
