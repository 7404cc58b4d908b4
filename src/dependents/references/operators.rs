//! Whether a program that comes with the inputs may make an object that nothing defines.

use super::secrets;
use crate::{
    cluster::{ClusterState, ObjectKey, RBAC, StoredObject},
    manifest::{Node, dotted::at},
};

/// What looking at one kind costs.
const BYTES_PER_KIND: usize = 32;

/// The groups and kinds that deploy other objects, and where each names the namespace of those.
const DEPLOYERS: [(&str, &str, &str); 5] = [
    ("helm.toolkit.fluxcd.io", "HelmRelease", "spec.targetNamespace"),
    ("kustomize.toolkit.fluxcd.io", "Kustomization", "spec.targetNamespace"),
    ("fluxcd.controlplane.io", "ResourceSet", ""),
    ("argoproj.io", "Application", "spec.destination.namespace"),
    ("argoproj.io", "ApplicationSet", ""),
];

/// The ends of the groups whose kinds only configure something.
const INERT_GROUPS: [&str; 11] = [
    "toolkit.fluxcd.io",
    "gatekeeper.sh",
    "cilium.io",
    "projectcalico.org",
    "metallb.io",
    "traefik.io",
    "traefik.containo.us",
    "networking.istio.io",
    "security.istio.io",
    "autoscaling.k8s.io",
    "keda.sh",
];

/// The same for single kinds, of any group.
const INERT_KINDS: [&str; 19] = [
    "AlertmanagerConfig",
    "AppProject",
    "ClusterIssuer",
    "ClusterSecretStore",
    "DNSEndpoint",
    "GRPCRoute",
    "GatewayClass",
    "GrafanaDashboard",
    "HTTPRoute",
    "PodMonitor",
    "Probe",
    "PrometheusRule",
    "ReferenceGrant",
    "ScrapeConfig",
    "SecretStore",
    "ServiceMonitor",
    "TCPRoute",
    "TLSRoute",
    "VolumeSnapshotClass",
];

pub fn may_make(cluster: ClusterState, key: ObjectKey) -> bool {
    has_custom_object(cluster, key.namespace)
        || is_deployed_unseen(cluster, key)
        || is_granted(cluster, key, &["create"])
}

/// An operator can make any object, under any name, for a custom object of its namespace or of the cluster.
fn has_custom_object(cluster: ClusterState, namespace: &str) -> bool {
    let arriving = cluster.arriving();
    let is_known = |group: &str, kind: &str| {
        INERT_KINDS.contains(&kind)
            || INERT_GROUPS.iter().any(|inert| group.ends_with(inert))
            || secrets::MAKERS.iter().any(|maker| (maker.group, maker.kind) == (group, kind))
            || DEPLOYERS.iter().any(|deployer| (deployer.0, deployer.1) == (group, kind))
            || !group.contains('.')
            || cluster.kinds.is_built_in(group)
    };
    let has_maker = |group: &str, kind: &str| {
        let namespaces = if namespace.is_empty() { arriving.namespaces_with(group, kind) } else { vec!["", namespace] };
        let mut objects = namespaces.into_iter().flat_map(|namespace| arriving.objects(group, kind, namespace));
        objects.any(|object| !group.ends_with("kyverno.io") || generates(kind, object.tree()))
    };
    let mut kinds = arriving.kinds_held();
    kinds.any(|(group, kind)| {
        !cluster.budget.spend(1, BYTES_PER_KIND) || (!is_known(group, kind) && has_maker(group, kind))
    })
}

fn generates(kind: &str, policy: &Node) -> bool {
    let rules = at(policy, "spec.rules").map_or(&[][..], Node::items);
    kind.ends_with("GeneratingPolicy") || rules.iter().any(|rule| rule.get("generate").is_some())
}

/// Whether an input deploys to the object's namespace, and the plan lacks what it deploys, as a bundle always does.
fn is_deployed_unseen(cluster: ClusterState, key: ObjectKey) -> bool {
    let arriving = cluster.arriving();
    DEPLOYERS.iter().any(|&(group, kind, path)| {
        arriving.namespaces_with(group, kind).into_iter().any(|own| {
            let reaches_it = |deployer: &&StoredObject| {
                let written = at(deployer.tree(), path).and_then(Node::as_str).unwrap_or("");
                let target = if written.is_empty() && kind == "HelmRelease" { own } else { written };
                target.is_empty() || key.namespace.is_empty() || target == key.namespace
            };
            arriving.objects(group, kind, own).iter().filter(|it| it.is_input() && !it.is_rendered).any(reaches_it)
        })
    })
}

/// Whether a role among the inputs allows one of `verbs` on the object, as a chart's hooks and controllers need in order
/// to make their certificates and passwords. Nearly every repository has a ClusterRole that may write Secrets, so one
/// counts only for the namespace of an account that it is bound to.
pub fn is_granted(
    cluster: ClusterState,
    ObjectKey { group, kind, namespace, name }: ObjectKey,
    verbs: &[&str],
) -> bool {
    let arriving = cluster.arriving();
    let Some(resource) = cluster.kinds.versions(group, kind).pop() else { return false };
    let has = |rule: &Node, field, wanted: &[&str]| {
        items(rule, field).iter().filter_map(Node::as_str).any(|item| item == "*" || wanted.contains(&item))
    };
    let allows = |rule: &Node| {
        has(rule, "verbs", verbs)
            && has(rule, "apiGroups", &[group])
            && has(rule, "resources", &[resource.plural])
            && (items(rule, "resourceNames").is_empty() || has(rule, "resourceNames", &[name]))
    };
    let is_for_it = |binding: &&Node| {
        let is_local = |it: &Node| it.text_of("kind") == "ServiceAccount" && it.text_of("namespace") == namespace;
        namespace.is_empty()
            || binding.text_of("kind") == "RoleBinding"
            || items(binding, "subjects").iter().any(is_local)
    };
    let bindings = [arriving.objects(RBAC, "ClusterRoleBinding", ""), arriving.objects(RBAC, "RoleBinding", namespace)];
    let bound = bindings.iter().flatten().map(|it| it.tree()).filter(is_for_it).filter_map(|binding| {
        let name = binding.get("roleRef").filter(|role| role.text_of("kind") == "ClusterRole")?.text_of("name");
        arriving.get(ObjectKey { group: RBAC, kind: "ClusterRole", namespace: "", name })
    });
    let roles = arriving.objects(RBAC, "Role", namespace).into_iter().chain(bound);
    roles.flat_map(|role| items(role.tree(), "rules")).any(allows)
}

fn items<'n>(node: &'n Node<'n>, field: &str) -> &'n [Node<'n>] {
    node.get(field).map_or(&[], Node::items)
}
