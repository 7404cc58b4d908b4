//! Sends a case to the real server in the way that the case says.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use kubeverdict::Verdict;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    apiserver::{Answer, TOKEN},
    reference::{Reference, is_about_the_cluster, requests},
    support::cases::{Case, Patch},
};

const RECORD: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub struct Cluster {
    pub reference: Reference,
    kubectl_cache: TempDir,
}

impl Cluster {
    pub fn new(reference: Reference) -> Self {
        Self { reference, kubectl_cache: TempDir::new().unwrap() }
    }

    /// Stores an old object: a manifest by the case's own kind of apply, and anything else just as it is written.
    pub fn store(&self, case: &Case, old: &Value) -> Option<Value> {
        if !requests(old).is_empty() {
            return None;
        }
        if case.options["apply"].is_string() && old["metadata"]["uid"].is_null() {
            let stored = self.send(&Case { object: old.clone(), old: None, ..case.clone() }, false);
            return (stored.code < 300).then(|| self.reference.server.get(&self.reference.path(old)).body);
        }
        let (server, path, mut new) = (&self.reference.server, self.reference.path(old), old.clone());
        new["metadata"].as_object_mut()?.retain(|key, _| !["uid", "resourceVersion"].contains(&&**key));
        let ephemeral = new.pointer_mut("/spec/ephemeralContainers").map(Value::take);
        let mut stored = Some(server.send("POST", path.rsplit_once('/')?.0, &new)).filter(|it| it.code == 201)?.body;
        let managers = old["metadata"].get("managedFields").map(|it| ("", json!({"metadata": {"managedFields": it}})));
        let containers = ephemeral.map(|it| ("/ephemeralcontainers", json!({"spec": {"ephemeralContainers": it}})));
        for (part, patch) in managers.into_iter().chain(containers) {
            stored = Some(server.send("PATCH", &format!("{path}{part}"), &patch))
                .filter(|it| it.code == 200)
                .map_or(stored, |it| it.body);
        }
        Some(stored)
    }

    /// The stored object after another manager has tried to replace it.
    pub fn edit(&self, stored: &Value, edited: &Value) -> Value {
        let path = format!("{}?fieldManager=editor", self.reference.path(stored));
        let answer = (requests(edited) == requests(stored)).then(|| self.reference.server.send("PUT", &path, edited));
        answer.filter(|answer| answer.code == 200).map_or_else(|| stored.clone(), |answer| answer.body)
    }

    /// The answer to a dry run, less the causes that name no field of the object.
    pub fn ask(&self, case: &Case, ours: &Verdict) -> Option<Answer> {
        // A dry run does not ask the allocators.
        let sent = case.patch.as_ref().map_or_else(|| case.object.to_string(), |patch| patch.body().to_string());
        if case.object["kind"] == "Service" && ["odePort\"", "clusterIP"].iter().any(|key| sent.contains(key)) {
            return None;
        }
        let mut answer =
            Some(self.send(case, true)).filter(|answer| answer.code != 0 && !is_about_the_cluster(answer))?;
        if answer.code >= 300 {
            let names_fields = answer.body["details"]["causes"][0]["field"].as_str().is_some_and(|it| it != "patch");
            let our_code = ours.status().map(|status| status.code);
            if answer.code == 409 && our_code != Some(409) {
                answer.body["details"] = json!({"causes": [{"field": "status", "reason": "409"}]});
            } else if answer.code != 422 || !names_fields {
                answer.body["details"].take();
            }
        } else if case.options["apply"] == "APPLY_SERVER_SIDE"
            && let Some(record) = answer.body["metadata"].get_mut("annotations").and_then(|it| it.get_mut(RECORD))
        {
            *record = crate::compare::UNKNOWN.into();
        }
        // The server counted from 1 when it stored a dump that shows no generation.
        let is_uncounted = |old: &Value| old["metadata"]["uid"].is_string() && old["metadata"]["generation"].is_null();
        if case.old.as_ref().is_some_and(is_uncounted)
            && let Some(generation) = answer.body.pointer_mut("/metadata/generation")
        {
            *generation = crate::compare::UNKNOWN.into();
        }
        Some(answer)
    }

    fn send(&self, case: &Case, is_dry_run: bool) -> Answer {
        let path = [self.reference.path(case.old.as_ref().unwrap_or(&case.object)), case.subresource.clone()].join("/");
        let strictness = if case.options["fieldValidation"].is_null() { "Strict" } else { "Ignore" };
        let dry_run = if is_dry_run { "&dryRun=All" } else { "" };
        let url = format!("{}?fieldValidation={strictness}{dry_run}", path.trim_end_matches('/'));
        let server = &self.reference.server;
        let patch =
            |syntax: &str, url: &str, body| server.send_as(&format!("application/{syntax}"), "PATCH", url, body);
        match (&case.patch, case.options["apply"].as_str()) {
            (Some(Patch::Json(body)), _) => patch("json-patch+json", &url, body),
            (Some(Patch::Merge(body)), _) => patch("merge-patch+json", &url, body),
            (Some(Patch::Strategic(body)), _) => patch("strategic-merge-patch+json", &url, body),
            (None, Some("APPLY_SERVER_SIDE")) => {
                let manager = case.options["fieldManager"].as_str().unwrap_or("kubectl");
                let force = case.options["forceConflicts"] == true;
                patch("apply-patch+yaml", &format!("{url}&fieldManager={manager}&force={force}"), &case.object)
            }
            (None, Some(_)) => self.kubectl_apply(&case.object, is_dry_run),
            (None, None) => server.send("PUT", &url, &case.object),
        }
    }

    fn kubectl_apply(&self, manifest: &Value, is_dry_run: bool) -> Answer {
        let mut kubectl = Command::new("kubectl")
            .args(["apply", "--filename=-", "--output=json", "--kubeconfig=/dev/null", "--insecure-skip-tls-verify"])
            .args(["--server", &self.reference.server.address, "--token", TOKEN, "--cache-dir"])
            .arg(self.kubectl_cache.path())
            .args(is_dry_run.then_some("--dry-run=server"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("kubectl must be on PATH: {error}"));
        kubectl.stdin.take().unwrap().write_all(manifest.to_string().as_bytes()).unwrap();
        let output = kubectl.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() {
            return Answer { code: 422, body: json!({"message": said}), warnings: Vec::new() };
        }
        let warnings = said.lines().filter_map(|line| line.strip_prefix("Warning: ")).filter(|it| !it.contains(RECORD));
        Answer {
            code: 200,
            body: serde_json::from_slice(&output.stdout).unwrap(),
            warnings: warnings.map(str::to_owned).collect(),
        }
    }
}
