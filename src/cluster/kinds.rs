//! The kinds of a cluster, and those among them that admission reads.

use crate::{
    manifest::Node,
    model::{
        admissionregistration_v1 as admission, core_v1, networking_v1, node_v1, rbac_v1, resource_v1, scheduling_v1,
        storage_v1,
    },
    rules::Kind,
};

pub const ADMISSION: &str = "admissionregistration.k8s.io";
pub const RBAC: &str = "rbac.authorization.k8s.io";

/// One version of a kind, as the API serves it.
#[derive(Clone, Copy, PartialEq)]
pub struct Resource<'a> {
    pub api_version: &'a str,
    /// Empty for the core group.
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
    /// Its name in URLs, rules and quotas.
    pub plural: &'a str,
    pub namespaced: bool,
}

/// The kinds that a cluster serves.
pub trait KindLookup: Sync {
    /// The versions in which a kind is served; none for an unknown kind.
    fn versions(&self, group: &str, kind: &str) -> Vec<Resource<'_>>;

    /// One of those versions.
    fn version(&self, api_version: &str, kind: &str) -> Option<Resource<'_>>;

    /// The same by its name in URLs.
    fn resource(&self, api_version: &str, plural: &str) -> Option<Resource<'_>>;

    /// Whether it is one of Kubernetes' own groups. Some add-ons end theirs in `.k8s.io` too.
    fn is_built_in(&self, group: &str) -> bool;

    /// An object of the state as the server would hand it to CEL, with its defaults. `None` for an unknown kind.
    fn with_defaults(&self, object: &Node) -> Option<Node<'static>>;
}

/// Whether an object changes what admission does to other objects. An untrusted caller's object of this sort may add
/// refusals, but is left out when the operator's are worked out. Roles do not count, as a caller chooses its user anyway.
pub fn configures_admission(group: &str, kind: &str, object: &Node) -> bool {
    let annotations = || object.get("metadata").and_then(|it| it.get("annotations")).map_or(&[][..], Node::entries);
    match (group, kind) {
        (ADMISSION, _) | ("resource.k8s.io", "DeviceClass") => true,
        ("", "LimitRange" | "Node" | "ResourceQuota") => true,
        ("scheduling.k8s.io", "PriorityClass") => object.get("globalDefault").is_some(),
        (_, "StorageClass" | "IngressClass") => annotations().iter().any(|it| it.key.ends_with("/is-default-class")),
        _ => is_of_policy_engine(group),
    }
}

/// Whether it is a group of Kyverno or of Gatekeeper.
pub(super) fn is_of_policy_engine(group: &str) -> bool {
    let is_below = |domain| group.strip_suffix(domain).is_some_and(|rest: &str| rest.is_empty() || rest.ends_with('.'));
    is_below("kyverno.io") || is_below("gatekeeper.sh")
}

/// The scope of Kyverno's kinds, whose objects count even where their definitions are not given.
pub fn is_kyverno_kind_namespaced(group: &str, kind: &str) -> Option<bool> {
    match (group, kind) {
        ("policies.kyverno.io", _) => Some(kind.starts_with("Namespaced") || kind == "PolicyException"),
        ("kyverno.io", "ClusterPolicy" | "Policy") => Some(kind == "Policy"),
        _ => None,
    }
}

/// A built-in kind that is looked up by its struct.
pub trait Stored: Kind + Send + Sync + 'static {
    const GROUP: &str;
    const KIND: &str;
}

macro_rules! stored {
    ($($group:literal => $module:ident: $($kind:ident),+;)*) => {
        $($(impl Stored for $module::$kind {
            const GROUP: &str = $group;
            const KIND: &str = stringify!($kind);
        })+)*

        /// Whether a plugin looks up the objects of a kind.
        pub fn is_read_by_plugins(group: &str, kind: &str) -> bool {
            matches!((group, kind), $($(($group, stringify!($kind)))|+)|*) || is_of_policy_engine(group)
        }
    };
}

stored! {
    "" => core_v1: ConfigMap, LimitRange, Namespace, Node, PersistentVolumeClaim, Pod, ResourceQuota, Secret, Service,
        ServiceAccount;
    "admissionregistration.k8s.io" => admission: MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding,
        MutatingWebhookConfiguration, ValidatingAdmissionPolicy,
        ValidatingAdmissionPolicyBinding, ValidatingWebhookConfiguration;
    "networking.k8s.io" => networking_v1: IngressClass;
    "node.k8s.io" => node_v1: RuntimeClass;
    "rbac.authorization.k8s.io" => rbac_v1: ClusterRole, ClusterRoleBinding, Role, RoleBinding;
    "resource.k8s.io" => resource_v1: DeviceClass, ResourceClaim;
    "scheduling.k8s.io" => scheduling_v1: PriorityClass;
    "storage.k8s.io" => storage_v1: StorageClass;
}
