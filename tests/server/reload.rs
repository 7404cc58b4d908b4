//! The operator's files: their reload, and `--fixed-state`.

use std::{fs, os::unix::fs::symlink, path::Path};

use serde_json::json;
use tempfile::TempDir;

use crate::{
    client::json_of,
    manifests::{HOST_POD, STRICT_NAMESPACE, bundle},
    process::{Server, eventually},
};

const WIDGET: &str = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, size: 5}";

fn definition(largest: u8) -> String {
    format!(
        "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: widgets.example.com}},
          spec: {{group: example.com, scope: Cluster, names: {{kind: Widget, plural: widgets}},
          versions: [{{name: v1, served: true, storage: true,
          schema: {{openAPIV3Schema: {{type: object, properties: {{size: {{type: integer, maximum: {largest}}}}}}}}}}}]}}}}"
    )
}

fn lax_namespace() -> String {
    STRICT_NAMESPACE.replace("baseline", "privileged")
}

/// Writes a file as the kubelet writes a ConfigMap's: in a new folder, to which it then swaps a link.
fn mount(folder: &Path, version: &str, text: &str) {
    fs::create_dir(folder.join(version)).unwrap();
    fs::write(folder.join(version).join("all.yaml"), text).unwrap();
    symlink(version, folder.join("..data_tmp")).unwrap();
    fs::rename(folder.join("..data_tmp"), folder.join("..data")).unwrap();
    if !folder.join("all.yaml").is_symlink() {
        symlink("..data/all.yaml", folder.join("all.yaml")).unwrap();
    }
}

async fn status_of(server: &Server, manifest: &str) -> u16 {
    server.http().await.post("/v1/validate", manifest).await.status().as_u16()
}

#[tokio::test]
async fn a_swapped_link_is_followed_and_bad_files_leave_the_last_good_ones() {
    let folder = TempDir::new().unwrap();
    mount(folder.path(), "..1", &definition(1));
    let server = Server::start(&["--reload-interval=20ms", "--crds", folder.path().to_str().unwrap()]).await;
    assert_eq!(status_of(&server, WIDGET).await, 422);

    let gadgets = definition(1).replace("idget", "adget");
    mount(folder.path(), "..2", &format!("{}\n---\n{gadgets}", definition(9)));
    eventually("the new definition", async || (status_of(&server, WIDGET).await == 200).then_some(())).await;
    status_of(&server, &WIDGET.replace("idget", "adget")).await;
    server.expect_metric(r#"verdicts_total{kind="Wadget",outcome="invalid"}"#, 1).await;

    mount(folder.path(), "..3", &definition(1).replace("Cluster", "Galaxy"));
    server.expect_metric(r#"reload_failing{files="state"}"#, 1).await;
    eventually("the log", async || server.log().contains("spec.scope").then_some(())).await;
    assert_eq!(status_of(&server, WIDGET).await, 200);

    mount(folder.path(), "..4", &definition(1));
    server.expect_metric(r#"reload_failing{files="state"}"#, 0).await;
    assert_eq!(status_of(&server, WIDGET).await, 422);
}

#[tokio::test]
async fn sighup_reloads_the_state_and_fails_no_call() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("state.yaml");
    fs::write(&file, STRICT_NAMESPACE).unwrap();
    let server = Server::start(&["--reload-interval=0s", "--state", file.to_str().unwrap()]).await;
    let (mut before, mut after) = (403, 200);
    for (times, state) in (1..=6).zip([lax_namespace(), STRICT_NAMESPACE.to_owned()].iter().cycle()) {
        fs::write(&file, state).unwrap();
        assert_eq!(status_of(&server, HOST_POD).await, before);
        server.hang_up();
        assert!([before, after].contains(&status_of(&server, HOST_POD).await));
        server.expect_metric(r#"reloads_total{files="state",result="ok"}"#, times).await;
        (before, after) = (after, before);
    }
}

#[tokio::test]
async fn a_file_that_is_emptied_leaves_the_last_good_state() {
    for (named, emptied) in [("a.yaml", "# a comment\n"), ("a.yaml b.yaml", ""), (".", "---\n")] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("a.yaml"), STRICT_NAMESPACE).unwrap();
        fs::write(folder.path().join("b.yaml"), if named == "." { String::new() } else { definition(1) }).unwrap();
        let flags =
            Vec::from_iter(named.split(' ').map(|name| format!("--state={}", folder.path().join(name).display())));
        let server = Server::start(&Vec::from_iter(flags.iter().map(String::as_str))).await;
        fs::write(folder.path().join("a.yaml"), emptied).unwrap();
        server.hang_up();
        server.expect_metric(r#"reload_failing{files="state"}"#, 1).await;
        assert_eq!(status_of(&server, HOST_POD).await, 403, "{named}");
    }
}

#[tokio::test]
async fn sighup_ends_no_server_that_has_no_files() {
    let mut server = Server::start(&[]).await;
    server.hang_up();
    server.terminate();
    assert!(server.exit_status().await.success());
}

#[tokio::test]
async fn under_fixed_state_no_call_replaces_a_schema_of_the_catalog() {
    let folder = TempDir::new().unwrap();
    let schema = json!({"type": "object", "properties": {"size": {"type": "integer", "maximum": 1}}});
    fs::create_dir(folder.path().join("example.com")).unwrap();
    fs::write(folder.path().join("example.com/widget_v1.json"), schema.to_string()).unwrap();
    let server = Server::start(&["--fixed-state", "--schemas", folder.path().to_str().unwrap()]).await;
    let refusal = server.http().await.post("/v1/validate", &format!("{}\n---\n{WIDGET}", definition(9))).await;
    assert_eq!(json_of(&refusal)["details"]["causes"][0]["field"], "size");
}

#[tokio::test]
async fn under_fixed_state_no_call_replaces_a_definition_or_an_object() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("all.yaml"), format!("{}\n---\n{STRICT_NAMESPACE}", definition(1))).unwrap();
    let state = format!("--state={}", folder.path().display());
    for (flags, invalid) in [(&[&*state][..], 1), (&[&state, "--fixed-state=false"], 0)] {
        let server = Server::start(flags).await;
        for (lax, object) in [(definition(9), WIDGET), (lax_namespace(), HOST_POD)] {
            let together = format!("{lax}\n---\n{object}");
            assert_eq!(status_of(&server, &together).await != 200, invalid == 1, "{together}");
            let mut request = bundle(object);
            request["stateSources"] = json!([{"text": lax}]);
            let answer = server.grpc().await.call("ValidateBundle", &request).await.unwrap();
            assert_eq!(answer["summary"]["invalid"].as_u64().unwrap_or(0), invalid, "{request}");
        }
        // A kind that the server was not given replaces nothing.
        let other = format!("{}\n---\n{WIDGET}", definition(9)).replace("idget", "adget");
        assert_eq!(json_of(&server.http().await.post("/v1/validate", &other).await)["summary"]["valid"], 2);
    }
}
