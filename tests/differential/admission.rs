//! The cases of admission, and mutations of them, against a server with its default plugins.

use std::env;

use kubeverdict::{Engine, Verdict};
use serde_json::Value;

use crate::{
    apiserver::{Answer, Setup},
    applied,
    compare::{self, Probe},
    reference::{Reference, Write},
    scene::{Scene, Stage, is_policy},
    support::{
        self,
        cases::Case,
        mutate::{self, Mutator},
    },
    tally::Tally,
};

/// Words by which the server's refusal shows its plugin. The first match counts.
const PLUGINS: &[(&str, &[&str])] = &[
    ("ValidatingAdmissionPolicy", &["ValidatingAdmissionPolicy '"]),
    ("MutatingAdmissionPolicy", &["policy '"]),
    ("NodeDeclaredFeatureValidator", &["pod update requires features"]),
    ("PodResizeValidator", &["enough allocatable", "on linux nodes"]),
    ("PodSecurity", &["PodSecurity", "labels[pod-security."]),
    ("ResourceQuota", &["exceeded quota", "failed quota"]),
    ("LimitRanger", &["usage per", "ratio per"]),
    ("NamespaceLifecycle", &["namespaces \"", "being terminated"]),
    ("Priority", &["forbidden: no PriorityClass", "priority admission", "already marked as default"]),
    ("RuntimeClass", &["pod rejected", "conflict: runtimeClass"]),
    ("ServiceAccount", &["looking up service account", "because service account", "forbidden: a mirror pod"]),
    ("PersistentVolumeClaimResize", &["dynamically provisioned"]),
    ("CertificateSubjectRestriction", &["system:masters group"]),
];
const TOKEN_VOLUME: &str = "kube-api-access-";

#[test]
#[ignore = "needs kube-apiserver and etcd on PATH"]
fn admits_as_each_api_server_does() {
    let setting = |name: &str, default: u64| env::var(name).map_or(default, |text| text.parse().unwrap());
    let (seed, probes_per_case) = (setting("SEED", 1), setting("PROBES_PER_CASE", 5));
    let mut failures = Vec::new();
    for setup in Setup::chosen("1.34").into_iter().map(Setup::with_admission) {
        let reference = Reference::start(setup.clone());
        let mut options = setup.options();
        options["stateIsComplete"] = true.into();
        let is_confirmable = |case: &Case| {
            let is_for_it = case.own_release().is_none_or(|own| own == setup.release) && case.gates().is_empty();
            case.options["admission"] == true && case.unconfirmed.is_none() && case.crds.is_empty() && is_for_it
        };
        let cases = support::cases::load().into_iter().filter(is_confirmable);
        let cases: Vec<_> = cases.map(|case| case.with_options(&options)).collect();
        let engine = Engine::new();
        let mut mutator = Mutator::new(seed, &mutate::examples(&engine, cases.iter().cloned()));
        let mut trial = Trial { reference: &reference, engine, tally: Tally::default(), misattributed: Vec::new() };
        let stage = Stage::new(&reference);
        let has_policy = |case: &Case| case.state.iter().any(is_policy);
        let share_a_scene = |a: &Case, b: &Case| a.state == b.state && (a.old == b.old || !has_policy(a));
        for (number, group) in cases.chunk_by(share_a_scene).enumerate() {
            let group: Vec<_> = group.iter().map(|case| Scene::in_own_namespaces(case, number)).collect();
            // The old object is there before the policies, which might refuse it.
            let old = group[0].old.iter().filter(|old| has_policy(&group[0]) && !group[0].state.contains(old));
            let state: Vec<_> = group[0].state.iter().chain(old).cloned().collect();
            let Some(scene) = stage.set(&state) else { continue };
            trial.engine = group[0].engine();
            for case in group.iter().filter(|case| reference.serves(&case.object)) {
                trial.compare(&scene, case);
                let Some(message) = mutate::message_for(&case.object).filter(|_| case.old.is_none()) else { continue };
                for probe in 0..probes_per_case {
                    mutator.reseed((&case.name, probe));
                    let (name, object) =
                        (format!("a mutation of {}", case.name), mutator.mutate(&case.object, &message));
                    if !scene.is_in_earlier_namespace(&object) {
                        trial.compare(&scene, &Case { name, object, ..case.clone() });
                    }
                }
            }
        }
        println!("{setup}, cases and mutations with seed {seed}: {}", trial.tally);
        failures
            .extend(trial.tally.failure().into_iter().chain(trial.misattributed).map(|it| format!("{setup}: {it}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

struct Trial<'a> {
    reference: &'a Reference,
    engine: Engine,
    tally: Tally,
    misattributed: Vec<String>,
}

impl Trial<'_> {
    fn compare(&mut self, scene: &Scene, case: &Case) {
        let (reference, mut ours) = (self.reference, support::judge_as_json(&self.engine, case));
        let mut theirs = match &case.old {
            None => reference.create(&case.object),
            Some(old) => scene.with_stored(old, |stored| {
                reference.update(&applied(stored, old, &case.object), stored, &case.subresource, Write::Never)
            }),
        };
        match &mut theirs {
            Some(accepted) if accepted.code < 300 => without_chance(accepted, case.old.is_some(), &mut ours),
            Some(refused) => self.misattributed.extend(attribute(refused, &mut ours).map(|why| {
                format!("{}: {why}\n  server: {}\n  object: {}", case.name, refused.body["message"], case.object)
            })),
            None => {}
        }
        let release = &reference.setup.release;
        let probe = Probe { label: &case.name, release, object: &case.object, old: case.old.as_ref() };
        self.tally.count(&probe, theirs, &ours);
    }
}

/// The server stops at its first refusal, so we must name that plugin and code, and may name more.
/// Leaves of both answers what can be compared field by field.
fn attribute(theirs: &mut Answer, ours: &mut Verdict) -> Option<String> {
    let message = theirs.body["message"].as_str().unwrap_or("");
    let Some((plugin, _)) = PLUGINS.iter().find(|(_, words)| words.iter().any(|words| message.contains(words))) else {
        ours.errors.retain(|error| error.plugin.is_empty());
        return None;
    };
    theirs.body["details"] = Value::Null;
    let code = ours.status()?.code;
    let is_named = ours.errors.iter().any(|error| error.plugin == *plugin);
    (!is_named || code != theirs.code).then(|| format!("wanted {plugin} {}, got {code} {:?}", theirs.code, ours.errors))
}

/// Evens out the token volume's random name, and the sentence that LimitRanger leaves.
fn without_chance(theirs: &mut Answer, is_update: bool, ours: &mut Verdict) {
    if let Some(sentence) = theirs.body.pointer_mut("/metadata/annotations/kubernetes.io~1limit-ranger") {
        *sentence = compare::UNKNOWN.into();
    }
    let volumes = theirs.body["spec"]["volumes"].as_array().into_iter().flatten();
    let mut names = volumes.filter_map(|volume| volume["name"].as_str());
    if let (Some(name), Some(normalized)) = (names.find(|name| name.starts_with(TOKEN_VOLUME)), &mut ours.normalized) {
        *normalized = normalized.replace(&format!("{TOKEN_VOLUME}xxxxx"), name);
    }
    // An old manifest lacks what admission gave the stored object, so only the outcome can be compared.
    if let Some(normalized) = ours.normalized.as_mut().filter(|_| is_update) {
        *normalized = theirs.body.to_string();
    }
}
