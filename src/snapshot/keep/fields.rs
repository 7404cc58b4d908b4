//! Copies some fields of an object.

use serde_json::{Map, Value, json};

use crate::snapshot::json::members;

/// Paths, each with the members to keep below it. A path goes through every item of a list.
pub type FieldRows = &'static [(&'static str, &'static str)];

/// The path of each member, below `root`.
pub fn paths(root: &'static str, rows: FieldRows) -> impl Iterator<Item = String> {
    rows.iter().flat_map(move |(at, members)| {
        let steps = move |member| [root, *at, member].into_iter().filter(|step| !step.is_empty());
        members.split(' ').map(move |member| Vec::from_iter(steps(member)).join("."))
    })
}

pub fn pick(from: &Value, paths: &[String]) -> Value {
    pick_below(from, &Vec::from_iter(paths.iter().map(String::as_str)))
}

fn pick_below(from: &Value, paths: &[&str]) -> Value {
    let member = |(key, value): (&String, &Value)| {
        if paths.contains(&key.as_str()) {
            return (!value.is_null()).then(|| (key.clone(), value.clone()));
        }
        let below: Vec<_> = paths.iter().filter_map(|path| path.strip_prefix(key)?.strip_prefix('.')).collect();
        let picked = if below.is_empty() { Value::Null } else { pick_below(value, &below) };
        (!picked.is_null() && picked.as_object().is_none_or(|it| !it.is_empty())).then(|| (key.clone(), picked))
    };
    match from {
        Value::Array(items) => items.iter().map(|item| pick_below(item, paths)).collect(),
        Value::Object(members) => members.iter().filter_map(member).collect::<Map<_, _>>().into(),
        _ => Value::Null,
    }
}

/// Some of the `labels` or the `annotations`, in the shape of the object.
pub fn metadata_entries(from: &Value, map: &str, is_kept: impl Fn(&str) -> bool) -> Value {
    let kept = members(&from["metadata"][map]).filter(|(key, _)| is_kept(key));
    let kept: Map<_, _> = kept.map(|(key, value)| (key.clone(), value.clone())).collect();
    if kept.is_empty() { json!({}) } else { json!({"metadata": {map: kept}}) }
}

/// Joins two parts of one object. A `null` adds its key, and replaces no value.
pub fn overlay(part: &mut Value, other: Value) {
    match (part, other) {
        (Value::Object(members), Value::Object(others)) => {
            others.into_iter().for_each(|(key, other)| overlay(members.entry(key).or_insert(Value::Null), other));
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            items.iter_mut().zip(others).for_each(|(item, other)| overlay(item, other));
        }
        (_, Value::Null) => {}
        (part, other) => *part = other,
    }
}
