//! `check`, `snapshot`, `kinds` and `completions`, through the real program.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test stops at what it cannot go on without")]

mod base;
mod changes;
mod codes;
mod fetch;
#[cfg(all(feature = "server", feature = "snapshot"))]
mod flags_page;
mod inputs;
mod readme;
mod releases;
mod reports;
mod repository;
mod schemas;
mod settings;
#[cfg(feature = "snapshot")]
mod snapshot;

use std::{
    env, fs,
    io::Write,
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

const BAD_KEY: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  café: x\n";

fn valid() -> String {
    BAD_KEY.replace("café: x", "drink: café")
}

/// The working folder, and the user's home.
struct Folder(TempDir, TempDir);

struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Self {
        Self(TempDir::new().unwrap(), TempDir::new().unwrap()).and(files)
    }

    fn and<B: AsRef<[u8]>>(self, files: &[(&str, B)]) -> Self {
        for (name, bytes) in files {
            let path = self.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        self
    }

    /// Makes it a clone whose remote has these very files.
    fn committed(self) -> Self {
        self.git("init --initial-branch=main");
        self.git("remote add origin https://git.example.com/fleet.git");
        self.git("add --all");
        self.git("commit --allow-empty --message=base");
        self.git("update-ref refs/remotes/origin/main HEAD");
        self
    }

    fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", env::var("PATH").unwrap()).current_dir(self.0.path());
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments.split_whitespace());
        let output = git.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// With git, helm and kustomize, and a cache of its own.
    fn run_with_tools(&self, arguments: &str) -> Run {
        let (path, home) = (env::var("PATH").unwrap(), self.1.path().to_str().unwrap());
        self.run_with(&[("PATH", &path), ("HOME", home)], arguments, "")
    }

    fn run(&self, arguments: &str, input: &str) -> Run {
        self.run_with(&[], arguments, input)
    }

    fn run_with(&self, variables: &[(&str, &str)], arguments: &str, input: &str) -> Run {
        self.run_in("", variables, arguments, input)
    }

    fn run_in(&self, folder: &str, variables: &[(&str, &str)], arguments: &str, input: &str) -> Run {
        let mut child = Command::new(env!("CARGO_BIN_EXE_kubeverdict"))
            .args(arguments.split_whitespace())
            .current_dir(self.0.path().join(folder))
            .env_clear()
            .envs(variables.iter().copied())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// Each verdict of `check` as `SOURCE OUTCOME`.
    fn outcomes(&self, arguments: &str) -> Vec<String> {
        let report = self.run(&format!("check -o json {arguments}"), "").json();
        let line = |verdict: &Value| {
            format!("{} {}", verdict["source"], verdict["outcome"]).replace('"', "").replace("OUTCOME_", "")
        };
        report["verdicts"].as_array().unwrap().iter().map(line).collect()
    }
}

impl Run {
    /// Each finding of a JSON report as `SOURCE:LINE FIELD CODE`, and its releases if it has any.
    fn findings(&self) -> Vec<String> {
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let of_verdict = |verdict: Value| {
            [list(&verdict["errors"]), list(&verdict["warnings"])].concat().into_iter().map(move |found| {
                let code = ["change", "code", "type"].iter().find_map(|key| found[key].as_str()).unwrap();
                let releases: String = list(&found["releases"]).iter().map(|name| format!(" {name}")).collect();
                let source = found.get("source").unwrap_or(&verdict["source"]);
                let (line, field) = (&found["position"]["line"], &found["field"]);
                format!("{source}:{line} {field} {code}{releases}").replace('"', "").replace("ERROR_TYPE_", "")
            })
        };
        list(&self.json()["verdicts"]).into_iter().flat_map(of_verdict).collect()
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }
}

#[test]
fn kinds_lists_what_is_known() {
    let folder = Folder::with::<&str>(&[]);
    let table = folder.run("kinds", "").out;
    assert!(table.lines().any(|line| line.split_whitespace().eq(["ConfigMap", "v1", "namespace", "1.34"])), "{table}");
    assert_eq!(folder.run("kinds -o json", "").json()["kinds"].as_array().unwrap().len() + 1, table.lines().count());
}

#[test]
fn completions_know_the_flags() {
    assert!(Folder::with::<&str>(&[]).run("completions bash", "").out.contains("--fail-on-warnings"));
}
