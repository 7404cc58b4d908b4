//! A whole verdict on a Pod under ten policies, against what the policy engine's own webhook spends on it.

use std::{fs, thread, time::Duration};

use serde_json::{Value, json};

use crate::{
    apiserver::wait_until,
    baseline::DryRuns,
    controller::{Controller, without_network},
    load::Load,
    objects::{self, Objects},
    report,
    rounds::{ROUND, ROUNDS, medians},
    service::Service,
    usage::Usage,
};

pub const GATEKEEPER: &str = "gatekeeper-webhook";
pub const KYVERNO: &str = "kyverno-webhook";

/// The one Pod that a check refuses. That check is loaded last, so the others are in force once it is.
const REFUSED: &str = "debug";
/// A controller goes on with the status of its policies for a while.
const SETTLING: Duration = Duration::from_secs(5);
const CONTAINERS_IN_CEL: &str = "object.spec.containers + object.spec.?initContainers.orValue([])";
const CONTAINERS_IN_REGO: &str =
    r#"array.concat(input.review.object.spec.containers, object.get(input.review.object.spec, "initContainers", []))"#;

pub fn of_gatekeeper() {
    without_network(GATEKEEPER, || {
        let in_rego = |check: &Value| {
            let (name, body) = (text(&check["name"]), text(&check["rego"]));
            let rego = format!(
                "package {name}\ncontainers := {CONTAINERS_IN_REGO}\nviolation[{{\"msg\": \"it fails {name}\"}}] {{ {body} }}"
            );
            constrained(name, json!({"engine": "Rego", "source": {"rego": rego}}))
        };
        measure("constraints in Rego, against Gatekeeper's webhook", Controller::gatekeeper(), 403, in_rego);
        let in_cel = |check: &Value| {
            constrained(text(&check["name"]), json!({"engine": "K8sNativeValidation", "source": cel_of(check)}))
        };
        measure("constraints in CEL, against Gatekeeper's webhook", Controller::gatekeeper(), 403, in_cel);
    });
}

pub fn of_kyverno() {
    without_network(KYVERNO, || {
        let policy = |check: &Value| {
            let mut spec = cel_of(check);
            // The service is started with a Deployment that must pass.
            spec["autogen"] = json!({"podControllers": {"controllers": []}});
            spec["validationActions"] = json!(["Deny"]);
            spec["matchConstraints"] = json!({"resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}]});
            vec![
                json!({"apiVersion": "policies.kyverno.io/v1", "kind": "ValidatingPolicy", "metadata": {"name": check["name"]}, "spec": spec}),
            ]
        };
        measure("ValidatingPolicies, against Kyverno's webhook", Controller::kyverno(), 400, policy);
    });
}

fn measure(what: &str, theirs: Controller, refusal: u16, policies_of: impl Fn(&Value) -> Vec<Value>) {
    let mut pods = Objects::read("workloads.yaml");
    pods.all.retain(|object| object.value["kind"] == "Pod");
    pods.all.iter_mut().for_each(|pod| pod.is_valid = objects::name(&pod.value) != REFUSED);
    let accounts = objects::read("cluster.yaml").into_iter().filter(|it| it["kind"] == "ServiceAccount");
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}});
    let policies = objects::read("checks.yaml").into_iter().flat_map(|check| policies_of(&check));
    let state = Vec::from_iter([namespace].into_iter().chain(accounts).chain(policies));
    state.iter().for_each(|object| theirs.store(object));
    let file = objects::scratch("webhooks").join("state.yaml");
    fs::write(&file, objects::yaml(&state)).unwrap();
    let ours = Service::kubeverdict(&[&format!("--state={}", file.display())]);

    let (load, dry_runs) = (Load::json(&pods), DryRuns::creates(&theirs.server, &pods).refused_with(refusal));
    wait_until("the expected verdicts of the controller", || dry_runs.are_answered_as_expected());
    thread::sleep(SETTLING);
    let of_webhook = || Usage::of(&theirs.process, || dry_runs.count_within(ROUND)).cpu_micros();
    let [verdict, webhook] = medians(ROUNDS, || [ours.saturate(&load, ROUND).cpu_micros(), of_webhook()]);
    report::less(&format!("CPU per Pod with ten {what}"), verdict, webhook, "µs");
}

fn cel_of(check: &Value) -> Value {
    json!({
        "variables": [{"name": "all", "expression": CONTAINERS_IN_CEL}],
        "validations": [{"expression": check["cel"], "message": format!("it fails {}", text(&check["name"]))}],
    })
}

/// A template, and its constraint for Pods.
fn constrained(name: &str, code: Value) -> Vec<Value> {
    let (kind, metadata) = (name[..1].to_uppercase() + &name[1..], json!({"name": name}));
    let template = json!({"crd": {"spec": {"names": {"kind": kind}}}, "targets": [{"target": "admission.k8s.gatekeeper.sh", "code": [code]}]});
    let constraint = json!({"match": {"kinds": [{"apiGroups": [""], "kinds": ["Pod"]}]}});
    vec![
        json!({"apiVersion": "templates.gatekeeper.sh/v1", "kind": "ConstraintTemplate", "metadata": metadata, "spec": template}),
        json!({"apiVersion": "constraints.gatekeeper.sh/v1beta1", "kind": kind, "metadata": metadata, "spec": constraint}),
    ]
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
