//! A device of a ResourceSlice.

use super::{capacity, counters, devices, taint};
use crate::{
    field::{ErrorType, Format},
    model::resource_v1::{Device, DeviceAttribute},
    rules::{core::node_selector::node_selector, meta::SelectorValues, prelude::*},
};

const MAX_ATTRIBUTES_AND_CAPACITIES: usize = 32;
const MAX_ATTRIBUTE_VALUES: usize = 48;
const MAX_ATTRIBUTE_BYTES: usize = 64;
const MAX_BINDING_CONDITIONS: usize = 4;
const NO_VALUE: &str = "give the value under int, bool, string or version";

const VERSION: Format =
    Format { max_len: usize::MAX, matches: is_semantic_version, hint: "use a semantic version such as \"1.2.3\"" };

pub fn validate(e: &mut Errors, at: Path, device: &Device, selects_its_nodes: bool) {
    e.format(at.field("name"), &device.name, &DNS_LABEL);
    let count = device.attributes.len() + device.capacity.len();
    if count > MAX_ATTRIBUTES_AND_CAPACITIES {
        e.invalid(at, count, format_args!("keep attributes and capacities to {MAX_ATTRIBUTES_AND_CAPACITIES} in all"));
    }
    let values: usize =
        device.attributes.values().map(|it| lists(it).iter().map(|list| list.len).sum::<usize>().max(1)).sum();
    // Scalars alone are past the limit above by then.
    if values > MAX_ATTRIBUTE_VALUES && values > device.attributes.len() {
        e.invalid(at, values, format_args!("keep the attributes to {MAX_ATTRIBUTE_VALUES} values in all"));
    }
    devices::entries(e, at.field("attributes"), &device.attributes, devices::attribute_name, attribute);
    let is_shared = device.allow_multiple_allocations == Some(true);
    devices::entries(e, at.field("capacity"), &device.capacity, devices::attribute_name, |e, at, amount| {
        capacity::policy(e, at, amount, is_shared);
    });
    taint::taints(e, at.field("taints"), &device.taints);
    counters::consumptions(e, at.field("consumesCounters"), &device.consumes_counters);
    binding_conditions(e, at, device);
    if selects_its_nodes {
        nodes(e, at, device);
    } else if device.node_name.is_some() || device.node_selector.is_some() || device.all_nodes.is_some() {
        e.invalid(at, &device.name, "a device selects its own nodes only under perDeviceNodeSelection; set that");
    }
}

fn nodes(e: &mut Errors, at: Path, Device { name, node_name, node_selector: selector, all_nodes, .. }: &Device) {
    if let Some(node) = node_name {
        e.format(at.field("nodeName"), node, &DNS_SUBDOMAIN);
    }
    if let Some(selector) = selector {
        node_selector(e, at.field("nodeSelector"), selector, SelectorValues::LabelValues);
    }
    if *all_nodes == Some(false) {
        e.invalid(at.field("allNodes"), false, "set it to true, or leave it out");
    }
    let ways = [node_name.as_ref().is_some_and(|node| !node.is_empty()), selector.is_some(), *all_nodes == Some(true)];
    match ways.into_iter().filter(|is_used| *is_used).count() {
        0 => e.required(at, "say which nodes have the device, with nodeName, nodeSelector or allNodes"),
        1 => {}
        _ => e.invalid(at, name, "keep only one of nodeName, nodeSelector and allNodes"),
    }
}

/// The conditions of success and of failure come together, and have none in common.
fn binding_conditions(e: &mut Errors, at: Path, device: &Device) {
    let (successes, failures) = (&device.binding_conditions, &device.binding_failure_conditions);
    for (field, conditions, others) in
        [("bindingConditions", successes, failures), ("bindingFailureConditions", failures, successes)]
    {
        let (at, mut seen) = (at.field(field), Seen::default());
        if conditions.is_empty() && !others.is_empty() {
            e.invalid(at, conditions, "list both bindingConditions and bindingFailureConditions, or neither");
        }
        for (at, condition) in at.each(devices::within(e, at, conditions, MAX_BINDING_CONDITIONS)) {
            e.format(at, condition, &QUALIFIED_NAME);
        }
        at.each(conditions).for_each(|(at, condition)| _ = e.unique(at, condition, &mut seen));
    }
    let successes: Seen<_> = successes.iter().collect();
    for (at, condition) in at.field("bindingFailureConditions").each(failures) {
        if successes.contains(&condition) {
            e.invalid(at, condition, "is among bindingConditions too; keep it in one of the lists");
        }
    }
}

/// One of the members under which an attribute has a list.
struct ValueList {
    field: &'static str,
    is_present: bool,
    len: usize,
}

fn lists(DeviceAttribute { ints, bools, strings, versions, .. }: &DeviceAttribute) -> [ValueList; 4] {
    [
        ValueList { field: "ints", is_present: ints.is_present(), len: ints.len() },
        ValueList { field: "bools", is_present: bools.is_present(), len: bools.len() },
        ValueList { field: "strings", is_present: strings.is_present(), len: strings.len() },
        ValueList { field: "versions", is_present: versions.is_present(), len: versions.len() },
    ]
}

pub fn is_list(attribute: &DeviceAttribute) -> bool {
    lists(attribute).iter().any(|list| list.is_present)
}

fn attribute(e: &mut Errors, at: Path, attribute: &DeviceAttribute) {
    let DeviceAttribute { int, bool, string, version, strings, versions, .. } = attribute;
    let (scalars, lists) = ([int.is_some(), bool.is_some(), string.is_some(), version.is_some()], lists(attribute));
    match scalars.into_iter().chain(lists.iter().map(|list| list.len > 0)).filter(|is_set| *is_set).count() {
        0 if e.has(Feature::DeclaredDeviceRules) => e.invalid(at, attribute, NO_VALUE),
        0 => e.required(at, NO_VALUE),
        1 => {}
        _ => e.invalid(at, attribute, "an attribute has one value, or one list of them; remove the others"),
    }
    for list in lists.iter().filter(|list| list.is_present && list.len == 0) {
        e.add(at.field(list.field), ErrorType::Invalid, None, &"is empty; give it a value, or remove it");
    }
    let (at_strings, at_versions) = (at.field("strings"), at.field("versions"));
    for (at, text) in string.iter().map(|text| (at.field("string"), text)).chain(at_strings.each(strings)) {
        e.max_bytes(at, text, MAX_ATTRIBUTE_BYTES);
    }
    for (at, version) in version.iter().map(|text| (at.field("version"), text)).chain(at_versions.each(versions)) {
        e.format(at, version, &VERSION);
        e.max_bytes(at, version, MAX_ATTRIBUTE_BYTES);
    }
}

/// The grammar of semver.org, whose numbers have no upper bound.
fn is_semantic_version(text: &str) -> bool {
    let is_word =
        |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_unpadded = |part: &str| is_word(part) && (part == "0" || !part.starts_with('0') || !is_digits(part));
    let (text, build) = text.split_once('+').unwrap_or((text, "0"));
    let (numbers, pre_release) = text.split_once('-').unwrap_or((text, "0"));
    numbers.split('.').count() == 3
        && numbers.split('.').all(|part| is_digits(part) && is_unpadded(part))
        && pre_release.split('.').all(is_unpadded)
        && build.split('.').all(is_word)
}
