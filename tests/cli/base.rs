//! Where the base comes from, and the reports of a change.

use std::fs;

use crate::{Folder, valid};

fn sealed(drink: &str) -> String {
    format!("{}immutable: true\n", valid().replace("café", drink))
}

/// A branch whose change no cluster takes, while main has moved on.
fn on_branch() -> Folder {
    let folder = Folder::with(&[("a.yaml", sealed("tea"))]).committed().and(&[("a.yaml", sealed("milk"))]);
    folder.git("commit --all --message=later");
    folder.git("update-ref refs/remotes/origin/main HEAD");
    folder.git("switch --create change HEAD~");
    let folder = folder.and(&[("a.yaml", sealed("milk"))]);
    folder.git("commit --all --message=change");
    folder
}

#[test]
fn the_base_is_the_merge_base_unless_one_is_named() {
    let folder = on_branch();
    folder.git("update-ref refs/remotes/origin/next HEAD");
    for (variable, arguments, code, words) in [
        ("", "", 1, "the merge base with origin/main"),
        ("next", "", 0, "the merge base with origin/next"),
        ("gone", "", 2, "which this clone lacks"),
        ("", "--base origin/main", 0, "(origin/main), from which nothing differs"),
        ("", "--base gone", 2, "no such commit"),
        ("gone", "--base none", 0, "1 valid"),
    ] {
        let run = folder.run_with(&[("GITHUB_BASE_REF", variable)], &format!("check {arguments} ."), "");
        assert!(
            run.code == code && (run.out.clone() + &run.err).contains(words),
            "{arguments}: {}{}",
            run.out,
            run.err
        );
    }
}

#[test]
fn a_shallow_clone_that_lacks_the_base_is_told_the_mend() {
    let folder = on_branch();
    folder.git("switch main");
    folder.git(&format!("clone --depth=1 --branch=change file://{} shallow", folder.0.path().display()));
    let run = folder.run_in("shallow", &[], "check .", "");
    assert!(run.code == 2 && run.err.contains("git fetch --unshallow"), "{}", run.err);
    folder.git("-C shallow fetch --unshallow origin +refs/heads/*:refs/remotes/origin/*");
    folder.git("-C shallow remote set-head origin main");
    assert_eq!(folder.run_in("shallow", &[], "check .", "").code, 1);
}

#[test]
fn the_comment_lists_the_change_and_keeps_text_as_text() {
    let named = |name: &str| valid().replace("settings", name);
    let base = [("a.yaml", sealed("tea")), ("b.yaml", named("gone")), ("old.yaml", named("Old"))];
    let folder = Folder::with(&base).committed().and(&[("a.yaml", sealed("milk")), ("b.yaml", named("'`@all <img>'"))]);
    let run = folder.run("check -o markdown .", "");
    for line in [
        "## kubeverdict: failed",
        "- **error** `invalid` `` ConfigMap default/`@all <img> `` at `b.yaml:4:3`",
        "Already in the base, and not listed: 1 finding.",
        "### Deleted (1)\n\n- `ConfigMap default/gone`",
        "### Changed (1)\n\n- `ConfigMap default/settings`",
        "### Created (1)",
    ] {
        assert!(run.out.contains(&format!("{line}\n")), "{line}\n{}", run.out);
    }
    let outside_code = regex::Regex::new("`` .*? ``|`.*?`").unwrap().replace_all(&run.out, "");
    assert!(!outside_code.contains(['@', '<']), "{outside_code}");

    let summary = folder.1.path().join("summary");
    folder.run_with(&[("GITHUB_STEP_SUMMARY", summary.to_str().unwrap())], "check -o github .", "");
    assert_eq!(fs::read_to_string(summary).unwrap(), run.out);
}

#[test]
fn render_prints_objects_and_the_values_of_secrets_only_when_asked() {
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: open-sesame, b: settings}}";
    let folder = Folder::with(&[("a.yaml", &*valid()), ("b.yaml", secret)]);
    let run = folder.run("render .", "");
    assert!(
        run.code == 0 && run.out.starts_with("---\n# a.yaml\napiVersion: v1\n") && !run.out.contains("open-sesame"),
        "{}",
        run.out
    );
    assert!(run.out.contains("name: settings"), "{}", run.out);
    assert!(folder.run("check", &run.out).out.contains("2 valid"));
    assert!(folder.run("render --show-secrets .", "").out.contains("open-sesame"));
}

#[test]
fn a_submodule_is_compared_with_its_old_commit() {
    let folder = Folder::with(&[("inner/a.yaml", sealed("tea"))]);
    for command in ["init", "add --all", "commit --message=first"] {
        folder.git(&format!("-C inner {command}"));
    }
    let folder = folder.committed().and(&[("inner/a.yaml", sealed("milk"))]);
    folder.git("-C inner commit --all --message=second");
    assert_eq!(folder.run("check -o json --only-new .", "").findings(), ["inner/a.yaml:6 data FORBIDDEN"]);
}
