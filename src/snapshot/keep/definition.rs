//! What matters of a CustomResourceDefinition.

use serde_json::Value;

use crate::snapshot::json::items;

/// It turns down a definition that the server does not serve, as when another has its names.
pub fn served_without_prose(definition: &mut Value) -> bool {
    let versions = definition.pointer_mut("/spec/versions").and_then(Value::as_array_mut);
    versions.into_iter().flatten().filter_map(|it| it.pointer_mut("/schema/openAPIV3Schema")).for_each(drop_prose);
    let is_refused = |condition: &Value| condition["type"] == "Established" && condition["status"] == "False";
    !items(&definition["status"]["conditions"]).iter().any(is_refused)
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
