//! What a snapshot says of its cluster as a whole. `docs/snapshot.md` describes the format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::release::Release;

/// The first document of a snapshot, without its `apiVersion` and `kind`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct SnapshotHeader {
    /// Such as `v1.34`.
    pub kubernetes_version: String,
    /// Every gate of the server, as its defaults may be unknown to whoever takes the snapshot.
    pub feature_gates: BTreeMap<String, bool>,
    /// The primary range comes first.
    pub service_cidrs: Vec<String>,
    /// The kinds of each apiVersion, but for those whose definitions follow. `*` stands for any.
    pub served: BTreeMap<String, BTreeSet<String>>,
    /// The kinds of which it has every object.
    pub complete: BTreeSet<String>,
    /// What its taker was not allowed to read.
    pub forbidden: BTreeSet<String>,
    /// For each kind that Gatekeeper's templates read, the keys that it has kept for them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub inventory: BTreeMap<String, BTreeSet<String>>,
}

impl SnapshotHeader {
    pub const ANY_KIND: &str = "*";

    /// How `complete` and `forbidden` spell a kind.
    pub fn name_of(group: &str, kind: &str) -> String {
        if group.is_empty() { kind.to_owned() } else { format!("{kind}.{group}") }
    }

    pub fn is_complete_for(&self, group: &str, kind: &str) -> bool {
        self.complete.contains(&Self::name_of(group, kind))
    }

    /// The kinds of admission policies, and of their bindings, that its taker was not allowed to read.
    pub fn unread_policies(&self) -> impl Iterator<Item = &str> {
        let kinds = self.forbidden.iter().filter_map(|name| name.split('.').next());
        kinds.filter(|kind| kind.contains("AdmissionPolicy"))
    }

    pub fn serves(&self, api_version: &str, kind: &str) -> bool {
        self.served.get(api_version).is_some_and(|kinds| kinds.contains(kind) || kinds.contains(Self::ANY_KIND))
    }

    /// The major and the minor version.
    pub fn version(&self) -> Option<(u64, u64)> {
        let mut numbers = self.kubernetes_version.strip_prefix('v')?.split('.').map(|number| number.parse().ok());
        numbers.next()?.zip(numbers.next()?)
    }

    /// The cluster's release, or else the nearest that is known whole.
    pub fn nearest_release(&self) -> Release {
        let is_reached = |release: &Release| Some((1, release.minor())) <= self.version();
        Release::whole().rfind(is_reached).unwrap_or(Release::OLDEST_WHOLE)
    }

    /// The gates that the cluster has switched from their defaults.
    #[cfg(feature = "cli")]
    pub fn switched_gates(&self) -> BTreeMap<String, bool> {
        use crate::release::{Feature, Target};

        let defaults = Target::from(self.nearest_release());
        let gates = self.feature_gates.iter().map(|(name, is_open)| (name.clone(), *is_open));
        gates
            .filter(|(name, is_open)| Feature::named(name).is_some_and(|gate| defaults.has(gate) != *is_open))
            .collect()
    }
}
