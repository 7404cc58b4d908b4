//! `check --state` with a snapshot.

use serde_json::Value;

use super::{FIRST_SAMPLE, SAMPLE};
use crate::{Folder, Run};

const DIGIT_FIRST: &str = "{apiVersion: v1, kind: Service, metadata: {name: 3d}, spec: {ports: [{port: 80}]}}";

pub fn pod(more: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Pod, metadata: {{name: a}}, spec: {{containers: [{{name: a, image: a}}], {more}}}}}"
    )
}

fn check(snapshot: &str, flags: &str, manifest: &str) -> Run {
    let folder = Folder::with(&[("cluster.yaml", snapshot), ("app.yaml", manifest)]);
    folder.run(&format!("check -o json -n shop --state cluster.yaml {flags} ."), "")
}

/// Each error as `PLUGIN FIELD`, and each warning as `CODE FIELD`.
pub fn findings(snapshot: &str, flags: &str, manifest: &str) -> Vec<String> {
    let report = check(snapshot, flags, manifest).json();
    let [verdict] = report["verdicts"].as_array().unwrap().as_slice() else { panic!("{report}") };
    let all = ["errors", "warnings"].into_iter().flat_map(|list| verdict[list].as_array().into_iter().flatten());
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    all.map(|it| format!("{} {}", text(it.get("code").unwrap_or(&it["plugin"])), text(&it["field"])).trim().into())
        .collect()
}

#[test]
fn each_sample_gives_its_clusters_verdicts() {
    let object = |api_version: &str, kind: &str, name: &str, rest: &str| {
        format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {name}}}, {rest}}}")
    };
    let service = |spec: &str| object("v1", "Service", "new", &format!("spec: {{type: NodePort, {spec}}}"));
    let deployment = |name: &str, replicas: u32| {
        let container = "{name: web, image: web, resources: {requests: {cpu: 1}}}";
        let template = format!("{{metadata: {{labels: {{app: web}}}}, spec: {{containers: [{container}]}}}}");
        let spec = format!("replicas: {replicas}, selector: {{matchLabels: {{app: web}}}}, template: {template}");
        object("apps/v1", "Deployment", name, &format!("spec: {{{spec}}}"))
    };
    let volume = |source: &str| {
        let container = "{name: a, image: a, volumeMounts: [{name: a, mountPath: /a}]}";
        object("v1", "Pod", "a", &format!("spec: {{containers: [{container}], volumes: [{{name: a, {source}}}]}}"))
    };
    let short_of_cpu = "dependent-refused spec.template.spec.containers[0].resources.requests[cpu]";
    let cases: &[(String, &[&str])] = &[
        (DIGIT_FIRST.into(), &[]),
        (pod("hostPID: true"), &["PodSecurity spec.hostPID"]),
        (pod("priorityClassName: absent"), &["Priority spec.priorityClassName"]),
        (service("ports: [{port: 80, nodePort: 30080}]"), &["spec.ports[0].nodePort"]),
        (service("clusterIP: 10.0.0.9, ports: [{port: 80}]"), &["spec.clusterIPs"]),
        (object("example.com/v1", "Pot", "tea", "spec: {description: 7}"), &["spec.description"]),
        (object("example.com/v1", "Pot", "tea", "spec: {cups: 4}"), &[]),
        (object("example.com/v1", "Pot", "tea", "spec: {cups: 5}"), &["ValidatingAdmissionPolicy spec.cups"]),
        // One kind that is not served, one that is switched off, and one of an API that was down.
        (object("example.com/v1", "Cup", "tea", ""), &["kind"]),
        (object("coordination.k8s.io/v1", "Lease", "tea", ""), &["apiVersion"]),
        (object("metrics.example.com/v1", "Gauge", "tea", ""), &[]),
        (volume("secret: {secretName: db-password, items: [{key: any, path: a}]}"), &[]),
        (volume("secret: {secretName: absent}"), &["missing-reference spec.volumes[0].secret.secretName"]),
        // The cluster's Deployment has two replicas, and the quota room for one more.
        (deployment("web", 3), &["no-room-for-surge spec.strategy.rollingUpdate.maxSurge"]),
        (deployment("web", 4), &[short_of_cpu]),
        (deployment("other", 2), &[short_of_cpu]),
    ];
    for (manifest, wanted) in cases {
        for sample in [FIRST_SAMPLE, SAMPLE] {
            assert_eq!(findings(sample, "", manifest), *wanted, "{manifest}");
        }
    }
}

#[test]
fn a_job_that_the_cluster_holds_is_not_charged_again() {
    let container = "{name: a, image: a, resources: {requests: {cpu: 1}}}";
    let job = format!("{{parallelism: 2, template: {{spec: {{restartPolicy: Never, containers: [{container}]}}}}}}");
    let cron_job = format!("{{schedule: '@daily', jobTemplate: {{spec: {job}}}}}");
    for (kind, held, spec) in [("Job", "migrate", &job), ("CronJob", "backup", &cron_job)] {
        let named = |name| format!("{{apiVersion: batch/v1, kind: {kind}, metadata: {{name: {name}}}, spec: {spec}}}");
        assert_eq!(findings(SAMPLE, "", &named(held)), [""; 0]);
        let found = findings(SAMPLE, "", &named("other"));
        assert!(matches!(&found[..], [only] if only.ends_with("requests[cpu]")), "{found:?}");
    }
}

#[test]
fn a_key_whose_value_is_withheld_is_still_there() {
    let using = |key: &str| {
        let variable = format!("{{name: A, valueFrom: {{configMapKeyRef: {{name: most, key: {key}}}}}}}");
        pod("").replace("image: a", &format!("image: a, env: [{variable}]"))
    };
    assert_eq!(findings(SAMPLE, "", &using("password")), [""; 0]);
    assert_eq!(findings(SAMPLE, "", &using("absent")).len(), 1);
}

#[test]
fn it_may_be_saved_with_other_line_ends_or_reformatted() {
    let pot = "{apiVersion: example.com/v1, kind: Pot, metadata: {name: tea}, spec: {description: 7}}";
    for saved in [format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")), SAMPLE.replace(",\"spec\":", ",\n \"spec\": ")] {
        assert_eq!(findings(&saved, "", pot), ["spec.description"]);
    }
}

#[test]
fn flags_say_otherwise() {
    for flags in ["--feature-gates RelaxedServiceNameValidation=false", "--kubernetes-version 1.33"] {
        assert_eq!(findings(SAMPLE, flags, DIGIT_FIRST), ["metadata.name"]);
    }
}

#[test]
fn an_unknown_release_is_judged_as_the_nearest() {
    for (release, nearest, code) in [("v1.99", "1.38", 0), ("v1.28", "1.30", 1)] {
        let run = check(&SAMPLE.replace("v1.34", release), "", DIGIT_FIRST);
        assert!(run.code == code && run.err.contains("warning") && run.err.contains(nearest), "{}", run.err);
    }
}

#[test]
fn what_cannot_be_trusted_is_refused() {
    for (snapshot, words) in [
        (
            SAMPLE.replace("kubeverdict/v1", "kubeverdict/v2"),
            "cluster.yaml:2:1: apiVersion: the snapshot's format is newer",
        ),
        (SAMPLE[..SAMPLE.rfind("---").unwrap()].into(), "not whole"),
        (SAMPLE.replace("v1.34", "new"), "kubernetesVersion"),
        (format!("{DIGIT_FIRST}\n---\n{SAMPLE}"), "out of place"),
        (String::new(), "holds no object"),
    ] {
        let run = check(&snapshot, "", DIGIT_FIRST);
        assert!(run.code == 2 && run.err.contains(words), "{words}: {}", run.err);
    }
}

#[test]
fn its_release_starts_an_upgrade_and_its_gates_hold_wherever_they_can() {
    let folder = Folder::with(&[("cluster.yaml", SAMPLE), ("app.yaml", DIGIT_FIRST)]);
    let run = folder.run("upgrade -n shop --state cluster.yaml --to 1.35 app.yaml", "");
    assert!(run.code == 0 && run.out.starts_with("Kubernetes 1.34 to 1.35"), "{}{}", run.out, run.err);
    let run = check(SAMPLE, "--kubernetes-version 1.33..1.35", DIGIT_FIRST);
    assert_eq!(run.findings(), ["app.yaml:1 metadata.name INVALID 1.33"]);
}
