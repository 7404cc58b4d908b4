//! From a JSON schema, as the catalogs for kubeconform hold them, back to the schema of a definition.
//!
//! Where the two differ, the result allows more: a catalog may cause a miss, but no false alarm.

use serde_json::{Map, Value, json};

use crate::manifest::Limits;

const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
/// References may add this many times the file's own size, and no more than `MAX_GROWTH_BYTES` beyond that size.
const MAX_GROWTH_FACTOR: usize = 64;
const MAX_GROWTH_BYTES: usize = 32 << 20;
/// Each level takes up to two of a tree.
const MAX_DEPTH: usize = Limits::DEEPEST / 2 - 10;

pub fn to_open_api(root: &Value) -> Value {
    let mut schema = unfolded(root);
    let declares = |name: &str| root.pointer(&format!("/properties/{name}")).is_some();
    // The usual converter closes every object but the root. A generated definition declares all of its own.
    let is_whole = ["apiVersion", "kind", "metadata"].into_iter().all(declares)
        && [PRESERVE, "additionalProperties", "patternProperties", "allOf", "if"]
            .iter()
            .all(|key| root.get(key).is_none());
    if is_whole {
        schema.remove(PRESERVE);
    }
    // A catalog does not tell whether there is a status subresource, so one is assumed, and a create has no status.
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|name| name != "status");
    }
    schema.remove("additionalProperties");
    schema.insert("type".into(), "object".into());
    schema.into()
}

/// Follows references as deeply as the budget allows, and equally deep everywhere. Deeper ones allow anything.
fn unfolded(root: &Value) -> Map<String, Value> {
    let own_bytes = compiled_bytes(root);
    let budget = own_bytes.saturating_mul(MAX_GROWTH_FACTOR).min(own_bytes.saturating_add(MAX_GROWTH_BYTES));
    let convert = |max_following| {
        let mut converter = Converter { root, following: Vec::new(), max_following, bytes_left: Some(budget) };
        let schema = converter.schema(root, 0, false);
        converter.bytes_left.map(|_| schema)
    };
    let deepest_that_fits = || {
        let depths: Vec<_> = (1..MAX_DEPTH).collect();
        convert(depths.partition_point(|depth| convert(*depth).is_some()))
    };
    convert(MAX_DEPTH).or_else(deepest_that_fits).unwrap_or_else(anything)
}

/// About how much memory a part of a file takes on its way to a compiled schema.
fn compiled_bytes(value: &Value) -> usize {
    const SCHEMA: usize = 1024;
    const VALUE: usize = 64;
    let member = |(key, value): (&String, &Value)| match (key.as_str(), value) {
        ("rule" | "messageExpression" | "pattern", Value::String(source)) => VALUE * source.len(),
        _ => key.len() + compiled_bytes(value),
    };
    match value {
        Value::Object(members) => SCHEMA + members.iter().map(member).sum::<usize>(),
        Value::Array(items) => VALUE + items.iter().map(compiled_bytes).sum::<usize>(),
        Value::String(text) => VALUE + text.len(),
        _ => VALUE,
    }
}

struct Converter<'a> {
    root: &'a Value,
    /// The references that led here.
    following: Vec<&'a str>,
    max_following: usize,
    /// For what references add. `None` once that did not fit, and the result is of no use.
    bytes_left: Option<usize>,
}

impl<'a> Converter<'a> {
    /// `is_clause` within `allOf`, `anyOf`, `oneOf` and `not`.
    fn schema(&mut self, given: &'a Value, depth: usize, is_clause: bool) -> Map<String, Value> {
        let may_go_on = depth < MAX_DEPTH && self.bytes_left.is_some();
        let Some(keywords) = given.as_object().filter(|_| may_go_on) else { return anything() };
        if let Some(Value::String(reference)) = keywords.get("$ref") {
            return self.follow(reference, depth, is_clause);
        }
        let mut schema = Map::new();
        for (keyword, value) in keywords {
            let mut inner = |given, is_clause| Value::from(self.schema(given, depth + 1, is_clause));
            let converted = match (keyword.as_str(), value) {
                // The converter also closes a `properties` that has a property of that name.
                ("properties", Value::Object(properties)) => {
                    let schemas =
                        properties.iter().filter(|(name, it)| *name != "additionalProperties" || **it != false);
                    schemas.map(|(name, given)| (name.clone(), inner(given, is_clause))).collect()
                }
                ("items" | "additionalProperties", Value::Object(_)) => inner(value, is_clause),
                ("not", Value::Object(_)) if is_understood(value) => inner(value, true),
                ("allOf" | "anyOf", Value::Array(clauses)) => clauses.iter().map(|it| inner(it, true)).collect(),
                ("oneOf", Value::Array(clauses)) if is_understood(value) => {
                    clauses.iter().map(|it| inner(it, true)).collect()
                }
                ("type" | "format" | "pattern", Value::String(_))
                | ("required" | "enum", Value::Array(_))
                | ("nullable" | "exclusiveMinimum" | "exclusiveMaximum", Value::Bool(_))
                | ("minimum" | "maximum" | "multipleOf" | "minLength" | "maxLength", Value::Number(_))
                | ("minItems" | "maxItems" | "minProperties" | "maxProperties", Value::Number(_))
                | ("default", _) => value.clone(),
                _ if keyword.starts_with("x-kubernetes-") => value.clone(),
                _ => continue,
            };
            schema.insert(keyword.clone(), converted);
        }
        later_drafts(keywords, &mut schema);
        let is_closed = keywords.get("additionalProperties") == Some(&Value::Bool(false));
        let is_map = schema.contains_key("additionalProperties") && !keywords.contains_key("patternProperties");
        let may_be_object = schema.get("type").is_none_or(|name| name == "object") && !schema.contains_key("items");
        if !is_map {
            schema.remove("additionalProperties");
        }
        if may_be_object && !is_clause && !is_map && (!is_closed || keywords.contains_key("patternProperties")) {
            schema.extend(anything());
        }
        if schema.get("type").is_some_and(|name| name == "array") {
            schema.entry("items").or_insert_with(|| anything().into());
        }
        schema
    }

    fn follow(&mut self, reference: &'a str, depth: usize, is_clause: bool) -> Map<String, Value> {
        let may_follow = self.following.len() < self.max_following && !self.following.contains(&reference);
        let found = reference.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer));
        let Some(target) = found.filter(|_| may_follow) else { return anything() };
        self.bytes_left = self.bytes_left.and_then(|left| left.checked_sub(compiled_bytes(target)));
        self.following.push(reference);
        let schema = self.schema(target, depth + 1, is_clause);
        self.following.pop();
        schema
    }
}

fn anything() -> Map<String, Value> {
    Map::from_iter([(PRESERVE.to_owned(), true.into())])
}

/// Whether nothing is lost of a schema. Under `not` and `oneOf`, one that allows more can refuse more.
fn is_understood(schema: &Value) -> bool {
    const LOST: [&str; 7] =
        ["$ref", "if", "patternProperties", "propertyNames", "contains", "dependencies", "uniqueItems"];
    match schema {
        Value::Array(items) => items.iter().all(is_understood),
        Value::Object(members) => members.iter().all(|(key, inner)| !LOST.contains(&&**key) && is_understood(inner)),
        _ => true,
    }
}

/// What JSON Schema spells in another way than OpenAPI.
fn later_drafts(keywords: &Map<String, Value>, schema: &mut Map<String, Value>) {
    if let Some(Value::Array(types)) = keywords.get("type") {
        let (nulls, others): (Vec<_>, Vec<_>) = types.iter().partition(|name| *name == "null");
        schema.insert("nullable".into(), (!nulls.is_empty()).into());
        if let [only] = others[..] {
            schema.insert("type".into(), only.clone());
        }
    }
    if let Some(constant) = keywords.get("const") {
        schema.insert("enum".into(), json!([constant]));
    }
    for (exclusive, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if let Some(limit @ Value::Number(_)) = keywords.get(exclusive) {
            schema.extend([(bound.to_owned(), limit.clone()), (exclusive.to_owned(), true.into())]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The schema of a file whose root has the property `spec`, which is the first of these definitions.
    fn spec_of(definitions: impl Iterator<Item = Value>) -> Value {
        let definitions: Vec<_> = definitions.collect();
        let file = json!({"definitions": definitions, "properties": {"spec": {"$ref": "#/definitions/0"}}});
        let spec = to_open_api(&file)["properties"]["spec"].take();
        assert!(compiled_bytes(&spec) < 2 * MAX_GROWTH_FACTOR * compiled_bytes(&file));
        spec
    }

    fn refers_to(targets: impl Iterator<Item = usize>) -> Value {
        let property = |(index, target)| (format!("p{index}"), json!({"$ref": format!("#/definitions/{target}")}));
        json!({"type": "object", "properties": targets.enumerate().map(property).collect::<Value>()})
    }

    /// How many references were followed along one property.
    fn depth(schema: &Value, property: &str) -> usize {
        schema.get("type").map_or(0, |_| 1 + depth(&schema["properties"][property], property))
    }

    #[test]
    fn a_long_chain_is_followed_to_its_end() {
        assert_eq!(depth(&spec_of((1..=15).map(|next| refers_to([next].into_iter()))), "p0"), 15);
    }

    #[test]
    fn references_that_multiply_are_cut_at_one_depth() {
        let spec = spec_of((1..=9).map(|next| refers_to([next; 10].into_iter())));
        assert_eq!([depth(&spec, "p0"), depth(&spec, "p9")], [3, 3]);
    }

    #[test]
    fn so_are_references_in_a_circle() {
        assert_eq!(depth(&spec_of((0..12).map(|_| refers_to(0..12))), "p11"), 2);
    }

    #[test]
    fn a_large_value_counts_each_time_that_it_is_copied() {
        for large in [json!({"type": "string", "default": "a".repeat(1 << 20)}), json!({"enum": vec![1; 1 << 14]})] {
            assert_eq!(depth(&spec_of([refers_to([1; 100].into_iter()), large].into_iter()), "p0"), 1);
        }
    }
}
