//! Whether time and memory grow in step with the input: every list and map of the test cases, and the documents of a
//! bundle, at two sizes. `docs/operations.md` has the result.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a benchmark stops at what it cannot go on without")]

#[path = "../tests/support/mod.rs"]
mod support;

use std::{collections::HashSet, process::ExitCode, sync::LazyLock, time::Instant};

use kubeverdict::{Bundle, Engine, Input, Source};
use peak_alloc::PeakAlloc;
use serde_json::Value;

use support::cases::Case;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

const SIZES: [usize; 2] = [1_000, 10_000];

/// Ten times the input takes about 13 times as long to sort, and 100 times as long to compare in pairs.
const SUSPECT: f64 = 30.0;

/// The members that tell one item of a list from another.
const IDENTITIES: [&str; 8] = ["name", "key", "path", "mountPath", "devicePath", "port", "containerPort", "hostPort"];

/// The JSON names of the members that are maps.
static MAPS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let fields = support::PROTOS.all_messages().flat_map(|message| message.fields().collect::<Vec<_>>());
    fields.filter(|field| field.is_map()).map(|field| field.json_name().to_owned()).collect()
});

/// What ten times the input costs, as a multiple.
struct Growth {
    of: String,
    time: f64,
    memory: f64,
}

fn main() -> ExitCode {
    let (mut growths, mut seen) = (Vec::new(), HashSet::new());
    let cases = support::cases::load();
    for group in cases.chunk_by(|a, b| a.crds == b.crds) {
        let engine = support::engine_with(&group[0].crds);
        for case in group.iter().filter(|case| case.object.to_string().len() < 4000) {
            let (kind, all) =
                (format!("{} {}", case.object["apiVersion"], case.object["kind"]), collections(&case.object, ""));
            // One at a time, and then side by side, as when each mount is looked for among the volumes.
            let is_innermost = |outer: &&String| !all.iter().any(|inner| inner.starts_with(&format!("{outer}/")));
            let together = all.iter().filter(is_innermost).cloned().collect();
            for pointers in all.iter().map(|pointer| vec![pointer.clone()]).chain([together]) {
                let of = format!("{} {}", kind.replace('"', ""), pointers.join(" "));
                if !pointers.is_empty() && seen.insert(of.clone()) {
                    growths.extend(of_object(of, &engine, case, &pointers));
                }
            }
        }
    }
    growths.extend(cases.iter().filter(|case| seen.insert(case.object["kind"].to_string())).map(of_bundle));

    growths.sort_by(|a, b| b.time.total_cmp(&a.time));
    let most_memory = growths.iter().map(|growth| growth.memory).fold(0.0, f64::max);
    println!("{} inputs, each at {SIZES:?} items. Those whose time grows most:", growths.len());
    for Growth { of, time, memory } in growths.iter().take(15) {
        println!("  time {time:.1}x, memory {memory:.1}x: {of}");
    }
    println!("Time grows {:.1}x at the median, and memory at most {most_memory:.1}x.", growths[growths.len() / 2].time);
    if growths[0].time.max(most_memory) < SUSPECT { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// A create and an update, unless the larger object is over a limit.
fn of_object(of: String, engine: &Engine, case: &Case, pointers: &[String]) -> Option<Growth> {
    let texts = SIZES.map(|size| {
        let mut object = case.object.clone();
        pointers.iter().for_each(|pointer| grow(object.pointer_mut(pointer).unwrap(), size));
        object.to_string()
    });
    let options = support::options(&case.options);
    let is_read = !engine.validate(Input::Manifest(&texts[1]), &options).ok()?.object.kind.is_empty();
    is_read.then(|| {
        measure(of, &texts, |text| {
            let object = Input::Manifest(text);
            drop((engine.validate(object, &options), engine.validate_update(object, object, "", &options)));
        })
    })
}

/// Objects of one kind in one source, each paired with its old self.
fn of_bundle(case: &Case) -> Growth {
    let (engine, options) = (support::engine_with(&case.crds), support::options(&case.options));
    let texts = SIZES.map(|size| {
        let mut object = case.object.clone();
        let named = |index| {
            object["metadata"]["name"] = format!("object-{index}").into();
            format!("{object}\n")
        };
        (0..size).map(named).collect()
    });
    measure(format!("a bundle of {}", case.object["kind"]), &texts, |text| {
        let sources = [Source { name: "", text }];
        let mut bundle = Bundle::new(&sources);
        bundle.old_sources = &sources;
        drop(engine.validate_bundle(&bundle, &options).unwrap());
    })
}

/// A suspect is timed again, since one slow run may be the machine's doing.
fn measure(of: String, texts: &[String; 2], work: impl Fn(&str)) -> Growth {
    let cost = |text: &String| {
        let (before, started) = (ALLOCATOR.current_usage(), Instant::now());
        ALLOCATOR.reset_peak_usage();
        work(text);
        (started.elapsed().as_secs_f64(), (ALLOCATOR.peak_usage() - before) as f64)
    };
    let [mut small, mut large] = texts.each_ref().map(cost);
    for _ in 0..2 {
        if large.0 / small.0 > SUSPECT / 2.0 {
            (small.0, large.0) = (small.0.min(cost(&texts[0]).0), large.0.min(cost(&texts[1]).0));
        }
    }
    Growth { of, time: large.0 / small.0, memory: large.1 / small.1 }
}

/// The pointer of each list, and of each map that has an item to copy.
fn collections(value: &Value, pointer: &str) -> Vec<String> {
    let (is_collection, members): (_, Vec<_>) = match value {
        Value::Array(items) => {
            (!items.is_empty(), items.first().map(|first| ("0".to_owned(), first)).into_iter().collect())
        }
        Value::Object(members) => {
            let is_map = pointer.rsplit('/').next().is_some_and(|name| MAPS.contains(name)) && !members.is_empty();
            (is_map, members.iter().map(|(key, member)| (key.replace('~', "~0").replace('/', "~1"), member)).collect())
        }
        _ => return Vec::new(),
    };
    let inner = members.into_iter().flat_map(|(key, member)| collections(member, &format!("{pointer}/{key}")));
    is_collection.then(|| pointer.to_owned()).into_iter().chain(inner).collect()
}

/// Fills a collection with copies of its first item, which differ where they can.
fn grow(collection: &mut Value, size: usize) {
    match collection {
        Value::Array(items) => {
            let first = items[0].clone();
            items.extend((items.len()..size).map(|index| distinct(&first, index)));
        }
        Value::Object(entries) => {
            let (key, first) = entries.iter().next().map(|(key, first)| (key.clone(), first.clone())).unwrap();
            entries.extend((entries.len()..size).map(|index| (format!("{key}{index}"), first.clone())));
        }
        _ => {}
    }
}

fn distinct(item: &Value, index: usize) -> Value {
    match item {
        Value::String(text) => format!("{text}{index}").into(),
        Value::Number(_) => index.into(),
        Value::Object(members) => {
            let member = |(key, value): (&String, &Value)| {
                (key.clone(), if IDENTITIES.contains(&key.as_str()) { distinct(value, index) } else { value.clone() })
            };
            members.iter().map(member).collect()
        }
        other => other.clone(),
    }
}
