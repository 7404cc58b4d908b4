//! A chart's `values.schema.json`. Helm would load what it refers to from the network, or from any file.

use serde_json::{Value, json};

use super::programs::StagedFiles;
use crate::repository::files::Blob;

/// Takes out the references that lead outside each schema, so that the rest of it is still checked.
pub fn confine_schemas(files: &mut StagedFiles) {
    for (_, blob) in files.iter_mut().filter(|(path, _)| path.ends_with("values.schema.json")) {
        // What cannot be read here may still have references that Helm would follow.
        let mut schema = serde_json::from_str(blob.text()).unwrap_or_else(|_| json!({"$ref": ""}));
        if confine(&mut schema) {
            *blob = Blob::new(if may_now_refuse(&schema) { json!({}) } else { schema }.to_string());
        }
    }
}

const TAKEN_OUT: &str = "$comment";

/// Tells whether it took something out.
fn confine(schema: &mut Value) -> bool {
    let is_outside = |key: &str, value: &Value| match (key, value.as_str()) {
        ("$ref" | "$dynamicRef" | "$recursiveRef", Some(target)) => !target.starts_with('#'),
        ("$schema", Some(url)) => {
            !["http://json-schema.org/", "https://json-schema.org/"].iter().any(|it| url.starts_with(it))
        }
        _ => false,
    };
    match schema {
        Value::Object(members) => {
            let count = members.len();
            members.retain(|key, value| !is_outside(key, value));
            let is_changed = members.len() < count;
            if is_changed {
                members.insert(TAKEN_OUT.into(), TAKEN_OUT.into());
            }
            members.values_mut().fold(is_changed, |is_changed, member| confine(member) | is_changed)
        }
        Value::Array(items) => items.iter_mut().fold(false, |is_changed, item| confine(item) | is_changed),
        _ => false,
    }
}

/// Under these keywords, a schema that asks less can make the whole refuse more.
fn may_now_refuse(schema: &Value) -> bool {
    let is_negating = |key: &str| ["not", "oneOf", "if"].contains(&key);
    let is_changed = |member: &Value| member.to_string().contains(&format!("{TAKEN_OUT:?}:{TAKEN_OUT:?}"));
    let mut members = schema.as_object().into_iter().flatten();
    members.any(|(key, member)| if is_negating(key) { is_changed(member) } else { may_now_refuse(member) })
        || schema.as_array().is_some_and(|items| items.iter().any(may_now_refuse))
}
