//! `/v1/admission-review`, and the release in the shadow.

use serde_json::{Value, json};

use crate::{
    client::json_of,
    manifests::{VALID, bundle, request},
    process::Server,
};

/// Valid until addresses are read strictly.
fn service(address: &str) -> Value {
    let spec = json!({"externalIPs": [address], "ports": [{"port": 80}]});
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web", "uid": "u"}, "spec": spec})
}

fn job(image: &str) -> Value {
    let uid = "5f0c1c1e-6f0b-4a52-9d3c-0123456789ab";
    let labels = json!({
        "batch.kubernetes.io/controller-uid": uid,
        "batch.kubernetes.io/job-name": "once",
        "controller-uid": uid,
        "job-name": "once",
    });
    let pod = json!({"restartPolicy": "Never", "containers": [{"name": "task", "image": image}]});
    let selector = json!({"matchLabels": {"batch.kubernetes.io/controller-uid": uid}});
    let spec = json!({"selector": selector, "template": {"metadata": {"labels": labels}, "spec": pod}});
    json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "once", "uid": uid}, "spec": spec})
}

async fn review(server: &Server, object: Value, old: Value) -> Value {
    let operation = match (&object, &old) {
        (Value::Null, _) => "DELETE",
        (_, Value::Null) => "CREATE",
        _ => "UPDATE",
    };
    let request = json!({"uid": "17", "operation": operation, "namespace": "shop", "object": object, "oldObject": old});
    let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
    let mut answer = json_of(&server.http().await.post("/v1/admission-review", &review.to_string()).await);
    assert_eq!([&answer["apiVersion"], &answer["kind"]], [&review["apiVersion"], &review["kind"]]);
    assert_eq!(answer["response"]["uid"], "17");
    answer["response"].take()
}

#[track_caller]
fn assert_only_warns(response: &Value, start: &str) {
    let warnings = response["warnings"].as_array().unwrap();
    let fits = warnings.iter().all(|warning| warning.as_str().unwrap().starts_with(start));
    assert!(response["allowed"] == true && fits && warnings.len() == usize::from(!start.is_empty()), "{response}");
}

#[tokio::test]
async fn it_warns_of_the_next_release_and_of_pods_that_would_be_refused() {
    let server = Server::start(&["--kubernetes-version=1.35"]).await;
    let zeros = || service("192.0.2.010");
    for (object, old, start) in [
        (service("192.0.2.10"), Value::Null, ""),
        (job("busybox"), Value::Null, ""),
        (job("busybox"), job("busybox"), ""),
        (Value::Null, zeros(), ""),
        (zeros(), Value::Null, "Kubernetes 1.36 will refuse this: spec.externalIPs[0]: "),
        (zeros(), zeros(), "Kubernetes 1.36 could not create this again: spec.externalIPs[0]: "),
        (job("busybox "), Value::Null, "spec.template.spec.containers[0].image: "),
    ] {
        assert_only_warns(&review(&server, object, old).await, start);
    }
    let secret = r#"{"apiVersion": "admission.k8s.io/v1", "request": "hunter2"}"#;
    let malformed = server.http().await.post("/v1/admission-review", secret).await;
    assert!(malformed.status() == 400 && !malformed.body().contains("hunter2"), "{malformed:?}");
}

#[tokio::test]
async fn told_to_deny_it_denies_only_a_request_that_brings_a_problem_in() {
    let server = Server::start(&["--webhook-denies", "--shadow-version=1.37"]).await;
    let (sound, zeros) = (|| service("192.0.2.10"), || service("192.0.2.010"));
    for old in [Value::Null, sound()] {
        let response = review(&server, zeros(), old).await;
        let message = response["status"]["message"].as_str().unwrap_or_default();
        assert!(response["allowed"] == false && message.starts_with("Kubernetes 1.37 will refuse"), "{response}");
    }
    assert_only_warns(&review(&server, zeros(), zeros()).await, "Kubernetes 1.37 could not create");
    let mut leaving = zeros();
    leaving["metadata"]["deletionTimestamp"] = json!("2026-01-01T00:00:00Z");
    assert_only_warns(&review(&server, leaving, sound()).await, "");
}

#[tokio::test]
async fn the_address_of_a_dry_run_is_no_problem() {
    let state = tempfile::NamedTempFile::new().unwrap();
    let header = "{apiVersion: kubeverdict/v1, kind: Snapshot, kubernetesVersion: v1.34, served: {v1: [Service]}, \
                  serviceCidrs: [10.96.0.0/12]}";
    std::fs::write(&state, format!("{header}\n# The end of the snapshot.\n")).unwrap();
    let server = Server::start(&["--state", state.path().to_str().unwrap()]).await;
    let mut dry = service("192.0.2.10");
    dry["spec"]["clusterIP"] = "10.96.0.0".into();
    assert_eq!(server.http().await.post("/v1/validate", &dry.to_string()).await.status(), 422);
    assert_only_warns(&review(&server, dry, Value::Null).await, "");
}

#[tokio::test]
async fn a_workload_whose_pods_are_refused_can_still_be_scaled_down() {
    let server = Server::start(&["--webhook-denies"]).await;
    // The finding quotes the name of the last Pod, which changes with the count.
    let set = |replicas: u8| {
        let template =
            json!({"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "a", "image": "a"}]}});
        let spec = json!({"replicas": replicas, "selector": {"matchLabels": {"a": "b"}}, "template": template});
        json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "a".repeat(62), "uid": "u"}, "spec": spec})
    };
    assert_eq!(review(&server, set(3), Value::Null).await["allowed"], false);
    for (old, new) in [(3, 0), (11, 2)] {
        assert_eq!(review(&server, set(new), set(old)).await["allowed"], true, "from {old} to {new}");
    }
}

#[tokio::test]
async fn the_shadow_counts_what_another_release_would_refuse_and_changes_no_answer() {
    let server = Server::start(&["--shadow-version=1.37"]).await;
    let (mut grpc, mut http, zeros) = (server.grpc().await, server.http().await, service("192.0.2.010").to_string());
    assert_eq!(grpc.call("Validate", &request(&zeros)).await.unwrap()["verdict"]["outcome"], "OUTCOME_VALID");
    let several = format!("{VALID}---\n{zeros}\n---\n{}", service("no address"));
    assert_eq!(grpc.call("ValidateBundle", &bundle(&several)).await.unwrap()["summary"]["valid"], 2);
    for path in ["/v1/validate", "/v1/guard/api/v1/namespaces/shop/services"] {
        assert_eq!(http.post(path, &zeros).await.status(), 200);
    }
    review(&server, service("192.0.2.010"), Value::Null).await;
    server.expect_metric(r#"shadow_refusals_total{release="1.37",kind="Service"}"#, 5).await;
    assert!(!server.metrics().await.contains(r#"release="1.37",kind="ConfigMap""#));
}
