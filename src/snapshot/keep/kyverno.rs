//! What is kept for Kyverno's policies beside themselves: how Kyverno is set up, and whom its older policies are about.

use serde_json::{Value, json};

use super::fields::{FieldRows, pick};
use crate::{
    admission::{KYVERNO_CONTROLLER, KYVERNO_FLAGS},
    snapshot::{
        json::{items, name_of, text},
        served::{Query, ServedKind},
    },
};

pub const GROUP: &str = "policies.kyverno.io";
pub const LEGACY_GROUP: &str = "kyverno.io";
/// The kinds that are run.
pub const POLICIES: [&str; 4] =
    ["ValidatingPolicy", "NamespacedValidatingPolicy", "MutatingPolicy", "NamespacedMutatingPolicy"];
pub const IMAGE_POLICY: FieldRows = &[("spec", "matchConstraints validationActions evaluation autogen")];
pub const LEGACY_POLICY: FieldRows = &[
    ("spec", "admission validationFailureAction validationFailureActionOverrides.action"),
    ("spec.rules", "validate mutate verifyImages"),
    ("spec.rules.match", "resources.kinds resources.namespaces"),
    ("spec.rules.match.any.resources", "kinds namespaces"),
    ("spec.rules.match.all.resources", "kinds namespaces"),
];

pub fn controller_query(kind: &ServedKind) -> Option<Query> {
    let selector = Some(("fieldSelector", format!("metadata.name={KYVERNO_CONTROLLER}")));
    kind.is("apps", "Deployment").then(|| Query { selector, ..Query::default() })
}

pub fn is_controller(kind: &ServedKind, listed: &Value) -> bool {
    kind.is("apps", "Deployment") && name_of(listed) == KYVERNO_CONTROLLER
}

pub fn drop_other_flags(controller: &mut Value) {
    for container in list_at(controller, "/spec/template/spec/containers") {
        let is_read = |argument: &&Value| KYVERNO_FLAGS.iter().any(|flag| text(argument).starts_with(flag));
        container["args"] = items(&container["args"]).iter().filter(is_read).cloned().collect();
    }
}

/// Of a rule's body it only matters that it is there, and whether it enforces.
pub fn legacy_without_bodies(policy: &mut Value) -> bool {
    let actions = ["failureAction".into(), "failureActionOverrides.action".into()];
    for rule in list_at(policy, "/spec/rules") {
        for key in ["validate", "verifyImages"] {
            rule[key] = pick(&rule[key], &actions);
        }
        let mutates = rule["mutate"].is_object() && items(&rule["mutate"]["targets"]).is_empty();
        rule["mutate"] = if mutates { json!({}) } else { Value::Null };
    }
    true
}

/// The maps in a list.
fn list_at<'v>(object: &'v mut Value, pointer: &str) -> impl Iterator<Item = &'v mut Value> + use<'v> {
    object.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten().filter(|item| item.is_object())
}
