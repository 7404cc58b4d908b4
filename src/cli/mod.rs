//! The command line. It is public only so that the program can call it.

mod check;
mod console;
mod engine_flags;
mod kinds;
mod program;
mod releases;
mod render;
mod report;
mod request;
mod run_flags;
mod safety;
mod schemas;
#[cfg(feature = "server")]
mod serve;
mod settings_flags;
#[cfg(feature = "snapshot")]
mod snapshot;
mod upgrade;
mod usage;
mod warning_flags;

pub use program::main;
