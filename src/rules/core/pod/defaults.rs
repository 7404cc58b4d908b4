//! The defaults of a pod's spec.

use super::{image, pod_resources};
use crate::{
    model::core_v1::{Container, ContainerResizePolicy, EnvVarSource, HTTPGetAction, PodSpec, Probe},
    rules::{
        core::{downward_api, resources, volume},
        prelude::*,
    },
};

/// What a Pod gets and a template does not. It runs before [`spec`], so amounts are summed before they are rounded.
pub fn standalone(spec: &mut PodSpec, cx: &Context) {
    spec.enable_service_links.get_or_insert(true);
    if let Some(seconds @ ..0) = &mut spec.termination_grace_period_seconds {
        *seconds = 1;
    }
    for container in spec.init_containers.iter_mut().chain(&mut spec.containers) {
        pod_resources::request_the_limits(&mut container.resources, |_| true);
    }
    host_ports(spec);
    if cx.has(Feature::ResizePolicyDefaults) && cx.has(Feature::InPlacePodVerticalScaling) {
        spec.containers.iter_mut().for_each(resize_policies);
    }
    if cx.has(Feature::H2CContainerProbe) {
        spec.each_container_mut(|container| {
            http_gets(container).for_each(|action| _ = action.protocol.get_or_insert_with(|| "HTTP1".into()));
        });
    }
    if !cx.has(Feature::PodLevelResourcesFixDefaulting) {
        pod_resources::set_defaults(spec, cx);
    }
}

fn host_ports(spec: &mut PodSpec) {
    if spec.host_network {
        let ports = spec.init_containers.iter_mut().chain(&mut spec.containers).flat_map(|it| &mut it.ports);
        ports.for_each(|port| default_number(&mut port.host_port, port.container_port));
    }
}

fn resize_policies(Container { resources, resize_policy, .. }: &mut Container) {
    for name in ["cpu", "memory"] {
        if resources.requests.contains_key(name) && resize_policy.iter().all(|policy| policy.resource_name != name) {
            resize_policy
                .push(ContainerResizePolicy { resource_name: name.into(), restart_policy: "NotRequired".into() });
        }
    }
}

pub fn spec(spec: &mut PodSpec, cx: &Context) {
    default_text(&mut spec.dns_policy, "ClusterFirst");
    default_text(&mut spec.restart_policy, "Always");
    default_text(&mut spec.scheduler_name, "default-scheduler");
    // `serviceAccount` is the old name of `serviceAccountName`, and mirrors it.
    default_text(&mut spec.service_account_name, &spec.service_account);
    spec.service_account.clone_from(&spec.service_account_name);
    spec.security_context.get_or_insert_default();
    spec.termination_grace_period_seconds.get_or_insert(30);
    spec.volumes.iter_mut().for_each(volume::set_defaults);
    for source in spec.volumes.iter_mut().flat_map(|volume| &mut volume.image) {
        if source.pull_policy.is_empty() && cx.has(Feature::ImageVolume) {
            source.pull_policy = image::default_pull_policy(&source.reference).into();
        }
    }
    if cx.has(Feature::DefaultHostNetworkHostPortsInPodTemplates) {
        host_ports(spec);
    }
    spec.each_container_mut(container);
    resources::round_up(&mut spec.overhead);
    if let Some(own) = &mut spec.resources {
        resources::round_up(&mut own.limits);
        resources::round_up(&mut own.requests);
    }
}

fn container(container: &mut Container) {
    if container.image_pull_policy.is_empty() {
        container.image_pull_policy = image::default_pull_policy(&container.image).into();
    }
    default_text(&mut container.termination_message_path, "/dev/termination-log");
    default_text(&mut container.termination_message_policy, "File");
    container.ports.iter_mut().for_each(|port| default_text(&mut port.protocol, "TCP"));
    container.env.iter_mut().filter_map(|variable| variable.value_from.as_deref_mut()).for_each(env_source);
    resources::round_up(&mut container.resources.limits);
    resources::round_up(&mut container.resources.requests);
    let probes = [&mut container.liveness_probe, &mut container.readiness_probe, &mut container.startup_probe];
    probes.into_iter().filter_map(Option::as_deref_mut).for_each(probe);
    http_gets(container).for_each(http_get);
}

/// Those of the probes and of the lifecycle hooks.
fn http_gets(container: &mut Container) -> impl Iterator<Item = &mut HTTPGetAction> {
    let probes = [&mut container.liveness_probe, &mut container.readiness_probe, &mut container.startup_probe];
    let hooks = container.lifecycle.as_deref_mut().into_iter().flat_map(|it| [&mut it.post_start, &mut it.pre_stop]);
    let of_probes = probes.into_iter().flatten().filter_map(|probe| probe.http_get.as_deref_mut());
    of_probes.chain(hooks.flatten().filter_map(|hook| hook.http_get.as_deref_mut()))
}

fn env_source(source: &mut EnvVarSource) {
    if let Some(field) = &mut source.field_ref {
        downward_api::set_defaults(field);
    }
    if let Some(file) = &mut source.file_key_ref {
        file.optional.get_or_insert(false);
    }
}

fn probe(probe: &mut Probe) {
    default_number(&mut probe.timeout_seconds, 1);
    default_number(&mut probe.period_seconds, 10);
    default_number(&mut probe.success_threshold, 1);
    default_number(&mut probe.failure_threshold, 3);
    if let Some(action) = &mut probe.grpc {
        action.service.get_or_insert_default();
    }
}

fn http_get(action: &mut HTTPGetAction) {
    default_text(&mut action.path, "/");
    default_text(&mut action.scheme, "HTTP");
}

fn default_number(field: &mut i32, default: i32) {
    if *field == 0 {
        *field = default;
    }
}
