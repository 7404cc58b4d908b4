//! The kinds that deploy other objects. A new renderer gets a row here.

use std::sync::Arc;

use crate::{
    field::Path::Root,
    repository::{
        argo,
        delivery::{Context, ControllerTool, Delivery, Deployer, deployer_key},
        flux,
        render::{Manifest, Unbuilt},
    },
};

const FLUX_OPERATOR_GROUP: &str = "fluxcd.controlplane.io";

pub struct DeployerKind {
    pub group: &'static str,
    pub kind: &'static str,
    /// The kinds of one tool share it.
    pub tool: &'static str,
    pub deliver: fn(&Context, &Deployer) -> Delivery,
}

pub const DEPLOYER_KINDS: [DeployerKind; 7] = [
    DeployerKind { group: flux::KUSTOMIZE_GROUP, kind: "Kustomization", tool: "Flux", deliver: flux::kustomization },
    DeployerKind { group: flux::HELM_GROUP, kind: "HelmRelease", tool: "Flux", deliver: flux::helm_release },
    DeployerKind { group: FLUX_OPERATOR_GROUP, kind: "FluxInstance", tool: "Flux", deliver: flux::instance },
    DeployerKind { group: FLUX_OPERATOR_GROUP, kind: "ResourceSet", tool: "Flux", deliver: unsupported },
    DeployerKind { group: argo::GROUP, kind: "Application", tool: "Argo CD", deliver: argo::application },
    DeployerKind { group: argo::GROUP, kind: "ApplicationSet", tool: "Argo CD", deliver: argo::application_set },
    DeployerKind { group: "helm.cattle.io", kind: "HelmChart", tool: "k3s", deliver: unsupported },
];

impl DeployerKind {
    pub fn of(manifest: &Manifest) -> Option<&'static Self> {
        DEPLOYER_KINDS.iter().find(|it| manifest.is(it.group, it.kind)).filter(|_| !manifest.name().is_empty())
    }
}

/// The key of the delivery that an object asks for.
pub fn deployer_key_of(manifest: &Manifest) -> Option<String> {
    DeployerKind::of(manifest).map(|_| deployer_key(manifest.kind(), manifest.namespace(), manifest.name()))
}

/// The kinds that only configure Flux or Argo CD, by group.
const TOOLS_OWN_KINDS: [(&str, &str); 5] = [
    ("source.toolkit.fluxcd.io", "GitRepository HelmRepository OCIRepository Bucket HelmChart ExternalArtifact"),
    ("source.extensions.fluxcd.io", "ArtifactGenerator"),
    ("notification.toolkit.fluxcd.io", "Alert Provider Receiver"),
    ("image.toolkit.fluxcd.io", "ImageRepository ImagePolicy ImageUpdateAutomation"),
    (argo::GROUP, "AppProject"),
];

/// The tool brings the definitions of these kinds, and a repository seldom holds them.
pub fn is_of_delivery_tool(manifest: &Manifest) -> bool {
    let is_listed = |(group, kinds): &(&str, &str)| kinds.split(' ').any(|kind| manifest.is(group, kind));
    DeployerKind::of(manifest).is_some() || TOOLS_OWN_KINDS.iter().any(is_listed)
}

/// A delivery that is not rendered, for a reason.
pub fn not_followed(deployer: &Deployer, why: String) -> Delivery {
    let delivery = deployer.delivery(Arc::new(ControllerTool::new(false, false)));
    Delivery { objects: Err(Unbuilt::not_rendered(why).at(Root("spec"))), ..delivery }
}

fn unsupported(_: &Context, deployer: &Deployer) -> Delivery {
    not_followed(deployer, format!("what a {} deploys is not rendered; pipe it in", deployer.manifest.kind()))
}
