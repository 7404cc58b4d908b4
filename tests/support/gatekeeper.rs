//! Gatekeeper's objects, for the tests that a case file cannot hold.

use serde_json::{Value, json};

/// A template of this kind whose one rule has this body, and its constraint `wanted` for the kind `matched`.
pub fn constrained(kind: &str, matched: &str, body: &str) -> [Value; 2] {
    let rego = format!("package p\nviolation[{{\"msg\": msg}}] {{ {body} }}");
    let spec = json!({"crd": {"spec": {"names": {"kind": kind}}}, "targets": [{"target": "admission.k8s.gatekeeper.sh", "rego": rego}]});
    [
        own("templates.gatekeeper.sh/v1", "ConstraintTemplate", &kind.to_lowercase(), spec),
        own("constraints.gatekeeper.sh/v1beta1", kind, "wanted", json!({"match": {"kinds": [{"kinds": [matched]}]}})),
    ]
}

pub fn config(spec: Value) -> Value {
    let mut config = own("config.gatekeeper.sh/v1alpha1", "Config", "config", spec);
    config["metadata"]["namespace"] = "gatekeeper-system".into();
    config
}

pub fn own(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

pub fn lines(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("{object}\n")).collect()
}
