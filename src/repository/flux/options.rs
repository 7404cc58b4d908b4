//! The fields that Kustomizations and HelmReleases share.

use std::sync::Arc;

use crate::{
    admission::User,
    repository::{
        delivery::{Delivery, Dependency, Deployer, Tool, deployer_key, service_account},
        render::Manifest,
        yaml::{items, text, text_entries, text_or},
    },
};

/// With whether its permissions are asked. Those of the controller itself allow everything.
pub fn user(deployer: &Deployer, controller: &str) -> (User, bool) {
    match text(&deployer.spec()["serviceAccountName"]) {
        "" => (service_account("flux-system", controller), false),
        account => (service_account(deployer.namespace(), account), true),
    }
}

pub fn delivery(deployer: &Deployer, tool: Arc<dyn Tool>) -> Delivery {
    let (spec, mut delivery) = (deployer.spec(), deployer.delivery(tool));
    for (index, other) in items(&spec["dependsOn"]).iter().enumerate() {
        let object @ [kind, namespace, name] =
            [deployer.manifest.kind(), text_or(&other["namespace"], deployer.namespace()), text(&other["name"])];
        delivery.depends_on.push(Dependency {
            key: deployer_key(kind, namespace, name),
            object: object.map(str::to_owned),
            index,
        });
    }
    let remote = &spec["kubeConfig"];
    delivery.destination =
        text_or(&remote["secretRef"]["name"], text_or(&remote["configMapRef"]["name"], &delivery.destination))
            .to_owned();
    delivery.is_suspended |= spec["suspend"] == true;
    delivery
}

/// Sets `commonMetadata`, and the labels by which the controller of an API group knows its objects.
pub fn mark(manifest: &mut Manifest, deployer: &Deployer) {
    for map in ["labels", "annotations"] {
        text_entries(&deployer.spec()["commonMetadata"][map])
            .for_each(|(key, value)| manifest.set_metadata(&[map, key], value));
    }
    let group = deployer.manifest.group();
    manifest.set_metadata(&["labels", &format!("{group}/name")], deployer.name());
    manifest.set_metadata(&["labels", &format!("{group}/namespace")], deployer.namespace());
}
