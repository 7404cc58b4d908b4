//! PodTopologyLabels: a Pod that names its node from the start gets the node's zone and region as labels.

use super::{AdmissionRequest, Subject};
use crate::{
    field::Findings,
    model::core_v1::{Node, Pod},
    release::Feature,
};

pub fn fill_in(request: &AdmissionRequest, subject: &mut dyn Subject, _: &mut Findings) {
    if request.has(Feature::PodTopologyLabelsAdmission)
        && let Some((pod, None)) = subject.typed_mut::<Pod>()
        && let Some(node) = request.cluster.find::<Node>("", &pod.spec.node_name)
    {
        let domain = if request.has(Feature::WellKnownTopologyLabels) { "kubernetes.io" } else { "k8s.io" };
        let keys = ["region", "zone"].map(|name| format!("topology.{domain}/{name}"));
        let labels = keys.iter().filter_map(|key| node.metadata.labels.get_key_value(key));
        pod.metadata.labels.extend(labels.map(|(key, value)| (key.clone(), value.clone())));
    }
}
