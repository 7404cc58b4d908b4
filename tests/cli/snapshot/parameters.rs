//! What the cluster's policies make a snapshot keep.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{mock::Cluster, reading::findings, take};

const SERVICE: &str = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}";

/// A policy on Services, which takes the object `chosen` of a kind as its parameters, and its binding.
fn policy(api_version: &str, kind: &str, expression: &str) -> [Value; 2] {
    let object = |kind: &str, spec: Value| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "p"}, "spec": spec});
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "resources": ["services"], "operations": ["CREATE"]});
    let spec = json!({
        "paramKind": {"apiVersion": api_version, "kind": kind},
        "matchConstraints": {"resourceRules": [rule]},
        "validations": [{"expression": expression}],
    });
    let reference = json!({"name": "chosen", "parameterNotFoundAction": "Deny"});
    let binding = json!({"policyName": "p", "validationActions": ["Deny"], "paramRef": reference});
    [object("ValidatingAdmissionPolicy", spec), object("ValidatingAdmissionPolicyBinding", binding)]
}

fn snapshot_with(objects: impl IntoIterator<Item = Value>) -> String {
    let run = take(&Cluster::sample().with(objects).serve(), "");
    assert_eq!(run.code, 0, "{}", run.err);
    run.out
}

fn kept(snapshot: &str, name: &str) -> Value {
    let mut documents = serde_yaml_ng::Deserializer::from_str(snapshot).map(|it| Value::deserialize(it).unwrap());
    documents.find(|object| object["metadata"]["name"] == name).unwrap_or_default()
}

/// Each expression is true of the whole object, so it must be true of what is kept.
#[test]
fn a_policy_finds_all_that_it_reads_and_no_more_is_kept() {
    let metadata =
        json!({"name": "chosen", "namespace": "shop", "uid": "leak", "annotations": {"a": "1", "z": "rest"}});
    let config_map = json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": "1", "z": "rest"}});
    let pot = json!({"apiVersion": "example.com/v1", "kind": "Pot", "spec": {"cups": 1, "description": "rest"}});
    let service =
        json!({"apiVersion": "v1", "kind": "Service", "spec": {"selector": {"z": "rest"}, "type": "NodePort"}});
    for (object, expression, keeps_the_rest) in [
        (&config_map, "params.data.a == '1' && params.metadata.annotations['a'] == '1'", false),
        (&config_map, "has(params.data) && params.data.?b.orValue('2') == '2'", false),
        (&config_map, "!('b' in params.metadata.annotations)", false),
        (&config_map, "params.data.exists(key, size(params.data[key]) == 4)", true),
        (&config_map, "size(params.metadata.annotations[['z'][0]]) == 4", true),
        (&pot, "params.spec.cups == 1", false),
        (&pot, "!has(params.spec.lid)", false),
        (&pot, "[params].all(it, size(it.spec.description) == 4)", true),
        (&service, "params.spec.type == 'NodePort'", false),
        (&service, "!has(params.spec.selector.a)", true),
    ] {
        let mut object = object.clone();
        object["metadata"] = metadata.clone();
        let policy = policy(object["apiVersion"].as_str().unwrap(), object["kind"].as_str().unwrap(), expression);
        let snapshot = snapshot_with(policy.into_iter().chain([object]));
        let kept = kept(&snapshot, "chosen").to_string();
        assert!(kept.contains("rest") == keeps_the_rest && !kept.contains("leak"), "{expression}: {kept}");
        assert_eq!(findings(&snapshot, "", SERVICE), [""; 0], "{expression}: {kept}");
    }
}

#[test]
fn a_secret_is_no_parameter() {
    let metadata = json!({"name": "chosen", "namespace": "shop"});
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": {"a": "leak"}});
    let snapshot = snapshot_with(policy("v1", "Secret", "params.data.a != ''").into_iter().chain([secret]));
    assert!(snapshot.contains("  - chosen\n") && !snapshot.contains("leak"), "{snapshot}");
}

#[test]
fn a_claim_keeps_its_labels_for_a_policy_on_deleting_it() {
    for (resource, operation, is_kept) in [
        ("persistentvolumeclaims", "DELETE", true),
        ("*", "*", true),
        ("*", "UPDATE", false),
        ("pods", "DELETE", false),
    ] {
        let [mut policy, _] = policy("v1", "ConfigMap", "!has(oldObject.metadata.labels.keep)");
        let rule = &mut policy["spec"]["matchConstraints"]["resourceRules"][0];
        (rule["resources"], rule["operations"]) = (json!([resource]), json!([operation]));
        assert_eq!(kept(&snapshot_with([policy]), "orders")["metadata"]["labels"].is_object(), is_kept, "{resource}");
    }
}
