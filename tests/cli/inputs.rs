//! What `check` reads, and how it exits.

use crate::{BAD_KEY, Folder, valid};

#[test]
fn the_exit_code_tells_valid_from_invalid_from_trouble() {
    let folder = Folder::with(&[("good.txt", &*valid()), ("bad.yaml", BAD_KEY), ("empty/notes.md", "")]);
    for (arguments, code) in [
        ("good.txt", 0),
        ("good.txt bad.yaml", 1),
        ("missing.yaml", 2),
        ("good.txt --old missing", 2),
        ("empty", 2),
        ("", 2),
        ("good.txt --old -", 2),
        ("good.txt --crds empty", 2),
        ("good.txt --crds bad.yaml", 2),
        ("--old -", 2),
        ("good.txt --no-such-flag", 2),
        ("good.txt --namespace Not_One", 2),
        ("good.txt --service-cidrs nonsense", 2),
    ] {
        let run = folder.run(&format!("check {arguments}"), "");
        assert_eq!((run.code, run.err.starts_with("error: ")), (code, code == 2), "{arguments}: {}", run.err);
    }
}

#[test]
fn an_apply_is_judged_by_its_side_and_its_manager() {
    let map = |metadata: &str, mode| {
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a, {metadata}}}, data: {{mode: {mode}}}}}")
    };
    let owned = "uid: u, managedFields: [{manager: helm, operation: Apply, fieldsV1: {'f:data': {'f:mode': {}}}}]";
    let folder =
        Folder::with(&[("live.yaml", map(owned, "a")), ("plain.yaml", map("uid: u", "a")), ("new.yaml", map("", "b"))]);
    for (arguments, code) in [
        ("--apply server", 1),
        ("--apply server --field-manager helm", 0),
        ("--apply server --force-conflicts", 0),
        ("--apply client", 0),
        ("--apply client --force-conflicts", 2),
    ] {
        assert_eq!(folder.run(&format!("check --old live.yaml new.yaml {arguments}"), "").code, code, "{arguments}");
    }
    let run = folder.run("check --apply server --old plain.yaml new.yaml", "");
    assert_eq!(run.out.matches("--show-managed-fields").count(), 1, "{}", run.out);
}

#[test]
fn standard_input_is_read_and_warnings_can_fail() {
    let (folder, twice) = (Folder::with::<&str>(&[]), format!("{0}---\n{0}", valid()));
    let run = folder.run("check", &twice);
    assert_eq!(run.code, 0);
    assert!(run.out.ends_with("2 objects in 1 file: 2 valid, 0 invalid, 0 skipped, 1 warning\n"), "{}", run.out);
    assert_eq!(folder.run("check - --fail-on-warnings", &twice).code, 1);
}

#[test]
fn a_folder_is_walked_in_order_and_other_files_are_skipped() {
    let folder = Folder::with(&[
        ("app/Chart.yaml", "apiVersion: v2\nname: app\n"),
        ("app/b.YML", &valid()),
        ("app/a/c.json", r#"{"kind": "ConfigMap"}"#),
        ("app/kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"),
        ("app/notes.txt", BAD_KEY),
        ("app/playbook.yml", "- hosts: all\n"),
        ("app/templates/d.yaml", "apiVersion: v1\nkind: ConfigMap\n{{- include \"meta\" . }}\n"),
        ("app/tsconfig.json", "{\"a\": [1,, // note\n"),
        ("app/values.yaml", "kind: DaemonSet\n"),
    ]);
    let wanted = [
        "app/Chart.yaml SKIPPED",
        "app/a/c.json INVALID",
        "app/b.YML VALID",
        "app/kustomization.yaml SKIPPED",
        "app/playbook.yml SKIPPED",
        "app/templates/d.yaml SKIPPED",
        "app/tsconfig.json SKIPPED",
        "app/values.yaml SKIPPED",
    ];
    assert_eq!(folder.outcomes("--render=false ."), wanted);
    assert_eq!(
        folder.outcomes("app app/b.YML --exclude templates/ --exclude *.json --exclude *.yaml"),
        [wanted[2], wanted[4]]
    );
    assert_eq!(folder.outcomes("--render=false app/playbook.yml"), ["app/playbook.yml INVALID"]);
}

#[test]
fn a_broken_manifest_in_a_folder_is_not_skipped() {
    let utf_16_without_mark = valid().replace('é', "e").chars().flat_map(|letter| [letter, '\0']).collect();
    for text in [
        "  apiVersion: v1\n  kind: ConfigMap\n  metadata:\n    name: a\n   data: {}\n".to_owned(),
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}".to_owned(),
        "apiVersion:v1\nkind:ConfigMap\n".to_owned(),
        "- {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}".to_owned(),
        "apiversion: v1\nKind: ConfigMap\n".to_owned(),
        utf_16_without_mark,
    ] {
        assert_eq!(Folder::with(&[("a.yaml", &text)]).outcomes("."), ["a.yaml INVALID"], "{text}");
    }
    let patch = "- {op: add, path: /items/-, value: {apiVersion: v1, kind: ConfigMap}}";
    assert_eq!(Folder::with(&[("a.yaml", patch)]).outcomes("."), ["a.yaml SKIPPED"]);
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_trouble_unless_it_is_left_out() {
    let folder = Folder::with(&[("a.yaml", valid())]);
    for link in ["b.yaml", ".#a.yaml"] {
        std::os::unix::fs::symlink("gone", folder.0.path().join(link)).unwrap();
    }
    assert_eq!(folder.run("check .", "").code, 2);
    assert_eq!(folder.outcomes(". --exclude b.yaml"), ["a.yaml VALID"]);
}

#[cfg(unix)]
#[test]
fn folders_that_link_to_each_other_are_read_once() {
    let folder = Folder::with(&[("in/a/x.yaml", valid()), ("in/b/y.yaml", valid()), ("out/z.yaml", valid())]);
    for (link, target) in [
        ("in/a/b", "../b"),
        ("in/b/a", "../a"),
        ("in/0.yaml", "b/y.yaml"),
        ("in/a/c", "../../out"),
        ("in/b/c", "../../out"),
    ] {
        std::os::unix::fs::symlink(target, folder.0.path().join(link)).unwrap();
    }
    assert_eq!(folder.outcomes("in out"), ["in/a/x.yaml VALID", "in/b/y.yaml VALID", "out/z.yaml VALID"]);
}

#[test]
fn variables_are_read_as_ci_sets_them() {
    let (folder, twice) = (Folder::with::<&str>(&[]), format!("{0}---\n{0}", valid()));
    for (value, code) in [("", 0), ("0", 0), ("false", 0), ("1", 1), ("true", 1)] {
        let variables = [("KUBEVERDICT_FAIL_ON_WARNINGS", value), ("KUBEVERDICT_OLD", "")];
        assert_eq!(folder.run_with(&variables, "check", &twice).code, code, "{value}");
    }
}

#[test]
fn encodings_and_line_ends_do_not_change_the_verdict() {
    let marked = format!("\u{feff}{}", BAD_KEY.replace('\n', "\r\n"));
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let report = |bytes: Vec<u8>| Folder::with(&[("f", bytes)]).run("check f", "").out;
    for bytes in [marked.clone().into_bytes(), utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)] {
        assert_eq!(report(bytes), report(BAD_KEY.into()));
    }
    let latin_1 = report(valid().chars().map(|letter| letter as u8).collect());
    assert!(latin_1.contains("f:6:13") && latin_1.contains("save it as UTF-8"), "{latin_1}");
}

#[test]
fn old_files_are_paired_by_relative_name() {
    let [tea, milk] = ["tea", "milk"].map(|drink| valid().replace("café", drink) + "immutable: true\n");
    let folder = Folder::with(&[
        ("main/a.yaml", &tea),
        ("main/b.yaml", &milk),
        ("branch/a.yaml", &tea),
        ("branch/b.yaml", &tea),
    ]);
    assert_eq!(folder.outcomes("--old main/ branch/"), ["branch/a.yaml VALID", "branch/b.yaml INVALID"]);
    assert_eq!(folder.outcomes("--old main/b.yaml branch/a.yaml"), ["branch/a.yaml INVALID"]);
    assert!(folder.run("check --old main/ branch/", "").out.ends_with("; 2 updates\n"));
}

#[test]
fn flags_choose_what_is_judged_and_how_strictly() {
    let widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}";
    let folder = Folder::with(&[("bad", BAD_KEY), ("widget", widget), ("extra", &(valid() + "extra: 1"))]);
    for (arguments, outcome) in [
        ("bad --skip Secret,ConfigMap", "bad SKIPPED"),
        ("bad --skip configmap", "bad SKIPPED"),
        ("bad --skip v1/ConfigMap", "bad SKIPPED"),
        ("bad --skip v2/ConfigMap", "bad INVALID"),
        ("widget", "widget INVALID"),
        ("widget --ignore-missing-schemas", "widget SKIPPED"),
        ("extra", "extra INVALID"),
        ("extra --field-validation warn", "extra VALID"),
        ("extra --field-validation ignore --kubernetes-version 1.1", "extra INVALID"),
    ] {
        assert_eq!(folder.outcomes(arguments), [outcome], "{arguments}");
    }
    assert_eq!(folder.run("check bad -n shop -o json", "").json()["verdicts"][0]["object"]["namespace"], "shop");
}

#[test]
fn what_has_no_effect_is_warned_of_and_fails_nothing() {
    let definitions = include_str!("../crds/kilns.yaml");
    let hiding = format!("{definitions}...\nkind: CustomResourceDefinition\n");
    let folder = Folder::with(&[("a.yaml", &*valid()), ("whole", definitions), ("hiding", &hiding)]);
    let hidden = format!("error: hiding:{}:1: kubectl drops the text from here", hiding.lines().count());
    assert!(folder.run("check a.yaml --crds hiding", "").err.starts_with(&hidden));
    for (flags, warning) in [
        ("--crds whole", None),
        ("--field-manager helm", Some("warning: --field-manager does nothing without --apply server")),
        ("--field-manager helm --apply server", None),
    ] {
        let crate::Run { code, err, .. } = folder.run(&format!("check a.yaml {flags}"), "");
        assert!(code == 0 && warning.map_or(err.is_empty(), |warning| err.starts_with(warning)), "{flags}: {err}");
    }
}
