//! The kinds of past releases, and OpenShift's.

use super::{Entry, Release, Releases, cluster_scoped, namespaced};
use crate::{
    model::{
        extensions_v1beta1 as extensions, legacy_v1beta1 as legacy, meta_v1, openshift_apps_v1 as openshift,
        resource_v1alpha1 as resource,
    },
    rules::retired::Event1_1,
};

pub fn kinds() -> Vec<Entry> {
    let past = [
        (Release::V0_4, release_0_4("v1beta1")),
        (Release::V0_4, release_0_4("v1beta2")),
        (Release::V1_1, release_1_1()),
        (Release::V1_26, release_1_26()),
    ];
    let past = past.into_iter().flat_map(|(release, kinds)| {
        kinds.into_iter().map(move |kind| kind.in_releases(Releases::since(release).until(release)))
    });
    past.chain(["apps.openshift.io/v1", "v1"].into_iter().flat_map(openshift).map(Entry::of_openshift)).collect()
}

fn release_0_4(version: &str) -> Vec<Entry> {
    vec![
        namespaced::<legacy::Pod>(version, "Pod"),
        namespaced::<legacy::Service>(version, "Service"),
        namespaced::<legacy::ReplicationController>(version, "ReplicationController"),
        namespaced::<legacy::BoundPod>(version, "BoundPod"),
        cluster_scoped::<legacy::ContainerManifest>(version, "ContainerManifest"),
    ]
}

fn release_1_1() -> Vec<Entry> {
    let version = "extensions/v1beta1";
    vec![
        namespaced::<extensions::Ingress>(version, "Ingress"),
        namespaced::<extensions::Job>(version, "Job"),
        namespaced::<extensions::DaemonSet>(version, "DaemonSet"),
        namespaced::<extensions::Deployment>(version, "Deployment"),
        namespaced::<extensions::HorizontalPodAutoscaler>(version, "HorizontalPodAutoscaler"),
        namespaced::<extensions::Scale>(version, "Scale"),
        namespaced::<extensions::ClusterAutoscaler>(version, "ClusterAutoscaler"),
        namespaced::<extensions::ThirdPartyResource>(version, "ThirdPartyResource"),
        namespaced::<extensions::ThirdPartyResourceData>(version, "ThirdPartyResourceData"),
        namespaced::<Event1_1>("v1", "Event"),
        cluster_scoped::<meta_v1::ListOptions>("v1", "ListOptions"),
    ]
}

fn release_1_26() -> Vec<Entry> {
    let version = "resource.k8s.io/v1alpha1";
    vec![
        namespaced::<resource::ResourceClaim>(version, "ResourceClaim"),
        cluster_scoped::<resource::ResourceClass>(version, "ResourceClass"),
        namespaced::<resource::PodScheduling>(version, "PodScheduling"),
        namespaced::<resource::ResourceClaimTemplate>(version, "ResourceClaimTemplate"),
    ]
}

fn openshift(version: &str) -> Vec<Entry> {
    vec![
        namespaced::<openshift::DeploymentConfig>(version, "DeploymentConfig"),
        cluster_scoped::<openshift::DeploymentConfigRollback>(version, "DeploymentConfigRollback"),
        cluster_scoped::<openshift::DeploymentLogOptions>(version, "DeploymentLogOptions"),
    ]
}
