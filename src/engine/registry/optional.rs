//! The alpha and beta APIs that a cluster serves only when told to. They are not judged.

use crate::release::{Release, Releases};

/// An apiVersion, some of its kinds, and the releases that have them.
struct Row(&'static str, &'static str, Releases);

const fn during(first: &str, last: &str) -> Releases {
    since(first).until(Release::called(last))
}

const fn since(first: &str) -> Releases {
    Releases::since(Release::called(first))
}

#[rustfmt::skip]
const TABLE: &[Row] = &[
    Row("admissionregistration.k8s.io/v1alpha1", "ValidatingAdmissionPolicy", during("1.30", "1.31")),
    Row("admissionregistration.k8s.io/v1alpha1", "ValidatingAdmissionPolicyBinding", during("1.30", "1.31")),
    Row("admissionregistration.k8s.io/v1alpha1", "MutatingAdmissionPolicy", since("1.32")),
    Row("admissionregistration.k8s.io/v1alpha1", "MutatingAdmissionPolicyBinding", since("1.32")),
    Row("admissionregistration.k8s.io/v1beta1", "ValidatingAdmissionPolicy", during("1.30", "1.33")),
    Row("admissionregistration.k8s.io/v1beta1", "ValidatingAdmissionPolicyBinding", during("1.30", "1.33")),
    Row("admissionregistration.k8s.io/v1beta1", "MutatingAdmissionPolicy", since("1.34")),
    Row("admissionregistration.k8s.io/v1beta1", "MutatingAdmissionPolicyBinding", since("1.34")),
    Row("authentication.k8s.io/v1alpha1", "SelfSubjectReview", during("1.30", "1.31")),
    Row("authentication.k8s.io/v1beta1", "SelfSubjectReview", during("1.30", "1.32")),
    Row("certificates.k8s.io/v1alpha1", "ClusterTrustBundle", during("1.30", "1.36")),
    Row("certificates.k8s.io/v1alpha1", "PodCertificateRequest", during("1.34", "1.34")),
    Row("certificates.k8s.io/v1beta1", "ClusterTrustBundle", since("1.33")),
    Row("certificates.k8s.io/v1beta1", "PodCertificateRequest", since("1.35")),
    Row("coordination.k8s.io/v1alpha1", "LeaseCandidate", during("1.31", "1.31")),
    Row("coordination.k8s.io/v1alpha2", "LeaseCandidate", since("1.32")),
    Row("coordination.k8s.io/v1beta1", "LeaseCandidate", since("1.33")),
    Row("internal.apiserver.k8s.io/v1alpha1", "StorageVersion", since("1.30")),
    Row("lifecycle.k8s.io/v1alpha1", "Eviction EvictionRequest", since("1.37")),
    Row("networking.k8s.io/v1alpha1", "IPAddress ServiceCIDR", during("1.30", "1.30")),
    Row("networking.k8s.io/v1beta1", "IPAddress ServiceCIDR", during("1.31", "1.36")),
    Row("resource.k8s.io/v1alpha2", "PodSchedulingContext ResourceClaim", during("1.30", "1.30")),
    Row("resource.k8s.io/v1alpha2", "ResourceClaimParameters ResourceClaimTemplate", during("1.30", "1.30")),
    Row("resource.k8s.io/v1alpha2", "ResourceClass ResourceClassParameters ResourceSlice", during("1.30", "1.30")),
    Row("resource.k8s.io/v1alpha3", "PodSchedulingContext", during("1.31", "1.31")),
    Row("resource.k8s.io/v1alpha3", "DeviceClass ResourceClaim ResourceClaimTemplate", during("1.31", "1.33")),
    Row("resource.k8s.io/v1alpha3", "ResourceSlice", during("1.31", "1.33")),
    Row("resource.k8s.io/v1alpha3", "DeviceTaintRule", since("1.33")),
    Row("resource.k8s.io/v1alpha3", "ResourcePoolStatusRequest", since("1.36")),
    Row("resource.k8s.io/v1beta1", "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice", since("1.32")),
    Row("resource.k8s.io/v1beta2", "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice", since("1.33")),
    Row("resource.k8s.io/v1beta2", "DeviceTaintRule", since("1.36")),
    Row("scheduling.k8s.io/v1alpha1", "Workload", during("1.35", "1.35")),
    Row("scheduling.k8s.io/v1alpha2", "PodGroup Workload", during("1.36", "1.36")),
    Row("scheduling.k8s.io/v1alpha3", "CompositePodGroup PodGroup Workload", since("1.37")),
    Row("scheduling.k8s.io/v1beta1", "CompositePodGroup", since("1.38")),
    Row("scheduling.k8s.io/v1beta1", "PodGroup Workload", since("1.37")),
    Row("storage.k8s.io/v1alpha1", "VolumeAttributesClass", during("1.30", "1.34")),
    Row("storage.k8s.io/v1beta1", "VolumeAttributesClass", during("1.31", "1.36")),
    Row("storagemigration.k8s.io/v1alpha1", "StorageVersionMigration", during("1.30", "1.34")),
    Row("storagemigration.k8s.io/v1beta1", "StorageVersionMigration", since("1.35")),
];

pub fn releases(api_version: &str, kind: &str) -> Option<Releases> {
    let has_it = |Row(version, kinds, _): &&Row| *version == api_version && kinds.split(' ').any(|known| known == kind);
    TABLE.iter().find(has_it).map(|row| row.2)
}
