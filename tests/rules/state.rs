//! What the objects of a bundle find in the cluster, and what they take of it.

use kubeverdict::{Bundle, Engine, Input, Options, RequestError, Source, Verdict};

const LIMITS: &str = "{apiVersion: v1, kind: LimitRange, metadata: {name: bounds}, spec: {limits: [{type: Container, max: {cpu: MAX}}]}}";
const POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: web, resources: {limits: {cpu: 2}}, envFrom: [{secretRef: {name: login}}]}]}}";

type Texts<'a> = &'a [(&'a str, &'a str)];

fn limits(max: &str) -> String {
    LIMITS.replace("MAX", max)
}

fn options(is_complete: bool) -> Options {
    let mut options = Options::default();
    (options.admission, options.state_is_complete) = (true, is_complete);
    options
}

fn try_judge(state: Texts, old: Texts, new: Texts, options: &Options) -> Result<Vec<Verdict>, RequestError> {
    let [state, old, new] =
        [state, old, new].map(|texts| texts.iter().map(|&(name, text)| Source { name, text }).collect::<Vec<_>>());
    let mut bundle = Bundle::new(&new);
    (bundle.state_sources, bundle.old_sources) = (&state, &old);
    Engine::new().validate_bundle(&bundle, options)
}

/// For each object, the plugins of its errors and the codes of its warnings.
fn findings(verdicts: &[Verdict]) -> Vec<String> {
    let of = |verdict: &Verdict| {
        let mut names: Vec<_> =
            verdict.errors.iter().map(|it| it.plugin).chain(verdict.warnings.iter().map(|it| it.code)).collect();
        names.dedup();
        names.join(" ")
    };
    verdicts.iter().map(of).collect()
}

fn judge(state: Texts, old: Texts, new: Texts) -> Vec<String> {
    findings(&try_judge(state, old, new, &options(false)).unwrap())
}

#[test]
fn old_objects_replace_the_state_and_inputs_replace_both_wherever_they_stand() {
    let (low, high) = (&*limits("1"), &*limits("4"));
    assert_eq!(judge(&[("state", low)], &[], &[("pod", POD)]), ["LimitRanger"]);
    assert_eq!(judge(&[("state", low)], &[("old", high)], &[("pod", POD)]), [""]);
    assert_eq!(judge(&[], &[("limits", high)], &[("pod", POD), ("limits", low)]), ["LimitRanger", ""]);
}

#[test]
fn an_invalid_input_is_no_part_of_the_state() {
    let invalid = limits("1").replace("name: bounds", "name: Bounds");
    assert_eq!(judge(&[], &[], &[("pod", POD), ("limits", &invalid)])[0], "");
}

#[test]
fn the_nearest_of_several_inputs_holds() {
    let (low, high) = (&*limits("1"), &*limits("4"));
    let files = [("dev/apps/web", POD), ("prod/apps/web", POD), ("dev/limits", low), ("prod/limits", high)];
    assert_eq!(judge(&[], &[], &files), ["LimitRanger", "", "", ""]);
}

#[test]
fn a_state_implies_admission_and_inputs_do_not() {
    let (low, plain) = (&*limits("1"), &Options::default());
    assert_eq!(findings(&try_judge(&[("state", low)], &[], &[("pod", POD)], plain).unwrap()), ["LimitRanger"]);
    assert_eq!(findings(&try_judge(&[], &[], &[("pod", POD), ("limits", low)], plain).unwrap()), ["", ""]);
}

#[test]
fn an_input_is_merged_over_the_object_that_the_cluster_holds() {
    let namespace =
        |labels| format!("{{apiVersion: v1, kind: Namespace, metadata: {{name: default, labels: {{{labels}}}}}}}");
    let labels =
        ["", "pod-security.kubernetes.io/enforce: restricted", "pod-security.kubernetes.io/enforce: privileged"];
    let [bare, strict, lax] = labels.map(namespace);
    let of_pod =
        |old: Texts, new: &str| judge(&[("state", &strict)], old, &[("pod", POD), ("namespace", new)]).remove(0);
    assert_eq!(of_pod(&[], &bare), "PodSecurity");
    assert_eq!(of_pod(&[("namespace", &bare)], &bare), "PodSecurity");
    assert_eq!(of_pod(&[], &lax), "");
    // An apply removes what its last manifest had.
    assert_eq!(of_pod(&[("namespace", &strict)], &bare), "");
}

#[test]
fn a_job_that_the_cluster_holds_is_not_charged_again() {
    let quota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: share}, spec: {hard: {pods: 1, count/jobs.batch: 1}}, status: {used: {pods: 1, count/jobs.batch: 1}}}";
    let job = "{apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}";
    let files = [("same", job), ("other", &job.replace("once", "twice"))];
    assert_eq!(judge(&[("quota", quota), ("job", job)], &[], &files), ["", "ResourceQuota"]);
}

#[test]
fn a_single_call_sees_the_engines_state_and_gets_the_servers_code() {
    let engine = Engine::new().with_state(&[Source { name: "state", text: &limits("1") }], "").unwrap();
    let code =
        |manifest: &str| engine.validate(Input::Manifest(manifest), &options(true)).unwrap().status().unwrap().code;
    assert_eq!(code(POD), 403);
    assert_eq!(code(&POD.replace("{name: web},", "{name: web, namespace: absent},")), 404);
    assert_eq!(code(&POD.replace("{name: web},", "{name: Web},")), 422);
}

#[test]
fn state_that_cannot_be_read_is_refused_with_its_line() {
    for (text, words) in [
        ("\nkind: [", "cluster.yaml:"),
        ("\nreplicas: 3", "cluster.yaml:2:1: an object of the state needs an apiVersion and a kind"),
        ("apiVersion: v1\rkind: Namespace\r---\rapiVersion: v1\r", "kubectl drops the text from here"),
        (&format!("\n{}", limits("lots")), "cluster.yaml:2:102: spec.limits[0].max[cpu]"),
    ] {
        let error = try_judge(&[("cluster.yaml", text)], &[], &[("pod", POD)], &options(false)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn workloads_of_one_cluster_add_up_and_jobs_leave_their_room() {
    let quota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: share}, spec: {hard: {pods: 3}}}";
    let template =
        "template: {metadata: {labels: {a: b}}, spec: {restartPolicy: POLICY, containers: [{name: a, image: a}]}}";
    let job =
        format!("{{apiVersion: batch/v1, kind: Job, metadata: {{name: a}}, spec: {{parallelism: 3, {template}}}}}");
    let deployment = |name| {
        let spec =
            format!("{{replicas: 2, selector: {{matchLabels: {{a: b}}}}, {}}}", template.replace("POLICY", "Always"));
        format!("{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: {name}}}, spec: {spec}}}")
    };
    let release = [job.replace("POLICY", "Never"), deployment("a"), deployment("b")].join("\n---\n");
    let files = [("release", &*release), ("another cluster", &deployment("b"))];
    assert_eq!(judge(&[("state", quota)], &[], &files), ["", "", "dependent-refused", ""]);
}

#[test]
fn a_service_of_the_state_holds_its_node_port_against_all_but_itself() {
    let service = |name| {
        format!(
            "{{apiVersion: v1, kind: Service, metadata: {{name: {name}}}, spec: {{type: NodePort, ports: [{{port: 80, nodePort: 30080}}]}}}}"
        )
    };
    let held = service("web");
    let engine = Engine::new().with_state(&[Source { name: "state", text: &held }], "").unwrap();
    for (name, errors) in [("web", 0), ("api", 1)] {
        let of_bundle = try_judge(&[("state", &held)], &[], &[("new", &service(name))], &options(false)).unwrap();
        let alone = engine.validate(Input::Manifest(&service(name)), &options(false)).unwrap();
        assert_eq!([of_bundle[0].errors.len(), alone.errors.len()], [errors; 2], "{name}");
    }
}
