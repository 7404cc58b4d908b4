//! `data.inventory`: the objects that Gatekeeper keeps a copy of, taken from the state.

use regorus::Value;

use super::{
    sync::{InventoryReads, synced_kinds},
    values::{mark_unknown, member_mut, set, value_of},
};
use crate::{
    admission::{
        gatekeeper::objects::{self, CONFIG, SYNC_SET},
        policy::input::STORED_METADATA,
    },
    cluster::{ClusterState, SnapshotHeader, StoredObject},
    model::group_of,
};

const UNKNOWN_SYNC: &str = "it reads other objects, and the state does not say which Gatekeeper syncs";
const INCOMPLETE: &str = "it reads other objects, of which the state may lack some";
const TRIMMED: &str = "it reads more of other objects than the snapshot has kept; take it again";
const OTHER_VERSION: &str = "it reads other objects in another version than the state has";
const SECRETS: &str = "it reads Secrets, which no policy is shown";

/// Of putting one object in its place.
const BYTES_PER_OBJECT: usize = 4;

pub struct Inventory {
    pub value: Value,
    /// Why the cluster's may differ.
    pub doubt: Option<&'static str>,
}

/// An object of the state with its defaults.
struct Synced(Value);

impl Inventory {
    /// With the kinds that a program can read.
    pub fn of(cluster: ClusterState, reads: &InventoryReads) -> Self {
        let configuration = Vec::from_iter(objects::config(cluster).into_iter().chain(objects::all(cluster, SYNC_SET)));
        let is_told = !configuration.is_empty() || cluster.is_complete_for(CONFIG.0, CONFIG.1);
        let mut inventory = Self { value: Value::new_object(), doubt: (!is_told).then_some(UNKNOWN_SYNC) };
        for (api_version, kind) in synced_kinds(configuration.iter().map(|stored| stored.tree())) {
            if reads.has_kind(kind) {
                inventory.add_kind(cluster, (&api_version, kind), reads);
            }
        }
        inventory
    }

    fn add_kind(&mut self, cluster: ClusterState, (api_version, kind): (&str, &str), reads: &InventoryReads) {
        let group = group_of(api_version);
        let knows_kinds = cluster.kinds.is_built_in(group)
            || cluster.is_complete_for("apiextensions.k8s.io", "CustomResourceDefinition");
        if knows_kinds && cluster.kinds.version(api_version, kind).is_none() {
            return;
        }
        if (group, kind) == ("", "Secret") {
            return self.doubt = Some(SECRETS);
        }
        let is_kept = |snapshot: &SnapshotHeader| {
            let keys = snapshot.inventory.get(&SnapshotHeader::name_of(group, kind));
            keys.is_some_and(|keys| reads.keys.is_subset(keys))
        };
        if !cluster.snapshot().is_none_or(is_kept) {
            self.doubt = Some(TRIMMED);
        } else if !cluster.is_complete_for(group, kind) {
            self.doubt = Some(INCOMPLETE);
        }
        for namespace in cluster.namespaces_with(group, kind) {
            let mut objects = cluster.named_objects(group, kind, namespace);
            if objects.is_empty() || objects::is_excluded(cluster, "sync", namespace) {
                continue;
            }
            objects.retain(|(name, _)| kind != "Namespace" || !objects::is_excluded(cluster, "sync", name));
            let path = match namespace {
                "" => vec!["cluster", api_version, kind],
                _ => vec!["namespace", namespace, api_version, kind],
            };
            let by_name = path.into_iter().try_fold(&mut self.value, member_mut);
            let Some(by_name) = by_name.filter(|_| cluster.budget.spend(objects.len(), BYTES_PER_OBJECT)) else {
                return;
            };
            for (name, stored) in objects {
                if stored.is_name_only() {
                    self.doubt = Some(TRIMMED);
                } else if stored.tree().text_of("apiVersion") != api_version {
                    self.doubt = Some(OTHER_VERSION);
                }
                set(by_name, name, synced(cluster, stored, namespace));
            }
        }
    }
}

fn synced(cluster: ClusterState, stored: &StoredObject, namespace: &str) -> Value {
    let Synced(value) = stored.once(cluster.target.release(), || {
        let with_defaults = cluster.kinds.with_defaults(stored.tree());
        let mut value = with_defaults.as_ref().map_or_else(|| value_of(stored.tree()), value_of);
        if let Some(metadata) = member_mut(&mut value, "metadata") {
            for key in STORED_METADATA {
                if !matches!(metadata[key], Value::String(_)) {
                    mark_unknown(metadata, key);
                }
            }
            if !namespace.is_empty() {
                set(metadata, "namespace", namespace.into());
            }
        }
        Synced(value)
    });
    value.clone()
}
