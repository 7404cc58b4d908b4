//! Applies, patches and subresources, against the real server and the real kubectl.

mod send;
mod twist;

use std::{collections::BTreeMap, env};

use kubeverdict::Engine;
use serde_json::{Value, json};

use crate::{
    apiserver::Setup,
    compare::Probe,
    known,
    reference::{Reference, requests},
    support::{
        self,
        cases::{Case, Patch},
        draw, mutate,
    },
    tally::Tally,
};
use send::Cluster;
use twist::Twister;

const PROBES_PER_OBJECT: usize = 8;
/// How many objects of its kind lend values to the probes of one object.
const RELATIVES: usize = 4;
/// The server would call out for them, or its own controllers write to them while they are probed.
const LEFT_OUT: &[&str] =
    &["APIService", "CustomResourceDefinition", "FlowSchema", "Namespace", "PriorityLevelConfiguration", "ServiceCIDR"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Topic {
    ServerSide,
    TwoManagers,
    ClientSide,
    Patches,
    Scale,
    PodParts,
}

#[test]
#[ignore = "needs kube-apiserver, etcd and kubectl on PATH"]
fn updates_agree_with_each_api_server() {
    let setting = |name: &str, default: u64| env::var(name).map_or(default, |text| text.parse().unwrap());
    let (seed, probes) = (setting("SEED", 1), setting("UPDATE_PROBES", 400) as usize);
    let mut failures = Vec::new();
    for setup in Setup::chosen("1.34") {
        let cluster = Cluster::new(Reference::start(setup.clone()));
        let confirmable = |cases: Vec<Case>| -> Vec<_> {
            let is_plain = |case: &&Case| case.unconfirmed.is_none() && case.own_release().is_none();
            cases.iter().filter(is_plain).map(|case| case.with_options(&setup.options())).collect()
        };
        let (cases, others) = (confirmable(support::cases::load_updates()), confirmable(support::cases::load()));
        let mut definitions: Vec<_> = cases.iter().chain(&others).flat_map(|case| case.crds.clone()).collect();
        definitions.sort();
        definitions.dedup();
        definitions.iter().for_each(|path| cluster.reference.install(path));
        let run = Run { engine: support::engine_with(&definitions), cluster };

        failures.extend(known::stale_entries(&setup, |case| sends(&case).then(|| run.replay(&[case]))));
        let mut report = |what: String, tally: Tally| {
            println!("{setup}, {what}: {tally}");
            failures.extend(tally.failure().map(|failure| format!("{setup}, {what}: {failure}")));
        };
        report("replayed updates".into(), run.replay(&cases));
        let examples = mutate::examples(&run.engine, others.iter().cloned());
        let objects = run.parents(cases.iter().chain(&others));
        let mut twister = Twister::new(seed, &examples);
        use Topic::*;
        for topic in [ServerSide, TwoManagers, ClientSide, Patches, Scale, PodParts] {
            if env::var("TOPICS").is_ok_and(|topics| !topics.contains(&format!("{topic:?}"))) {
                continue;
            }
            // Each run of kubectl takes as long as thirty requests, and a Scale has one field.
            let probes = if matches!(topic, ClientSide | Scale) { probes / 5 } else { probes };
            report(format!("{topic:?} with seed {seed}"), run.explore(topic, &objects, &mut twister, probes));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Whether a case is of the sort that only this part can send.
pub fn sends(case: &Case) -> bool {
    case.patch.is_some() || case.options["apply"].is_string() || !["", "status"].contains(&&*case.subresource)
}

struct Run {
    engine: Engine,
    cluster: Cluster,
}

impl Run {
    fn replay(&self, cases: &[Case]) -> Tally {
        let mut tally = Tally::default();
        for case in cases {
            let stored = case.old.as_ref().map(|old| self.cluster.store(case, old));
            assert!(stored.as_ref().is_none_or(Option::is_some), "{}: the old object is refused", case.name);
            self.compare(&mut tally, case);
            stored.flatten().inspect(|stored| self.cluster.reference.remove(stored));
        }
        tally
    }

    fn compare(&self, tally: &mut Tally, case: &Case) {
        let mut ours = support::judge_as_json(&self.engine, case);
        // kubectl sends nothing for a manifest that has not changed, so it hears no warning.
        if case.options["apply"] == "APPLY_CLIENT_SIDE" && case.old.as_ref() == Some(&case.object) {
            ours.warnings.clear();
        }
        let label = format!("{} {} {}", case.name, case.subresource, case.options["apply"]);
        let object = case
            .patch
            .as_ref()
            .map_or_else(|| case.object.clone(), |patch| json!({"kind": case.object["kind"], "patch": patch}));
        let probe = Probe {
            label: &label,
            release: &self.cluster.reference.setup.release,
            object: &object,
            old: case.old.as_ref(),
        };
        tally.count(&probe, self.cluster.ask(case, &ours), &ours);
    }

    /// The small valid objects of the cases, by kind.
    fn parents<'c>(&self, cases: impl Iterator<Item = &'c Case>) -> Vec<Vec<&'c Case>> {
        let mut parents = BTreeMap::<_, Vec<_>>::new();
        for case in cases.filter(|case| case.errors.is_empty() && case.old.is_none()) {
            let (object, kind) = (&case.object, case.object["kind"].as_str().unwrap_or(""));
            let is_plain = object["metadata"].as_object().is_some_and(|metadata| {
                metadata.contains_key("name")
                    && metadata.keys().all(|key| ["name", "labels", "annotations"].contains(&&**key))
            });
            let is_small = object.to_string().len() < 2000 && object["status"].is_null();
            if is_plain
                && is_small
                && !LEFT_OUT.contains(&kind)
                && requests(object).is_empty()
                && self.cluster.reference.serves(object)
            {
                parents.entry((object["apiVersion"].to_string(), kind)).or_default().push(case);
            }
        }
        parents.into_values().collect()
    }

    fn explore(&self, topic: Topic, parents: &[Vec<&Case>], twister: &mut Twister, probes: usize) -> Tally {
        let can_be_scaled = |object: &Value| {
            self.engine.kinds().any(|kind| {
                object["kind"] == kind.kind
                    && object["apiVersion"] == kind.api_version
                    && kind.subresources.contains(&"scale")
            })
        };
        // Kinds with more cases have more fields, so they come up more often, though less than in proportion.
        let fitting = parents.iter().filter(|kin| match topic {
            Topic::Scale => can_be_scaled(&kin[0].object),
            Topic::PodParts => kin[0].object["kind"] == "Pod",
            _ => true,
        });
        let tickets: Vec<_> = fitting.flat_map(|kin| (0..kin.len().isqrt()).map(move |ticket| (kin, ticket))).collect();
        let mut tally = Tally::default();
        for round in 0..probes.div_ceil(PROBES_PER_OBJECT) {
            twister.reseed((topic as u8, round));
            let draw = twister.rng().u64(..);
            let rank = |(kin, ticket): &&(&Vec<&Case>, usize)| {
                draw::rank(draw, (&kin[0].object["apiVersion"], &kin[0].object["kind"], ticket))
            };
            let mut kin = tickets.iter().min_by_key(rank).unwrap().0.clone();
            kin.sort_by_cached_key(|case| draw::rank(draw, &case.name));
            let parent = kin[0];
            let kin: Vec<_> = kin.iter().take(1 + RELATIVES).map(|case| &case.object).collect();
            let side = match topic {
                Topic::ServerSide | Topic::TwoManagers => json!("APPLY_SERVER_SIDE"),
                Topic::ClientSide => json!("APPLY_CLIENT_SIDE"),
                _ => Value::Null,
            };
            let mut options = self.cluster.reference.setup.options();
            options["apply"] = side;
            let plain = Case { name: "a twist".into(), options, ..parent.clone() };
            let first = if topic == Topic::PodParts {
                twister.with_resources(&plain.object)
            } else {
                twister.twist(&plain.object, &kin)
            };
            let store = |old: &Value| Some((old.clone(), self.cluster.store(&plain, old)?));
            let Some((mut old, mut stored)) = store(&first).or_else(|| store(&plain.object)) else { continue };
            if topic == Topic::TwoManagers || topic == Topic::ClientSide && twister.rng().bool() {
                (0..3).for_each(|_| stored = self.cluster.edit(&stored, &twister.twist(&stored, &kin)));
                old = stored.clone();
            } else if plain.options["apply"].is_null() && twister.rng().bool() {
                old = stored.clone();
            }
            for index in 0..PROBES_PER_OBJECT {
                twister.reseed((draw, &parent.name, index));
                let case = Case { old: Some(old.clone()), ..plain.clone() };
                self.compare(&mut tally, &probe(topic, case, &stored, &kin, twister));
            }
            self.cluster.reference.remove(&stored);
        }
        tally
    }
}

/// Makes of `case`, which has an old object, one request on the topic.
fn probe(topic: Topic, mut case: Case, stored: &Value, kin: &[&Value], twister: &mut Twister) -> Case {
    match topic {
        Topic::ServerSide | Topic::TwoManagers | Topic::ClientSide => {
            case.object = twister.twist(&case.object, kin);
            case.options["forceConflicts"] = (topic == Topic::TwoManagers && twister.rng().u8(..4) == 0).into();
        }
        Topic::Patches => case.patch = Some(twister.patch(&case.object, kin)),
        Topic::Scale => {
            case.subresource = "scale".into();
            let replicas = twister.pick(json!([0, 1, 7, -1, 2147483647, 1.5, "2", null]));
            let metadata = json!({"name": stored["metadata"]["name"]});
            case.object = json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": metadata, "spec": {"replicas": replicas}});
            case.patch = twister.rng().bool().then(|| Patch::Merge(json!({"spec": {"replicas": replicas}})));
        }
        Topic::PodParts => {
            let is_resize = twister.rng().u8(..3) > 0;
            case.subresource = if is_resize { "resize" } else { "ephemeralcontainers" }.into();
            let pod = case.old.clone().unwrap();
            case.object = if is_resize { twister.with_resources(&pod) } else { twister.with_ephemeral_container(&pod) };
            if twister.rng().u8(..4) == 0 {
                case.object = twister.twist(&case.object, kin);
            }
        }
    }
    case
}
