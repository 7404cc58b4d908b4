use std::collections::HashMap;

use crate::{
    field::changed_field,
    model::storage_v1::CSINode,
    rules::{core::volume, prelude::*},
};

const DRIVERS: Path = Root("spec.drivers");
const MAX_NODE_ID_BYTES: usize = 256;

impl Kind for CSINode {
    fn validate(&self, e: &mut Errors, _: &Context) {
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        let mut names = Seen::default();
        for (at, driver) in DRIVERS.each(&self.spec.drivers) {
            volume::csi_driver_name(e, at.field("name"), &driver.name);
            e.unique(at.field("name"), driver.name.as_str(), &mut names);
            e.present(at.field("nodeID"), &driver.node_id);
            if driver.node_id.len() > MAX_NODE_ID_BYTES {
                e.invalid(at.field("nodeID"), &driver.node_id, format_args!("use at most {MAX_NODE_ID_BYTES} bytes"));
            }
            e.not_negative(at.field("allocatable.count"), driver.allocatable.as_ref().and_then(|limit| limit.count));
            topology_keys(e, at, &driver.topology_keys);
        }
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, cx: &Context) {
        self.validate(e, cx);
        let old_drivers: HashMap<_, _> = old.spec.drivers.iter().map(|driver| (&driver.name, driver)).collect();
        for (at, driver) in DRIVERS.each(&self.spec.drivers) {
            let Some(mut allowed) = old_drivers.get(&driver.name).map(|old| (*old).clone()) else { continue };
            if e.has(Feature::MutableCSINodeAllocatableCount) {
                allowed.allocatable.clone_from(&driver.allocatable);
            }
            if allowed != *driver {
                let changed = changed_field(at, driver, &allowed);
                let why = format_args!("{changed} cannot change; remove the driver, then add it anew");
                e.about(changed.at(), |e| {
                    e.invalid(
                        if e.has(Feature::CSINodeDriversPath) { DRIVERS } else { Root("CSINodeDriver") },
                        driver,
                        why,
                    )
                });
            }
        }
    }
}

/// The server reports these at the driver.
fn topology_keys(e: &mut Errors, at: Path, keys: &[String]) {
    let mut seen = Seen::default();
    for key in keys {
        if key.is_empty() {
            e.required(at, "one of topologyKeys is empty; name a node label or remove it");
        }
        e.unique(at, key.as_str(), &mut seen);
        if !QUALIFIED_NAME.accepts(key) {
            e.invalid(at, key, format_args!("in topologyKeys: {}", QUALIFIED_NAME.explain(key)));
        }
    }
}
