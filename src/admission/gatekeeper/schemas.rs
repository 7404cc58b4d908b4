//! The CustomResourceDefinitions of Gatekeeper: that of a template's constraints, and those that it comes with.

use serde_json::json;

use super::{
    objects::{CONFIG, CONSTRAINTS, GroupKind, MUTATORS, TEMPLATE},
    template::{self, SCHEMA},
};
use crate::{
    manifest::{Node, dotted::at},
    model::{Json, Viewed},
};

const KEEPS_UNKNOWN_FIELDS: &str = "x-kubernetes-preserve-unknown-fields";
const EVERY_VERSION: &[&str] = &["v1", "v1beta1", "v1alpha1"];

/// `None` for a template that names no kind.
pub fn constraint_definition(template: &Node) -> Option<Json> {
    let kind = Some(template::kind_of(template)).filter(|kind| !kind.is_empty())?;
    let scoped = object([("action", text()), ("enforcementPoints", list(texts("name")))]);
    let mut spec = object([
        ("match", criteria()),
        ("enforcementAction", json!({"type": "string", "default": "deny"})),
        ("scopedEnforcementActions", list(scoped)),
    ]);
    let mut parameters = at(template, SCHEMA).and_then(|schema| serde_json::to_value(schema.view()).ok());
    if template::has_legacy_schema(template) {
        allow_unknown_fields(parameters.get_or_insert(json!({})));
    }
    parameters.into_iter().for_each(|parameters| spec["properties"]["parameters"] = parameters);
    Some(definition((CONSTRAINTS, kind), &kind.to_lowercase(), &["v1beta1", "v1alpha1"], spec))
}

/// For a state that lacks them, so that policies can be judged with the objects that they are for.
pub fn own_definitions() -> [Json; 6] {
    let names = object([("kind", text()), ("shortNames", list(text()))]);
    let validation = object([("legacySchema", json!({"type": "boolean"})), ("openAPIV3Schema", any_object())]);
    let target = object([
        ("target", text()),
        ("rego", text()),
        ("libs", list(text())),
        ("code", list(object([("engine", text()), ("source", anything())]))),
        ("operations", list(one_of("* CREATE UPDATE DELETE CONNECT"))),
    ]);
    let crd = object([("spec", object([("names", names), ("validation", validation)]))]);

    let exclusion = object([("excludedNamespaces", list(wildcard())), ("processes", list(text()))]);
    let sync = object([("syncOnly", list(texts("group version kind")))]);
    let config =
        object([("match", list(exclusion)), ("sync", sync), ("validation", any_object()), ("readiness", any_object())]);
    let mut config = definition(CONFIG, "configs", &["v1alpha1"], config);
    config["spec"]["scope"] = "Namespaced".into();

    let assign = || {
        ("assign", object([("value", anything()), ("fromMetadata", texts("field")), ("externalData", any_object())]))
    };
    let tests = || ("pathTests", list(object([("subPath", text()), ("condition", one_of("MustExist MustNotExist"))])));
    let image = object([("assignDomain", text()), ("assignPath", text()), ("assignTag", text()), tests()]);
    let set = object([("operation", one_of("merge prune")), ("values", any_object()), tests()]);
    [
        definition(TEMPLATE, "constrainttemplates", EVERY_VERSION, object([("crd", crd), ("targets", list(target))])),
        config,
        mutator(MUTATORS[0], EVERY_VERSION, object([assign(), tests()])),
        mutator(MUTATORS[1], &["v1alpha1"], image),
        mutator(MUTATORS[2], EVERY_VERSION, object([assign()])),
        mutator(MUTATORS[3], EVERY_VERSION, set),
    ]
}

fn mutator(kind: GroupKind, versions: &[&str], parameters: Json) -> Json {
    let mut spec = object([("match", criteria()), ("location", text()), ("parameters", parameters)]);
    if kind.1 != "AssignMetadata" {
        let [groups, versions, kinds] = ["groups", "versions", "kinds"].map(|key| (key, list(text())));
        spec["properties"]["applyTo"] =
            list(object([groups, versions, kinds, ("operations", list(one_of("* CREATE UPDATE")))]));
    }
    definition(kind, &kind.1.to_lowercase(), versions, spec)
}

/// The first version is the one that is stored.
fn definition((group, kind): GroupKind, plural: &str, versions: &[&str], spec: Json) -> Json {
    let schema = json!({"openAPIV3Schema": object([("spec", spec), ("status", anything())])});
    let version = |(place, name): (usize, &&str)| json!({"name": name, "served": true, "storage": place == 0, "schema": schema, "subresources": {"status": {}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {
            "group": group,
            "scope": "Cluster",
            "names": {"kind": kind, "plural": plural},
            "versions": Vec::from_iter(versions.iter().enumerate().map(version)),
        },
    })
}

fn criteria() -> Json {
    let mut requirement = object([("key", text()), ("operator", text()), ("values", list(text()))]);
    requirement["required"] = json!(["key", "operator"]);
    let labels = json!({"type": "object", "additionalProperties": text()});
    let selector = object([("matchLabels", labels), ("matchExpressions", list(requirement))]);
    object([
        ("kinds", list(object([("apiGroups", list(text())), ("kinds", list(text()))]))),
        ("scope", text()),
        ("namespaces", list(wildcard())),
        ("excludedNamespaces", list(wildcard())),
        ("name", wildcard()),
        ("source", one_of("All Generated Original")),
        ("labelSelector", selector.clone()),
        ("namespaceSelector", selector),
    ])
}

fn allow_unknown_fields(schema: &mut Json) {
    let Json::Object(keywords) = schema else { return };
    match keywords.get("type").and_then(Json::as_str) {
        None | Some("" | "object") => _ = keywords.insert(KEEPS_UNKNOWN_FIELDS.into(), true.into()),
        Some("array") => _ = keywords.entry("items").or_insert(json!({})),
        _ => {}
    }
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Json::Object(properties)) => properties.values_mut().for_each(allow_unknown_fields),
            ("items" | "additionalProperties", inner) => allow_unknown_fields(inner),
            _ => {}
        }
    }
}

fn object<'k>(properties: impl IntoIterator<Item = (&'k str, Json)>) -> Json {
    json!({"type": "object", "properties": Json::from_iter(properties)})
}

/// An object with a text under each of the keys.
fn texts(keys: &str) -> Json {
    object(keys.split(' ').map(|key| (key, text())))
}

fn list(items: Json) -> Json {
    json!({"type": "array", "items": items})
}

fn text() -> Json {
    json!({"type": "string"})
}

fn one_of(choices: &str) -> Json {
    json!({"type": "string", "enum": Vec::from_iter(choices.split(' '))})
}

fn wildcard() -> Json {
    json!({"type": "string", "pattern": r"^\*?[-:a-z0-9]*\*?$"})
}

fn anything() -> Json {
    json!({KEEPS_UNKNOWN_FIELDS: true})
}

fn any_object() -> Json {
    json!({"type": "object", KEEPS_UNKNOWN_FIELDS: true})
}
