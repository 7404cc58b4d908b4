//! Counters: what the partitions of one piece of hardware share, and what each takes of it.

use std::collections::HashMap;

use super::devices;
use crate::{
    field::ErrorType,
    model::resource_v1::{Counter, CounterSet, DeviceCounterConsumption, ResourceSliceSpec},
    rules::prelude::*,
};

const SETS: Path = Root("spec.sharedCounters");
const DEVICES: Path = Root("spec.devices");
const MAX_SETS: usize = 8;
const MAX_CONSUMPTIONS: usize = 2;
const MAX_COUNTERS: usize = 32;
const MAX_CONSUMED_IN_A_MIXED_SLICE: usize = 1024;

impl ResourceSliceSpec {
    fn offered_counters(&mut self) -> impl Iterator<Item = &mut Counter> {
        self.shared_counters.iter_mut().flat_map(|set| set.counters.values_mut())
    }

    fn consumed_counters(&mut self) -> impl Iterator<Item = &mut Counter> {
        let consumptions = self.devices.iter_mut().flat_map(|device| &mut device.consumes_counters);
        consumptions.flat_map(|consumption| consumption.counters.values_mut())
    }

    fn shares_capacity(&self) -> bool {
        let consumptions = self.devices.iter().flat_map(|device| &device.consumes_counters);
        self.shared_counters.iter().flat_map(|set| set.counters.values()).any(|it| it.consumption_policy.is_some())
            || consumptions.flat_map(|consumption| consumption.counters.values()).any(|it| it.value_from.is_some())
    }
}

pub fn set_defaults(spec: &mut ResourceSliceSpec, cx: &Context) {
    let zero = |counter: &mut Counter| _ = counter.value.get_or_insert(Quantity::ZERO);
    spec.offered_counters().for_each(zero);
    if !cx.has(Feature::CounterRequirements) {
        spec.consumed_counters().for_each(zero);
    }
}

/// One message stands for both sorts of counter. A member of the other sort stays, for the rules to refuse.
pub fn drop_gated(spec: &mut ResourceSliceSpec, old: Option<&ResourceSliceSpec>, cx: &Context) {
    if !cx.has(Feature::DRASharedConsumableCapacity) && !old.is_some_and(ResourceSliceSpec::shares_capacity) {
        spec.offered_counters().for_each(|counter| counter.consumption_policy = None);
        spec.consumed_counters().for_each(|counter| counter.value_from = None);
    }
}

pub fn sets(e: &mut Errors, spec: &ResourceSliceSpec) {
    let are_separate = e.has(Feature::SeparateCounterSlices);
    let sets = devices::within(e, SETS, &spec.shared_counters, if are_separate { MAX_SETS } else { usize::MAX });
    devices::distinct(e, SETS, sets, "name", |set| &set.name);
    for (at, CounterSet { name, counters: members }) in SETS.each(sets) {
        e.required_format(at.field("name"), name, &DNS_LABEL);
        counters(e, at.field("counters"), members, offered);
    }
    if !are_separate {
        mixed_slice(e, spec);
    } else if spec.shared_counters.is_present() && spec.devices.is_present() {
        e.add(Root("spec"), ErrorType::Invalid, None, &"put sharedCounters in a slice of their own, without devices");
    }
}

pub fn consumptions(e: &mut Errors, at: Path, consumptions: &[DeviceCounterConsumption]) {
    let max = if e.has(Feature::SeparateCounterSlices) { MAX_CONSUMPTIONS } else { usize::MAX };
    let consumptions = devices::within(e, at, consumptions, max);
    devices::distinct(e, at, consumptions, "counterSet", |consumption| &consumption.counter_set);
    for (at, consumption) in at.each(consumptions) {
        e.required_format(at.field("counterSet"), &consumption.counter_set, &DNS_LABEL);
        counters(e, at.field("counters"), &consumption.counters, consumed);
    }
}

fn offered(e: &mut Errors, at: Path, counter: &Counter) {
    if counter.value_from.is_some() {
        e.add(at.field("valueFrom"), ErrorType::UnknownField, None, &"only what a device consumes has this; remove it");
    }
}

fn consumed(e: &mut Errors, at: Path, counter: &Counter) {
    if counter.consumption_policy.is_some() {
        e.add(
            at.field("consumptionPolicy"),
            ErrorType::UnknownField,
            None,
            &"only a shared counter has this; remove it",
        );
    }
    match (&counter.value, &counter.value_from) {
        (None, None) => e.invalid(at, counter, "say how much the device takes, with value"),
        (Some(_), Some(_)) => e.invalid(at, counter, "use value or valueFrom, not both"),
        _ => {}
    }
}

fn counters(e: &mut Errors, at: Path, counters: &Map<Counter>, check: fn(&mut Errors, Path, &Counter)) {
    if counters.is_empty() {
        e.required(at, "name at least one counter");
    } else if counters.len() > MAX_COUNTERS && e.has(Feature::SeparateCounterSlices) {
        e.too_many(at, counters.len(), MAX_COUNTERS);
    } else {
        devices::entries(e, at, counters, |e, at, name| _ = e.format(at, name, &DNS_LABEL), check);
    }
}

/// Where a slice holds both, its devices can only take from its own sets.
fn mixed_slice(e: &mut Errors, spec: &ResourceSliceSpec) {
    let sets: HashMap<_, _> = spec.shared_counters.iter().map(|set| (&set.name, &set.counters)).collect();
    total(e, SETS, spec.shared_counters.iter().map(|set| set.counters.len()).sum(), MAX_COUNTERS);
    let mut in_all = 0;
    for (at, device) in DEVICES.each(&spec.devices) {
        let count: usize = device.consumes_counters.iter().map(|consumption| consumption.counters.len()).sum();
        in_all += count;
        total(e, at, count, MAX_COUNTERS);
        for (at, consumption) in at.field("consumesCounters").each(&device.consumes_counters) {
            let Some(set) = sets.get(&consumption.counter_set) else {
                e.invalid(at.field("counterSet"), &consumption.counter_set, "name one of this slice's sharedCounters");
                continue;
            };
            for name in consumption.counters.keys().filter(|name| !set.contains_key(*name)) {
                e.invalid(at.field("counters"), name, "name a counter of that set");
            }
        }
    }
    total(e, DEVICES, in_all, MAX_CONSUMED_IN_A_MIXED_SLICE);
}

fn total(e: &mut Errors, at: Path, count: usize, max: usize) {
    if count > max {
        e.invalid(at, count, format_args!("keep the counters to {max} in all"));
    }
}
