//! When an object is certain not to exist.

use std::fmt::Display;

use crate::{
    admission::AdmissionRequest,
    cluster::{ClusterState, ObjectKey},
    field::{Path, Warnings},
    interrupt,
    manifest::Node,
};

/// Custom kinds that charts often ship, and that only configure something.
const INERT_KINDS: [&str; 11] = [
    "AuthorizationPolicy",
    "CiliumNetworkPolicy",
    "DestinationRule",
    "GRPCRoute",
    "HTTPRoute",
    "PeerAuthentication",
    "PodMonitor",
    "Probe",
    "PrometheusRule",
    "ServiceMonitor",
    "VirtualService",
];

pub struct Lookup<'a> {
    pub cluster: ClusterState<'a>,
    pub namespace: &'a str,
    warnings: &'a mut Warnings,
}

impl<'a> Lookup<'a> {
    pub fn new(request: &AdmissionRequest<'a>, warnings: &'a mut Warnings) -> Self {
        Self { cluster: request.cluster, namespace: request.namespace, warnings }
    }

    pub fn warn(&mut self, at: Path, why: impl Display) {
        self.warnings.add(at, "missing-reference", why);
    }

    /// Warns unless the object exists, may exist, or may be made by something that arrives with this one.
    pub fn expect(&mut self, at: Path, key: ObjectKey) {
        let ObjectKey { kind, name, .. } = key;
        if !name.is_empty()
            && self.cluster.is_sure_to_lack_key(key)
            && !self.cluster.is_defined(key)
            && !interrupt::is_due()
            && !self.has_custom_maker(key.namespace)
            && !self.is_granted(key, &["create"])
        {
            self.warn(at, format_args!("nothing defines the {kind} {name:?}; add it, or name another"));
        }
    }

    /// Whether a program that arrives with this object may add keys to another.
    pub fn may_be_filled(&self, key: ObjectKey) -> bool {
        interrupt::is_due() || self.is_granted(key, &["update", "patch"])
    }

    /// An operator can make any object, under any name, for a custom resource of its namespace or of the cluster.
    fn has_custom_maker(&self, namespace: &str) -> bool {
        let arriving = self.cluster.arriving();
        let is_custom = |group: &str| group.contains('.') && !self.cluster.kinds.is_built_in(group);
        arriving.kinds_held().filter(|(group, kind)| is_custom(group) && !INERT_KINDS.contains(kind)).any(
            |(group, kind)| {
                let mut namespaces = arriving.namespaces_with(group, kind).into_iter();
                namespaces.any(|held_in| namespace.is_empty() || held_in.is_empty() || held_in == namespace)
            },
        )
    }

    /// Whether a role that arrives with this object allows one of `verbs` on another, as a chart's hooks and
    /// controllers need in order to make their certificates and passwords.
    fn is_granted(&self, ObjectKey { group, kind, namespace, name }: ObjectKey, verbs: &[&str]) -> bool {
        let arriving = self.cluster.arriving();
        let Some(resource) = self.cluster.kinds.versions(group, kind).pop() else { return false };
        let has = |rule: &Node, field, wanted: &[&str]| {
            let mut items = rule.get(field).into_iter().flat_map(Node::items).filter_map(Node::as_str);
            items.any(|item| item == "*" || wanted.contains(&item))
        };
        let allows = |rule: &Node| {
            let is_for_any = rule.get("resourceNames").is_none_or(|names| names.items().is_empty());
            has(rule, "verbs", verbs)
                && has(rule, "resources", &[resource.plural])
                && (is_for_any || has(rule, "resourceNames", &[name]))
        };
        let roles = [("Role", namespace), ("ClusterRole", "")].into_iter();
        let roles = roles.flat_map(|(kind, namespace)| arriving.objects("rbac.authorization.k8s.io", kind, namespace));
        roles.filter_map(|role| role.tree().get("rules")).flat_map(Node::items).any(allows)
    }
}
