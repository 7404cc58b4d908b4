//! Named clusters whose states are files.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;
use tonic::Code;

use crate::{
    client::{assert_refused, json_of},
    manifests::{HOST_POD, STRICT_NAMESPACE, VALID, bundle, denying_policy, snapshot},
    process::{Server, command, failure_of},
};

/// Each cluster is a file of its name.
async fn start(clusters: &[(&str, &str)], flags: &[&str]) -> (Server, TempDir) {
    let (folder, mut command) = (TempDir::new().unwrap(), command(flags));
    for (name, state) in clusters {
        fs::write(folder.path().join(name), state).unwrap();
        command.arg(format!("--cluster={name}={name}"));
    }
    (Server::spawn(command.arg("--reload-interval=20ms").current_dir(&folder)).await, folder)
}

fn summary(verdict: &Value) -> Value {
    json!([verdict["cluster"], verdict["stateRevision"], verdict["errors"][0]["rule"]])
}

#[tokio::test]
async fn every_front_chooses_a_cluster_and_an_unknown_one_is_not_found() {
    let (server, _folder) = start(&[("a", &denying_policy("of-a")), ("b", STRICT_NAMESPACE)], &[]).await;
    for (cluster, expected) in
        [("a", json!(["a", 1, "of-a"])), ("b", json!(["b", 1, null])), ("", json!(["default", 1, null]))]
    {
        assert_eq!(summary(&server.verdict(cluster, VALID).await.unwrap()), expected);
        let mut request = bundle(VALID);
        request["options"] = json!({"clusterName": cluster});
        let answer = server.grpc().await.call("ValidateBundle", &request).await.unwrap();
        assert_eq!(summary(&answer["verdicts"][0]), expected);
    }
    assert_refused(server.verdict("c", VALID).await, Code::NotFound, "no cluster \"c\"");
    assert_refused(server.grpc().await.call("ListKinds", &json!({"clusterName": "c"})).await, Code::NotFound, "\"c\"");

    let (mut client, body) =
        (server.http().await, r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}"#);
    for (path, status) in [
        ("/v1/validate?clusterName=a", 422),
        ("/v1/validate?clusterName=b", 200),
        ("/v1/validate?clusterName=c", 404),
        ("/v1/clusters/a/validate", 422),
        ("/v1/clusters/a/guard/api/v1/namespaces/default/configmaps", 422),
        ("/v1/clusters/a/guard/api/v1/namespaces/default/configmaps?clusterName=b", 422),
        ("/v1/guard/api/v1/namespaces/default/configmaps?clusterName=a", 200),
        ("/v1/clusters/c/guard/api/v1/namespaces/default/configmaps", 404),
        ("/v1/clusters/c/admission-review", 404),
    ] {
        assert_eq!(client.post(path, body).await.status(), status, "{path}");
    }
    assert_eq!(json_of(&client.post("/v1/clusters/b/validate", VALID).await)["verdicts"][0]["stateRevision"], 1);
    server.expect_metric(r#"cluster_verdicts_total{cluster="a",outcome="invalid"}"#, 6).await;
}

#[tokio::test]
async fn a_named_snapshot_keeps_its_release_whatever_the_flag_says() {
    let clusters = [("old", &*snapshot("1.30", STRICT_NAMESPACE)), ("written", STRICT_NAMESPACE)];
    let (server, _folder) = start(&clusters, &["--kubernetes-version=1.36"]).await;
    for (name, release, source) in [
        ("default", "1.36", None),
        ("old", "1.30", Some("STATE_SOURCE_FILES")),
        ("written", "1.36", Some("STATE_SOURCE_FILES")),
    ] {
        let cluster = server.cluster(name).await;
        assert_eq!((cluster["kubernetesVersion"].as_str(), cluster["source"].as_str()), (Some(release), source));
    }
}

#[tokio::test]
async fn a_bad_file_concerns_only_its_own_cluster() {
    let (server, folder) = start(&[("bad", "{"), ("good", STRICT_NAMESPACE)], &[]).await;
    assert_refused(server.verdict("bad", VALID).await, Code::Unavailable, "not been read");
    assert_eq!(server.http().await.post("/v1/clusters/bad/validate", VALID).await.status(), 503);
    server.expect_health("bad", "UNAVAILABLE").await;
    server.expect_metric(r#"state_current{cluster="bad",source="files"}"#, 0).await;
    assert_eq!(server.http().await.get("/readyz").await.status(), 200);

    fs::write(folder.path().join("bad"), denying_policy("mended")).unwrap();
    fs::write(folder.path().join("good"), "{").unwrap();
    server.expect_health("bad", "CURRENT").await;
    server.expect_health("good", "STALE").await;
    assert_eq!(summary(&server.verdict("bad", VALID).await.unwrap()), json!(["bad", 1, "mended"]));
    assert_eq!(server.verdict("good", HOST_POD).await.unwrap()["errors"][0]["plugin"], "PodSecurity");

    fs::write(folder.path().join("good"), denying_policy("second")).unwrap();
    server.expect_health("good", "CURRENT").await;
    assert_eq!(summary(&server.verdict("good", VALID).await.unwrap()), json!(["good", 2, "second"]));
}

#[test]
fn a_cluster_needs_a_plain_name_and_one_source() {
    for (flags, words) in [
        (&["--cluster=cluster.yaml"][..], "name and ="),
        (&["--cluster=a/b=cluster.yaml"], "a letter or a digit"),
        (&["--cluster=a="], "a file or a folder"),
        (&["--state=examples/cluster.yaml", "--watch=default=a", "--kubeconfig=/dev/null"], "one source"),
    ] {
        let said = failure_of(command(flags));
        assert!(said.contains(words), "{flags:?}: {said}");
    }
}
