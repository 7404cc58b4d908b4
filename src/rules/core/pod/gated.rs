//! Fields behind feature gates that are closed by default.
//!
//! The server drops them, unless the old object uses them. Only then do the rules here have anything to check.

use crate::{
    model::core_v1::{Container, ContainerRestartRule, Lifecycle, PodSpec},
    rules::{core::volume, prelude::*},
};

const MAX_HOSTNAME_BYTES: usize = 64;
const MAX_RESTART_RULES: usize = 20;
const MAX_EXIT_CODES: usize = 255;

pub fn drop_unused(spec: &mut PodSpec, old: Option<&PodSpec>) {
    volume::drop_gated(&mut spec.volumes, old.map_or(&[], |old| &old.volumes));
    if !old.is_some_and(|old| old.volumes.iter().any(|volume| volume.image.is_some())) {
        drop_image_volumes(spec);
    }
    if old.is_none_or(|old| old.hostname_override.is_none()) {
        spec.hostname_override = None;
    }
    if !old.is_some_and(|old| old.any_container(reads_env_file)) {
        spec.each_container_mut(drop_env_files);
    }
    if !old.is_some_and(|old| old.any_container(|container| stop_signal(container).is_some())) {
        spec.each_container_mut(drop_stop_signal);
    }
    if !old.is_some_and(has_own_restart_policies) {
        drop_own_restart_policies(spec);
    }
}

/// The whole volume goes, whatever other source it has, and its mounts with it.
fn drop_image_volumes(spec: &mut PodSpec) {
    let dropped: Seen<_> = spec.volumes.extract_if(.., |volume| volume.image.is_some()).map(|it| it.name).collect();
    spec.each_container_mut(|container| container.volume_mounts.retain(|mount| !dropped.contains(&mount.name)));
}

fn reads_env_file(container: &Container) -> bool {
    container.env.iter().flat_map(|variable| &variable.value_from).any(|source| source.file_key_ref.is_some())
}

fn drop_env_files(container: &mut Container) {
    for source in container.env.iter_mut().flat_map(|variable| &mut variable.value_from) {
        source.file_key_ref = None;
    }
}

fn stop_signal(container: &Container) -> Option<&str> {
    container.lifecycle.as_ref()?.stop_signal.as_deref()
}

fn drop_stop_signal(container: &mut Container) {
    container
        .lifecycle
        .take_if(|lifecycle| lifecycle.stop_signal.take().is_some() && **lifecycle == Lifecycle::default());
}

/// A sidecar's `Always` is older than the gate, and does not count.
fn has_own_restart_policies(spec: &PodSpec) -> bool {
    let is_gated = |init: &Container| init.restart_policy.is_some() && !init.is_sidecar();
    spec.init_containers.iter().any(|init| is_gated(init) || !init.restart_policy_rules.is_empty())
        || spec.containers.iter().any(|container| container.restart_policy.is_some())
}

fn drop_own_restart_policies(spec: &mut PodSpec) {
    spec.each_container_mut(|container| container.restart_policy_rules.clear());
    spec.init_containers.iter_mut().filter(|init| !init.is_sidecar()).for_each(|init| init.restart_policy = None);
    spec.containers.iter_mut().for_each(|container| container.restart_policy = None);
    spec.ephemeral_containers.iter_mut().for_each(|ephemeral| ephemeral.restart_policy = None);
}

pub fn hostname_override(e: &mut Errors, at: Path, spec: &PodSpec) {
    let Some(hostname) = &spec.hostname_override else { return };
    let at = at.field("hostnameOverride");
    if spec.host_network || spec.set_hostname_as_fqdn == Some(true) {
        e.forbidden(at, "hostNetwork and setHostnameAsFQDN also decide the hostname; keep one of the three");
    }
    e.max_bytes(at, hostname, MAX_HOSTNAME_BYTES);
    e.format(at, hostname, &DNS_SUBDOMAIN);
}

pub fn container(e: &mut Errors, at: Path, container: &Container, spec: &PodSpec) {
    if stop_signal(container).is_some() && spec.os.is_none() {
        e.forbidden(at.field("lifecycle.stopSignal"), "signals depend on the system; set the pod's os.name");
    }
    match &container.restart_policy {
        Some(policy) => {
            e.one_of(at.field("restartPolicy"), policy, &["Always", "OnFailure", "Never"]);
        }
        None if container.restart_policy_rules.is_empty() => {}
        None => e.required(at.field("restartPolicy"), "say what happens when none of the restartPolicyRules applies"),
    }
    let rules = at.field("restartPolicyRules");
    if container.restart_policy_rules.len() > MAX_RESTART_RULES {
        e.forbidden(rules, format_args!("keep {MAX_RESTART_RULES} rules or fewer"));
    }
    rules.each(&container.restart_policy_rules).for_each(|(at, rule)| restart_rule(e, at, rule));
}

fn restart_rule(e: &mut Errors, at: Path, rule: &ContainerRestartRule) {
    e.one_of(at.field("action"), &rule.action, &["Restart"]);
    let at = at.field("exitCodes");
    let Some(codes) = &rule.exit_codes else { return e.required(at, "say which exit codes the rule is for") };
    e.one_of(at.field("operator"), &codes.operator, &["In", "NotIn"]);
    e.at_most(at.field("values"), &codes.values, MAX_EXIT_CODES);
}
