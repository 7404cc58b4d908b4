//! The roles that every cluster has, for a state that does not hold them. The differential test compares them with a
//! real server's.

use std::sync::LazyLock;

use serde_json::json;

use crate::{
    field::Path::Root,
    manifest::{Decoder, FieldValidation, Node},
    model::{Json, rbac_v1::ClusterRole},
    release::{Feature, Target},
};

/// Verbs, an API group, and its resources.
type RuleRow = (&'static str, &'static str, &'static str);

const READ: &str = "get list watch";
const WRITE: &str = "create delete deletecollection patch update";
const DEVICES: &str = "resource.k8s.io";
const OLD_WORKLOADS: &str = "daemonsets deployments deployments/scale ingresses networkpolicies replicasets \
    replicasets/scale replicationcontrollers/scale";
const WORKLOADS: &str =
    "daemonsets deployments deployments/scale replicasets replicasets/scale statefulsets statefulsets/scale";
const CORE: &str = "configmaps events persistentvolumeclaims pods replicationcontrollers replicationcontrollers/scale \
    serviceaccounts services";
const SENSITIVE: &str = "pods/attach pods/exec pods/portforward pods/proxy secrets services/proxy";

const VIEW: &[RuleRow] = &[
    (READ, "", CORE),
    (READ, "", "bindings endpoints limitranges namespaces pods/log resourcequotas"),
    (READ, "", "namespaces/status persistentvolumeclaims/status pods/status replicationcontrollers/status"),
    (READ, "", "resourcequotas/status services/status"),
    (READ, "apps", WORKLOADS),
    (READ, "apps", "controllerrevisions daemonsets/status deployments/status replicasets/status statefulsets/status"),
    (READ, "autoscaling", "horizontalpodautoscalers horizontalpodautoscalers/status"),
    (READ, "batch", "cronjobs cronjobs/status jobs jobs/status"),
    (READ, "discovery.k8s.io", "endpointslices"),
    (READ, "extensions", OLD_WORKLOADS),
    (READ, "extensions", "daemonsets/status deployments/status ingresses/status replicasets/status"),
    (READ, "networking.k8s.io", "ingresses ingresses/status networkpolicies"),
    (READ, "policy", "poddisruptionbudgets poddisruptionbudgets/status"),
    (READ, DEVICES, "resourceclaims resourceclaims/status resourceclaimtemplates"),
];

const EDIT: &[RuleRow] = &[
    (READ, "", SENSITIVE),
    (WRITE, "", SENSITIVE),
    (WRITE, "", CORE),
    ("create", "", "pods/eviction serviceaccounts/token"),
    ("impersonate", "", "serviceaccounts"),
    (WRITE, "apps", WORKLOADS),
    (WRITE, "apps", "deployments/rollback"),
    (WRITE, "autoscaling", "horizontalpodautoscalers"),
    (WRITE, "batch", "cronjobs jobs"),
    (READ, "coordination.k8s.io", "leases"),
    (WRITE, "coordination.k8s.io", "leases"),
    (WRITE, "extensions", OLD_WORKLOADS),
    (WRITE, "extensions", "deployments/rollback"),
    (WRITE, "networking.k8s.io", "ingresses networkpolicies"),
    (WRITE, "policy", "poddisruptionbudgets"),
    (WRITE, DEVICES, "resourceclaims resourceclaimtemplates"),
];

const ADMIN: &[RuleRow] = &[
    ("create", "authorization.k8s.io", "localsubjectaccessreviews"),
    (READ, "rbac.authorization.k8s.io", "rolebindings roles"),
    (WRITE, "rbac.authorization.k8s.io", "rolebindings roles"),
];

/// Each has the rules of those before it, and of the roles that are labelled for any of them.
const USER_FACING: [(&str, &[RuleRow]); 3] = [("view", VIEW), ("edit", EDIT), ("admin", ADMIN)];

pub static CLUSTER_ADMIN: LazyLock<ClusterRole> =
    LazyLock::new(|| decode(&json!({"rules": [rule(&("*", "*", "*")), {"verbs": ["*"], "nonResourceURLs": ["*"]}]})));

/// What the default bindings give to everyone who is signed in, and to every service account.
pub static EVERYONE: LazyLock<ClusterRole> = LazyLock::new(|| {
    let urls = "/api /api/* /apis /apis/* /healthz /livez /openapi /openapi/* /readyz /version /version/ \
        /.well-known/openid-configuration /.well-known/openid-configuration/ /openid/v1/jwks /openid/v1/jwks/";
    decode(&json!({"rules": [
        rule(&("create", "authorization.k8s.io", "selfsubjectaccessreviews selfsubjectrulesreviews")),
        rule(&("create", "authentication.k8s.io", "selfsubjectreviews")),
        rule(&(READ, "certificates.k8s.io", "clustertrustbundles")),
        {"verbs": ["get"], "nonResourceURLs": words(urls)},
    ]}))
});

pub fn find(name: &str, target: Target) -> Option<&'static ClusterRole> {
    static ROLES: LazyLock<[[ClusterRole; 3]; 2]> =
        LazyLock::new(|| [false, true].map(|has_devices| [0, 1, 2].map(|rank| user_facing(rank, has_devices))));
    match USER_FACING.iter().position(|(role, _)| *role == name) {
        Some(rank) => Some(&ROLES[usize::from(target.has(Feature::DynamicResourceAllocation))][rank]),
        None => (name == "cluster-admin").then(|| &*CLUSTER_ADMIN),
    }
}

/// Whether every cluster has a role of this name, though `find` may not know its rules.
pub fn is_built_in(name: &str) -> bool {
    name.starts_with("system:")
        || ["admin", "cluster-admin", "edit", "view", "extension-apiserver-authentication-reader"].contains(&name)
}

fn user_facing(rank: usize, has_devices: bool) -> ClusterRole {
    let roles = &USER_FACING[..=rank];
    let rows = roles.iter().flat_map(|(_, rows)| *rows).filter(|(_, group, _)| has_devices || *group != DEVICES);
    let selector =
        |name: &str| json!({"matchLabels": {format!("rbac.authorization.k8s.io/aggregate-to-{name}"): "true"}});
    let selectors: Json = roles.iter().map(|(name, _)| selector(name)).collect();
    decode(&json!({"rules": Json::from_iter(rows.map(rule)), "aggregationRule": {"clusterRoleSelectors": selectors}}))
}

fn rule((verbs, group, resources): &RuleRow) -> Json {
    json!({"verbs": words(verbs), "apiGroups": [group], "resources": words(resources)})
}

fn words(text: &str) -> Json {
    text.split_whitespace().collect()
}

fn decode(role: &Json) -> ClusterRole {
    Decoder::new(FieldValidation::Ignore, Target::default()).read(&Node::from(role), Root(""))
}
