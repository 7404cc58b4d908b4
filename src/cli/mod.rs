//! The command line. It is public only so that the program can call it.

mod engine_flags;
mod serve;

use std::{error::Error, process::ExitCode};

use clap::{Parser, Subcommand};

/// Tells, with no cluster, whether Kubernetes would accept an object or an update, and which fields are wrong.
#[derive(Parser)]
#[command(name = "kubeverdict", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the gRPC and HTTP service
    Serve(Box<serve::Serve>),
}

/// How a command ended. An error is printed as one line.
type Exit = Result<ExitCode, Box<dyn Error>>;

/// The exit code of a command that could not do its work. It is also clap's for a usage error.
const TROUBLE: u8 = 2;

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let exit = match Cli::parse().command {
        Command::Serve(serve) => serve.run(),
    };
    exit.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(TROUBLE)
    })
}
