//! `podNetwork`, by which a pod stays out of the cluster's network.

use super::tolerated::Tolerated;
use crate::{
    model::core_v1::{Container, PodSpec},
    rules::prelude::*,
};

/// `at` is the path of the spec.
pub fn validate(e: &mut Errors, at: Path, spec: &PodSpec, tolerated: &Tolerated) {
    let (at_network, Some(network)) = (at.field("podNetwork"), &spec.pod_network) else { return };
    if !e.has(Feature::NetworkIsolatedPods) && tolerated.old.is_none_or(|old| old.pod_network.is_none()) {
        e.forbidden(at_network, "this needs the feature gate NetworkIsolatedPods; open it, or remove this");
    }
    e.one_of(at_network, network, &["Default", "Isolated"]);
    if spec.host_network {
        e.forbidden(at_network, "a pod with hostNetwork has no network of its own; remove one of the two");
    }
    if network == "Isolated" {
        spec.each_container(at, |at, container| needs_no_network(e, at, container));
    }
}

fn needs_no_network(e: &mut Errors, at: Path, container: &Container) {
    for (at, _) in at.field("ports").each(&container.ports).filter(|(_, port)| port.host_port != 0) {
        e.forbidden(at.field("hostPort"), "an isolated pod has no address to forward to; remove this");
    }
    let probes = container
        .probes()
        .map(|(field, probe)| (field, [probe.http_get.is_some(), probe.tcp_socket.is_some(), probe.grpc.is_some()]));
    let hooks =
        container.hooks().map(|(field, hook)| (field, [hook.http_get.is_some(), hook.tcp_socket.is_some(), false]));
    for (field, are_set) in probes.chain(hooks) {
        for (action, _) in ["httpGet", "tcpSocket", "grpc"].into_iter().zip(are_set).filter(|(_, is_set)| *is_set) {
            e.forbidden(at.field(field).field(action), "the kubelet cannot reach an isolated pod; use exec");
        }
    }
}
