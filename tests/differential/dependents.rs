//! `dependent-refused` against a real kube-controller-manager.

use std::{
    fs,
    process::{Command, Stdio},
    thread::sleep,
    time::Duration,
};

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{
    apiserver::{self, ApiServer, Process, Setup, wait_until},
    reference::Reference,
    scene::{Scene, Stage},
    support::{self, cases::Case},
};

const CONTROLLERS: &str = "deployment,replicaset,replicationcontroller,statefulset,daemonset,job,ephemeral-volume";

#[test]
#[ignore = "needs kube-apiserver, kube-controller-manager and etcd on PATH"]
fn controllers_fail_exactly_where_a_dependent_is_refused() {
    let reference = Reference::start(Setup::of("1.34").with_admission());
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node"}, "spec": {}});
    assert_eq!(reference.server.send("POST", "/api/v1/nodes", &node).code, 201);
    // Admission taints a new node, and no kubelet is there to make it ready.
    assert_eq!(reference.server.send("PATCH", "/api/v1/nodes/node", &json!({"spec": {"taints": null}})).code, 200);
    let _manager = start_manager(&reference.server, CONTROLLERS);

    let is_confirmable = |case: &Case| {
        let makes_pods = case.object["spec"].get("template").is_some();
        case.name.starts_with("cases/dependents/") && makes_pods && case.unconfirmed.is_none()
    };
    let cases = support::cases::load().into_iter().filter(is_confirmable);
    let cases = cases.filter_map(|case| case.on_each_release().find(|it| it.own_release() == Some("1.34")));
    let cases: Vec<_> = cases.enumerate().map(|(index, case)| Scene::in_own_namespaces(&case, index)).collect();
    assert!(!cases.is_empty());

    let (stage, mut failures) = (Stage::new(&reference), Vec::new());
    for case in &cases {
        let _scene = stage.set(&case.state).unwrap();
        let created = reference.server.send("POST", &reference.collection(&case.object).unwrap(), &case.object);
        assert_eq!(created.code, 201, "{}: {}", case.name, created.body["message"]);

        let verdict = support::judge_as_json(&case.engine(), case);
        let ours = verdict.warnings.iter().any(|warning| warning.code == "dependent-refused");
        let theirs = refusal(&reference.server, &created.body);
        if ours != theirs.is_some() {
            failures.push(format!("{}: the controllers say {theirs:?}, and we {:?}", case.name, verdict.warnings));
        }
    }
    println!("{} workloads, {} differ", cases.len(), failures.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

pub fn start_manager(server: &ApiServer, controllers: &str) -> (Process, NamedTempFile) {
    let config = NamedTempFile::new().unwrap();
    let text = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "it", "cluster": {"server": server.address, "insecure-skip-tls-verify": true}}],
        "users": [{"name": "it", "user": {"token": apiserver::TOKEN}}],
        "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
        "current-context": "it",
    });
    fs::write(&config, text.to_string()).unwrap();
    let mut command = Command::new("kube-controller-manager");
    command.arg("--kubeconfig").arg(config.path()).arg(format!("--controllers={controllers}"));
    command.args(["--leader-elect=false", "--secure-port=0"]).stdout(Stdio::null()).stderr(Stdio::null());
    (Process(command.spawn().unwrap()), config)
}

/// Waits until a workload has all its Pods and claims, or a controller reports why it could not make one.
fn refusal(server: &ApiServer, workload: &Value) -> Option<String> {
    let namespace = workload["metadata"]["namespace"].as_str().unwrap();
    let list = |plural: &str| {
        let answer = server.get(&format!("/api/v1/namespaces/{namespace}/{plural}"));
        answer.body["items"].as_array().cloned().unwrap_or_default()
    };
    let spec = &workload["spec"];
    let at_once = spec["parallelism"].as_u64().map(|most| most.min(spec["completions"].as_u64().unwrap_or(most)));
    let pods = spec["replicas"].as_u64().or(at_once).unwrap_or(1) as usize;
    let volumes = spec["template"]["spec"]["volumes"].as_array().into_iter().flatten();
    let claims = pods * volumes.filter(|volume| volume.get("ephemeral").is_some()).count();

    let mut refusal = None;
    wait_until(&format!("the Pods of {workload}"), || {
        sleep(Duration::from_millis(50));
        let is_failure = |event: &&Value| event["reason"] == "FailedCreate" || event["reason"] == "FailedBinding";
        refusal = list("events").iter().find(is_failure).map(|event| event["message"].to_string());
        refusal.is_some() || (list("pods").len() >= pods && list("persistentvolumeclaims").len() >= claims)
    });
    refusal
}
