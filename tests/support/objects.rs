//! Small objects for the tests that need a cluster around the one that is judged.

use serde_json::{Value, json};

pub const ADMISSION: &str = "admissionregistration.k8s.io/v1";

/// `name` may start with a namespace, as in `shop/web`.
pub fn object(api_version: &str, kind: &str, name: &str, mut members: Value) -> Value {
    (members["apiVersion"], members["kind"]) = (api_version.into(), kind.into());
    members["metadata"]["name"] = name.into();
    if let Some((namespace, name)) = name.split_once('/') {
        (members["metadata"]["namespace"], members["metadata"]["name"]) = (namespace.into(), name.into());
    }
    members
}

/// `level` is that of Pod Security, or empty.
pub fn namespace(name: &str, level: &str) -> Value {
    let labels = if level.is_empty() { json!({}) } else { json!({"pod-security.kubernetes.io/enforce": level}) };
    object("v1", "Namespace", name, json!({"metadata": {"labels": labels}}))
}

/// It gets one container, unless `spec` has some.
pub fn pod(name: &str, mut spec: Value) -> Value {
    if spec["containers"].is_null() {
        spec["containers"] = json!([{"name": "web", "image": "web:1"}]);
    }
    object("v1", "Pod", name, json!({"spec": spec}))
}

/// A `Validating` or `Mutating` policy on every operation on a resource, and its binding.
pub fn policy(family: &str, name: &str, resource: &str, mut spec: Value, mut binding: Value) -> Vec<Value> {
    let rule = json!({"apiGroups": ["*"], "apiVersions": ["*"], "resources": [resource], "operations": ["*"]});
    if spec["matchConstraints"].is_null() {
        spec["matchConstraints"] = json!({"resourceRules": [rule]});
    }
    binding["policyName"] = name.into();
    if family == "Validating" && binding["validationActions"].is_null() {
        binding["validationActions"] = json!(["Deny"]);
    }
    vec![
        object(ADMISSION, &format!("{family}AdmissionPolicy"), name, json!({"spec": spec})),
        object(ADMISSION, &format!("{family}AdmissionPolicyBinding"), name, json!({"spec": binding})),
    ]
}

/// A validating policy with one expression, and its binding.
pub fn rule(name: &str, resource: &str, expression: &str) -> Vec<Value> {
    policy("Validating", name, resource, json!({"validations": [{"expression": expression}]}), json!({}))
}

pub fn text(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n{object}\n")).collect()
}
