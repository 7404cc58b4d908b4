//! Makes the real server hold a case's state.

use std::{cell::Cell, thread::sleep, time::Duration};

use serde_json::{Value, json};

use crate::{reference::Reference, sentinel::Sentinel, support::cases::Case};

const SYSTEM_NAMESPACES: [&str; 4] = ["default", "kube-system", "kube-public", "kube-node-lease"];
/// The plugins read caches, and nothing tells when those have caught up.
const CACHES_CATCH_UP: Duration = Duration::from_millis(300);
/// Mutating policies are compiled apart from the sentinel, once a second.
const MUTATIONS_COMPILE: Duration = Duration::from_millis(2000);

/// A server on which one scene follows another.
pub struct Stage<'a> {
    reference: &'a Reference,
    sentinel: Sentinel<'a>,
    /// The server may still go by policies that are gone.
    has_stale_policies: Cell<bool>,
}

pub struct Scene<'a> {
    stage: &'a Stage<'a>,
    reference: &'a Reference,
    state: &'a [Value],
    stored: Vec<Value>,
}

impl<'a> Stage<'a> {
    /// Does for the system's namespaces what the missing controllers would.
    pub fn new(reference: &'a Reference) -> Self {
        for namespace in SYSTEM_NAMESPACES {
            add_default_account(reference, namespace);
        }
        Self { reference, sentinel: Sentinel::post(&reference.server), has_stale_policies: Cell::new(false) }
    }

    /// `None` if the release lacks one of its kinds. Quotas and policies come last, so that they judge none of it.
    pub fn set<'s>(&'s self, state: &'s [Value]) -> Option<Scene<'s>> {
        let reference = self.reference;
        if !state.iter().all(|object| reference.serves(object)) {
            return None;
        }
        // A Namespace stays for good, as no controller is there to finish its deletion.
        let is_kept = |it: &Value| it["kind"] == "Namespace" && reference.server.get(&reference.path(it)).code == 200;
        let mut ordered: Vec<_> = state.iter().filter(|object| !is_kept(object)).collect();
        ordered.sort_by_key(|object| (is_policy(object), object["kind"] == "ResourceQuota"));
        let is_all_policies = !ordered.is_empty() && ordered.iter().all(|object| is_policy(object));
        if self.has_stale_policies.replace(state.iter().any(is_policy)) && !is_all_policies {
            self.sentinel.wait();
        }
        let mut stored = Vec::new();
        for object in ordered {
            let created = reference.server.send("POST", &reference.collection(object)?, object);
            assert_eq!(created.code, 201, "the server refused the state's {object}: {}", created.body["message"]);
            if object["kind"] == "Namespace" {
                add_default_account(reference, object["metadata"]["name"].as_str()?);
            }
            if object["status"]["phase"] == "Terminating" {
                reference.server.send("DELETE", &reference.path(object), &Value::Null);
            }
            stored.push(created.body);
        }
        let scene = Scene { stage: self, reference, state, stored };
        scene.reset_quotas();
        scene.wait_for_mutations();
        sleep(CACHES_CATCH_UP);
        if state.iter().any(is_policy) {
            self.sentinel.wait();
        }
        Some(scene)
    }
}

impl Scene<'_> {
    /// Renames the namespaces that start with `team`, so that no cache remembers an earlier scene's.
    pub fn in_own_namespaces(case: &Case, scene: usize) -> Case {
        let renamed = |object: &Value| {
            serde_json::from_str(&object.to_string().replace(":\"team", &format!(":\"team{scene}"))).unwrap()
        };
        let (object, old) = (renamed(&case.object), case.old.as_ref().map(renamed));
        Case { object, old, state: case.state.iter().map(renamed).collect(), ..case.clone() }
    }

    /// Whether it names a namespace that the state lacks, and that the server has kept of an earlier scene.
    pub fn is_in_earlier_namespace(&self, object: &Value) -> bool {
        let Some(name) = object["metadata"]["namespace"].as_str().filter(|name| !SYSTEM_NAMESPACES.contains(name))
        else {
            return false;
        };
        let is_it = |it: &Value| it["metadata"]["name"] == name;
        let held = self.reference.server.get("/api/v1/namespaces").body;
        held["items"].as_array().unwrap().iter().any(is_it)
            && !self.state.iter().any(|it| it["kind"] == "Namespace" && is_it(it))
    }

    /// Runs `work` while the server holds an old object, which the quotas take for part of what is used.
    pub fn with_stored<T>(&self, old: &Value, work: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let is_old = |it: &&Value| it["kind"] == old["kind"] && it["metadata"]["name"] == old["metadata"]["name"];
        if let Some(stored) = self.stored.iter().find(is_old) {
            return work(stored);
        }
        self.reference.with_stored(old, false, |stored| {
            if self.reset_quotas() {
                sleep(CACHES_CATCH_UP);
            }
            work(stored)
        })
    }

    /// Writes the status that the quota controller would. Tells whether there is a quota.
    fn reset_quotas(&self) -> bool {
        let quotas: Vec<_> = self.state.iter().filter(|object| object["kind"] == "ResourceQuota").collect();
        for quota in &quotas {
            let hard = &quota["spec"]["hard"];
            let used = |name: &String| (name.clone(), quota["status"]["used"].get(name).cloned().unwrap_or(json!("0")));
            let used: Value = hard.as_object().unwrap().keys().map(used).collect();
            let status = json!({"status": {"hard": hard, "used": used}});
            let path = format!("{}/status", self.reference.path(quota));
            assert_eq!(self.reference.server.send("PATCH", &path, &status).code, 200);
        }
        !quotas.is_empty()
    }

    fn wait_for_mutations(&self) {
        if self.state.iter().any(|object| object["kind"] == "MutatingAdmissionPolicy") {
            sleep(MUTATIONS_COMPILE);
        }
    }
}

impl Drop for Scene<'_> {
    fn drop(&mut self) {
        let removable = self.stored.iter().rev().filter(|it| it["kind"] != "Namespace");
        let (policies, others): (Vec<_>, Vec<_>) = removable.partition(|it| is_policy(it));
        policies.iter().for_each(|it| self.reference.remove(it));
        self.wait_for_mutations();
        // A policy may forbid their removal.
        if !others.is_empty() && self.stage.has_stale_policies.take() {
            self.stage.sentinel.wait();
        }
        others.iter().for_each(|it| self.reference.remove(it));
    }
}

pub fn is_policy(object: &Value) -> bool {
    object["apiVersion"].as_str().is_some_and(|version| version.starts_with("admissionregistration."))
}

fn add_default_account(reference: &Reference, namespace: &str) {
    let account = json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default"}});
    reference.server.send("POST", &format!("/api/v1/namespaces/{namespace}/serviceaccounts"), &account);
}
