use super::{ID, manifest::manifest, namespace};
use crate::{
    model::legacy_v1beta1::ReplicationController,
    rules::{core::controller, prelude::*, retired::shared_disk},
};

const MANIFEST: Path = Root("desiredState.podTemplate.desiredState.manifest");

impl Kind for ReplicationController {
    fn set_defaults(&mut self, cx: &Context) {
        self.desired_state.pod_template.desired_state.manifest.set_defaults(cx);
    }

    fn validate(&self, e: &mut Errors, cx: &Context) {
        let (state, template) = (&self.desired_state, &self.desired_state.pod_template);
        e.present(ID, &self.id);
        namespace(e, &self.namespace);
        e.not_negative(Root("desiredState.replicas"), state.replicas);
        if state.replica_selector.is_empty() {
            e.required(Root("desiredState.replicaSelector"), "give it labels that the pod template has");
        }
        controller::has_labels(e, Root("desiredState.podTemplate.labels"), &template.labels, &state.replica_selector);
        manifest(e, MANIFEST, &template.desired_state.manifest, cx);
        for (at, volume) in MANIFEST.field("volumes").each(&template.desired_state.manifest.volumes) {
            if let Some(disk) = volume.source.as_ref().and_then(|source| source.persistent_disk.as_ref()) {
                shared_disk(e, at.field("source").field("persistentDisk"), disk.read_only);
            }
        }
    }
}
