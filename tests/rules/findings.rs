//! What a program reads in a finding: the `path` to the very value, and the `rule` that objected.

use kubeverdict::{Engine, Input, Options, Source};
use serde_json::{Value, json};

use crate::support::objects::{namespace, object, pod, rule, text};

/// The verdict in its JSON form.
fn judge(state: &[Value], object: &Value) -> Value {
    let engine = Engine::new().with_state(&[Source { name: "state", text: &text(state) }], "").unwrap();
    let mut options = Options::default();
    options.admission = true;
    json!(engine.validate(Input::Manifest(&object.to_string()), &options).unwrap())
}

/// Each finding's path as a JSON pointer.
fn pointers(findings: &Value) -> Vec<String> {
    let step =
        |step: &Value| format!("/{}", step["key"].as_str().map_or_else(|| step["index"].to_string(), Into::into));
    findings.as_array().unwrap().iter().map(|it| it["path"].as_array().unwrap().iter().map(step).collect()).collect()
}

#[test]
fn the_path_leads_to_the_very_value_where_the_field_does_not() {
    let mount = json!([{"name": "a", "mountPath": "/a"}, {"name": "a", "mountPath": "/b", "subPath": "../up"}]);
    let mounting =
        json!({"volumes": [{"name": "a"}], "containers": [{"name": "a", "image": "a", "volumeMounts": mount}]});
    let labelled = |labels| object("v1", "ConfigMap", "a", json!({"metadata": {"labels": labels}}));
    for (object, wanted) in [
        (
            labelled(json!({"a": "no good", "b": "fine", "c.d": "nor this"})),
            &["/metadata/labels/a", "/metadata/labels/c.d"][..],
        ),
        (labelled(json!({"no good": "a"})), &["/metadata/labels/no good"]),
        (object("v1", "Secret", "a", json!({"stringData": {"no good": "a"}})), &["/stringData/no good"]),
        (pod("web", mounting), &["/spec/containers/0/volumeMounts/1/subPath"]),
    ] {
        assert_eq!(pointers(&judge(&[], &object)["errors"]), wanted, "{object}");
    }
}

#[test]
fn the_rule_names_what_objected_to_an_object_or_to_its_pods() {
    let limits = json!({"spec": {"limits": [{"type": "Pod", "max": {"cpu": "1"}}]}});
    let pod = pod("web", json!({"hostPID": true}));
    let template = json!({"metadata": {"labels": {"app": "web"}}, "spec": pod["spec"]});
    let spec = json!({"selector": {"matchLabels": {"app": "web"}}, "template": template});
    let deployment = object("apps/v1", "Deployment", "web", json!({"spec": spec}));
    for (state, plugin, name) in [
        (vec![namespace("default", "baseline")], "PodSecurity", "hostNamespaces"),
        (vec![object("v1", "LimitRange", "bounds", limits)], "LimitRanger", "bounds"),
        (
            vec![object("v1", "ResourceQuota", "share", json!({"spec": {"hard": {"pods": "0"}}}))],
            "ResourceQuota",
            "share",
        ),
        (rule("no-pods", "pods", "false"), "ValidatingAdmissionPolicy", "no-pods"),
    ] {
        let (of_pod, of_deployment) = (judge(&state, &pod), judge(&state, &deployment));
        let warning = of_deployment["warnings"].as_array().unwrap().iter().find(|it| it["code"] == "dependent-refused");
        for finding in [&of_pod["errors"][0], warning.unwrap()] {
            assert_eq!([&finding["plugin"], &finding["rule"]], [plugin, name], "{finding}");
        }
    }
    let warnings = &judge(&[namespace("default", "baseline")], &deployment)["warnings"];
    assert_eq!(pointers(warnings), ["/spec/template/spec/hostPID"; 2]);
}
