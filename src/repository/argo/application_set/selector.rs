//! The label selectors of generators. They also select on parameters, whose values need not be valid label values.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{
    error::{SetError, refused},
    value::{items_of, text_of},
};

pub fn is_empty(selector: &Value) -> bool {
    selector["matchLabels"].as_object().is_none_or(serde_json::Map::is_empty)
        && items_of(&selector["matchExpressions"]).is_empty()
}

pub fn validate(selector: &Value) -> Result<(), SetError> {
    for requirement in items_of(&selector["matchExpressions"]) {
        match (text_of(&requirement["operator"]), items_of(&requirement["values"])) {
            ("In" | "NotIn", [_, ..]) | ("Exists" | "DoesNotExist", []) => {}
            _ => return refused("a selector needs In or NotIn with values, or Exists or DoesNotExist without"),
        }
    }
    Ok(())
}

pub fn selects(selector: &Value, labels: &BTreeMap<String, String>) -> bool {
    let has = |key: &str, wanted: &Value| labels.get(key).is_some_and(|value| wanted == value);
    selector["matchLabels"].as_object().into_iter().flatten().all(|(key, wanted)| has(key, wanted))
        && items_of(&selector["matchExpressions"]).iter().all(|requirement| {
            let key = text_of(&requirement["key"]);
            match text_of(&requirement["operator"]) {
                "Exists" => labels.contains_key(key),
                "DoesNotExist" => !labels.contains_key(key),
                operator => {
                    items_of(&requirement["values"]).iter().any(|wanted| has(key, wanted)) == (operator == "In")
                }
            }
        })
}
