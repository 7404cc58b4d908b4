//! Changes to repositories, as data. Each file here has a `base`, and `cases` that change it.

use std::{collections::BTreeMap, fs, path::Path};

use rayon::prelude::*;
use serde::Deserialize;

use crate::Folder;

/// By path. `null` deletes a file, and a pair of texts replaces the one with the other.
type Files = BTreeMap<String, Option<Content>>;

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Whole(String),
    Edit([String; 2]),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Suite {
    base: Files,
    cases: Vec<Case>,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct Case {
    name: String,
    /// What the base has beside, or in place of, the suite's.
    base: Files,
    change: Files,
    /// What follows `check`; by default `.`.
    args: Option<String>,
    /// Each as `SOURCE:LINE FIELD CODE`.
    findings: Vec<String>,
    /// By default 1 with findings, and else 0.
    exit: Option<i32>,
    /// Words of the text report, or of standard error.
    shows: Vec<String>,
    hides: Vec<String>,
}

fn write(folder: Folder, files: &Files) -> Folder {
    files.iter().fold(folder, |folder, (name, content)| {
        let path = folder.0.path().join(name);
        match content {
            Some(Content::Whole(text)) => folder.and(&[(name, text)]),
            Some(Content::Edit([from, to])) => {
                let text = fs::read_to_string(path).unwrap();
                assert!(text.contains(from), "{name} lacks {from:?}");
                folder.and(&[(name, text.replacen(from, to, 1))])
            }
            None => {
                fs::remove_file(path).unwrap();
                folder
            }
        }
    })
}

impl Case {
    fn fault(&self, base: &Files, home: &Path) -> Option<String> {
        let folder = write(write(write(Folder::with::<&str>(&[]), base), &self.base).committed(), &self.change);
        let (path, arguments) = (std::env::var("PATH").unwrap(), self.args.as_deref().unwrap_or("."));
        let variables = [("PATH", &*path), ("HOME", home.to_str().unwrap())];
        let run = |form| folder.run_with(&variables, &format!("check -o {form} {arguments}"), "");
        let json = run("json");
        let findings = if json.out.is_empty() { Vec::new() } else { json.findings() };
        let is_right = findings == self.findings && json.code == self.exit.unwrap_or((!findings.is_empty()).into());
        if is_right && self.shows.is_empty() && self.hides.is_empty() {
            return None;
        }
        let text = run("text");
        let has = |words: &String| text.out.contains(words) || text.err.contains(words);
        let is_right =
            is_right && self.shows.iter().all(has) && !self.hides.iter().any(|it| has(it) || json.out.contains(it));
        (!is_right).then(|| format!("== {}: exit {}, {findings:?}\n{}{}", self.name, json.code, text.out, text.err))
    }
}

#[test]
#[ignore = "needs git, kustomize and helm on PATH"]
fn each_change_gets_its_verdict() {
    let (mut faults, home) = (Vec::new(), tempfile::tempdir().unwrap());
    let files =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/changes")).unwrap().map(|it| it.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|it| it == "yaml")) {
        let suite: Suite = serde_yaml_ng::from_str(&fs::read_to_string(&file).unwrap())
            .unwrap_or_else(|why| panic!("{file:?}: {why}"));
        assert!(!suite.cases.is_empty());
        faults.par_extend(suite.cases.par_iter().filter_map(|case| case.fault(&suite.base, home.path())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
