//! The command line. It is public only so that the program can call it.

mod engine_flags;
mod files;
mod kinds;
mod releases;
mod schemas;
#[cfg(feature = "server")]
mod serve;
#[cfg(feature = "snapshot")]
mod snapshot;

use std::{
    env,
    error::Error,
    ffi::OsString,
    fmt::Display,
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser, Subcommand, builder::BoolishValueParser};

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
    #[cfg(feature = "server")]
    Serve(Box<serve::Serve>),
    /// Write what verdicts depend on in a cluster, for `check --state`
    #[cfg(feature = "snapshot")]
    Snapshot(snapshot::Snapshot),
    /// List the kinds that can be judged
    Kinds(kinds::Kinds),
    /// Print the script that completes commands and flags in a shell
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// How a command ended. An error is printed as one line.
type Exit = Result<ExitCode, Box<dyn Error>>;

/// The exit code of a command that could not do its work. It is also clap's for a usage error.
const TROUBLE: u8 = 2;

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        writeln!(io::stderr(), "error: {}", error).ok();
        ExitCode::from(TROUBLE)
    })
}

fn program() -> clap::Command {
    Cli::command().mut_subcommands(|command| command.mut_args(as_ci_sets_it))
}

fn run() -> Exit {
    match Cli::from_arg_matches(&program().get_matches())?.command {
        #[cfg(feature = "server")]
        Command::Serve(serve) => serve.run(),
        #[cfg(feature = "snapshot")]
        Command::Snapshot(snapshot) => snapshot.run(),
        Command::Kinds(kinds) => kinds.run(),
        Command::Completions { shell } => completions(shell),
    }
}

/// An empty variable counts as unset, and a switch's variable also takes 1, 0, yes and no.
fn as_ci_sets_it(flag: Arg) -> Arg {
    match flag.get_env().and_then(env::var_os) {
        Some(value) if value.is_empty() => flag.env(None),
        Some(_) if matches!(flag.get_action(), ArgAction::SetTrue) => flag.value_parser(BoolishValueParser::new()),
        _ => flag,
    }
}

fn completions(shell: clap_complete::Shell) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut program(), "kubeverdict", &mut script);
    print(|out| out.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    })
}

/// For what concerns the whole run, and no object.
fn warn(why: impl Display) {
    // The service has a log, which never blocks a reload.
    #[cfg(feature = "server")]
    if tracing::dispatcher::has_been_set() {
        return tracing::warn!("{why}");
    }
    writeln!(io::stderr(), "warning: {why}").ok();
}
