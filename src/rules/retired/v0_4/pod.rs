//! A Pod, and the BoundPod that a node was given for it.

use super::{ID, manifest, namespace};
use crate::{
    model::legacy_v1beta1::{BoundPod, Container, ContainerManifest, Pod},
    rules::prelude::*,
};

const MANIFEST: Path = Root("desiredState.manifest");

impl Kind for Pod {
    fn set_defaults(&mut self, cx: &Context) {
        self.desired_state.manifest.set_defaults(cx);
    }

    fn validate(&self, e: &mut Errors, cx: &Context) {
        e.present(ID, &self.id);
        namespace(e, &self.namespace);
        manifest::manifest(e, MANIFEST, &self.desired_state.manifest, cx);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, cx: &Context) {
        self.validate(e, cx);
        e.immutable(ID, &self.id, &old.id);
        only_images_change(e, &self.desired_state.manifest, &old.desired_state.manifest);
    }
}

fn only_images_change(e: &mut Errors, new: &ContainerManifest, old: &ContainerManifest) {
    let at = |member| MANIFEST.field(member);
    if new.containers.len() != old.containers.len() {
        return e.invalid(at("containers"), &new.containers, "a pod cannot gain or lose containers; recreate it");
    }
    let pairs = new.containers.iter().zip(&old.containers);
    let with_old_images: Vec<_> =
        pairs.map(|(new, old)| Container { image: old.image.clone(), ..new.clone() }).collect();
    e.immutable(at("containers"), &with_old_images, &old.containers);
    e.immutable(at("apiVersion"), &new.api_version, &old.api_version);
    e.immutable(at("kind"), &new.kind, &old.kind);
    e.immutable(at("version"), &new.version, &old.version);
    e.immutable(at("id"), &new.id, &old.id);
    e.immutable(at("uuid"), &new.uuid, &old.uuid);
    e.immutable(at("volumes"), &new.volumes, &old.volumes);
    e.immutable(at("restartPolicy"), &new.restart_policy, &old.restart_policy);
    e.immutable(at("dnsPolicy"), &new.dns_policy, &old.dns_policy);
    e.immutable(at("hostNetwork"), &new.host_network, &old.host_network);
    e.immutable(at("activeDeadlineSeconds"), &new.active_deadline_seconds, &old.active_deadline_seconds);
    e.immutable(at("imagePullSecrets"), &new.image_pull_secrets, &old.image_pull_secrets);
    let (grace, old_grace) = (&new.termination_grace_period_seconds, &old.termination_grace_period_seconds);
    e.immutable(at("terminationGracePeriodSeconds"), grace, old_grace);
}

impl Kind for BoundPod {
    fn set_defaults(&mut self, _cx: &Context) {
        let spec = &mut self.spec;
        manifest::default_parts(&mut spec.volumes, &mut spec.containers, &mut spec.restart_policy);
    }

    fn validate(&self, e: &mut Errors, cx: &Context) {
        let spec = &self.spec;
        e.format(ID, &self.id, &DNS_SUBDOMAIN);
        namespace(e, &self.namespace);
        manifest::parts(e, Root("spec"), &spec.volumes, &spec.containers, &spec.restart_policy, cx);
    }
}
