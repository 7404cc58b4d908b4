//! kubeverdict against a real kube-apiserver. `docs/conformance.md` gives the method and the command.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test stops at what it cannot go on without")]

#[path = "../support/apiserver.rs"]
#[allow(dead_code, reason = "the benchmark uses the rest")]
mod apiserver;
mod compare;
mod openapi;
mod reference;
#[path = "../support/mod.rs"]
mod support;

use std::{collections::BTreeMap, env};

use kubeverdict::Engine;
use prost_reflect::MessageDescriptor;
use serde_json::Value;

use compare::Tally;
use reference::{Reference, Write};
use support::{
    cases::Case,
    mutate::{self, Mutator},
};

const PROBES_PER_OBJECT: usize = 10;

#[test]
#[ignore = "needs kube-apiserver and etcd on PATH"]
fn agrees_with_the_api_server() {
    let setting = |name: &str, default: u64| env::var(name).map_or(default, |text| text.parse().unwrap());
    let (seed, probes) = (setting("SEED", 1), setting("PROBES", 10_000) as usize);
    let (engine, reference) = (Engine::new(), Reference::start());

    let drift = openapi::differences(&reference.server, &engine);
    assert!(drift.is_empty(), "the protos differ from the server's OpenAPI:\n{}", drift.join("\n"));

    let is_confirmable = |case: &Case| case.unconfirmed.is_none() && case.options["kubernetesVersion"].is_null();
    let cases: Vec<_> = support::cases::load().into_iter().filter(is_confirmable).collect();
    let replayed = replay(&reference, &cases);
    println!("replayed cases: {replayed}");
    let mutated = mutate(&reference, &engine, cases, seed, probes);
    println!("mutations with seed {seed}: {mutated}");

    assert!(replayed.compared > 0 && replayed.exact == replayed.compared, "some cases are not the server's verdict");
    assert!(
        mutated.share(mutated.same_outcome) >= 99.7 && mutated.share(mutated.exact) >= 99.0,
        "agreement is too low"
    );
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
            {
                families.take();
            }
            tally.count(&case.name, theirs, &support::judge_as_json(&engine, case));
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

/// Takes the kinds in turn. Two rounds in three are creates, and the third is updates of a stored object.
fn mutate(reference: &Reference, engine: &Engine, cases: Vec<Case>, seed: u64, probes: usize) -> Tally {
    let examples = mutate::examples(engine, cases.into_iter().filter(|case| reference.serves(&case.object)));
    let mut parents = BTreeMap::<&str, Vec<(&Value, &MessageDescriptor)>>::new();
    for (case, message) in
        examples.iter().filter(|(case, _)| case.errors.is_empty() && case.object.to_string().len() < 4000)
    {
        parents.entry(message.full_name()).or_default().push((&case.object, message));
    }

    let (mut mutator, mut tally) = (Mutator::new(seed, &examples), Tally::default());
    for round in 0..probes / PROBES_PER_OBJECT {
        let (parent, message) = *mutator.rng.choice(parents.values().nth(round % parents.len()).unwrap()).unwrap();
        if round / parents.len() % 3 < 2 {
            for _ in 0..PROBES_PER_OBJECT {
                let object = mutator.mutate(parent, message);
                tally.count(&object.to_string(), reference.create(&object), &compare::ours(engine, &object, None));
            }
            continue;
        }
        reference.with_stored(parent, false, |stored| {
            for _ in 0..PROBES_PER_OBJECT {
                let object = mutator.mutate(stored, message);
                let theirs = reference.update(&object, stored, "", Write::Never);
                tally.count(
                    &format!("{object}\n  from {stored}"),
                    theirs,
                    &compare::ours(engine, &object, Some(stored)),
                );
            }
            Some(())
        });
    }
    tally
}
