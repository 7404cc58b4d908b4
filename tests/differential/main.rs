//! kubeverdict against a real kube-apiserver. `docs/conformance.md` gives the method and the command.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test stops at what it cannot go on without")]

mod admission;
#[path = "../support/apiserver.rs"]
#[allow(dead_code, reason = "the benchmark uses the rest")]
mod apiserver;
mod compare;
mod dependents;
mod known;
mod kubectl;
mod openapi;
mod permissions;
#[path = "../support/rbac.rs"]
mod rbac;
mod reference;
mod scene;
mod sentinel;
#[path = "../support/mod.rs"]
mod support;
mod tally;
#[path = "../support/texts.rs"]
mod texts;
mod updates;

use std::{collections::BTreeMap, env};

use kubeverdict::{Engine, Input};
use prost_reflect::MessageDescriptor;
use serde_json::{Value, json};

use apiserver::Setup;
use compare::Probe;
use reference::{Reference, Write};
use support::{
    cases::Case,
    draw,
    mutate::{self, Mutator},
};
use tally::Tally;

const PROBES_PER_OBJECT: usize = 10;

#[test]
#[ignore = "needs kube-apiserver and etcd on PATH"]
fn agrees_with_each_api_server() {
    let setting = |name: &str, default: u64| env::var(name).map_or(default, |text| text.parse().unwrap());
    let (seed, probes) = (setting("SEED", 1), setting("PROBES", 4000) as usize);
    let (engine, cases) = (Engine::new(), support::cases::load());
    let mut failures = Vec::new();
    for setup in Setup::chosen("1.30,1.34") {
        let reference = Reference::start(setup.clone());
        let drift = openapi::differences(&reference.server, &engine, &setup.release);
        failures.extend(drift.iter().map(|difference| format!("{setup}, OpenAPI: {difference}")));

        let replay_whole = |case: Case| (!updates::sends(&case)).then(|| replay(&reference, &[case]));
        failures.extend(known::stale_entries(&setup, replay_whole));

        // Whatever features a case needs, its verdict must be the server's on every release.
        let is_confirmable = |case: &&Case| {
            case.unconfirmed.is_none() && case.own_release().is_none() && case.options["admission"] != true
        };
        let target = json!({"kubernetesVersion": setup.release, "featureGates": setup.gates});
        let on_this_server = |case: &Case| case.with_options(&json!({"featureGates": null})).with_options(&target);
        let cases: Vec<_> = cases.iter().filter(is_confirmable).map(on_this_server).collect();
        for (what, tally) in [
            ("replayed cases".to_owned(), replay(&reference, &cases)),
            (format!("mutations with seed {seed}"), mutate(&reference, &engine, cases, seed, probes)),
        ] {
            println!("{setup}, {what}: {tally}");
            failures.extend(tally.failure().map(|failure| format!("{setup}, {what}: {failure}")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn replay(reference: &Reference, cases: &[Case]) -> Tally {
    let mut tally = Tally::default();
    for group in cases.chunk_by(|a, b| a.crds == b.crds) {
        let engine = support::engine_with(&group[0].crds);
        group[0].crds.iter().for_each(|path| reference.install(path));
        for case in group.iter().filter(|case| reference.serves(&case.object)) {
            let mut theirs = match &case.old {
                None => reference.create(&case.object),
                Some(old) => reference.with_stored(old, !case.subresource.is_empty(), |stored| {
                    reference.update(&applied(stored, old, &case.object), stored, &case.subresource, Write::IfNeeded)
                }),
            };
            // Without the cluster's ranges, kubeverdict cannot know its IP families.
            if case.options["cluster"]["serviceCidrs"].is_null()
                && let Some(families) = theirs.as_mut().and_then(|answer| answer.body.pointer_mut("/spec/ipFamilies"))
                && case.object["spec"]["ipFamilies"] != *families
            {
                *families = compare::UNKNOWN.into();
            }
            let probe = Probe {
                label: &case.name,
                release: &reference.setup.release,
                object: &case.object,
                old: case.old.as_ref(),
            };
            tally.count(&probe, theirs, &support::judge_as_json(&engine, case));
        }
    }
    tally
}

/// The stored object with the change from `old` to `new` made on it, as `kubectl apply` would.
fn applied(stored: &Value, old: &Value, new: &Value) -> Value {
    match (stored, new) {
        _ if old == new => stored.clone(),
        (Value::Object(stored), Value::Object(new)) => {
            let untouched = stored.iter().filter(|(key, _)| old.get(key).is_none() && !new.contains_key(*key));
            let changed = |(key, value): (&String, _)| match stored.get(key) {
                Some(kept) => (key.clone(), applied(kept, &old[key], value)),
                None => (key.clone(), value.clone()),
            };
            untouched.map(|(key, value)| (key.clone(), value.clone())).chain(new.iter().map(changed)).collect()
        }
        (Value::Array(stored), Value::Array(new)) if stored.len() == new.len() => {
            stored.iter().zip(new).enumerate().map(|(index, (stored, new))| applied(stored, &old[index], new)).collect()
        }
        _ => new.clone(),
    }
}

/// The small valid cases, by their message.
fn parents(examples: &[(Case, MessageDescriptor)]) -> BTreeMap<&str, Vec<&(Case, MessageDescriptor)>> {
    let mut parents = BTreeMap::<_, Vec<_>>::new();
    for example in examples.iter().filter(|(case, _)| case.errors.is_empty() && case.object.to_string().len() < 4000) {
        parents.entry(example.1.full_name()).or_default().push(example);
    }
    parents
}

/// The case that a kind mutates in its nth turn.
fn parent_in_turn<'a>(kin: &[&'a (Case, MessageDescriptor)], seed: u64, turn: usize) -> &'a (Case, MessageDescriptor) {
    kin.iter().min_by_key(|(case, _)| draw::rank(seed, (turn, &case.name))).unwrap()
}

/// Takes the kinds in turn. Two turns in three are creates, and the third is updates of a stored object.
fn mutate(reference: &Reference, engine: &Engine, cases: Vec<Case>, seed: u64, probes: usize) -> Tally {
    let examples = mutate::examples(engine, cases.into_iter().filter(|case| reference.serves(&case.object)));
    let parents = parents(&examples);
    let (mut mutator, mut tally) = (Mutator::new(seed, &examples), Tally::default());
    let (options, release) = (support::options(&reference.setup.options()), &reference.setup.release);
    mutator.release = release.parse().unwrap();
    let mut count = |object: &Value, old: Option<&Value>, theirs| {
        let text = object.to_string();
        let ours = match old {
            Some(old) => {
                engine.validate_update(Input::Manifest(&text), Input::Manifest(&old.to_string()), "", &options)
            }
            None => engine.validate(Input::Manifest(&text), &options),
        };
        tally.count(&Probe { label: "a mutation", release, object, old }, theirs, &ours.unwrap());
    };
    for (round, kin) in parents.values().cycle().take(probes / PROBES_PER_OBJECT).enumerate() {
        let turn = round / parents.len();
        let (parent, message) = parent_in_turn(kin, seed, turn);
        let mut mutation = |object: &Value, probe: usize| {
            mutator.reseed((&parent.name, turn, probe));
            mutator.mutate(object, message)
        };
        if turn % 3 < 2 {
            for probe in 0..PROBES_PER_OBJECT {
                let object = mutation(&parent.object, probe);
                count(&object, None, reference.create(&object));
            }
            continue;
        }
        reference.with_stored(&parent.object, false, |stored| {
            for probe in 0..PROBES_PER_OBJECT {
                let object = mutation(stored, probe);
                count(&object, Some(stored), reference.update(&object, stored, "", Write::Never));
            }
            Some(())
        });
    }
    tally
}

#[test]
fn a_new_case_leaves_the_probes_of_the_others_alone() {
    let engine = Engine::new();
    let pods = support::cases_at_home(&engine).into_iter().filter(|case| case.object["kind"] == "Pod");
    let examples = mutate::examples(&engine, pods.filter(|case| case.errors.is_empty()));
    let probes = |examples| {
        let (mut mutator, parents) = (Mutator::new(1, examples), parents(examples));
        let probe = |turn| {
            let (parent, message) = parent_in_turn(parents.values().next().unwrap(), 1, turn);
            mutator.reseed((&parent.name, turn));
            mutator.mutate(&parent.object, message)
        };
        (0..100).map(probe).collect::<Vec<_>>()
    };
    let changed = probes(&examples).into_iter().zip(probes(&examples[1..])).filter(|(all, fewer)| all != fewer).count();
    assert!(changed < 10, "{changed} of 100 probes changed");
}
