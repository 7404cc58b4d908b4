//! A bundle that prunes: the verdict on each delete, and the cluster without the object.

use kubeverdict::{Bundle, Engine, Operation, Options, Outcome, Source, Verdict};
use serde_json::{Value, json};

use crate::support::objects::{namespace, object, pod, rule, text};

fn judge(state: &[Value], old: &[Value], new: &[Value], prune: bool) -> Vec<Verdict> {
    let texts = [state, old, new].map(text);
    let [state, old, new] = texts.each_ref().map(|text| [Source { name: "all.yaml", text }]);
    let mut bundle = Bundle::new(&new);
    (bundle.state_sources, bundle.old_sources, bundle.prune, bundle.one_cluster) = (&state, &old, prune, true);
    Engine::new().validate_bundle(&bundle, &Options::default()).unwrap()
}

/// For each verdict its name, its operation, the plugins of its errors and the codes of its warnings.
fn outline(verdicts: &[Verdict]) -> Vec<String> {
    let line = |Verdict { object, operation, errors, warnings, .. }: &Verdict| {
        let found = errors.iter().map(|it| it.plugin).chain(warnings.iter().map(|it| it.code));
        found.fold(format!("{} {operation:?}", object.name), |line, name| format!("{line} {name}"))
    };
    verdicts.iter().map(line).collect()
}

fn config_map(name: &str, annotations: Value) -> Value {
    object("v1", "ConfigMap", name, json!({"metadata": {"annotations": annotations}}))
}

#[test]
fn what_is_pruned_is_gone_for_the_other_objects() {
    let account = object("v1", "ServiceAccount", "builder", json!({}));
    let (held, new) = (&[account], &[pod("web", json!({"serviceAccountName": "builder"}))]);
    assert_eq!(outline(&judge(held, held, new, false)), ["web Create"]);
    assert_eq!(outline(&judge(held, held, new, true)), ["web Create ServiceAccount", "builder Delete"]);
}

#[test]
fn policies_and_plugins_judge_a_delete() {
    let policy = rule("keep", "configmaps", "request.operation != 'DELETE' || oldObject.metadata.name != 'b'");
    let old = [config_map("a", json!({})), config_map("b", json!({})), namespace("kube-public", "")];
    let verdicts = judge(&policy, &old, &[], true);
    let wanted =
        ["a Delete", "b Delete ValidatingAdmissionPolicy", "kube-public Delete NamespaceLifecycle destroys-data"];
    assert_eq!(outline(&verdicts), wanted);
    assert_eq!(verdicts[1].errors[0].rule, "keep");
}

#[test]
fn a_forced_update_needs_its_delete_to_be_allowed() {
    let frozen = |mode: &str| {
        let mut object = config_map("a", json!({"kustomize.toolkit.fluxcd.io/force": "enabled"}));
        (object["immutable"], object["data"]) = (true.into(), json!({"mode": mode}));
        [object]
    };
    let policy = rule("keep", "configmaps", "request.operation != 'DELETE'");
    assert_eq!(outline(&judge(&[], &frozen("fast"), &frozen("slow"), false)), ["a Create"]);
    assert_eq!(
        outline(&judge(&policy, &frozen("fast"), &frozen("slow"), false)),
        ["a Create ValidatingAdmissionPolicy"]
    );
}

#[test]
fn nothing_is_pruned_that_a_tool_would_keep() {
    let old = [config_map("a", json!({"helm.sh/resource-policy": "keep"}))];
    assert!(judge(&[], &old, &[], true).is_empty());
}

#[test]
fn a_delete_frees_its_share_of_a_quota() {
    let amounts = json!({"configmaps": "1"});
    let quota =
        [object("v1", "ResourceQuota", "share", json!({"spec": {"hard": amounts}, "status": {"used": amounts}}))];
    let (old, new) = (&[config_map("a", json!({}))], &[config_map("b", json!({}))]);
    assert_eq!(outline(&judge(&quota, old, new, false)), ["b Create ResourceQuota"]);
    assert_eq!(outline(&judge(&quota, old, new, true)), ["b Create", "a Delete"]);
}

#[test]
fn a_kind_goes_with_its_definition() {
    let version =
        json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}});
    let names = json!({"kind": "Queue", "plural": "queues"});
    let spec = json!({"group": "example.com", "scope": "Cluster", "names": names, "versions": [version]});
    let held =
        &[object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "queues.example.com", json!({"spec": spec}))];
    let new = &[object("example.com/v1", "Queue", "orders", json!({}))];
    assert_eq!(judge(held, held, new, false)[0].outcome, Outcome::Valid);
    let verdicts = judge(held, held, new, true);
    assert_eq!((verdicts[0].outcome, verdicts[1].operation), (Outcome::Invalid, Operation::Delete));
}
