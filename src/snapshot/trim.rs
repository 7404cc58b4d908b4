//! From an object as the server lists it to the part that is kept.

use serde_json::{Map, Value};

use super::kinds::ANNOTATIONS;

/// Paths, each with the members to keep below it. A path goes through every item of a list.
pub type Fields = &'static [(&'static str, &'static str)];

const DEFINITION: Fields = &[
    ("", "metadata.name"),
    ("spec", "group scope names.kind names.plural conversion.strategy preserveUnknownFields"),
    ("spec.versions", "name served storage deprecated deprecationWarning schema subresources"),
];
/// Annotations in which tools keep a copy of the whole object.
const COPIES: [&str; 3] = ["last-applied", "kapp.k14s.io/original", "objectset.rio.cattle.io/applied"];

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The object's name, its namespace and these fields.
pub fn only(object: &Value, fields: Fields) -> Value {
    let of_row = |(at, members): &(&str, &'static str)| {
        let at = if at.is_empty() { String::new() } else { format!("{at}.") };
        members.split(' ').map(move |member| format!("{at}{member}"))
    };
    let paths: Vec<_> = fields.iter().chain(&[("metadata", "name namespace")]).flat_map(of_row).collect();
    pick(object, &paths.iter().map(String::as_str).collect::<Vec<_>>())
}

fn pick(from: &Value, paths: &[&str]) -> Value {
    let member = |(key, value): (&String, &Value)| {
        if paths.contains(&key.as_str()) {
            return (!value.is_null()).then(|| (key.clone(), value.clone()));
        }
        let below: Vec<_> = paths.iter().filter_map(|path| path.strip_prefix(key)?.strip_prefix('.')).collect();
        let picked = if below.is_empty() { Value::Null } else { pick(value, &below) };
        (!picked.is_null() && picked.as_object().is_none_or(|it| !it.is_empty())).then(|| (key.clone(), picked))
    };
    match from {
        Value::Array(items) => items.iter().map(|item| pick(item, paths)).collect(),
        Value::Object(members) => members.iter().filter_map(member).collect::<Map<_, _>>().into(),
        _ => Value::Null,
    }
}

/// All the text of a cluster's policies, which tells what they may read of other objects.
#[derive(Default)]
pub struct Expressions(String);

impl Expressions {
    pub fn add(&mut self, policy: &Value) {
        match policy {
            Value::String(text) => self.0.extend([text, "\n"]),
            Value::Array(items) => items.iter().for_each(|item| self.add(item)),
            Value::Object(members) => members.values().for_each(|member| self.add(member)),
            _ => {}
        }
    }

    /// Annotations hold tokens and copies of objects, so one stays only if a plugin reads it or a policy names it.
    pub fn keep_needed_annotations(&self, object: &mut Value) {
        let Some(Value::Object(metadata)) = object.get_mut("metadata") else { return };
        let Some(Value::Object(mut annotations)) = metadata.remove("annotations") else { return };
        let is_named = |key: &str| {
            let spellings = [("'", "'"), ("\"", "\""), ("annotations.", ""), ("annotations.?", "")];
            spellings.iter().any(|(before, after)| self.0.contains(&format!("{before}{key}{after}")))
        };
        annotations.retain(|key, _| ANNOTATIONS.contains(&key.as_str()) || is_named(key));
        // A policy may ask whether a copy is there.
        let copies = annotations.iter_mut().filter(|(key, _)| COPIES.iter().any(|copy| key.contains(copy)));
        copies.for_each(|(_, value)| *value = "".into());
        if !annotations.is_empty() {
            metadata.insert("annotations".into(), annotations.into());
        }
    }

    /// A policy may read all of its parameters, but seldom reads their status.
    pub fn parameter(&self, mut object: Value) -> Value {
        let metadata = only(&object, &[("metadata", "labels annotations")]);
        if let (Some(members), Value::Object(metadata)) = (object.as_object_mut(), metadata) {
            members.retain(|key, _| key != "metadata" && (key != "status" || self.0.contains("params.status")));
            members.extend(metadata);
        }
        self.keep_needed_annotations(&mut object);
        object
    }
}

/// `None` for a definition that the server does not serve, as when another has its names.
pub fn definition(listed: &Value) -> Option<Value> {
    let is_refused = |condition: &Value| condition["type"] == "Established" && condition["status"] == "False";
    if items(&listed["status"]["conditions"]).iter().any(is_refused) {
        return None;
    }
    let mut definition = only(listed, DEFINITION);
    for version in definition.pointer_mut("/spec/versions")?.as_array_mut()? {
        version.pointer_mut("/schema/openAPIV3Schema").into_iter().for_each(drop_prose);
    }
    Some(definition)
}

/// It follows the keywords, since `description` may also be a property's name or a part of a default.
fn drop_prose(schema: &mut Value) {
    let Value::Object(keywords) = schema else { return };
    keywords.retain(|keyword, _| !matches!(keyword.as_str(), "description" | "title" | "example" | "externalDocs"));
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(drop_prose),
            ("allOf" | "anyOf" | "oneOf", Value::Array(choices)) => choices.iter_mut().for_each(drop_prose),
            ("items" | "additionalProperties" | "not", inner) => drop_prose(inner),
            _ => {}
        }
    }
}
