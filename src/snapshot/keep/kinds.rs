//! The kinds that a snapshot holds, and what it keeps of each. A field that is not named here stays out of the file.

use serde_json::Value;

use super::{definition, fields::FieldRows, kyverno, sift};
use crate::{
    admission::gatekeeper::{CONFIG, CONSTRAINTS, EXPANSION, MUTATORS, SYNC_SET, TEMPLATE},
    snapshot::served::ServedKind,
};
use KeptPart::{Fields, Name, Workload};

pub struct KeptKind {
    pub group: &'static str,
    pub kind: &'static str,
    pub(super) part: KeptPart,
    pub(super) sift: fn(&mut Value) -> bool,
}

#[derive(Clone, Copy)]
pub enum KeptPart {
    /// Only metadata is asked for.
    Name,
    Fields(FieldRows),
    /// Under a quota, enough to derive its Pods and claims, so that they are not charged twice. Elsewhere the name.
    Workload {
        own: FieldRows,
        /// The path of its Pod template.
        template: &'static str,
    },
}

const fn kept(group: &'static str, kind: &'static str, part: KeptPart) -> KeptKind {
    KeptKind { group, kind, part, sift: |_| true }
}

const fn spec_of((group, kind): (&'static str, &'static str)) -> KeptKind {
    kept(group, kind, SPEC)
}

impl KeptKind {
    pub(super) fn of(served: &ServedKind) -> Option<&'static Self> {
        const CONSTRAINT: &KeptKind = &kept(CONSTRAINTS, "", SPEC);
        let named = KEPT_KINDS.iter().find(|kept| served.is(kept.group, kept.kind));
        named.or((served.group() == CONSTRAINTS).then_some(CONSTRAINT))
    }

    const fn sifted(self, sift: fn(&mut Value) -> bool) -> Self {
        Self { sift, ..self }
    }
}

pub const ADMISSION: &str = "admissionregistration.k8s.io";
pub const RBAC: &str = "rbac.authorization.k8s.io";
pub const DEFINITIONS: (&str, &str) = ("apiextensions.k8s.io", "CustomResourceDefinition");
const ARGO: &str = "argoproj.io";

pub const KEPT_KINDS: &[KeptKind] = &[
    kept(ADMISSION, "ValidatingAdmissionPolicy", SPEC),
    kept(ADMISSION, "ValidatingAdmissionPolicyBinding", SPEC),
    kept(ADMISSION, "MutatingAdmissionPolicy", SPEC),
    kept(ADMISSION, "MutatingAdmissionPolicyBinding", SPEC),
    kept(ADMISSION, "ValidatingWebhookConfiguration", WEBHOOKS),
    kept(ADMISSION, "MutatingWebhookConfiguration", WEBHOOKS),
    kept(kyverno::GROUP, kyverno::POLICIES[0], SPEC),
    kept(kyverno::GROUP, kyverno::POLICIES[1], SPEC),
    kept(kyverno::GROUP, kyverno::POLICIES[2], SPEC),
    kept(kyverno::GROUP, kyverno::POLICIES[3], SPEC),
    kept(kyverno::GROUP, "PolicyException", SPEC),
    kept(kyverno::GROUP, "ImageValidatingPolicy", Fields(kyverno::IMAGE_POLICY)),
    kept(kyverno::GROUP, "NamespacedImageValidatingPolicy", Fields(kyverno::IMAGE_POLICY)),
    kept(kyverno::LEGACY_GROUP, "ClusterPolicy", Fields(kyverno::LEGACY_POLICY)).sifted(kyverno::legacy_without_bodies),
    kept(kyverno::LEGACY_GROUP, "Policy", Fields(kyverno::LEGACY_POLICY)).sifted(kyverno::legacy_without_bodies),
    kept("", "Namespace", Fields(&[("", "metadata.labels metadata.annotations status.phase")])),
    kept("", "LimitRange", SPEC),
    kept("", "ResourceQuota", Fields(&[("", "spec status.used")])),
    kept("", "ServiceAccount", ACCOUNT).sifted(sift::secrets_only_if_enforced),
    kept("scheduling.k8s.io", "PriorityClass", Fields(&[("", "value globalDefault preemptionPolicy")])),
    kept("node.k8s.io", "RuntimeClass", Fields(&[("", "handler overhead scheduling")])),
    kept("storage.k8s.io", "StorageClass", CLASS).sifted(sift::age_only_if_default),
    kept("networking.k8s.io", "IngressClass", CLASS).sifted(sift::age_only_if_default),
    kept("resource.k8s.io", "DeviceClass", Fields(&[("spec", "extendedResourceName")])),
    kept("", "Service", SERVICE),
    kept("", "PersistentVolume", Fields(&[("spec", "storageClassName")])).sifted(sift::is_made_by_hand),
    kept("", "PersistentVolumeClaim", CLAIM).sifted(sift::outlives_its_pod),
    kept("", "ConfigMap", Name).sifted(|it| !sift::is_helm_record(it)),
    kept("", "Secret", Name).sifted(|it| !sift::is_helm_record(it) && !sift::is_bootstrap_token(it)),
    kept(RBAC, "Role", Fields(&[("", "rules")])),
    kept(RBAC, "ClusterRole", Fields(&[("", "rules aggregationRule")])),
    kept(RBAC, "RoleBinding", ROLE_BINDING).sifted(sift::without_people),
    kept(RBAC, "ClusterRoleBinding", ROLE_BINDING).sifted(sift::without_people),
    kept("apps", "Deployment", APP),
    kept("apps", "StatefulSet", APP),
    kept("apps", "DaemonSet", APP),
    kept("batch", "Job", JOB).sifted(sift::lasting_job),
    kept("batch", "CronJob", CRON_JOB),
    kept("kustomize.toolkit.fluxcd.io", "Kustomization", Fields(&[("spec", "path sourceRef prune")])),
    kept("source.toolkit.fluxcd.io", "GitRepository", GIT_REPOSITORY).sifted(sift::urls_without_credentials),
    kept("helm.toolkit.fluxcd.io", "HelmRelease", Fields(&[("spec", "releaseName targetNamespace storageNamespace")])),
    kept(ARGO, "Application", APPLICATION).sifted(sift::urls_without_credentials),
    kept(ARGO, "ApplicationSet", Name),
    kept(ARGO, "AppProject", SPEC).sifted(sift::project_without_roles),
    spec_of(TEMPLATE),
    spec_of(CONFIG),
    spec_of(SYNC_SET),
    spec_of(EXPANSION),
    spec_of(MUTATORS[0]),
    spec_of(MUTATORS[1]),
    spec_of(MUTATORS[2]),
    spec_of(MUTATORS[3]),
    kept(DEFINITIONS.0, DEFINITIONS.1, DEFINITION).sifted(definition::served_without_prose),
];

const SPEC: KeptPart = Fields(&[("", "spec")]);
const WEBHOOKS: KeptPart = Fields(&[(
    "webhooks",
    "name rules matchPolicy namespaceSelector objectSelector matchConditions reinvocationPolicy",
)]);
const ACCOUNT: KeptPart =
    Fields(&[("", "metadata.annotations automountServiceAccountToken imagePullSecrets secrets.name")]);
const CLASS: KeptPart = Fields(&[("metadata", "annotations creationTimestamp"), ("", "allowVolumeExpansion")]);
const SERVICE: KeptPart = Fields(&[
    ("spec", "type clusterIP clusterIPs healthCheckNodePort allocateLoadBalancerNodePorts externalTrafficPolicy"),
    ("spec.ports", "name port protocol nodePort"),
]);
const CLAIM: KeptPart = Fields(&[
    ("spec", "storageClassName volumeAttributesClassName resources.requests"),
    ("", "metadata.annotations status.allocatedResources"),
]);
const ROLE_BINDING: KeptPart = Fields(&[("", "roleRef subjects")]);

const CONTAINER: &str = "name image restartPolicy resources.requests resources.limits";
const CLAIM_TEMPLATE: &str = "accessModes storageClassName volumeAttributesClassName resources.requests";
pub const POD_TEMPLATE: FieldRows = &[
    ("metadata", "labels"),
    ("spec", "resources priorityClassName runtimeClassName activeDeadlineSeconds volumes.name"),
    ("spec.affinity", "podAffinity podAntiAffinity"),
    ("spec.volumes.ephemeral.volumeClaimTemplate.spec", CLAIM_TEMPLATE),
    ("spec.initContainers", CONTAINER),
    ("spec.containers", CONTAINER),
];
const APP: KeptPart = Workload {
    own: &[
        ("spec", "replicas ordinals selector serviceName strategy volumeClaimTemplates.metadata.name"),
        ("spec.volumeClaimTemplates.spec", CLAIM_TEMPLATE),
    ],
    template: "spec.template",
};
const JOB_SPEC: &str = "parallelism completions completionMode suspend managedBy template.spec.restartPolicy";
const JOB: KeptPart = Workload { own: &[("spec", JOB_SPEC)], template: "spec.template" };
const CRON_JOB: KeptPart = Workload {
    own: &[("spec", "schedule suspend"), ("spec.jobTemplate.spec", JOB_SPEC)],
    template: "spec.jobTemplate.spec.template",
};

const GIT_REPOSITORY: KeptPart = Fields(&[("spec", "url ref")]);
const SOURCE: &str = "repoURL path chart targetRevision";
const APPLICATION: KeptPart =
    Fields(&[("spec", "project destination"), ("spec.source", SOURCE), ("spec.sources", SOURCE)]);
const DEFINITION: KeptPart = Fields(&[
    ("spec", "group scope names.kind names.plural conversion.strategy preserveUnknownFields"),
    ("spec.versions", "name served storage deprecated deprecationWarning schema subresources"),
    ("status", "storedVersions"),
]);
