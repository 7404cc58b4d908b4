//! kubeverdict beside the programs that it stands in for, in one run. `docs/performance.md` explains.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a benchmark stops at what it cannot go on without")]

#[path = "../../tests/support/apiserver.rs"]
#[allow(dead_code, reason = "the differential test uses the rest")]
mod apiserver;
mod baseline;
mod controller;
mod empty;
mod groups;
mod load;
mod objects;
mod program;
mod report;
mod repository;
mod rounds;
mod service;
mod snapshot;
mod usage;

use std::{env, process::ExitCode};

use groups::GROUPS;

/// The same as the program's, for the empty servers.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [mode, address] = &arguments[..]
        && [empty::VALIDATOR, empty::AUTHORIZER].contains(&mode.as_str())
    {
        empty::serve(mode, address);
        return ExitCode::SUCCESS;
    }
    let names = GROUPS.map(|(name, _)| name);
    if let Some(unknown) = arguments.iter().find(|argument| !names.contains(&argument.as_str())) {
        eprintln!("There is no group {unknown:?}. Choose from: {}", names.join(" "));
        return ExitCode::FAILURE;
    }
    if rounds::IS_TRIAL {
        println!("This build is not optimized, so the run is cut short and its figures mean nothing.\n");
    }
    report::heading();
    for (name, measure) in GROUPS {
        if arguments.is_empty() || arguments.iter().any(|argument| argument == name) {
            measure();
        }
    }
    ExitCode::SUCCESS
}
