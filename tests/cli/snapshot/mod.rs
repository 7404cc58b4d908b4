//! `snapshot` against a stand-in for a cluster.

mod connecting;
mod gatekeeper;
mod mock;
mod parameters;
mod reading;

use std::{collections::BTreeSet, fs};

use kubeverdict::Engine;
use serde_json::Value;

use crate::{Folder, Run};
use mock::{Cluster, Server, Trouble, with_token};

/// What is written of `listed.yaml` today.
const SAMPLE: &str = include_str!("../../snapshots/v1-with-owners.yaml");
/// What release 0.1.0 wrote. It must stay readable, and is never written anew.
const FIRST_SAMPLE: &str = include_str!("../../snapshots/v1.yaml");

fn take(server: &Server, flags: &str) -> Run {
    folder_for(server).run(&format!("snapshot --kubeconfig config {flags}"), "")
}

fn folder_for(server: &Server) -> Folder {
    Folder::with(&[("config", server.kubeconfig(with_token()).to_string())])
}

fn troubled(faults: &[(&'static str, Trouble)]) -> Server {
    let mut cluster = Cluster::sample();
    cluster.faults.extend(faults);
    cluster.serve()
}

#[test]
fn the_same_cluster_gives_the_same_bytes_in_any_order() {
    let mut cluster = Cluster::sample();
    let run = take(&cluster.clone().serve(), "");
    assert_eq!((run.code, run.out.as_str()), (0, SAMPLE), "{}{}", run.err, run.out);
    assert!(run.err.contains("reading ResourceQuota\n"), "{}", run.err);
    cluster.objects.reverse();
    cluster.objects.iter_mut().for_each(|object| object["metadata"]["resourceVersion"] = "99".into());
    assert_eq!(take(&cluster.serve(), "").out, SAMPLE);
}

#[test]
fn nothing_secret_is_asked_for_or_written() {
    let server = Cluster::sample().serve();
    let run = take(&server, "");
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
    let of_policy_engines = [
        ("config.gatekeeper.sh", "Config"),
        ("constraints.gatekeeper.sh", "Any"),
        ("expansion.gatekeeper.sh", "ExpansionTemplate"),
        ("mutations.gatekeeper.sh", "Assign AssignImage AssignMetadata ModifySet"),
        ("syncset.gatekeeper.sh", "SyncSet"),
        ("templates.gatekeeper.sh", "ConstraintTemplate"),
        ("kyverno.io", "ClusterPolicy Policy"),
        ("policies.kyverno.io", "ValidatingPolicy MutatingPolicy ImageValidatingPolicy PolicyException"),
        ("policies.kyverno.io", "NamespacedValidatingPolicy NamespacedMutatingPolicy NamespacedImageValidatingPolicy"),
    ];
    let of_policy_engines = (of_policy_engines.into_iter())
        .flat_map(|(group, kinds)| kinds.split(' ').map(move |kind| (format!("{group}/v1"), kind.into())));
    let kinds = newest.map(|kind| (kind.api_version.clone(), kind.kind.clone())).chain(Cluster::sample().kinds);
    let kinds = kinds.chain(of_policy_engines).collect();
    let server = Cluster { objects: Vec::new(), kinds, faults: Vec::new() }.serve();
    assert_eq!(take(&server, "").code, 0);
    let calls = server.calls.lock().unwrap();
    let listed = calls.iter().filter(|call| call.query.contains_key("limit")).map(|call| {
        let steps: Vec<_> = call.path.split('/').collect();
        let group = if steps[1] == "apis" { steps[2] } else { "" };
        (group, if group == "constraints.gatekeeper.sh" { "*" } else { steps[steps.len() - 1] })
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
    let run = take(&troubled(&[("/serviceaccounts", Trouble::Always(403)), ("/metrics", Trouble::Always(403))]), "");
    assert!(run.code == 0 && run.err.contains("not allowed to read ServiceAccount"), "{}", run.err);
    assert!(run.out.contains("forbidden:\n- ServiceAccount\n- the feature gates\n"), "{}", run.out);
    let pod = reading::pod("serviceAccountName: absent");
    assert_eq!(reading::findings(&run.out, "", &pod), [""; 0]);
    assert_eq!(reading::findings(SAMPLE, "", &pod), ["ServiceAccount spec.serviceAccountName"]);
}

#[test]
fn any_failure_of_the_metrics_leaves_the_gates_unknown() {
    for code in [401, 500] {
        let run = take(&troubled(&[("/metrics", Trouble::Always(code))]), "");
        assert!(run.code == 0 && run.err.contains("lacks the feature gates"), "{}", run.err);
        assert!(run.out.contains("featureGates: {}\nforbidden:\n- the feature gates\n"), "{}", run.out);
    }
}

#[test]
fn passing_trouble_changes_nothing() {
    let server = troubled(&[
        ("/limitranges", Trouble::Once(429)),
        ("/services", Trouble::Once(503)),
        ("/version", Trouble::HangsUpOnce),
        ("/namespaces", Trouble::ExpiresOnce),
    ]);
    let run = take(&server, "");
    assert_eq!(run.out, SAMPLE, "{}", run.err);
}

#[test]
fn a_failure_halfway_writes_nothing() {
    for fault in [
        ("/customresourcedefinitions", Trouble::Always(500)),
        ("/services", Trouble::Always(410)),
        ("/apis/apps/v1", Trouble::Always(500)),
    ] {
        let folder = folder_for(&troubled(&[fault]));
        let file = folder.0.path().join("cluster.yaml");
        fs::write(&file, "as before").unwrap();
        for flags in ["", "--output cluster.yaml"] {
            let run = folder.run(&format!("snapshot --kubeconfig config {flags}"), "");
            assert!(run.code == 2 && run.out.is_empty() && run.err.contains(fault.0), "{}", run.err);
        }
        assert_eq!(fs::read_to_string(file).unwrap(), "as before");
    }
}

#[test]
fn a_list_without_an_end_is_given_up() {
    let run = take(&troubled(&[("/secrets", Trouble::EndlessPages)]), "");
    assert!(run.code == 2 && run.err.contains("more than 2000 pages"), "{}", run.err);
}

#[cfg(unix)]
#[test]
fn the_file_is_replaced_at_once_and_keeps_its_mode_and_its_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder_for(&Cluster::sample().serve());
    let at = |name: &str| folder.0.path().join(name);
    let mode = |name: &str| fs::metadata(at(name)).unwrap().permissions().mode() & 0o777;
    symlink("file", at("link")).unwrap();
    assert_eq!(folder.run("snapshot --kubeconfig config -o link", "").code, 0);
    assert_eq!(mode("file"), mode("config"));
    for (output, wanted) in [("file", 0o600), ("link", 0o640)] {
        fs::write(at("file"), "as before").unwrap();
        fs::set_permissions(at("file"), fs::Permissions::from_mode(wanted)).unwrap();
        let opened_before = fs::File::open(at("file")).unwrap();
        let run = folder.run(&format!("snapshot --kubeconfig config -o {output}"), "");
        assert!(run.code == 0 && run.out.is_empty(), "{}", run.err);
        assert_eq!((fs::read_to_string(at("file")).unwrap().as_str(), mode("file")), (SAMPLE, wanted));
        assert_eq!(std::io::read_to_string(opened_before).unwrap(), "as before");
        assert!(at("link").is_symlink() && fs::read_dir(at("")).unwrap().count() == 3);
    }
}
