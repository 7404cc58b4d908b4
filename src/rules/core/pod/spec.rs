//! The rules of a pod's spec as a whole.

use super::{
    affinity, annotations, container, dns, env, network, os, pod_resources, ports, security, spread,
    tolerated::Tolerated, tolerations, windows,
};
use crate::{
    field::Format,
    model::{core_v1::PodSpec, meta_v1::ObjectMeta},
    rules::{
        core::{resources, volume},
        prelude::*,
    },
};

/// What the rules of a container need to know of its pod.
pub struct PodContext<'a> {
    pub spec: &'a PodSpec,
    pub volumes: volume::Declared<'a>,
    pub claims: Seen<&'a str>,
    pub resources: resources::Allowed,
    pub variable_name: &'static Format,
    pub tolerated: &'a Tolerated<'a>,
    pub cx: &'a Context,
}

/// `pod` is the metadata of a Pod, and `None` for a template.
pub fn validate(
    e: &mut Errors,
    at: Path,
    spec: &PodSpec,
    pod: Option<&ObjectMeta>,
    tolerated: &Tolerated,
    cx: &Context,
) {
    let (pod_name, old_volumes) = (pod.map(|pod| &*pod.name), tolerated.old.map_or(&[][..], |old| &old.volumes));
    let is_mirror = pod.is_some_and(|pod| pod.annotations.contains_key(annotations::MIRROR));
    let scope = PodContext {
        spec,
        volumes: volume::volumes(e, at.field("volumes"), &spec.volumes, pod_name, old_volumes),
        claims: pod_resources::claims(e, at.field("resourceClaims"), &spec.resource_claims, is_mirror),
        resources: resources::Allowed { split_pages: tolerated.split_pages, ..resources::Allowed::CONTAINER },
        variable_name: env::name_format(spec, tolerated.old, cx),
        tolerated,
        cx,
    };
    container::all(e, at, &scope);
    ports::on_the_host(e, at, spec, pod.is_some());
    network::validate(e, at, spec, tolerated);
    pod_resources::validate(e, at, &scope);

    e.one_of(at.field("restartPolicy"), &spec.restart_policy, &["Always", "OnFailure", "Never"]);
    e.between(at.field("activeDeadlineSeconds"), spec.active_deadline_seconds, 1, i32::MAX.into());
    e.optional_format(at.field("serviceAccountName"), &spec.service_account_name, &DNS_SUBDOMAIN);
    if let Some(class) = &spec.runtime_class_name {
        e.format(at.field("runtimeClassName"), class, &DNS_SUBDOMAIN);
    }
    for (at, gate) in at.field("readinessGates").each(&spec.readiness_gates) {
        e.format(at.field("conditionType"), &gate.condition_type, &QUALIFIED_NAME);
    }
    scheduling(e, at, spec, tolerated);
    dns::validate(e, at, spec, tolerated);
    env::file_volumes(e, at, spec);
    security::pod(e, at, spec, tolerated);
    windows::host_processes(e, at, spec, cx);
    os::validate(e, at, spec);
}

fn scheduling(e: &mut Errors, at: Path, spec: &PodSpec, tolerated: &Tolerated) {
    e.optional_format(at.field("nodeName"), &spec.node_name, &DNS_SUBDOMAIN);
    meta::labels(e, at.field("nodeSelector"), &spec.node_selector);
    if let Some(affinity) = &spec.affinity {
        affinity::validate(e, at.field("affinity"), affinity, tolerated);
    }
    spread::validate(e, at.field("topologySpreadConstraints"), &spec.topology_spread_constraints, tolerated);
    tolerations(e, at.field("tolerations"), &spec.tolerations);
    e.optional_format(at.field("priorityClassName"), &spec.priority_class_name, &DNS_SUBDOMAIN);
    if let Some(policy) = &spec.preemption_policy {
        e.required_one_of(at.field("preemptionPolicy"), policy, &["PreemptLowerPriority", "Never"]);
    }
    let mut gates = Seen::default();
    for (at, gate) in at.field("schedulingGates").each(&spec.scheduling_gates) {
        e.format(at, &gate.name, &QUALIFIED_NAME);
        e.unique(at, &gate.name, &mut gates);
    }
}
