//! `x-kubernetes-list-type` and `x-kubernetes-list-map-keys`.

use super::Props;
use crate::rules::prelude::*;

const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_KEYS: &str = "x-kubernetes-list-map-keys";

pub fn validate(e: &mut Errors, at: Path, list: &Props) {
    let list_type = list.x_kubernetes_list_type.as_deref();
    if let Some(list_type) = list_type {
        list.needs_type(e, at, "array", LIST_TYPE);
        e.one_of(at.field(LIST_TYPE), list_type, &["atomic", "set", "map"]);
    }
    let why = format_args!("use \"map\", or remove {MAP_KEYS}");
    match list_type {
        Some("map") => map_list(e, at, list),
        _ if list.x_kubernetes_list_map_keys.is_empty() => {}
        Some(other) => e.invalid(at.field(LIST_TYPE), other, why),
        None => e.required(at.field(LIST_TYPE), why),
    }
}

fn map_list(e: &mut Errors, at: Path, list: &Props) {
    const ONE_SCHEMA: &str = "give one schema for the items of a map list";
    let (keys, items) = (&list.x_kubernetes_list_map_keys, at.field("items"));
    if keys.is_empty() {
        e.required(at.field(MAP_KEYS), "name the properties that identify an item");
    }
    let item = match (&list.items, list.item_schema()) {
        (None, _) => return e.required(items, ONE_SCHEMA),
        (Some(others), None) => return e.invalid(items, others, ONE_SCHEMA),
        (_, Some(item)) if item.r#type != "object" => {
            return e.invalid(items.field("type"), &item.r#type, "use \"object\" for the items of a map list");
        }
        (_, Some(item)) => item,
    };
    let mut seen = Seen::default();
    for key in keys {
        match item.properties.get(key).map(|props| props.r#type.as_str()) {
            _ if !seen.insert(key) => e.invalid(at.field(MAP_KEYS), key, "is listed twice; remove one"),
            None => e.invalid(at.field(MAP_KEYS), key, "name a property of the items"),
            Some(compound @ ("array" | "object")) => {
                let why = "a key of a map list is a string, a number or a boolean";
                e.invalid(items.field("properties").key(key).field("type"), compound, why);
            }
            Some(_) => {}
        }
    }
}

pub fn atomic_set_items(e: &mut Errors, at: Path, list: &Props) {
    let is_set = list.r#type == "array" && list.x_kubernetes_list_type.as_deref() == Some("set");
    let Some(item) = list.item_schema().filter(|_| is_set) else { return };
    let (keyword, merging) = match item.r#type.as_str() {
        "array" => (LIST_TYPE, item.x_kubernetes_list_type.as_deref().unwrap_or("atomic")),
        "object" => ("x-kubernetes-map-type", item.x_kubernetes_map_type.as_deref().unwrap_or("granular")),
        _ => return,
    };
    if merging != "atomic" {
        e.invalid(at.field("items").field(keyword), merging, "use \"atomic\" for the items of a set");
    }
}

/// What identifies an item can be neither missing nor null.
pub fn solid_keys(e: &mut Errors, at: Path, list: &Props) {
    let (Some(item), Some(list_type @ ("set" | "map"))) = (list.item_schema(), list.x_kubernetes_list_type.as_deref())
    else {
        return;
    };
    if item.nullable {
        e.forbidden(at.field("items.nullable"), "the items of a set or a map list cannot be null; remove this");
    }
    let required: Seen<_> = item.required.iter().collect();
    let keys = list.x_kubernetes_list_map_keys.iter().filter(|_| list_type == "map");
    let properties = at.field("items.properties");
    for (key, props) in keys.filter_map(|key| item.properties.get_key_value(key)) {
        if props.default.is_none() && !required.contains(&key) {
            e.required(properties.key(key).field("default"), "give this key of a map list a default, or require it");
        }
        if props.nullable {
            e.forbidden(properties.key(key).field("nullable"), "a key of a map list cannot be null; remove this");
        }
    }
}
