//! What a caller may say about how to judge.

use std::collections::BTreeMap;

use crate::{admission::User, manifest::FieldValidation};

/// How to judge objects. Start from `Options::default()`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The release to judge by, such as `1.34`. Empty for the engine's default.
    pub kubernetes_version: String,
    /// The namespace of objects that name none. When empty it is the old object's, or `default`.
    pub namespace: String,
    /// What unknown and repeated keys lead to.
    pub field_validation: FieldValidation,
    /// Return each valid object with its defaults.
    pub return_normalized: bool,
    /// Skip an object of an unknown kind instead of refusing it.
    pub skip_unknown_kinds: bool,
    /// What is known of the cluster.
    pub cluster: Cluster,
    /// The feature gates that differ from the release's defaults.
    pub feature_gates: BTreeMap<String, bool>,
    /// Run the default admission plugins, and judge what controllers would make of the object.
    pub admission: bool,
    /// What neither the state nor the inputs hold does not exist.
    pub state_is_complete: bool,
    /// Who sends the request, for RBAC and admission policies.
    pub user: User,
    /// How the object is sent. Without it, the object is created or replaced as a whole.
    pub apply: Option<Apply>,
    /// Who applies on the server's side. Empty for `kubectl`.
    pub field_manager: String,
    /// Let server-side apply take over the fields that other managers own.
    pub force_conflicts: bool,
}

#[cfg(feature = "cli")]
impl Options {
    /// Reads one gate as kube-apiserver's flag takes it: `Name=true`.
    pub(crate) fn feature_gate(text: &str) -> Result<(String, bool), &'static str> {
        let setting = text
            .split_once('=')
            .and_then(|(name, value)| Some((name, value.trim().to_ascii_lowercase().parse().ok()?)));
        setting
            .map(|(name, is_open)| (name.trim().to_owned(), is_open))
            .ok_or("write each gate as Name=true or Name=false")
    }
}

/// The settings and state of a cluster that verdicts depend on.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cluster {
    /// Refuse privileged containers.
    pub deny_privileged: bool,
    /// The ranges of Service addresses. Without them, nothing that depends on the ranges is refused.
    pub service_cidrs: Vec<String>,
    /// The range of node ports. Empty for `30000-32767`.
    pub node_port_range: String,
    /// Service addresses that are taken.
    pub used_cluster_ips: Vec<String>,
    /// Node ports that are taken.
    pub used_node_ports: Vec<i32>,
}

/// Where a manifest is merged with the object that the cluster holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Apply {
    /// By `kubectl apply`, from the manifest that it applied last.
    ClientSide,
    /// By the API server, from the fields that each manager owns. Helm 4 and Flux apply so.
    ServerSide,
}

/// The syntax of a patch, as `kubectl patch --type` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PatchType {
    /// A list of operations (RFC 6902).
    Json,
    /// A partial object in which null removes, and a list replaces (RFC 7386).
    Merge,
    /// The same, but that the lists of built-in kinds merge by their keys.
    StrategicMerge,
}
