//! A caller's Gatekeeper objects may add refusals. They lift none of the operator's, and read none of its objects.

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{
    process::Server,
    support::gatekeeper::{config, constrained, lines, own},
};

const PRIVATE: &str = "hunter2";

#[tokio::test]
async fn a_callers_policies_only_add_refusals() {
    let config_map =
        |name, data| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data});
    let synced = config(json!({"sync": {"syncOnly": [{"version": "v1", "kind": "ConfigMap"}]}}));
    let modes = constrained("Modes", "ConfigMap", r#"input.review.object.data.mode == "fast"; msg := "go slowly""#);
    let state = NamedTempFile::new().unwrap();
    std::fs::write(
        &state,
        lines(&[&modes[..], &[synced.clone(), config_map("private", json!({"token": PRIVATE}))]].concat()),
    )
    .unwrap();
    let server = Server::start(&["--state", state.path().to_str().unwrap()]).await;

    let kinds = json!([{"groups": [""], "versions": ["v1"], "kinds": ["ConfigMap"]}]);
    let slowing = json!({"applyTo": kinds, "location": "data.mode", "parameters": {"assign": {"value": "slow"}}});
    let prying = constrained("Pry", "ConfigMap", r#"msg := sprintf("it sees %v", [data.inventory])"#);
    let callers: [(Vec<Value>, &str); 5] = [
        (constrained("Modes", "Secret", r#"false; msg := """#).into(), "go slowly"),
        (vec![config(json!({"match": [{"excludedNamespaces": ["*"], "processes": ["*"]}]}))], "go slowly"),
        (vec![own("mutations.gatekeeper.sh/v1", "Assign", "slow", slowing)], "go slowly"),
        (constrained("More", "ConfigMap", r#"msg := "one more""#).into(), "one more"),
        ([&prying[..], &[synced]].concat(), "it sees {}"),
    ];
    let judged = json!({"name": "judged", "text": config_map("settings", json!({"mode": "fast"})).to_string()});
    for (objects, said) in callers {
        let own = json!({"name": "own", "text": lines(&objects)});
        for request in [json!({"sources": [judged, own]}), json!({"sources": [judged], "stateSources": [own]})] {
            let answer = server.grpc().await.call("ValidateBundle", &request).await.unwrap();
            let verdict = answer["verdicts"][0].to_string();
            assert!(
                verdict.contains("go slowly") && verdict.contains(said) && !verdict.contains(PRIVATE),
                "{said}: {verdict}"
            );
        }
    }
}
