//! The `resize` subresource, through which a Pod that exists gets other amounts of CPU and memory,
//! and other sizes of the volumes in its memory.

use super::{annotations::MIRROR, pod_resources::qos_class};
use crate::{
    model::core_v1::{Container, Pod, PodSpec, ResourceRequirements, Volume},
    rules::prelude::*,
};

const SPEC: Path = Root("spec");
const RESIZABLE: [&str; 2] = ["cpu", "memory"];

/// Takes all but the resources from the old pod. A pod with other containers is left for the rules to refuse.
pub fn keep_only_resources(pod: &mut Pod, old: &Pod, cx: &Context) {
    let counts = |spec: &PodSpec| (spec.containers.len(), spec.init_containers.len());
    if counts(&pod.spec) != counts(&old.spec) {
        return;
    }
    let sent = std::mem::replace(pod, old.clone()).spec;
    if cx.has(Feature::InPlacePodLevelResourcesVerticalScaling) {
        pod.spec.resources = sent.resources;
    }
    if cx.has(Feature::InPlacePodVerticalScalingMemoryBackedVolumes) {
        pod.spec.volumes = sent.volumes;
    }
    take_resources(&mut pod.spec.containers, sent.containers);
    if cx.has(Feature::SidecarResize) {
        take_resources(&mut pod.spec.init_containers, sent.init_containers);
    }
}

fn take_resources(kept: &mut Vec<Container>, sent: Vec<Container>) {
    if kept.iter().zip(&sent).any(|(kept, sent)| kept.name != sent.name) {
        return *kept = sent;
    }
    for (kept, sent) in kept.iter_mut().zip(sent) {
        (kept.resources, kept.resize_policy) = (sent.resources, sent.resize_policy);
    }
}

/// Why this pod cannot be resized at all.
pub fn obstacle(pod: &Pod, old: &Pod, cx: &Context) -> Option<&'static str> {
    let has_own = |pod: &Pod| pod.spec.resources.as_ref().is_some_and(|it| it.has_amounts());
    if (has_own(pod) || has_own(old)) && !cx.has(Feature::InPlacePodLevelResourcesVerticalScaling) {
        Some("this cluster cannot resize a pod that has resources of its own; delete and recreate the pod")
    } else if old.metadata.annotations.contains_key(MIRROR) {
        Some("a mirror pod cannot be resized; change its file on the node")
    } else if old.spec.is_for_windows() {
        Some("a Windows pod cannot be resized; delete and recreate it")
    } else {
        None
    }
}

/// Gives the containers their old amounts of what can be resized, for the releases in which a plain update does that.
pub fn undo(spec: &mut PodSpec, old: &PodSpec) {
    for (Container { resources: new, .. }, Container { resources: old, .. }) in
        spec.containers.iter_mut().zip(&old.containers)
    {
        for (new, old) in [(&mut new.requests, &old.requests), (&mut new.limits, &old.limits)] {
            new.retain(|name, _| !RESIZABLE.contains(&name.as_str()));
            new.extend(RESIZABLE.iter().filter_map(|name| Some(((*name).to_owned(), old.get(*name)?.clone()))));
        }
    }
}

pub fn keeps_class(e: &mut Errors, at: Path, spec: &PodSpec, old: &Pod) {
    let class = if old.status.qos_class.is_empty() { qos_class(&old.spec, e.target()) } else { &old.status.qos_class };
    let new = qos_class(spec, e.target());
    if new != class {
        e.invalid(at, class, format_args!("the pod must stay {class}, and these amounts make it {new}"));
    }
}

pub fn validate(e: &mut Errors, pod: &Pod, old: &Pod) {
    keeps_class(e, SPEC, &pod.spec, old);
    let running = old.status.container_statuses.iter().find(|status| status.state.running.is_some());
    if running.is_some_and(|status| status.resources.is_none()) {
        e.forbidden(SPEC, "the pod's node reports no resources, so it cannot resize; delete and recreate the pod");
    }
    if !same_containers(e, &pod.spec, &old.spec) {
        return;
    }
    own_resources(e, &pod.spec, &old.spec);
    for ((list, new), (_, old)) in pod.spec.lasting_containers().into_iter().zip(old.spec.lasting_containers()) {
        for ((at, new), old) in SPEC.field(list).each(new).zip(old) {
            if list == "containers" || old.is_sidecar() || e.has(Feature::InPlacePodVerticalScalingInitContainers) {
                container(e, at, new, old);
            } else if new != old {
                e.forbidden(SPEC, format_args!("{at} is no sidecar, so its resources cannot change"));
            }
        }
    }
    volumes(e, SPEC.field("volumes"), &pod.spec.volumes, &old.spec.volumes);
}

fn volumes(e: &mut Errors, list: Path, new: &[Volume], old: &[Volume]) {
    if new.len() != old.len() {
        return e.forbidden(list, "a resize cannot add or remove volumes; send all that the pod has");
    }
    let take_limit = |volume: &mut Volume| volume.empty_dir.as_mut()?.size_limit.take().filter(|it| it.nanos() != 0);
    for ((at, new), old) in list.each(new).zip(old).filter(|((_, new), old)| new != old) {
        let (mut new, mut old) = (new.clone(), old.clone());
        let (limit, old_limit) = (take_limit(&mut new), take_limit(&mut old));
        let is_in_memory = new.empty_dir.as_ref().is_some_and(|it| it.medium == "Memory");
        if new.name != old.name {
            e.forbidden(at.field("name"), format_args!("a resize keeps the pod's order; put {:?} here", old.name));
        } else if new != old {
            e.forbidden(at, "a resize changes only the sizeLimit of an emptyDir in memory; keep the rest");
        } else if limit != old_limit && !is_in_memory {
            e.forbidden(
                at.field("emptyDir.sizeLimit"),
                "only an emptyDir in memory can be resized; keep this as it is",
            );
        } else if limit.is_some() != old_limit.is_some() && !e.has(Feature::MemoryVolumeLimitsComeAndGo) {
            e.forbidden(
                at.field("emptyDir.sizeLimit"),
                "a resize cannot add or remove this; delete and recreate the pod",
            );
        }
    }
}

fn same_containers(e: &mut Errors, new: &PodSpec, old: &PodSpec) -> bool {
    e.passes(|e| {
        for ((list, new), (_, old)) in new.lasting_containers().into_iter().zip(old.lasting_containers()) {
            let at = SPEC.field(list);
            if new.len() != old.len() {
                e.forbidden(at, "a resize cannot add or remove containers; send all that the pod has");
                continue;
            }
            for ((at, _), old) in at.each(new).zip(old).filter(|((_, new), old)| new.name != old.name) {
                e.forbidden(at.field("name"), format_args!("a resize keeps the pod's order; put {:?} here", old.name));
            }
        }
    })
}

fn own_resources(e: &mut Errors, new: &PodSpec, old: &PodSpec) {
    let (at, none) = (SPEC.field("resources"), ResourceRequirements::default());
    match (new.resources.as_deref(), old.resources.as_deref()) {
        (None, Some(_)) => e.forbidden(at, "a resize cannot remove the pod's own resources; keep them"),
        (Some(new), old) => amounts(e, at, new, old.unwrap_or(&none)),
        (None, None) => {}
    }
}

fn container(e: &mut Errors, at: Path, new: &Container, old: &Container) {
    if new.resize_policy != old.resize_policy {
        e.forbidden(SPEC, format_args!("only cpu and memory can be resized; keep {}", at.field("resizePolicy")));
    }
    let at = at.field("resources");
    amounts(e, at, &new.resources, &old.resources);
    let policy = new.resize_policy.iter().find(|policy| policy.resource_name == "memory");
    let restarts = policy.is_some_and(|policy| !matches!(&*policy.restart_policy, "" | "NotRequired"));
    if e.has(Feature::MemoryLimitOnlyGrows)
        && !restarts
        && let Some(limit) = new.resources.limits.get("memory")
        && old.resources.limits.get("memory").is_none_or(|before| limit < before)
    {
        let why = "a memory limit can only be raised; to lower or add one, set its resizePolicy to RestartContainer";
        e.forbidden(at.field("limits").key("memory"), why);
    }
}

fn amounts(e: &mut Errors, at: Path, new: &ResourceRequirements, old: &ResourceRequirements) {
    let is_fixed = |(name, _): &(&String, &Quantity)| !RESIZABLE.contains(&name.as_str());
    for (list, new, old) in [("requests", &new.requests, &old.requests), ("limits", &new.limits, &old.limits)] {
        if let Some(name) = old.keys().find(|name| !new.contains_key(*name)) {
            e.forbidden(at.field(list), format_args!("a resize cannot remove an amount; keep {name}"));
        }
        // The server does not look at a list that was empty.
        if !old.is_empty() && !new.iter().filter(is_fixed).eq(old.iter().filter(is_fixed)) {
            e.forbidden(SPEC, format_args!("only cpu and memory can be resized; keep the rest of {}", at.field(list)));
        }
    }
    if !old.claims.is_empty() {
        e.forbidden(SPEC, format_args!("a pod with {} cannot be resized; delete and recreate it", at.field("claims")));
    }
}
