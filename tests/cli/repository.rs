//! Files as repositories hold them: encrypted, with variables, as patches and as templates.

use crate::{Folder, valid};

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels:
        app: web
    spec:
      automountServiceAccountToken: false
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 1Gi}
          limits:
            memory: 2Gi
";
const PATCH: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas: 3}\n";
const CIPHERTEXT: &str = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]";

fn findings(arguments: &str, text: &str) -> Vec<String> {
    Folder::with(&[("f", text)]).run(&format!("check -o json f {arguments}"), "").findings()
}

#[test]
fn an_encrypted_object_is_judged_but_for_its_ciphertexts() {
    let secret = format!(
        "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\ntype: kubernetes.io/dockerconfigjson\nstringData:\n  \
         .dockerconfigjson: {CIPHERTEXT}\nsops:\n  mac: {CIPHERTEXT}\n"
    );
    assert_eq!(findings("", &secret), [""; 0]);
    assert_eq!(findings("", &secret.replace("name: a", "name: A")), ["f:4 metadata.name INVALID"]);
    assert_eq!(findings("", &secret.replace(".dockerconfigjson:", "other:")), ["f:6 data[.dockerconfigjson] REQUIRED"]);

    let encrypted = DEPLOYMENT.replace("replicas: 2", &format!("replicas: {CIPHERTEXT}"));
    assert_eq!(findings("", &encrypted), ["f:6 spec.replicas TYPE_INVALID"]);
    assert_eq!(findings("", &format!("{encrypted}sops:\n  mac: {CIPHERTEXT}\n")), [""; 0]);
}

#[test]
fn a_variable_that_is_not_given_leaves_only_its_field_unjudged() {
    let mut text = DEPLOYMENT.replace("replicas: 2", "replicas: ${COUNT}").replace("false", "${MOUNT}");
    text = text
        .replace("2Gi", "${LIMIT}")
        .replace("name: web", "name: ${APP}-web")
        .replace("        app: web", "        app: ${APP}");
    assert_eq!(findings("--substitute", &text), [""; 0]);
    let wanted = ["f:15 spec.template.spec.containers[0].name INVALID"];
    assert_eq!(findings("--substitute", &text.replace("name: app", "name: App")), wanted);
    assert_eq!(findings("--var COUNT=-1", &text), ["f:6 spec.replicas INVALID"]);
    assert_eq!(
        findings("--var LIMIT=1Mi", &text),
        ["f:18 spec.template.spec.containers[0].resources.requests INVALID"]
    );

    let folder = Folder::with(&[("f", &text)]);
    assert_eq!(folder.run("check -o json --substitute f", "").json()["verdicts"][0]["object"]["name"], "${APP}-web");
    assert!(folder.run("check f", "").out.contains("pass --substitute"));
}

#[test]
fn variables_are_filled_in_as_flux_does() {
    let name = |written: &str| {
        let folder = Folder::with(&[("f", valid().replace("settings", &format!("'{written}'")))]);
        let run = folder.run("check -o json --var A=one.two.three --var EMPTY= f", "");
        run.json()["verdicts"][0]["object"]["name"].as_str().unwrap().to_owned()
    };
    for (written, filled) in [
        ("${A}-${B:=b}-${EMPTY:-c}-${B:=${A:4:3}}", "one.two.three-b-c-two"),
        ("$A $${A}", "$A ${A}"),
        ("${A^} ${A^^} ${#A}", "One.two.three ONE.TWO.THREE 13"),
        ("${A/./-} ${A//./-} ${A/#one/1} ${A/%three/3}", "one-two.three one-two-three 1.two.three one.two.3"),
        ("${A#*.} ${A##*.} ${A%.*} ${A%%.*}", "two.three three one.two one"),
    ] {
        assert_eq!(name(written), filled);
    }
    let quoted = valid().replace("café", "\"${PORT}\"");
    assert_eq!(findings("--var PORT=80", &quoted), ["f:6 data[drink] TYPE_INVALID"]);
    assert_eq!(findings("--var PORT='80'", &quoted), [""; 0]);
    let script = valid().replace("café", "echo ${list[0]}");
    assert_eq!(findings("--substitute", &script), ["f:6  SYNTAX"]);
    let workflow = Folder::with(&[("ci.yaml", "jobs: {run: 'echo ${{ matrix.kind }} kind: apiVersion:'}")]);
    assert_eq!(workflow.outcomes("--substitute ."), ["ci.yaml SKIPPED"]);
    let opt_out = "metadata:\n  labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}";
    assert_eq!(findings("--substitute", &script.replace("metadata:", opt_out)), [""; 0]);
}

#[test]
fn variables_come_from_files_but_not_from_secrets() {
    let config_map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {COUNT: '-1'}}";
    for (variables, code) in [
        (config_map, 1),
        ("COUNT: '-1'", 1),
        ("# note\r\nexport COUNT=\"-1\"\r\n", 1),
        ("OTHER=1", 0),
        ("OTHER=1\rCOUNT=-1\r", 1),
        ("# nothing\n", 2),
        ("A=1\nnonsense", 2),
        (&config_map.replace("ConfigMap", "Secret"), 2),
    ] {
        let folder =
            Folder::with(&[("f", &*DEPLOYMENT.replace("replicas: 2", "replicas: ${COUNT}")), ("v", variables)]);
        assert_eq!(folder.run("check --vars v f", "").code, code, "{variables}");
    }
}

#[test]
fn a_patch_that_a_kustomization_names_is_no_manifest() {
    let kustomization = "resources: [web.yaml]\npatches: [{path: patches/a.yaml}]\npatchesStrategicMerge: [b.yaml]\n";
    let folder = Folder::with(&[
        (".git/HEAD", ""),
        ("app/kustomization.yaml", kustomization),
        ("app/web.yaml", DEPLOYMENT),
        ("app/patches/a.yaml", PATCH),
        ("app/b.yaml", PATCH),
        ("app/c.yaml", PATCH),
    ]);
    let wanted =
        ["b.yaml SKIPPED", "c.yaml INVALID", "kustomization.yaml SKIPPED", "patches/a.yaml SKIPPED", "web.yaml VALID"];
    assert_eq!(folder.outcomes("--render=false ."), wanted.map(|outcome| format!("app/{outcome}")));
    assert_eq!(folder.outcomes("--render=false app/patches/a.yaml"), ["app/patches/a.yaml SKIPPED"]);
}

#[test]
fn whole_groups_are_skipped_and_counted() {
    let object =
        |api_version, kind| format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a}}}}\n---\n");
    let text =
        object("a.example.com/v1", "A").repeat(2) + &object("b.example.com/v1", "B") + &object("apps/v1", "Deployment");
    for (skip, skipped) in [
        ("a.example.com", "2 a.example.com/v1/A"),
        ("*.example.com", "2 a.example.com/v1/A, 1 b.example.com/v1/B"),
        ("apps/*", "1 apps/v1/Deployment"),
        ("b.example.com/B", "1 b.example.com/v1/B"),
    ] {
        let report = Folder::with(&[("f", &text)]).run(&format!("check f --skip {skip}"), "").out;
        assert!(report.ends_with(&format!("\nskipped: {skipped}\n")), "{report}");
    }
}

const CHART: &str = "apiVersion: v2\nname: shop\nversion: 1.0.0\n";

fn template() -> String {
    format!("{{{{- /* The shop. */ -}}}}\n\n{}", DEPLOYMENT.replace("replicas: 2", "replicas: {{ .Values.count }}"))
}

#[test]
fn piped_findings_point_to_their_template() {
    let piped = format!(
        "---\n{}---\n# Source: shop/templates/web.yaml\n{}",
        valid(),
        DEPLOYMENT.replace("replicas: 2", "replicas: -1")
    );
    let folder = Folder::with(&[("charts/a/Chart.yaml", CHART), ("charts/a/templates/web.yaml", &template())]);
    assert_eq!(folder.run("check -o json", &piped).findings(), ["charts/a/templates/web.yaml:8 spec.replicas INVALID"]);
    assert!(folder.run("check", &piped).out.contains("-1: use 0 or more"));
}

#[test]
fn what_a_missing_program_would_build_is_not_rendered() {
    let run = Folder::with(&[("Chart.yaml", CHART)]).run_with(&[("PATH", "/nowhere")], "check .", "");
    assert!(run.code == 1 && run.out.contains("helm is not on PATH"), "{}", run.out);
    assert!(run.out.contains("warning[not-rendered]") && run.out.contains("0 of 1 release rendered"), "{}", run.out);
}

#[test]
#[ignore = "needs kustomize on PATH"]
fn a_folder_is_built_as_each_flux_kustomization_builds_it() {
    let flux = |name: &str, spec: &str| {
        let start = "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization";
        format!("{start}\nmetadata: {{name: {name}}}\nspec: {spec}\n")
    };
    // The root gives every other one a patch, and the Deployment is valid only with that.
    let repair = "- {op: replace, path: /spec/replicas, value: 1}";
    let add =
        format!("- {{op: add, path: /spec/patches, value: [{{target: {{kind: Deployment}}, patch: '{repair}'}}]}}");
    let root = format!("{{path: ./teams, patches: [{{target: {{kind: Kustomization}}, patch: \"{add}\"}}]}}");
    let folder = Folder::with(&[
        (".git/HEAD", ""),
        ("app/kustomization.yaml", "resources: [web.yaml]"),
        ("app/web.yaml", &DEPLOYMENT.replace("replicas: 2", "replicas: -1")),
        ("extra/kustomization.yaml", "kind: Component\nresources: [map.yaml]"),
        ("extra/map.yaml", &valid().replace("settings", "Settings")),
        ("root.yaml", &flux("root", &root)),
        ("teams/a/kustomization.yaml", "resources: [flux.yaml]"),
        ("teams/a/flux.yaml", &flux("one", "{path: ./app, targetNamespace: one}")),
        ("teams/b/kustomization.yaml", "resources: [flux.yaml]"),
        ("teams/b/flux.yaml", &flux("two", "{path: ./app, targetNamespace: two, components: [../extra]}")),
    ]);
    let run = folder.run_with_tools("check -o json .");
    assert_eq!(run.findings(), ["extra/map.yaml:4 metadata.name INVALID"]);
    let report = run.json();
    let objects = report["verdicts"].as_array().unwrap().iter().map(|verdict| &verdict["object"]);
    let namespaces: Vec<_> = objects.filter(|it| it["kind"] == "Deployment").map(|it| &it["namespace"]).collect();
    assert_eq!(namespaces, ["one", "two"]);
}

#[test]
#[ignore = "needs kustomize and helm on PATH"]
fn rendered_findings_point_into_the_repository() {
    let folder = Folder::with(&[
        ("base/kustomization.yaml", "resources: [web.yaml]"),
        ("base/web.yaml", &format!("{}---\n{DEPLOYMENT}", valid())),
        ("broken/kustomization.yaml", "resources: [gone.yaml]"),
        ("chart/Chart.yaml", CHART),
        ("chart/values.yaml", "count: -1"),
        ("chart/templates/web.yaml", &template()),
        ("prod/kustomization.yaml", "resources: [../base]\nnamePrefix: prod-\npatches: [{path: scale.yaml}]"),
        ("prod/scale.yaml", &PATCH.replace('3', "-3")),
        ("test/kustomization.yaml", "resources: [../base]"),
        ("plain.yaml", &valid()),
    ]);
    let run = folder.run_with_tools("check -o json .");
    let wanted = [
        "broken/kustomization.yaml:1  INVALID",
        "chart/values.yaml:1 spec.replicas INVALID",
        "prod/scale.yaml:4 spec.replicas INVALID",
    ];
    assert_eq!(run.findings(), wanted);
    assert!(["gone.yaml does not exist", "prod/kustomization.yaml"].iter().all(|words| run.out.contains(words)));
    assert_eq!(run.json()["summary"]["valid"], 4);
}

#[test]
fn an_object_whose_name_is_not_known_may_be_the_one_that_another_needs() {
    let text = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: '${APP}'}}\n---
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {serviceAccountName: shop, containers: [{name: a, image: a}]}}";
    assert_eq!(findings("--state-is-complete --substitute", text), [""; 0]);
    assert_eq!(findings("--state-is-complete --var APP=till", text), ["f:3 spec.serviceAccountName NOT_FOUND"]);
}

#[test]
fn an_add_on_under_the_projects_domain_may_make_what_is_missing() {
    let scaler = "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a},
      spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: edge}}}";
    let gateway = "{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge}}";
    let flags = "--state-is-complete --skip-unknown-kinds";
    assert_eq!(findings(flags, scaler), ["f:2 spec.scaleTargetRef.name missing-reference"]);
    assert_eq!(findings(flags, &format!("{scaler}\n---\n{gateway}")), [""; 0]);
}
