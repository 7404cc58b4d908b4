//! The Flux Operator's FluxInstance, which takes the place of a bootstrap.

use std::sync::Arc;

use serde_json::json;

use crate::repository::{
    delivery::{Context, ControllerTool, Delivery, Deployer},
    render::Manifest,
    yaml::{text, text_or},
};

/// Of all that it installs, only the source and the Kustomization of its `sync` lead on.
pub fn instance(_: &Context, deployer: &Deployer) -> Delivery {
    let (sync, mut delivery) =
        (&deployer.spec()["sync"], deployer.delivery(Arc::new(ControllerTool::new(false, false))));
    if sync.is_object() {
        let (kind, name) = (text_or(&sync["kind"], "GitRepository"), text_or(&sync["name"], deployer.namespace()));
        let metadata = json!({"name": name, "namespace": deployer.namespace()});
        let reference = if kind == "GitRepository" { "name" } else { "tag" };
        let objects = [
            json!({"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": kind, "metadata": metadata,
                "spec": {"interval": "1m", "url": text(&sync["url"]), "ref": {reference: text(&sync["ref"])}}}),
            json!({"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "metadata": metadata,
                "spec": {"interval": "10m", "prune": true, "path": text(&sync["path"]), "sourceRef": {"kind": kind, "name": name}}}),
        ];
        delivery.objects = Ok(objects.iter().map(Manifest::made_of).collect());
    }
    delivery
}
