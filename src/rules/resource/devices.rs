//! What claims, classes and slices share: how devices are configured, and how their attributes are named.

use std::borrow::Cow;

use crate::{
    model::{core_v1::NodeSelector, resource_v1::OpaqueDeviceConfiguration},
    rules::{core::volume::csi_driver_name, prelude::*},
};

pub const MAX_CONFIGS: usize = 32;
const MAX_PARAMETER_BYTES: usize = 10 << 10;
const MAX_IDENTIFIER_BYTES: usize = 32;
const MAX_POOL_NAME_BYTES: usize = 253;

/// TooMany above `max` items. Gives those that the server goes on to check.
pub fn within<'a, T>(e: &mut Errors, at: Path, list: &'a [T], max: usize) -> &'a [T] {
    if e.at_most(at, list, max) || !e.has(Feature::DeclaredDeviceRules) { list } else { &[] }
}

/// Duplicate where the member `field` of an item repeats an earlier one's.
pub fn distinct<T>(e: &mut Errors, list: Path, items: &[T], field: &str, key: fn(&T) -> &String) {
    let mut seen = Seen::default();
    for (at, item) in list.each(items) {
        e.unique(if e.has(Feature::DeclaredDeviceRules) { at } else { at.field(field) }, key(item), &mut seen);
    }
}

/// Checks the keys of a map with `check_key`, and hands each value with its path to `check_value`.
pub fn entries<T>(
    e: &mut Errors,
    map: Path,
    entries: &Map<T>,
    check_key: impl Fn(&mut Errors, Path, &str),
    check_value: impl Fn(&mut Errors, Path, &T),
) {
    let is_key_at_map = e.has(Feature::DeviceKeysReportedAtMap);
    for (key, value) in entries {
        let step = abridged(key);
        let at = map.key(&step);
        check_key(e, if is_key_at_map { map } else { at }, key);
        check_value(e, at, value);
    }
}

/// In a path, the server cuts the middle out of a key that is longer than any valid one.
pub fn abridged(key: &str) -> Cow<'_, str> {
    const HEAD: usize = 47;
    const TAIL: usize = 46;
    if key.len() <= HEAD + "...".len() + TAIL {
        return key.into();
    }
    let (head, tail) = (key.floor_char_boundary(HEAD), key.ceil_char_boundary(key.len() - TAIL));
    format!("{}...{}", &key[..head], &key[tail..]).into()
}

pub fn one_term(e: &mut Errors, at: Path, selector: &NodeSelector) {
    if selector.node_selector_terms.len() != 1 {
        e.invalid(at.field("nodeSelectorTerms"), &selector.node_selector_terms, "give one term");
    }
}

pub fn pool_name(e: &mut Errors, at: Path, name: &str) {
    if e.present(at, name) {
        e.max_bytes(at, name, MAX_POOL_NAME_BYTES);
        name.split('/').for_each(|part| _ = e.format(at, part, &DNS_SUBDOMAIN));
    }
}

pub fn opaque(e: &mut Errors, at: Path, opaque: Option<&OpaqueDeviceConfiguration>) {
    let Some(OpaqueDeviceConfiguration { driver, parameters }) = opaque else {
        return e.required(at, "name the driver, and give its parameters");
    };
    csi_driver_name(e, at.field("driver"), driver);
    let at = at.field("parameters");
    if parameters.is_null() {
        e.required(at, "give the driver's parameters as an object");
    } else if e.max_bytes(at, &parameters.to_string(), MAX_PARAMETER_BYTES) && !parameters.is_object() {
        e.invalid(at, parameters, "write the parameters as an object");
    }
}

/// The name of an attribute or a capacity: an identifier, optionally after a driver's name and `/`.
pub fn attribute_name(e: &mut Errors, at: Path, name: &str) {
    let identifier = match name.split_once('/') {
        None => name,
        // A name of three parts or more is left to the tightened rules.
        Some((_, rest)) if rest.contains('/') => return,
        Some(("", identifier)) => {
            lacks_part(e, at, name, "put a domain before the '/'");
            identifier
        }
        Some((domain, identifier)) => {
            csi_driver_name(e, at, domain);
            identifier
        }
    };
    if identifier.is_empty() {
        return lacks_part(e, at, name, "end it with a name, as in \"gpu.example.com/model\"");
    }
    e.format(at, identifier, &C_IDENTIFIER);
    e.max_bytes(at, identifier, MAX_IDENTIFIER_BYTES);
}

fn lacks_part(e: &mut Errors, at: Path, name: &str, why: &str) {
    if e.has(Feature::DeclaredDeviceRules) { e.invalid(at, name, why) } else { e.required(at, why) }
}
