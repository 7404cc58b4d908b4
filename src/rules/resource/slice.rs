use super::{counters, device, devices, tightened};
use crate::{
    model::resource_v1::{Device, ResourcePool, ResourceSlice, ResourceSliceSpec},
    rules::{
        core::{node_selector::node_selector, volume::csi_driver_name},
        meta::SelectorValues,
        prelude::*,
    },
};

const SPEC: Path = Root("spec");
const MAX_DEVICES: usize = 128;
/// In a slice where some device has taints, counters or a list among its attributes.
const MAX_ELABORATE_DEVICES: usize = 64;

impl Kind for ResourceSlice {
    const COUNTS_GENERATIONS: bool = true;

    fn set_defaults(&mut self, cx: &Context) {
        counters::set_defaults(&mut self.spec, cx);
    }

    fn prepare_create(&mut self, cx: &Context) {
        counters::drop_gated(&mut self.spec, None, cx);
    }

    fn prepare_update(&mut self, old: &Self, cx: &Context) {
        counters::drop_gated(&mut self.spec, Some(&old.spec), cx);
    }

    fn canonicalize(&mut self, _: Option<&Self>) {
        // An empty list counts in the rules, but is not stored.
        self.spec.devices.given = false;
        self.spec.shared_counters.given = false;
    }

    fn validate(&self, e: &mut Errors, _: &Context) {
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        spec(e, &self.spec, &[]);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, _: &Context) {
        meta::standard_finalizers(e, &self.metadata);
        spec(e, &self.spec, &old.spec.devices);
        let (new, old) = (&self.spec, &old.spec);
        e.immutable(SPEC.field("driver"), &new.driver, &old.driver);
        e.immutable(SPEC.field("pool.name"), &new.pool.name, &old.pool.name);
        e.immutable(SPEC.field("nodeName"), &new.node_name, &old.node_name);
    }

    fn warnings(&self, w: &mut Warnings) {
        if self.spec.driver.contains(char::is_uppercase) && w.has(Feature::DriverCaseWarning) {
            w.add(
                SPEC.field("driver"),
                "upper-case-driver",
                "selectors match the name exactly; write it in lower case",
            );
        }
    }
}

fn spec(e: &mut Errors, spec: &ResourceSliceSpec, old_devices: &[Device]) {
    csi_driver_name(e, SPEC.field("driver"), &spec.driver);
    pool(e, SPEC.field("pool"), &spec.pool);
    nodes(e, spec);
    counters::sets(e, spec);
    let is_elaborate = |device: &Device| {
        !device.taints.is_empty()
            || !device.consumes_counters.is_empty()
            || device.attributes.values().any(device::is_list)
    };
    let has_less_room = e.has(Feature::SeparateCounterSlices) && spec.devices.iter().any(is_elaborate);
    let (at, max) = (SPEC.field("devices"), if has_less_room { MAX_ELABORATE_DEVICES } else { MAX_DEVICES });
    let listed = devices::within(e, at, &spec.devices, max);
    devices::distinct(e, at, listed, "name", |device| &device.name);
    let select_their_nodes = spec.per_device_node_selection == Some(true);
    at.each(listed).for_each(|(at, entry)| device::validate(e, at, entry, select_their_nodes));
    if e.has(Feature::TightenedDeviceRules) {
        tightened::slice_devices(e, at, listed, old_devices, select_their_nodes);
    }
    skipped_operations(e, SPEC.field("skipNodeOperations"), &spec.skip_node_operations);
}

fn skipped_operations(e: &mut Errors, at: Path, operations: &[String]) {
    const PREPARE: &str = "NodePrepareResources";
    const UNPREPARE: &str = "NodeUnprepareResources";
    let mut seen = Seen::default();
    for (at, operation) in at.each(operations) {
        e.one_of(at, operation, &["*", PREPARE, UNPREPARE]);
        e.unique(at, operation.as_str(), &mut seen);
    }
    if seen.contains(&PREPARE) && !seen.contains(&UNPREPARE) && !seen.contains(&"*") {
        e.invalid(at, operations, format_args!("what is not prepared cannot be unprepared; skip {UNPREPARE} too"));
    }
}

fn pool(e: &mut Errors, at: Path, pool: &ResourcePool) {
    devices::pool_name(e, at.field("name"), &pool.name);
    e.at_least(at.field("resourceSliceCount"), pool.resource_slice_count, 1);
    e.not_negative(at.field("generation"), pool.generation);
}

/// The nodes that can reach the devices, said in exactly one way.
fn nodes(e: &mut Errors, spec: &ResourceSliceSpec) {
    if let Some(name) = &spec.node_name {
        e.format(SPEC.field("nodeName"), name, &DNS_SUBDOMAIN);
    }
    if let Some(selector) = &spec.node_selector {
        node_selector(e, SPEC.field("nodeSelector"), selector, SelectorValues::LabelValues);
        devices::one_term(e, SPEC.field("nodeSelector"), selector);
    }
    for (field, flag) in [("allNodes", spec.all_nodes), ("perDeviceNodeSelection", spec.per_device_node_selection)] {
        if flag == Some(false) {
            e.invalid(SPEC.field(field), false, "set it to true, or leave it out");
        }
    }
    let ways = [
        spec.node_name.as_ref().is_some_and(|name| !name.is_empty()),
        spec.node_selector.is_some(),
        spec.all_nodes == Some(true),
        spec.per_device_node_selection == Some(true),
    ];
    match ways.into_iter().filter(|is_used| *is_used).count() {
        0 => e.required(SPEC, "say which nodes have the devices, with nodeName, nodeSelector or allNodes"),
        1 => {}
        count => e.invalid(SPEC, count, "keep only one of nodeName, nodeSelector and allNodes"),
    }
}
