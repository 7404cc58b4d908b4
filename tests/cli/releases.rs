//! Several releases in one run, and `upgrade`.

use crate::Folder;

/// Its name may start with a digit from 1.36.
const SERVICE: &str = "{apiVersion: v1, kind: Service, metadata: {name: 3d}, spec: {ports: [{port: 80}]}}";
/// Served until 1.31.
const FLOW_SCHEMA: &str = "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: a},
  spec: {priorityLevelConfiguration: {name: low}}}";
/// Its template is judged from 1.34, and the mount has no volume.
const STATEFUL_SET: &str = "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {serviceName: a,
  selector: {matchLabels: {a: a}}, template: {metadata: {labels: {a: a}},
  spec: {containers: [{name: a, image: a, volumeMounts: [{name: data, mountPath: /data}]}]}}}}";
/// `hostUsers` is dropped until 1.32.
const POD: &str =
    "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {hostUsers: false, containers: [{name: a, image: a}]}}";
const ENDPOINTS: &str = "{apiVersion: v1, kind: Endpoints, metadata: {name: a}}";
const MOUNT: &str = "spec.template.spec.containers[0].volumeMounts[0].name";

fn folder() -> Folder {
    let live = STATEFUL_SET.replace("{name: a},", "{name: a, uid: u, resourceVersion: '7', generation: 1},");
    let dump = format!("{{apiVersion: v1, kind: List, items: [{live}]}}");
    let widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}";
    let files = [("service", SERVICE), ("flow", FLOW_SCHEMA), ("set", STATEFUL_SET), ("pod", POD)];
    Folder::with(&[&files[..], &[("endpoints", ENDPOINTS), ("dump", &dump), ("widget", widget)]].concat())
}

#[test]
fn each_finding_is_told_once_with_its_releases() {
    let run = folder().run("check -o json --kubernetes-version 1.30..1.32,latest service flow", "");
    let findings: Vec<_> = run.findings().into_iter().filter(|finding| !finding.contains("deprecated")).collect();
    let wanted = ["service:1 metadata.name INVALID 1.30 1.31 1.32", "flow:1 apiVersion NOT_SUPPORTED 1.32 1.38"];
    assert_eq!((run.code, findings), (1, wanted.map(String::from).into()));
}

#[test]
fn every_format_names_the_releases() {
    for format in ["text", "sarif", "junit", "github"] {
        let report = folder().run(&format!("check -o {format} --kubernetes-version 1.32..1.37 service"), "").out;
        assert!(report.contains("(in 1.32 to 1.35)"), "{report}");
    }
    let summary = |flag| folder().run(&format!("check {flag} pod"), "").out;
    assert!(summary("").starts_with("Kubernetes 1.34, 1 object"));
    assert!(summary("--kubernetes-version 1.36,1.32").starts_with("Kubernetes 1.32, 1.36, 1 object"));
}

#[test]
fn an_upgrade_tells_what_breaks_and_what_changes() {
    for (arguments, code, finding) in [
        ("--from 1.31 --to 1.33 flow", 1, "flow:1 apiVersion newly-refused 1.32 1.33"),
        ("--from 1.32 --to 1.35 set", 1, &format!("set:3 {MOUNT} cannot-be-recreated 1.34 1.35")),
        ("--from 1.32 --to 1.35 dump", 1, &format!("dump:3 {MOUNT} cannot-be-recreated 1.34 1.35")),
        ("--from 1.31 --to 1.34 pod", 0, "pod:1 spec.hostUsers field-takes-effect 1.33 1.34"),
        ("--from 1.30 --to 1.32 pod", 0, "pod:1 spec.hostUsers dropped-field 1.31 1.32"),
        ("--from 1.32 --to 1.33 endpoints", 0, "endpoints:1 kind deprecated-api 1.33"),
        ("--from 1.36 --to 1.37 dump", 0, "dump:1 spec.updateStrategy.rollingUpdate.maxUnavailable new-default 1.37"),
        ("--from 1.33 --to 1.37 service", 0, "service:1 metadata.name already-refused 1.33"),
    ] {
        let run = folder().run(&format!("upgrade -o json {arguments}"), "");
        assert_eq!((run.code, run.findings()), (code, vec![finding.to_owned()]), "{arguments}");
    }
    let quiet = folder().run("upgrade -o json --from 1.34 --to 1.36 dump endpoints widget", "");
    assert_eq!((quiet.code, quiet.findings()), (0, Vec::new()));
    for format in ["text", "sarif", "junit", "github"] {
        let report = folder().run(&format!("upgrade -o {format} --from 1.33 --to 1.34 set"), "").out;
        assert!(report.contains("cannot be created in 1.34"), "{report}");
    }
}

#[test]
fn releases_that_make_no_sense_are_trouble() {
    for arguments in [
        "check --kubernetes-version 1.37..1.32 pod",
        "check --kubernetes-version 1.1..1.32 pod",
        "check --kubernetes-version 1.32, pod",
        "kinds --kubernetes-version 1.32,1.33",
        "upgrade --from 1.34 pod",
        "upgrade --from 1.34 --to 1.34 pod",
        "upgrade --from 1.34 --to 1.33 pod",
        "upgrade --from 1.33 --to 1.34 --old pod pod",
    ] {
        assert_eq!(folder().run(arguments, "").code, 2, "{arguments}");
    }
}

#[test]
fn an_upgrade_fails_on_a_file_that_cannot_be_read() {
    let run = Folder::with(&[("f", "apiVersion: v1\nkind: [")]).run("upgrade --from 1.33 --to 1.34 f", "");
    assert!(run.code == 1 && run.out.contains("1 unreadable"), "{}", run.out);
}
