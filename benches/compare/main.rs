//! kubeverdict beside kube-apiserver, an empty tonic call and kubeconform, in one run. `docs/performance.md` explains.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a benchmark stops at what it cannot go on without")]

#[path = "../../tests/support/apiserver.rs"]
#[allow(dead_code, reason = "the differential test uses the rest")]
mod apiserver;
mod baseline;
mod empty;
mod files;
mod ghz;
mod load;
mod objects;
mod service;
mod usage;

use std::{env, time::Duration};

use apiserver::ApiServer;
use load::Load;
use objects::Objects;
use service::Service;

/// The same as the program's, for the empty server.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each figure is the median of this many rounds, taken in turns so that drift touches all alike.
const ROUNDS: usize = 5;
const ROUND: Duration = Duration::from_secs(2);

fn main() {
    if let [_, mode, address] = &env::args().collect::<Vec<_>>()[..]
        && mode == empty::MODE
    {
        return empty::serve(address);
    }
    let (mix, route) = (Objects::read("mix.yaml"), Objects::read("route.yaml"));
    println!("{} objects, {} invalid, {} bytes of JSON on average", mix.all.len(), mix.invalid(), mix.mean_bytes());

    let start_up = median((0..ROUNDS).map(|_| Service::kubeverdict(&[]).start_up.as_secs_f64()));
    let ours = Service::kubeverdict(&["--crds", objects::path("route-definition.yaml").to_str().unwrap()]);
    let (theirs, empty) = (ApiServer::start(), Service::empty());
    theirs.install(&objects::read("route-definition.yaml")[0]);

    let loads = [Load::json(&mix), Load::typed(&mix), Load::stream(&mix), Load::bundle(&mix), Load::json(&route)];
    let rounds: Vec<_> = (0..ROUNDS)
        .map(|_| {
            let [json, typed, stream, bundle, custom] = loads.each_ref().map(|load| ours.saturate(load, ROUND));
            let [dry_run, custom_dry_run] = [&mix, &route].map(|objects| baseline::dry_runs(&theirs, objects, ROUND));
            [json, typed, stream, bundle, custom, dry_run, custom_dry_run, empty.saturate(&Load::empty(), ROUND)]
        })
        .collect();
    let [json, typed, stream, bundle, custom, dry_run, custom_dry_run, empty_call] =
        std::array::from_fn(|index| median(rounds.iter().map(|round| round[index].cpu_micros())));

    println!("\n| Measure | kubeverdict | Baseline | Ratio | Goal |\n|---|---|---|---|---|");
    less("CPU per unary verdict, JSON text, against kube-apiserver", json, dry_run, "µs", 50);
    less("CPU per unary verdict, typed, against kube-apiserver", typed, dry_run, "µs", 50);
    times("CPU per unary verdict, JSON text, against an empty tonic call", json, empty_call, "µs");
    times("CPU per unary verdict, typed, against an empty tonic call", typed, empty_call, "µs");
    less("CPU per verdict over `ValidateStream`, against kube-apiserver", stream, dry_run, "µs", 100);
    less("CPU per verdict over `ValidateBundle`, against kube-apiserver", bundle, dry_run, "µs", 100);
    less("CPU per custom object with CEL rules, against kube-apiserver", custom, custom_dry_run, "µs", 15);

    let rate = median(rounds.iter().map(|round| round[0].per_second())) / 2.0;
    let pair = |_| [ours.p99_micros(&loads[0], rate, ROUND), empty.p99_micros(&Load::empty(), rate, ROUND)];
    let pairs: Vec<_> = (0..ROUNDS).map(pair).collect();
    let [p99, empty_p99] = std::array::from_fn(|index| median(pairs.iter().map(|pair| pair[index])));
    times(
        &format!("p99 latency at half of the highest rate ({rate:.0} a second), against the empty call"),
        p99,
        empty_p99,
        "µs",
    );

    let [memory, their_memory] = [&ours.process, &theirs.process].map(usage::resident_mebibytes);
    less("Resident memory after the run, against kube-apiserver", memory, their_memory, "MiB", 10);
    less(
        "Time to the first verdict, against kube-apiserver",
        start_up * 1e3,
        theirs.start_up.as_secs_f64() * 1e3,
        "ms",
        50,
    );

    let folder = files::Folder::write(&mix, &theirs);
    drop(theirs);
    let runs: Vec<_> = (0..3).map(|_| [folder.check(), folder.kubeconform()]).collect();
    let [check, kubeconform] = std::array::from_fn(|index| median(runs.iter().map(|run| run[index].cpu_micros())));
    let cores = median(runs.iter().map(|run| run[0].busy_cores()));
    less(&format!("CPU per file of `check` ({cores:.1} cores busy), against kubeconform"), check, kubeconform, "µs", 5);

    println!("\n{}", ghz::run(&ours));
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn less(measure: &str, ours: f64, baseline: f64, unit: &str, goal: u32) {
    println!("| {measure} | {ours:.1} {unit} | {baseline:.0} {unit} | {:.1}x less | {goal}x less |", baseline / ours);
}

fn times(measure: &str, ours: f64, baseline: f64, unit: &str) {
    println!("| {measure} | {ours:.1} {unit} | {baseline:.1} {unit} | {:.2}x | at most 2x |", ours / baseline);
}
