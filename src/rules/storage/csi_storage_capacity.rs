use crate::{
    model::storage_v1::CSIStorageCapacity,
    rules::{
        core::{node_selector, resources},
        meta::SelectorValues,
        prelude::*,
    },
};

const TOPOLOGY: Path = Root("nodeTopology");

impl Kind for CSIStorageCapacity {
    fn validate(&self, e: &mut Errors, _: &Context) {
        rules(e, self, SelectorValues::LabelValues);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, _: &Context) {
        rules(e, self, SelectorValues::tolerated_after(old.node_topology.as_deref()));
        e.immutable(TOPOLOGY, &self.node_topology, &old.node_topology);
        e.immutable(Root("storageClassName"), &self.storage_class_name, &old.storage_class_name);
    }

    fn warnings(&self, w: &mut Warnings) {
        let Some(topology) = &self.node_topology else { return };
        for (at, requirement) in TOPOLOGY.field("matchExpressions").each(&topology.match_expressions) {
            node_selector::deprecated_label(w, at.field("key"), &requirement.key);
        }
        for key in topology.match_labels.keys() {
            node_selector::deprecated_label(w, TOPOLOGY.field("matchLabels").key(key), key);
        }
    }
}

fn rules(e: &mut Errors, capacity: &CSIStorageCapacity, values: SelectorValues) {
    meta::identity(e, &capacity.metadata, &DNS_SUBDOMAIN);
    if let Some(topology) = &capacity.node_topology {
        meta::selector_with(e, TOPOLOGY, topology, values);
    }
    let check = if e.has(Feature::CapacityClassRequired) { Errors::required_format } else { Errors::format };
    check(e, Root("storageClassName"), &capacity.storage_class_name, &DNS_SUBDOMAIN);
    if let Some(size) = &capacity.capacity {
        resources::not_negative(e, Root("capacity"), size);
    }
}
