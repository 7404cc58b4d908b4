//! A rule for one version of a resource also covers the others, and its expressions then see the object converted.

use crate::{
    admission::{AdmissionRequest, Subject},
    cel::{Failure, Outcome},
    cluster::Resource,
    field::Path::Root,
    manifest::{Decoder, FieldValidation, Node, Value, server_tree, sorted},
    model::autoscaling_v1::HorizontalPodAutoscaler,
    rules::Context,
    rules::Subresource,
};

const EVENT_GROUPS: [&str; 2] = ["", "events.k8s.io"];
/// The fields of an Event that the two groups call differently.
const EVENT_FIELDS: [[&str; 2]; 7] = [
    ["count", "deprecatedCount"],
    ["firstTimestamp", "deprecatedFirstTimestamp"],
    ["involvedObject", "regarding"],
    ["lastTimestamp", "deprecatedLastTimestamp"],
    ["message", "note"],
    ["reportingComponent", "reportingController"],
    ["source", "deprecatedSource"],
];

/// The other ways in which the cluster serves the request's resource.
pub fn equivalents<'r>(request: &AdmissionRequest<'r>) -> Vec<Resource<'r>> {
    let Resource { group, kind, .. } = request.resource;
    let groups = if is_event(request.resource) { &EVENT_GROUPS[..] } else { &[group] };
    let served = groups.iter().flat_map(|group| request.cluster.kinds.versions(group, kind));
    served.filter(|resource| *resource != request.resource).collect()
}

/// The subject's object, or its old one, in another version.
pub fn convert<'a>(
    request: &AdmissionRequest,
    subject: &dyn Subject,
    mut tree: Node<'a>,
    to: Resource<'a>,
) -> Outcome<Node<'a>> {
    if to == request.resource || request.subresource == Subresource::Scale {
        return Ok(tree);
    }
    match (to.group, to.kind, to.version) {
        _ if subject.is_converted_by_webhook() => {
            return Err(Failure::Unsupported("it wants the object in another version, which only a webhook can make"));
        }
        ("autoscaling", "HorizontalPodAutoscaler", "v1") => autoscaler_to_v1(&mut tree),
        ("autoscaling", "HorizontalPodAutoscaler", _) => autoscaler_to_v2(&mut tree, request.context),
        _ if is_event(to) => {
            for [older, newer] in EVENT_FIELDS {
                let (from, to) = if to.group.is_empty() { (newer, older) } else { (older, newer) };
                let value = take(&mut tree, from);
                sorted::set_member(&mut tree, to, value);
            }
        }
        _ => {}
    }
    Ok(labelled(tree, to))
}

/// The type of a request's object, which for `scale` is not that of its resource.
pub fn type_of<'a>(request: &AdmissionRequest, resource: Resource<'a>) -> Resource<'a> {
    match request.subresource {
        Subresource::Scale => {
            Resource { api_version: "autoscaling/v1", group: "autoscaling", version: "v1", kind: "Scale", ..resource }
        }
        _ => resource,
    }
}

pub fn labelled<'a>(mut tree: Node<'a>, resource: Resource<'a>) -> Node<'a> {
    for (key, text) in [("apiVersion", resource.api_version), ("kind", resource.kind)] {
        sorted::set_member(&mut tree, key, Some(Value::String(text.into()).into()));
    }
    tree
}

fn is_event(resource: Resource) -> bool {
    resource.kind == "Event" && EVENT_GROUPS.contains(&resource.group)
}

/// Without the annotations in which the server would keep the other metrics and the behavior.
fn autoscaler_to_v1(tree: &mut Node) {
    let Some(mut spec) = take(tree, "spec") else { return };
    take(&mut spec, "behavior");
    let metrics = take(&mut spec, "metrics").unwrap_or_default();
    let resources = metrics.items().iter().filter_map(|metric| metric.get("resource"));
    let mut of_cpu = resources.filter(|resource| resource.text_of("name") == "cpu");
    let percentage = of_cpu.find_map(|cpu| cpu.get("target")?.get("averageUtilization"));
    sorted::set_member(&mut spec, "targetCPUUtilizationPercentage", percentage.cloned());
    sorted::set_member(tree, "spec", Some(spec));
}

fn autoscaler_to_v2(tree: &mut Node, cx: &Context) {
    let autoscaler: HorizontalPodAutoscaler = Decoder::new(FieldValidation::Ignore, cx.target).read(tree, Root(""));
    sorted::set_member(tree, "spec", Some(server_tree(&autoscaler.v2_spec(cx), cx.target).into_owned()));
}

fn take<'a>(map: &mut Node<'a>, key: &'a str) -> Option<Node<'a>> {
    let member = sorted::member(map, key).cloned();
    sorted::set_member(map, key, None);
    member
}
