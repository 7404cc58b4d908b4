//! The kinds that a snapshot holds, and what it keeps of each. A field that is not named here stays out of the file.

use serde_json::Value;

use super::trim::{Fields, items, text};
use crate::{
    admission::{DEFAULT_INGRESS_CLASS, DEFAULT_STORAGE_CLASS},
    rules::core::service_account::MOUNTABLE_SECRETS,
};

pub struct Wanted {
    pub group: &'static str,
    pub kind: &'static str,
    pub keep: Keep,
    /// Sees an object first. It takes out what does not matter for this one, or turns it down.
    pub sift: fn(&mut Value) -> bool,
}

#[derive(Clone, Copy)]
pub enum Keep {
    /// Only metadata is asked for.
    Name,
    Fields(Fields),
    /// These fields where the namespace has a quota, and elsewhere the name.
    UnderQuota(Fields),
}

const fn wanted(group: &'static str, kind: &'static str, keep: Keep) -> Wanted {
    Wanted { group, kind, keep, sift: |_| true }
}

impl Wanted {
    const fn sifted(self, sift: fn(&mut Value) -> bool) -> Self {
        Self { sift, ..self }
    }
}

pub const ADMISSION: &str = "admissionregistration.k8s.io";
const RBAC: &str = "rbac.authorization.k8s.io";
const SPEC: Keep = Keep::Fields(&[("", "spec")]);

/// Policies come first, as they decide which annotations are kept, and quotas come before workloads.
pub const WANTED: &[Wanted] = &[
    wanted(ADMISSION, "ValidatingAdmissionPolicy", SPEC),
    wanted(ADMISSION, "ValidatingAdmissionPolicyBinding", SPEC),
    wanted(ADMISSION, "MutatingAdmissionPolicy", SPEC),
    wanted(ADMISSION, "MutatingAdmissionPolicyBinding", SPEC),
    wanted(ADMISSION, "ValidatingWebhookConfiguration", WEBHOOKS),
    wanted(ADMISSION, "MutatingWebhookConfiguration", WEBHOOKS),
    wanted("", "Namespace", Keep::Fields(&[("", "metadata.labels metadata.annotations status.phase")])),
    wanted("", "LimitRange", SPEC),
    wanted("", "ResourceQuota", Keep::Fields(&[("", "spec status.used")])),
    wanted("", "ServiceAccount", ACCOUNT).sifted(secrets_only_if_enforced),
    wanted("scheduling.k8s.io", "PriorityClass", Keep::Fields(&[("", "value globalDefault preemptionPolicy")])),
    wanted("node.k8s.io", "RuntimeClass", Keep::Fields(&[("", "handler overhead scheduling")])),
    wanted("storage.k8s.io", "StorageClass", CLASS).sifted(age_only_if_default),
    wanted("networking.k8s.io", "IngressClass", CLASS).sifted(age_only_if_default),
    wanted("resource.k8s.io", "DeviceClass", Keep::Fields(&[("spec", "extendedResourceName")])),
    wanted("", "Service", SERVICE),
    wanted("", "PersistentVolume", Keep::Fields(&[("spec", "storageClassName")])).sifted(is_made_by_hand),
    wanted("", "PersistentVolumeClaim", CLAIM).sifted(outlives_its_pod),
    wanted("", "ConfigMap", Keep::Name).sifted(is_no_helm_record),
    wanted("", "Secret", Keep::Name).sifted(|secret| is_no_helm_record(secret) && is_no_bootstrap_token(secret)),
    wanted(RBAC, "Role", Keep::Name),
    wanted(RBAC, "ClusterRole", Keep::Name),
    wanted("apps", "Deployment", WORKLOAD),
    wanted("apps", "StatefulSet", WORKLOAD),
    wanted("apps", "DaemonSet", WORKLOAD),
];

/// The annotations that plugins read.
pub const ANNOTATIONS: [&str; 5] = [
    MOUNTABLE_SECRETS,
    DEFAULT_INGRESS_CLASS,
    DEFAULT_STORAGE_CLASS[0],
    DEFAULT_STORAGE_CLASS[1],
    "volume.beta.kubernetes.io/storage-class",
];

const WEBHOOKS: Keep =
    Keep::Fields(&[("webhooks", "name rules matchPolicy namespaceSelector objectSelector matchConditions")]);
const ACCOUNT: Keep =
    Keep::Fields(&[("", "metadata.annotations automountServiceAccountToken imagePullSecrets secrets.name")]);
const CLASS: Keep = Keep::Fields(&[("metadata", "annotations creationTimestamp"), ("", "allowVolumeExpansion")]);
const SERVICE: Keep = Keep::Fields(&[
    ("spec", "type clusterIP clusterIPs healthCheckNodePort allocateLoadBalancerNodePorts externalTrafficPolicy"),
    ("spec.ports", "name port protocol nodePort"),
]);
const CLAIM: Keep = Keep::Fields(&[
    ("spec", "storageClassName volumeAttributesClassName resources.requests"),
    ("", "metadata.annotations status.allocatedResources"),
]);
const CONTAINER: &str = "name image restartPolicy resources.requests resources.limits";
const CLAIM_TEMPLATE: &str = "accessModes storageClassName volumeAttributesClassName resources.requests";
/// Enough to derive its Pods and claims, so that what they use is not charged a second time.
const WORKLOAD: Keep = Keep::UnderQuota(&[
    ("spec", "replicas ordinals selector serviceName template.metadata.labels volumeClaimTemplates.metadata.name"),
    ("spec.volumeClaimTemplates.spec", CLAIM_TEMPLATE),
    ("spec.template.spec", "resources priorityClassName runtimeClassName volumes.name"),
    ("spec.template.spec.affinity", "podAffinity podAntiAffinity"),
    ("spec.template.spec.volumes.ephemeral.volumeClaimTemplate.spec", CLAIM_TEMPLATE),
    ("spec.template.spec.initContainers", CONTAINER),
    ("spec.template.spec.containers", CONTAINER),
]);

fn secrets_only_if_enforced(account: &mut Value) -> bool {
    if account["metadata"]["annotations"][MOUNTABLE_SECRETS].is_null() {
        account.get_mut("secrets").map(Value::take);
    }
    true
}

/// Of several default classes the newest counts.
fn age_only_if_default(class: &mut Value) -> bool {
    if !ANNOTATIONS.iter().any(|mark| class["metadata"]["annotations"][mark] == "true") {
        class.pointer_mut("/metadata/creationTimestamp").map(Value::take);
    }
    true
}

// What follows comes and goes by itself, and no manifest refers to it.

fn is_made_by_hand(volume: &mut Value) -> bool {
    volume["metadata"]["annotations"]["pv.kubernetes.io/provisioned-by"].is_null()
}

fn outlives_its_pod(claim: &mut Value) -> bool {
    items(&claim["metadata"]["ownerReferences"]).iter().all(|owner| owner["kind"] != "Pod")
}

fn is_no_helm_record(object: &mut Value) -> bool {
    !text(&object["metadata"]["name"]).starts_with("sh.helm.release.")
}

/// Its name is the first half of the token.
fn is_no_bootstrap_token(secret: &mut Value) -> bool {
    secret["metadata"]["namespace"] != "kube-system"
        || !text(&secret["metadata"]["name"]).starts_with("bootstrap-token-")
}

pub fn has_no_owner(object: &mut Value) -> bool {
    items(&object["metadata"]["ownerReferences"]).is_empty()
}
