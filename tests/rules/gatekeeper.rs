//! Gatekeeper, in what a case file cannot say.

use std::time::{Duration, Instant};

use kubeverdict::{Bundle, Engine, Options, Outcome, Source, Summary, Verdict};
use serde_json::{Value, json};

use crate::support::gatekeeper::{constrained, lines, own};

const ADMISSION: &str = "admissionregistration.k8s.io/v1";
const SETTINGS: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  mode: fast\n";
const TOO_FAST: &str = r#"msg := sprintf("%v is no mode", [input.review.object.data.mode])"#;

fn judge_until(deadline: Option<Instant>, inputs: &[&str], state: &[Value]) -> Option<Vec<Verdict>> {
    let (state, sources) = (lines(state), Vec::from_iter(inputs.iter().map(|text| Source { name: "new", text })));
    let (state, mut bundle) = ([Source { name: "state", text: &state }], Bundle::new(&sources));
    (bundle.state_sources, bundle.deadline) = (&state, deadline);
    Engine::new().validate_bundle(&bundle, &Options::default()).ok()
}

fn judge(inputs: &[&str], state: &[Value]) -> Vec<Verdict> {
    judge_until(None, inputs, state).unwrap()
}

fn webhook(name: &str, rule: Value) -> Value {
    let webhooks = json!([{"name": name, "rules": [rule]}]);
    json!({"apiVersion": ADMISSION, "kind": "ValidatingWebhookConfiguration", "metadata": {"name": name}, "webhooks": webhooks})
}

fn rule(resource: &str) -> Value {
    json!({"apiGroups": [""], "apiVersions": ["v1"], "resources": [resource], "operations": ["CREATE"]})
}

#[test]
fn a_template_and_its_constraint_hold_among_the_inputs_without_any_definition() {
    let verdicts = judge(&[SETTINGS, &lines(&constrained("Modes", "ConfigMap", TOO_FAST))], &[]);
    let error = &verdicts[0].errors[0];
    assert_eq!((error.plugin, &*error.rule, error.position.unwrap().line), ("Gatekeeper", "wanted", 6));
    assert_eq!(verdicts[0].status().unwrap().code, 403);
    assert_eq!([verdicts[1].outcome, verdicts[2].outcome], [Outcome::Valid; 2]);
}

#[test]
fn a_generated_policy_gives_no_second_finding() {
    let [mut template, constraint] = constrained("Modes", "ConfigMap", TOO_FAST);
    let validations = json!([{"expression": "object.data.mode == 'safe'"}]);
    template["spec"]["targets"][0]["code"] =
        json!([{"engine": "K8sNativeValidation", "source": {"validations": validations}}]);
    let parameters = json!({"apiVersion": constraint["apiVersion"], "kind": "Modes"});
    let policy = json!({"paramKind": parameters, "matchConstraints": {"resourceRules": [rule("*")]}, "validations": validations});
    let binding =
        json!({"policyName": "gatekeeper-modes", "validationActions": ["Deny"], "paramRef": {"name": "wanted"}});
    let policy = own(ADMISSION, "ValidatingAdmissionPolicy", "gatekeeper-modes", policy);
    let binding = own(ADMISSION, "ValidatingAdmissionPolicyBinding", "gatekeeper-modes-wanted", binding);
    let verdict = &judge(&[SETTINGS], &[template, constraint, policy, binding])[0];
    assert_eq!(
        Vec::from_iter(verdict.errors.iter().map(|error| (error.plugin, &*error.rule))),
        [("Gatekeeper", "wanted")]
    );
    assert_eq!(verdict.status().unwrap().code, 422);
}

#[test]
fn the_webhook_decides_what_is_judged_and_is_named_only_while_its_policies_are_unknown() {
    let [template, constraint] = constrained("Modes", "ConfigMap", TOO_FAST);
    let hook = |resource| webhook("validation.gatekeeper.sh", rule(resource));
    for (state, outcome, notes) in [
        (vec![hook("*")], Outcome::Valid, 1),
        (vec![hook("*"), template.clone(), constraint.clone()], Outcome::Invalid, 0),
        (vec![hook("pods"), template, constraint], Outcome::Valid, 0),
    ] {
        let verdicts = judge(&[SETTINGS], &state);
        assert_eq!((verdicts[0].outcome, Summary::notes(&verdicts).len()), (outcome, notes));
    }
}

#[test]
fn a_constraint_without_its_template_is_named() {
    let [_, constraint] = constrained("Modes", "ConfigMap", TOO_FAST);
    let warning = &judge(&[SETTINGS], &[constraint])[0].warnings[0];
    assert_eq!((warning.code, warning.plugin, &*warning.rule), ("unevaluated-rule", "Gatekeeper", "wanted"));
}

#[test]
fn a_constraint_for_all_kinds_has_no_say_in_its_own_template() {
    let [template, mut constraint] = constrained("Modes", "ConfigMap", TOO_FAST);
    constraint["spec"] = json!({});
    let warnings = &judge(&[&lines(&[template, constraint])], &[])[0].warnings;
    assert!(warnings.is_empty(), "{warnings:?}");
}

#[test]
fn what_is_not_evaluated_on_a_workloads_pods_is_named() {
    let pod = json!({"spec": {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]}});
    let job = own("batch/v1", "Job", "once", json!({"template": pod}));
    let verdicts = judge(&[&job.to_string()], &constrained("Clock", "Pod", r#"time.now_ns() > 0; msg := "late""#));
    let notes = Summary::notes(&verdicts);
    assert!(notes.iter().any(|note| note.contains("\"wanted\" (Clock) was not evaluated")), "{notes:?}");
}

#[test]
fn a_deadline_ends_a_run_of_rego() {
    let endless = r#"r := numbers.range(1, 1000); r[_] + r[_] + r[_] < 0; msg := "never""#;
    let deadline = Instant::now() + Duration::from_millis(50);
    assert!(judge_until(Some(deadline), &[SETTINGS], &constrained("Slow", "ConfigMap", endless)).is_none());
}
