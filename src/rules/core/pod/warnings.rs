//! What is accepted in a pod or template, but probably not meant.

use super::{affinity, annotations, dns, env, pod_resources::PROCESSES, ports, spread, toleration_warnings};
use crate::{
    model::{core_v1::PodSpec, meta_v1::ObjectMeta},
    rules::{
        core::{node_selector, resources, volume},
        prelude::*,
    },
};

/// `at` is the path of what holds `metadata` and `spec`.
pub fn pod(w: &mut Warnings, at: Path, metadata: &ObjectMeta, spec: &PodSpec) {
    annotations::warnings(w, at.field("metadata.annotations"), &metadata.annotations, spec);
    let at = at.field("spec");
    volume::warnings(w, at.field("volumes"), &spec.volumes);
    // A StatefulSet whose pod spec is not judged can have ephemeral containers too.
    spec.each_container(at, |at, container| {
        env::warnings(w, at.field("env"), &container.env);
        whole_bytes(w, at.field("resources.limits"), &container.resources.limits);
        whole_bytes(w, at.field("resources.requests"), &container.resources.requests);
    });
    whole_bytes(w, at.field("overhead"), &spec.overhead);
    ports::warnings(w, at, spec);
    dns::warnings(w, at, spec);
    pull_secrets(w, at.field("imagePullSecrets"), spec);
    for key in spec.node_selector.keys() {
        node_selector::deprecated_label(w, at.field("nodeSelector").key(key), key);
    }
    if let Some(affinity) = &spec.affinity {
        affinity::warnings(w, at.field("affinity"), affinity);
    }
    spread::warnings(w, at.field("topologySpreadConstraints"), &spec.topology_spread_constraints);
    toleration_warnings(w, at.field("tolerations"), &spec.tolerations);
    if spec.host_network && spec.has_user_namespace() && w.has(Feature::UserNamespacesHostNetworkSupport) {
        w.unevaluated_if_experimental(at.field("hostNetwork"), Feature::UserNamespacesHostNetworkSupport);
    }
    if w.has(Feature::PerPodPIDLimit)
        && let Some(own) = &spec.resources
        && (own.limits.contains_key(PROCESSES) || own.requests.contains_key(PROCESSES))
    {
        w.unevaluated_if_experimental(at.field("resources"), Feature::PerPodPIDLimit);
    }
    if spec.termination_grace_period_seconds.is_some_and(i64::is_negative) {
        let why = "pods will get 1 second instead; use 0 or more";
        w.add(at.field("terminationGracePeriodSeconds"), "negative-grace-period", why);
    }
}

/// For the name of a Pod, and of a controller that names its pods after itself.
pub fn name_warning(w: &mut Warnings, name: &str) {
    if !DNS_LABEL.accepts(name) {
        let why = "the name goes into a pod's hostname, so keep it to 63 characters and leave out '.'";
        w.add(Root("metadata.name"), "name-not-dns-label", why);
    }
}

fn whole_bytes(w: &mut Warnings, at: Path, list: &Map<Quantity>) {
    for (name, amount) in list.iter().filter(|(name, _)| *name == "memory" || *name == "ephemeral-storage") {
        resources::fractional_bytes(w, at.key(name), amount);
    }
}

fn pull_secrets(w: &mut Warnings, at: Path, spec: &PodSpec) {
    let mut names = Seen::default();
    for (at, secret) in at.each(&spec.image_pull_secrets) {
        if secret.name.is_empty() {
            w.add(at.field("name"), "empty-pull-secret", "this entry names no Secret; name one, or remove it");
        } else if !names.insert(&secret.name) {
            w.add(at.field("name"), "duplicate-pull-secret", "an earlier entry names this Secret; remove one");
        }
    }
}
