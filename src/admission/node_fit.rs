//! NodeDeclaredFeatureValidator and PodResizeValidator: a Pod is resized only if its node can do that.

use super::{AdmissionRequest, Subject, Subresource};
use crate::{
    field::{Errors, Findings, Path, Path::Root},
    model::core_v1::{Node, Pod, PodSpec},
    release::Feature,
    rules::core::pod::Totals,
};

const SPEC: Path = Root("spec");

pub fn has_features(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    let Some((new, old)) = resized(request, subject).filter(|_| request.has(Feature::NodeDeclaredFeatures)) else {
        return;
    };
    let mut init_containers = new.init_containers.iter().zip(&old.init_containers);
    let changes_init = init_containers.any(|(new, old)| !new.is_sidecar() && new.resources != old.resources);
    for (is_needed, field, feature) in [
        (new.resources != old.resources, "resources", "InPlacePodLevelResourcesVerticalScaling"),
        (changes_init, "initContainers", "InPlacePodVerticalScalingInitContainers"),
    ] {
        if is_needed
            && let Some(node) = node_of(request, new, &mut findings.errors)
            && !node.status.declared_features.iter().any(|declared| declared == feature)
        {
            let why = format_args!("the pod's node lacks the feature {feature}; recreate the pod to resize it");
            findings.errors.forbidden(SPEC.field(field), why);
        }
    }
}

pub fn has_room(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    let e = &mut findings.errors;
    let Some((spec, _)) = resized(request, subject).filter(|_| request.has(Feature::ResizesFitTheNode)) else { return };
    let Some(node) = node_of(request, spec, e) else { return };
    if node.metadata.labels.get("kubernetes.io/os").is_some_and(|system| system != "linux") {
        e.forbidden(SPEC.field("nodeName"), "only a pod on a Linux node can be resized; recreate it");
    }
    let requests = Totals::with_overhead(spec).requests;
    for name in ["cpu", "memory"] {
        let room = node.status.allocatable.get(name).cloned().unwrap_or_default();
        if let Some(wanted) = requests.get(name).filter(|wanted| **wanted > room) {
            Totals::at_largest_share(SPEC, spec, false, name, &mut |at| {
                e.forbidden(
                    at,
                    format_args!("the pod requests {wanted} of {name}, and its node has {room}; ask for less"),
                );
            });
        }
    }
}

/// The new and the old spec of a Pod that is on a node.
fn resized<'s>(request: &AdmissionRequest, subject: &'s dyn Subject) -> Option<(&'s PodSpec, &'s PodSpec)> {
    let (new, old) = subject.typed::<Pod>().filter(|_| request.subresource == Subresource::Resize)?;
    Some((&new.spec, &old?.spec)).filter(|(new, old)| !new.node_name.is_empty() && new != old)
}

fn node_of<'a>(request: &AdmissionRequest<'a>, spec: &PodSpec, e: &mut Errors) -> Option<&'a Node> {
    let node = request.cluster.find::<Node>("", &spec.node_name);
    if node.is_none() && request.cluster.is_complete::<Node>() {
        e.not_found(SPEC.field("nodeName"), &spec.node_name, "the pod's node is gone; recreate the pod");
    }
    node
}
