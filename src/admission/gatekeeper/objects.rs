//! Gatekeeper's kinds, and how their objects are found and read.

use crate::{
    cluster::{ClusterState, ObjectKey, StoredObject},
    manifest::dotted::{items_at, texts_at},
};

/// A group and a kind.
pub type GroupKind<'a> = (&'a str, &'a str);

pub const TEMPLATE: GroupKind = ("templates.gatekeeper.sh", "ConstraintTemplate");
pub const CONFIG: GroupKind = ("config.gatekeeper.sh", "Config");
#[cfg(any(feature = "rego", feature = "snapshot"))]
pub const SYNC_SET: GroupKind = ("syncset.gatekeeper.sh", "SyncSet");
pub const EXPANSION: GroupKind = ("expansion.gatekeeper.sh", "ExpansionTemplate");
/// In the order in which they run.
pub const MUTATORS: [GroupKind; 4] =
    [(MUTATIONS, "Assign"), (MUTATIONS, "AssignImage"), (MUTATIONS, "AssignMetadata"), (MUTATIONS, "ModifySet")];
pub const MUTATIONS: &str = "mutations.gatekeeper.sh";
/// The group of the kinds that templates define.
pub const CONSTRAINTS: &str = "constraints.gatekeeper.sh";

pub fn is_own_group(group: &str) -> bool {
    group.ends_with(".gatekeeper.sh")
}

/// By name. Without the kind's definition, an object that needs no namespace is filed under any that it names.
pub fn all<'a>(cluster: ClusterState<'a>, (group, kind): GroupKind) -> Vec<&'a StoredObject<'a>> {
    let namespaces = cluster.namespaces_with(group, kind).into_iter();
    let mut all = Vec::from_iter(namespaces.flat_map(|namespace| cluster.named_objects(group, kind, namespace)));
    all.sort_by_key(|(name, _)| *name);
    all.into_iter().map(|(_, stored)| stored).filter(|stored| !stored.is_name_only()).collect()
}

pub fn named<'a>(cluster: ClusterState<'a>, (group, kind): GroupKind, name: &str) -> Option<&'a StoredObject<'a>> {
    let mut namespaces = cluster.namespaces_with(group, kind).into_iter();
    namespaces
        .find_map(|namespace| cluster.get(ObjectKey { group, kind, namespace, name }))
        .filter(|it| !it.is_name_only())
}

/// Gatekeeper reads no Config of another name.
pub fn config(cluster: ClusterState<'_>) -> Option<&StoredObject<'_>> {
    named(cluster, CONFIG, "config")
}

/// Whether the Config keeps one of Gatekeeper's processes away from a namespace.
pub fn is_excluded(cluster: ClusterState, process: &str, namespace: &str) -> bool {
    config(cluster).is_some_and(|config| {
        items_at(config.tree(), "spec.match").iter().any(|entry| {
            texts_at(entry, "processes").any(|named| named == process || named == "*")
                && texts_at(entry, "excludedNamespaces").any(|pattern| fits(pattern, namespace))
        })
    })
}

/// A pattern may have a `*` at either end.
pub fn fits(pattern: &str, name: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(rest), Some(_)) => name.contains(rest.strip_suffix('*').unwrap_or(rest)),
        (Some(end), None) => name.ends_with(end),
        (None, Some(start)) => name.starts_with(start),
        (None, None) => name == pattern,
    }
}
