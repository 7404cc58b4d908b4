//! What Gatekeeper makes a snapshot keep.

use serde_json::{Value, json};

use super::{mock::Cluster, reading::findings, take};
use objects::{config, constrained};

#[path = "../../support/gatekeeper.rs"]
#[allow(dead_code, reason = "other tests use the rest")]
mod objects;

const HOST_IS_TAKEN: &str = r#"other := data.inventory.namespace[_][_].Ingress[name]
    other.spec.rules[_].host == input.review.object.spec.rules[_].host
    name != input.review.name
    msg := "this host is taken""#;

fn ingress(name: &str, host: &str) -> Value {
    let metadata = json!({"name": name, "namespace": "shop", "uid": "leak", "annotations": {"token": "leak"}});
    let spec = json!({"rules": [{"host": host}], "tls": [{"secretName": "leak"}]});
    json!({"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": metadata, "spec": spec})
}

fn snapshot_with(body: &str) -> String {
    let synced = json!([{"group": "networking.k8s.io", "version": "v1", "kind": "Ingress"}, {"version": "v1", "kind": "Secret"}]);
    let objects = [config(json!({"sync": {"syncOnly": synced}})), ingress("first", "a.example.com")];
    let run = take(&Cluster::sample().with(constrained("Hosts", "Ingress", body)).with(objects).serve(), "");
    assert!(run.code == 0 && !run.out.contains("leak"), "{}{}", run.err, run.out);
    run.out
}

#[test]
fn a_template_finds_what_it_reads_of_other_objects_and_no_more_is_kept() {
    let snapshot = snapshot_with(HOST_IS_TAKEN);
    let judge = |host| findings(&snapshot, "", &ingress("second", host).to_string().replace(r#","uid":"leak""#, ""));
    assert_eq!(judge("a.example.com"), ["Gatekeeper spec.rules[0].host"]);
    assert_eq!(judge("b.example.com"), [""; 0]);
    assert!(!snapshot_with(r#"msg := "it reads nothing""#).contains("a.example.com"));
}

#[test]
fn a_template_that_reads_more_than_was_kept_is_not_evaluated() {
    let second = ingress("second", "b.example.com").to_string().replace(r#","uid":"leak""#, "");
    let changed = snapshot_with(HOST_IS_TAKEN).replace("other.spec.rules[_].host", "other.spec.tls[_].hosts[_]");
    let of_secrets = snapshot_with(r#"data.inventory.namespace[_].v1.Secret[_].data; msg := "it has data""#);
    for snapshot in [changed, of_secrets] {
        assert_eq!(findings(&snapshot, "", &second), ["unevaluated-rule"]);
    }
}
