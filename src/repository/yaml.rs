//! The files of tools, such as kustomizations and values, as JSON.

use serde_json::Value;

use crate::{
    manifest::{Limits, Node, Text, to_yaml},
    model::Viewed,
};

/// The first document, or null if there is none.
pub fn to_json(text: &str) -> Result<Value, String> {
    let first = Text::new(text).documents(Limits::default()).next().transpose();
    Ok(first.map_err(|unreadable| unreadable.detail)?.as_ref().map_or(Value::Null, json_of))
}

pub fn from_json(value: &Value) -> String {
    // JSON is YAML too.
    to_yaml(value, &[]).unwrap_or_else(|_| value.to_string())
}

pub fn json_of(node: &Node) -> Value {
    serde_json::to_value(node.view()).unwrap_or_default()
}

/// Empty for anything but a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The string, unless it is empty or missing.
pub fn text_or<'a>(value: &'a Value, otherwise: &'a str) -> &'a str {
    value.as_str().filter(|text| !text.is_empty()).unwrap_or(otherwise)
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn texts(value: &Value) -> impl Iterator<Item = &str> {
    items(value).iter().filter_map(Value::as_str)
}

/// The entries of a map whose values are strings.
pub fn text_entries(value: &Value) -> impl Iterator<Item = (&str, &str)> {
    value.as_object().into_iter().flatten().filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
}

/// Merges maps at any depth, as Helm merges values.
pub fn merge(below: &mut Value, above: Value) {
    match (below, above) {
        (Value::Object(below), Value::Object(above)) => {
            above.into_iter().for_each(|(key, value)| merge(below.entry(key).or_insert(Value::Null), value));
        }
        (below, above) => *below = above,
    }
}
