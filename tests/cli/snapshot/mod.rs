//! `snapshot` against a stand-in for a cluster.

mod mock;
mod reading;

use std::{collections::BTreeSet, fs};

use kubeverdict::Engine;
use serde_json::Value;

use crate::{Folder, Run};
use mock::{Cluster, Server};

/// A sample of each version of the format stays in that folder, and must stay readable.
const SAMPLE: &str = include_str!("../../snapshots/v1.yaml");

fn take(server: &Server, flags: &str) -> Run {
    Folder::with(&[("config", server.kubeconfig())]).run(&format!("snapshot --kubeconfig config {flags}"), "")
}

#[test]
fn the_same_cluster_gives_the_same_bytes_in_any_order() {
    let mut cluster = Cluster::sample();
    let run = take(&cluster.clone().serve(), "--context token");
    assert_eq!((run.code, run.out.as_str()), (0, SAMPLE), "{}{}", run.err, run.out);
    assert!(run.err.contains("reading ResourceQuota\n"), "{}", run.err);
    cluster.objects.reverse();
    cluster.objects.iter_mut().for_each(|object| object["metadata"]["resourceVersion"] = "99".into());
    assert_eq!(take(&cluster.serve(), "--context token").out, SAMPLE);
}

#[test]
fn nothing_secret_is_asked_for_or_written() {
    let server = Cluster::sample().serve();
    let run = take(&server, "--context token");
    assert!(run.out.contains("db-password") && !run.out.contains("leak") && !run.err.contains("leak"));
    for call in server.calls.lock().unwrap().iter() {
        let is_chosen = call.query.keys().any(|key| key.ends_with("Selector"));
        assert!(!call.path.ends_with("/secrets") || call.is_metadata_only);
        assert!(!call.path.ends_with("/configmaps") || call.is_metadata_only || is_chosen);
    }
}

#[test]
fn the_role_allows_exactly_what_is_listed() {
    let engine = Engine::new();
    let newest = engine.kinds().filter(|kind| kind.releases.contains(&"1.38"));
    let kinds = newest.map(|kind| (kind.api_version.clone(), kind.kind.clone())).collect();
    let server = Cluster { objects: Vec::new(), kinds, faults: Vec::new() }.serve();
    assert_eq!(take(&server, "--context token").code, 0);
    let calls = server.calls.lock().unwrap();
    let listed = calls.iter().filter(|call| call.query.contains_key("limit")).map(|call| {
        let steps: Vec<_> = call.path.split('/').collect();
        (if steps[1] == "apis" { steps[2] } else { "" }, steps[steps.len() - 1])
    });

    let role: Value = serde_yaml_ng::from_str(include_str!("../../../deploy/kubernetes/snapshot-role.yaml")).unwrap();
    let allowed = role["rules"].as_array().unwrap().iter().filter(|rule| rule["verbs"][0] == "list").flat_map(|rule| {
        let resources = rule["resources"].as_array().unwrap().iter();
        resources.map(|resource| (rule["apiGroups"][0].as_str().unwrap(), resource.as_str().unwrap()))
    });
    assert_eq!(BTreeSet::from_iter(listed), BTreeSet::from_iter(allowed));
}

#[test]
fn what_is_forbidden_is_named_and_left_open() {
    let mut cluster = Cluster::sample();
    cluster.faults.extend([("/serviceaccounts", 403), ("/metrics", 403)]);
    let run = take(&cluster.serve(), "--context token");
    assert!(run.code == 0 && run.err.contains("not allowed to read ServiceAccount"), "{}", run.err);
    assert!(run.out.contains("forbidden:\n- ServiceAccount\n- the feature gates\n"), "{}", run.out);
    let pod = reading::pod("serviceAccountName: absent");
    assert_eq!(reading::findings(&run.out, "", &pod), [""; 0]);
    assert_eq!(reading::findings(SAMPLE, "", &pod), ["ServiceAccount spec.serviceAccountName"]);
}

#[test]
fn a_failure_halfway_writes_nothing() {
    for fault in [("/customresourcedefinitions", 500), ("/services", 410), ("/apis/apps/v1", 500)] {
        let server = Cluster { faults: vec![fault], ..Cluster::sample() }.serve();
        let folder = Folder::with(&[("config", &*server.kubeconfig()), ("cluster.yaml", "as before")]);
        for flags in ["", "--output cluster.yaml"] {
            let run = folder.run(&format!("snapshot --kubeconfig config --context token {flags}"), "");
            assert!(run.code == 2 && run.out.is_empty() && run.err.contains(fault.0), "{}", run.err);
        }
        assert_eq!(fs::read_to_string(folder.0.path().join("cluster.yaml")).unwrap(), "as before");
    }
}

#[test]
fn the_kubeconfig_may_come_from_its_variable_and_the_file_go_to_a_path() {
    let server = Cluster::sample().serve();
    let folder = Folder::with(&[("config", server.kubeconfig().replace(":\"nobody\",\"users", ":\"token\",\"users"))]);
    let run = folder.run_with(&[("KUBECONFIG", "config")], "snapshot -o cluster.yaml", "");
    assert!(run.code == 0 && run.out.is_empty(), "{}", run.err);
    assert_eq!(fs::read_to_string(folder.0.path().join("cluster.yaml")).unwrap(), SAMPLE);
}

#[cfg(unix)]
#[test]
fn credentials_may_come_from_a_program() {
    assert_eq!(take(&Cluster::sample().serve(), "--context exec").out, SAMPLE);
}

#[test]
fn trouble_with_credentials_is_told_without_them() {
    let server = Cluster::sample().serve();
    assert!(take(&server, "").err.contains("/version from 127.0.0.1: 401"));
    assert!(take(&server, "--context absent").err.contains("absent"));
    let broken = format!("users:\n- user:\n    token: {}\n   name: [\n", mock::TOKEN);
    let run = Folder::with(&[("config", broken)]).run("snapshot --kubeconfig config", "");
    assert!(run.code == 2 && run.err.contains("kubeconfig") && !run.err.contains("leak"), "{}", run.err);
}
