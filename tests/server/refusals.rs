//! When the guard and the webhook warn in place of refusing, and how refusals are counted and logged.

use std::{fs, os::unix::fs::PermissionsExt, process::Stdio};

use http::Response;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    client::{json_of, whole_body},
    manifests::{INVALID, STRICT_NAMESPACE, VALID, bundle, denying_policy, snapshot},
    process::{Server, command, eventually},
};

/// The files are the default cluster's state, and the decision log is beside them.
async fn start(files: &[&str], flags: &[&str]) -> (Server, TempDir) {
    let (folder, mut command) = (TempDir::new().unwrap(), command(flags));
    for (index, text) in files.iter().enumerate() {
        fs::write(folder.path().join(index.to_string()), text).unwrap();
        command.arg(format!("--state={index}"));
    }
    (Server::spawn(command.arg("--decision-log=decisions").current_dir(&folder)).await, folder)
}

async fn decisions(folder: &TempDir, count: usize) -> Vec<Value> {
    eventually("the decision log", async || {
        let text = fs::read_to_string(folder.path().join("decisions")).unwrap();
        (text.matches('\n').count() == count)
            .then(|| text.lines().map(|it| serde_json::from_str(it).unwrap()).collect())
    })
    .await
}

async fn create(server: &Server, plural: &str, object: Value) -> Response<String> {
    let path = format!("/v1/guard/api/v1/namespaces/strict/{plural}?fieldValidation=Strict");
    server.http().await.post(&path, &object.to_string()).await
}

fn pod(name: &str, mut spec: Value) -> Value {
    spec["containers"] = json!([{"name": "a", "image": "a"}]);
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec})
}

#[track_caller]
fn assert_only_warns(response: &Response<String>, words: &str) {
    let first = response.headers().get("warning").map(|it| it.to_str().unwrap()).unwrap_or_default();
    assert!(response.status() == 200 && first.contains(words), "{response:?}");
}

#[tokio::test]
async fn the_guard_refuses_by_what_the_operator_wrote_and_warns_by_a_snapshot() {
    let (server, folder) = start(&[&snapshot("1.30", STRICT_NAMESPACE), &denying_policy("written")], &[]).await;
    assert_only_warns(&create(&server, "pods", pod("a", json!({"hostPID": true}))).await, "out of date: spec.hostPID");
    // The cluster may have been upgraded to a release that has this field.
    let newer = pod("a", json!({"resources": {}}));
    assert_only_warns(&create(&server, "pods", newer).await, "out of date: spec.resources");

    for (plural, object) in [("pods", pod("A", json!({}))), ("configmaps", json!({"metadata": {"name": "a"}}))] {
        let status = json_of(&create(&server, plural, object).await);
        let texts = [&status["message"], &status["details"]["causes"][0]["message"]];
        assert!(texts.iter().all(|it| it.as_str().unwrap().ends_with("(refused by kubeverdict)")), "{status}");
    }
    let decided: Vec<_> = decisions(&folder, 4).await.iter().map(|line| line["decision"].clone()).collect();
    assert_eq!(decided, ["waived", "waived", "refused", "refused"]);
    server.expect_metric(r#"verdicts_total{kind="Pod",outcome="waived"}"#, 2).await;
    server
        .expect_metric(r#"refusals_total{cluster="default",plugin="ValidatingAdmissionPolicy",rule="written"}"#, 1)
        .await;
}

#[tokio::test]
async fn the_webhook_denies_by_what_the_operator_wrote_and_warns_by_a_snapshot() {
    let template = json!({"metadata": {"labels": {"a": "a"}}, "spec": pod("a", json!({"hostPID": true}))["spec"]});
    let spec = json!({"selector": {"matchLabels": {"a": "a"}}, "template": template});
    let object = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "a"}, "spec": spec});
    let user = json!({"username": "deployer"});
    let request = json!({"uid": "1", "operation": "CREATE", "namespace": "strict", "userInfo": user, "object": object});
    let review = json!({"apiVersion": "admission.k8s.io/v1", "request": request}).to_string();
    for (state, decision) in [(STRICT_NAMESPACE, "refused"), (&snapshot("1.34", STRICT_NAMESPACE), "waived")] {
        let (server, folder) = start(&[state], &["--webhook-denies"]).await;
        let answer = json_of(&server.http().await.post("/v1/admission-review", &review).await);
        assert_eq!(answer["response"]["allowed"], decision == "waived", "{answer}");
        let line = &decisions(&folder, 1).await[0];
        assert_eq!(
            [&line["decision"], &line["user"], &line["errors"][0]["plugin"]],
            [decision, "deployer", "PodSecurity"]
        );
    }
}

#[tokio::test]
async fn for_a_rollout_the_guard_only_warns_and_counts() {
    let (server, folder) = start(&[], &["--guard-only-warns", "--refuse-unjudged"]).await;
    assert_only_warns(&create(&server, "pods", pod("A", json!({}))).await, "would refuse this: metadata.name");
    assert_only_warns(&create(&server, "pods/a/exec", json!({})).await, "--refuse-unjudged=subresource");
    assert_eq!(decisions(&folder, 2).await[1]["request"], "POST /api/v1/namespaces/strict/pods/a/exec");
    for (series, value) in [("waived_refusals", 1), ("refusals", 0)] {
        server
            .expect_metric(&format!(r#"{series}_total{{cluster="default",plugin="validation",rule=""}}"#), value)
            .await;
    }
}

#[tokio::test]
async fn a_pass_without_the_stored_object_is_counted_apart() {
    let (server, body) = (Server::start(&[]).await, || whole_body(r#"{"metadata": {"name": "a"}}"#));
    server.http().await.fetch("PUT", "/v1/guard/api/v1/namespaces/a", &[], body()).await;
    server.http().await.fetch("POST", "/v1/guard/api/v1/namespaces", &[], body()).await;
    for outcome in ["partial", "valid"] {
        server.expect_metric(&format!(r#"verdicts_total{{kind="Namespace",outcome="{outcome}"}}"#), 1).await;
    }
}

#[tokio::test]
async fn a_decision_has_ids_user_object_and_rules_but_no_value() {
    let (server, folder) = start(&[&denying_policy("ours")], &[]).await;
    let trace = "0af7651916cd43dd8448eb211c80319c";
    let headers = [("x-request-id", "first"), ("traceparent", &format!("00-{trace}-b7ad6b7169203331-01"))];
    let mut request = bundle(&format!("{VALID}data: {{a: hunter2}}\n---\n{VALID}immutable: hunter2"));
    request["options"] = json!({"user": {"name": "deployer"}});
    server.grpc().await.call_with("ValidateBundle", &headers, &request).await.only().await.unwrap();

    let mut lines = decisions(&folder, 2).await;
    assert!(lines[0]["time"].take().as_str().unwrap().ends_with('Z') && !lines[1].to_string().contains("hunter2"));
    let expected = json!({
        "time": null, "decision": "refused", "cluster": "default", "stateRevision": 1, "method": "ValidateBundle",
        "requestId": "first", "traceId": trace, "user": "deployer", "operation": "OPERATION_CREATE",
        "object": {"apiVersion": "v1", "kind": "ConfigMap", "namespace": "default", "name": "settings"},
        "errors": [{"plugin": "ValidatingAdmissionPolicy", "rule": "ours", "code": "FieldValueInvalid"}],
    });
    assert_eq!(lines[0], expected);
    assert_eq!(fs::metadata(folder.path().join("decisions")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn the_name_of_a_callers_policy_is_no_label() {
    let (server, _folder) = start(&[&denying_policy("ours")], &[]).await;
    let mut request = bundle(VALID);
    request["stateSources"] = json!([{"text": denying_policy("made-up")}]);
    server.grpc().await.call("ValidateBundle", &request).await.unwrap();
    for rule in ["ours", "other"] {
        let labels = format!(r#"cluster="default",plugin="ValidatingAdmissionPolicy",rule="{rule}""#);
        server.expect_metric(&format!("refusals_total{{{labels}}}"), 1).await;
    }
    assert!(!server.metrics().await.contains("made-up"));
}

#[tokio::test]
async fn a_decision_log_that_nobody_reads_holds_up_neither_calls_nor_the_exit() {
    let mut server = Server::spawn(command(&["--decision-log=-", "--timeout=1m"]).stdout(Stdio::piped())).await;
    let many: String = (0..6000).map(|index| INVALID.replace("Settings", &format!("S{index}")) + "---\n").collect();
    assert_eq!(server.grpc().await.call("ValidateBundle", &bundle(&many)).await.unwrap()["summary"]["invalid"], 6000);
    assert!(!server.metrics().await.contains("kubeverdict_dropped_decisions_total 0\n"));
    server.terminate();
    assert!(server.exit_status().await.success());
}
