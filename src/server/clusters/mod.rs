//! The clusters that calls can name, each with the state that it now has.

mod cluster;
mod sources;

use std::collections::BTreeMap;

use tonic::Status;

pub use cluster::{Health, NamedCluster, Revision};
pub use sources::{ClusterSource, start};

use super::failure::unknown_cluster;

/// The cluster of calls that name none.
pub const DEFAULT_CLUSTER: &str = "default";

pub struct Clusters {
    default: &'static NamedCluster,
    by_name: BTreeMap<&'static str, &'static NamedCluster>,
}

impl Clusters {
    /// They have no state until they are started. `None` without a default one.
    pub fn new(sources: &BTreeMap<String, ClusterSource>) -> Option<Self> {
        let new = |(name, source): (&String, &ClusterSource)| {
            let cluster =
                &*Box::leak(Box::new(NamedCluster::new(name.clone().leak(), source.origin(), sources.len() == 1)));
            (cluster.name, cluster)
        };
        let by_name: BTreeMap<_, _> = sources.iter().map(new).collect();
        Some(Self { default: by_name.get(DEFAULT_CLUSTER)?, by_name })
    }

    pub fn named(&self, name: &str) -> Result<&'static NamedCluster, Status> {
        if name.is_empty() {
            Ok(self.default)
        } else {
            self.by_name.get(name).copied().ok_or_else(|| unknown_cluster(name))
        }
    }

    /// By name.
    pub fn all(&self) -> impl Iterator<Item = &'static NamedCluster> {
        self.by_name.values().copied()
    }
}
