//! `.kubeverdict.yaml`, and the flags that say which warnings fail a run.

use std::fs;

use crate::{BAD_KEY, Folder, valid};

const SAMPLE: &str = include_str!("samples/settings-1.yaml");

fn with_sample() -> Folder {
    Folder::with(&[
        (".kubeverdict.yaml", SAMPLE),
        ("crds/kilns.yaml", include_str!("../crds/kilns.yaml")),
        ("legacy/a.yaml", BAD_KEY),
        ("new/a.yaml", &BAD_KEY.replace("settings", "settings-2")),
        ("new/b.yaml", "{apiVersion: example.com/v1, kind: Widget}"),
    ])
}

#[test]
fn the_sample_of_version_1_sets_flags_and_ignores() {
    let folder = with_sample();
    let wanted = ["new/a.yaml:6 data[café] INVALID 1.33 1.34", ".kubeverdict.yaml:19  unused-ignore"];
    assert_eq!(folder.run("check -o json legacy new", "").findings(), wanted);
    assert_eq!(folder.outcomes("legacy")[0], "legacy/a.yaml SKIPPED");
    let run = folder.run("check legacy", "");
    assert!(run.code == 0 && run.out.contains("1 finding ignored"), "{}", run.out);
    assert_eq!(folder.run("check legacy --deny unused-ignore", "").code, 1);
    assert_eq!(folder.run("check legacy --no-config", "").code, 1);
    assert!(folder.run("upgrade --from 1.36 legacy", "").out.contains("Kubernetes 1.36 to 1.38"));
}

#[test]
fn a_flag_and_a_variable_come_before_the_file() {
    let folder = with_sample();
    assert!(folder.run("check legacy --kubernetes-version 1.31", "").out.contains("Kubernetes 1.31,"));
    let variables = [("KUBEVERDICT_KUBERNETES_VERSION", "1.32")];
    assert!(folder.run_with(&variables, "check legacy", "").out.contains("Kubernetes 1.32,"));
}

#[test]
fn paths_start_at_the_file() {
    let settings = "version: 1\nflags: {vars: values}\nignore: [{path: a.yaml, field: 'data[*]', reason: Old.}]";
    let folder = Folder::with(&[("in/settings", settings), ("in/values", "A=1"), ("in/a.yaml", BAD_KEY)]);
    assert_eq!(folder.outcomes("--config in/settings in"), ["in/a.yaml SKIPPED"]);
}

#[test]
fn a_fault_in_the_file_is_named_with_its_place() {
    for (settings, fault) in [
        ("", ":1:1: start the file with `version: 1`"),
        ("version: 2\nlater: true", ":1:1: version 2 needs a newer"),
        ("version: 1\nflag: {}", ":2:1: there is no key \"flag\" here; did you mean \"flags\"?"),
        ("version: 1\nflags: {skp: a}", ":2:9: there is no flag \"skp\"; did you mean \"skip\"?"),
        ("version: 1\nflags: {skip: a, skip: b}", "written twice"),
        ("version: 1\nflags: {kubernetes-version: 1.30}", "put this in quotes"),
        ("version: 1\nflags: {output: xml}", ":2:9: write one of: text, json"),
        ("version: 1\nflags: {render: often}", "true or false"),
        ("version: 1\nignore: [{code: invalid}]", "give each ignore a `reason`"),
        ("version: 1\nignore: [{reason: All.}]", "say what to ignore"),
        ("version: 1\nignore: [{code: invalde, reason: a}]", "no error or warning has this code"),
        ("version: 1\nignore: [{kinds: a, reason: a}]", "did you mean \"kind\"?"),
    ] {
        let run = Folder::with(&[(".kubeverdict.yaml", settings), ("f", &valid())]).run("check f", "");
        assert!(run.code == 2 && run.err.contains(".kubeverdict.yaml") && run.err.contains(fault), "{}", run.err);
    }
}

#[test]
fn deny_and_allow_choose_the_warnings_that_fail() {
    let folder = Folder::with(&[("f", format!("{0}---\n{0}", valid()))]);
    for (flags, code) in [
        ("--deny duplicate-object", 1),
        ("--deny duplicate-port", 0),
        ("--fail-on-warnings --allow duplicate-object", 0),
        ("--deny duplicate-objects", 2),
        ("--allow invalid", 2),
    ] {
        let run = folder.run(&format!("check f -o junit {flags}"), "");
        assert_eq!((run.code, run.out.contains("<failure")), (code, code == 1), "{flags}");
    }
}

#[test]
fn a_flag_of_kubeconform_names_ours() {
    for (arguments, ours) in [
        ("check -kubernetes-version 1.34 .", "--kubernetes-version"),
        ("check -output=json .", "--output"),
        ("-schema-location default .", "--schemas"),
        ("check -strict .", "--field-validation"),
    ] {
        let run = Folder::with::<&str>(&[]).run(arguments, "");
        assert!(run.code == 2 && run.err.contains("kubeconform") && run.err.contains(ours), "{}", run.err);
    }
}

#[test]
fn an_exclusion_starts_at_the_file_too() {
    let settings = "version: 1\nflags: {exclude: [apps/old]}";
    let folder =
        Folder::with(&[("in/settings", settings), ("in/apps/old/a.yaml", BAD_KEY), ("in/apps/b.yaml", &valid())]);
    assert_eq!(folder.outcomes("--config in/settings in/apps"), ["in/apps/b.yaml VALID"]);
}

#[test]
fn an_unused_ignore_is_no_object_and_no_matter_for_an_upgrade() {
    let settings = "version: 1\nflags: {ignore-missing-schemas: true}\nignore: [{kind: Pod, reason: Old.}]";
    let folder = Folder::with(&[(".kubeverdict.yaml", settings), ("f", &valid())]);
    assert!(folder.run("check f", "").out.contains("1 object in 1 file: 1 valid, 0 invalid, 0 skipped, 1 warning"));
    assert_eq!(folder.run("upgrade --from 1.33 --to 1.34 --fail-on-warnings f", "").code, 0);
}

#[test]
fn an_ignore_by_plugin_takes_out_only_what_that_plugin_refuses() {
    let job = "{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec:
      {restartPolicy: Never, serviceAccountName: absent-priority, containers: [{name: a, image: a}]}}}}";
    for (plugin, code) in [("ServiceAccount", 0), ("priority", 1)] {
        let settings = format!("version: 1\nignore: [{{plugin: {plugin}, reason: Known.}}]");
        let folder = Folder::with(&[(".kubeverdict.yaml", &*settings), ("f", job)]);
        assert_eq!(folder.run("check --state-is-complete f", "").code, code, "{plugin}");
    }
}

#[test]
fn a_file_that_was_found_runs_nothing_and_stays_in_its_repository() {
    let folder = Folder::with(&[("repo/.git/HEAD", ""), ("repo/a.yaml", &valid()), ("outside/v.yaml", "A: hidden")]);
    let repository = folder.0.path().join("repo");
    fs::create_dir(repository.join("linked")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("../../outside/v.yaml", repository.join("linked/v.yaml")).unwrap();
    for settings in [
        "flags: {kustomize-arg: [--enable-alpha-plugins, --enable-exec]}",
        "flags: {helm-arg: [--post-renderer=./run.sh]}",
        "flags: {helm-arg: [--set-file=a=/etc/hostname]}",
        "flags: {helm-arg: [--values, ../outside/v.yaml]}",
        "flags: {fetch: true}",
        "flags: {vars: ../outside/v.yaml}",
        "flags: {vars: ../outside/gone.yaml}",
        "flags: {vars: .git/HEAD}",
        "flags: {state: [a.yaml, /etc]}",
        #[cfg(unix)]
        "flags: {crds: linked}",
        "clusters: {a: {state: ../outside}}",
        "releases: [{chart: ../outside, name: a}]",
    ] {
        fs::write(repository.join(".kubeverdict.yaml"), format!("version: 1\n{settings}")).unwrap();
        let run = folder.run_in("repo", &[], "check a.yaml", "");
        assert!(run.code == 2 && run.err.contains("own settings may not"), "{settings}: {}", run.err);
    }
    fs::write(repository.join(".kubeverdict.yaml"), "version: 1\nflags: {vars: ../outside/v.yaml}").unwrap();
    let run = folder.run_in("repo", &[], "check --config .kubeverdict.yaml a.yaml", "");
    assert!(run.code == 0 && run.out.ends_with("settings: .kubeverdict.yaml\n"), "{}{}", run.out, run.err);
}

#[test]
fn the_file_can_hold_every_flag() {
    let flag = regex::Regex::new(r"(?m)^ {2,6}(?:-\w, )?--([\w-]+)").unwrap();
    let folder = Folder::with(&[("f", valid())]);
    for command in ["check", "upgrade"] {
        let help = folder.run(&format!("{command} -h"), "").out;
        let names: Vec<_> = flag.captures_iter(&help).map(|found| found.get(1).unwrap().as_str()).collect();
        assert!(names.len() > 30, "{help}");
        for name in names.into_iter().filter(|name| !["config", "no-config", "help"].contains(name)) {
            fs::write(folder.0.path().join(".kubeverdict.yaml"), format!("version: 1\nflags: {{{name}: [[]]}}"))
                .unwrap();
            let fault = folder.run(&format!("{command} f"), "").err;
            assert!(fault.contains(".kubeverdict.yaml:2:") && fault.contains(": write "), "{name}: {fault}");
        }
    }
}
