//! Rules that came after devices and claims were stable. What an update leaves alone may go on breaking them.

use std::collections::HashMap;

use super::devices;
use crate::{
    model::resource_v1::{CapacityRequirements, Device, DeviceAttribute, DeviceClaim},
    rules::{core::resources, prelude::*},
};

/// So that each number fits in 64 bits.
const MAX_VERSION_DIGITS: usize = 18;

pub fn slice_devices(e: &mut Errors, list: Path, new: &[Device], old: &[Device], select_their_nodes: bool) {
    let (old, none): (HashMap<_, _>, _) = (old.iter().map(|old| (&old.name, old)).collect(), Device::default());
    for (at, new) in list.each(new) {
        let old = old.get(&new.name).copied().unwrap_or(&none);
        device(e, at, new, old);
        if let Some(selector) = &new.node_selector
            && select_their_nodes
            && !selector.node_selector_terms.is_empty()
            && new.node_selector != old.node_selector
        {
            devices::one_term(e, at.field("nodeSelector"), selector);
        }
    }
}

fn device(e: &mut Errors, at: Path, device: &Device, old: &Device) {
    let attributes = at.field("attributes");
    for (name, attribute) in &device.attributes {
        let before = old.attributes.get(name);
        if before.is_none() {
            one_slash(e, attributes, name);
        }
        if before != Some(attribute) {
            versions(e, attributes.key(&devices::abridged(name)), attribute);
        }
    }
    for name in device.capacity.keys().filter(|name| !old.capacity.contains_key(*name)) {
        one_slash(e, at.field("capacity"), name);
    }
    if device.consumes_counters != old.consumes_counters {
        for (at, consumption) in at.field("consumesCounters").each(&device.consumes_counters) {
            for (name, amount) in consumption.counters.iter().filter_map(|(name, it)| Some((name, it.value.as_ref()?)))
            {
                resources::not_negative(e, at.field("counters").key(&devices::abridged(name)).field("value"), amount);
            }
        }
    }
}

fn versions(e: &mut Errors, at: Path, attribute: &DeviceAttribute) {
    let mut check = |at: Path, version: &str| {
        let without_build = version.split('+').next().unwrap_or_default();
        let (numbers, pre_release) = without_build.split_once('-').unwrap_or((without_build, ""));
        let is_too_large = |part: &str| part.len() > MAX_VERSION_DIGITS && part.bytes().all(|it| it.is_ascii_digit());
        if numbers.split('.').chain(pre_release.split('.')).any(is_too_large) {
            e.invalid(at, version, format_args!("keep each number to {MAX_VERSION_DIGITS} digits"));
        }
    };
    attribute.version.iter().for_each(|version| check(at.field("version"), version));
    at.field("versions").each(&attribute.versions).for_each(|(at, version)| check(at, version));
}

/// `at` is the path of the claim's `devices`.
pub fn claim(e: &mut Errors, at: Path, claim: &DeviceClaim) {
    for (at, request) in at.field("requests").each(&claim.requests) {
        if let Some(exact) = &request.exactly {
            capacity(e, at.field("exactly"), exact.capacity.as_deref());
        }
        for (at, choice) in at.field("firstAvailable").each(&request.first_available) {
            capacity(e, at, choice.capacity.as_deref());
        }
    }
    for (at, constraint) in at.field("constraints").each(&claim.constraints) {
        for (field, name) in
            [("matchAttribute", &constraint.match_attribute), ("distinctAttribute", &constraint.distinct_attribute)]
        {
            name.iter().for_each(|name| one_slash(e, at.field(field), name));
        }
    }
}

fn capacity(e: &mut Errors, at: Path, capacity: Option<&CapacityRequirements>) {
    let Some(CapacityRequirements { requests }) = capacity else { return };
    let check_name = |e: &mut Errors, at: Path, name: &str| {
        devices::attribute_name(e, at, name);
        one_slash(e, at, name);
    };
    devices::entries(e, at.field("capacity.requests"), requests, check_name, resources::not_negative);
}

fn one_slash(e: &mut Errors, at: Path, name: &str) {
    if name.matches('/').count() > 1 {
        e.invalid(at, name, "use one '/' at most, as in \"gpu.example.com/model\"");
    }
}
