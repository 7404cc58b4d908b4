//! Objects to send.

use serde_json::{Value, json};

pub const VALID: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";

/// Its name, on line 4, has a capital.
pub const INVALID: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: Settings\n";

pub const STRICT_NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: strict, labels: {pod-security.kubernetes.io/enforce: baseline}}}";

/// A valid ConfigMap of a little more than this size.
pub fn of_size(bytes: usize) -> String {
    format!("{VALID}data:\n  text: {}\n", "x".repeat(bytes))
}

/// Valid ConfigMaps with distinct names.
pub fn many(count: usize) -> String {
    (0..count).map(|index| VALID.replace("settings", &format!("settings-{index}")) + "---\n").collect()
}

/// A short text that takes minutes: each of its objects spends much of the CEL budget.
pub fn slow() -> String {
    let rule = "self.all(a, self.all(b, a + b >= 0))";
    let spec = json!({
        "type": "array",
        "maxItems": 100,
        "items": {"type": "integer"},
        "default": vec![1; 100],
        "x-kubernetes-validations": vec![json!({"rule": rule}); 40],
    });
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    let versions = json!([{"name": "v1", "served": true, "storage": true, "schema": schema}]);
    let names = json!({"kind": "Sum", "plural": "sums"});
    let definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "sums.example.com"},
        "spec": {"group": "example.com", "scope": "Cluster", "names": names, "versions": versions},
    });
    let object = json!({"apiVersion": "example.com/v1", "kind": "Sum", "metadata": {"name": "a"}});
    format!("{definition}{}", object.to_string().repeat(800))
}

/// A request for `Validate`, or an item for `ValidateStream`.
pub fn request(manifest: &str) -> Value {
    json!({"resource": {"manifest": manifest}})
}

pub fn bundle(text: &str) -> Value {
    json!({"sources": [{"name": "all.yaml", "text": text}]})
}

/// The namespace `strict` refuses it.
pub const HOST_POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: strict}, \
                            spec: {hostPID: true, containers: [{name: a, image: a}]}}";

/// A policy that denies every ConfigMap, and its binding.
pub fn denying_policy(name: &str) -> String {
    let head = |kind| format!("apiVersion: admissionregistration.k8s.io/v1\nkind: {kind}\nmetadata: {{name: {name}}}");
    let rule = "{apiGroups: [''], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}";
    format!(
        "{}\nspec: {{matchConstraints: {{resourceRules: [{rule}]}}, validations: [{{expression: 'false'}}]}}\n---\n\
         {}\nspec: {{policyName: {name}, validationActions: [Deny]}}\n",
        head("ValidatingAdmissionPolicy"),
        head("ValidatingAdmissionPolicyBinding"),
    )
}

/// A snapshot of a cluster that holds these documents.
pub fn snapshot(release: &str, documents: &str) -> String {
    let served = "served: {v1: ['*'], apps/v1: ['*']}";
    format!(
        "apiVersion: kubeverdict/v1\nkind: Snapshot\nkubernetesVersion: v{release}\n{served}\n---\n{documents}\n\
         # The end of the snapshot.\n"
    )
}
