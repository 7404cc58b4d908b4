//! What the odd feature gates of a pod drop while they are closed, unless the old object uses it.

use super::profiles::APP_ARMOR_PREFIX;
use crate::{
    model::{
        core_v1::{Container, Lifecycle, LifecycleHandler, PodSpec},
        meta_v1::ObjectMeta,
    },
    rules::prelude::*,
};

/// A gate, whether a spec uses what it guards, and how that is taken out.
type OddGate = (Feature, fn(&PodSpec) -> bool, fn(&mut PodSpec));

const ODD_GATES: [OddGate; 6] = [
    (Feature::NetworkIsolatedPods, |spec| spec.pod_network.is_some(), drop_default_network),
    (Feature::ImageVolume, |spec| spec.volumes.iter().any(|volume| volume.image.is_some()), drop_image_volumes),
    (Feature::ContainerStopSignals, |spec| spec.any_container(|it| it.stop_signal().is_some()), drop_stop_signals),
    (Feature::PodLifecycleSleepAction, |spec| spec.any_container(|it| it.sleeps().next().is_some()), drop_sleeps),
    (Feature::ProcMountType, |spec| spec.any_container(has_own_proc_mount), reset_proc_mounts),
    (
        Feature::SidecarContainers,
        |spec| spec.init_containers.iter().any(|it| it.restart_policy.is_some()),
        drop_sidecars,
    ),
];

pub fn drop_unused(metadata: &mut ObjectMeta, spec: &mut PodSpec, old: Option<(&ObjectMeta, &PodSpec)>, cx: &Context) {
    let (old_metadata, old) = old.unzip();
    for (gate, is_used_by, drop) in ODD_GATES {
        if !cx.has(gate) && !old.is_some_and(is_used_by) {
            drop(spec);
        }
    }
    if cx.has(Feature::OwnRestartPolicies)
        && !cx.has(Feature::ContainerRestartRules)
        && !old.is_some_and(has_own_restart_policies)
    {
        drop_own_restart_policies(spec);
    }
    let is_app_armor = |key: &String| key.starts_with(APP_ARMOR_PREFIX);
    if !cx.has(Feature::AppArmor) && !old_metadata.is_some_and(|old| old.annotations.keys().any(is_app_armor)) {
        metadata.annotations.retain(|key, _| !is_app_armor(key));
    }
}

/// Any other network is refused, so that no pod is attached to one that it asked to be kept from.
fn drop_default_network(spec: &mut PodSpec) {
    spec.pod_network.take_if(|network| network == "Default");
}

/// The whole volume goes, whatever other source it has, and its mounts with it.
fn drop_image_volumes(spec: &mut PodSpec) {
    let dropped: Seen<_> = spec.volumes.extract_if(.., |volume| volume.image.is_some()).map(|it| it.name).collect();
    spec.each_container_mut(|container| container.volume_mounts.retain(|mount| !dropped.contains(&mount.name)));
}

fn drop_stop_signals(spec: &mut PodSpec) {
    let is_left_empty = |it: &mut Box<Lifecycle>| it.stop_signal.take().is_some() && **it == Lifecycle::default();
    spec.each_container_mut(|container| _ = container.lifecycle.take_if(is_left_empty));
}

fn drop_sleeps(spec: &mut PodSpec) {
    let is_left_empty = |it: &mut Box<LifecycleHandler>| it.sleep.take().is_some() && **it == Default::default();
    spec.each_container_mut(|container| {
        container.lifecycle.take_if(|lifecycle| {
            lifecycle.post_start.take_if(is_left_empty);
            lifecycle.pre_stop.take_if(is_left_empty);
            **lifecycle == Lifecycle::default()
        });
    });
}

fn has_own_proc_mount(container: &Container) -> bool {
    container.security_context.iter().flat_map(|context| &context.proc_mount).any(|mode| mode != "Default")
}

fn reset_proc_mounts(spec: &mut PodSpec) {
    spec.each_container_mut(|container| {
        let modes = container.security_context.iter_mut().flat_map(|context| &mut context.proc_mount);
        modes.for_each(|mode| "Default".clone_into(mode));
    });
}

fn drop_sidecars(spec: &mut PodSpec) {
    spec.init_containers.iter_mut().for_each(|init| init.restart_policy = None);
}

/// A sidecar's `Always` is older than the gate, and does not count.
fn has_own_restart_policies(spec: &PodSpec) -> bool {
    let is_gated = |init: &Container| init.restart_policy.is_some() && !init.is_sidecar();
    spec.init_containers.iter().any(|init| is_gated(init) || !init.restart_policy_rules.is_empty())
        || spec.containers.iter().any(|container| container.restart_policy.is_some())
}

fn drop_own_restart_policies(spec: &mut PodSpec) {
    spec.each_container_mut(|container| container.restart_policy_rules = Default::default());
    spec.init_containers.iter_mut().filter(|init| !init.is_sidecar()).for_each(|init| init.restart_policy = None);
    spec.containers.iter_mut().for_each(|container| container.restart_policy = None);
    spec.ephemeral_containers.iter_mut().for_each(|ephemeral| ephemeral.restart_policy = None);
}
