//! The commands, and which one runs.

use std::{
    env,
    ffi::OsString,
    io::{self, Write},
    process::ExitCode,
};

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser, Subcommand, builder::BoolishValueParser};

use super::{
    check,
    console::{Exit, print},
    kinds, render,
    safety::printable,
    settings_flags::Given,
    upgrade, usage,
};

/// Tells, with no cluster, whether Kubernetes would accept an object or a change, and which fields are wrong.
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
    Serve(Box<super::serve::Serve>),
    /// Judge a change to a repository, or the manifests in files, folders or standard input
    Check(Box<check::Check>),
    /// Tell what breaks, and what changes, for manifests or live objects from one release to another
    Upgrade(Box<upgrade::Upgrade>),
    /// Print the objects that a repository deploys, as YAML
    Render(Box<render::Render>),
    /// Write what verdicts depend on in a cluster, for `check --state`
    #[cfg(feature = "snapshot")]
    Snapshot(super::snapshot::Snapshot),
    /// List the kinds that can be judged
    Kinds(Box<kinds::Kinds>),
    /// Print the script that completes commands and flags in a shell
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// The exit code of a command that could not do its work. It is also clap's for a usage error.
const TROUBLE: u8 = 2;

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        writeln!(io::stderr(), "error: {}", printable(&error.to_string())).ok();
        ExitCode::from(TROUBLE)
    })
}

fn program() -> clap::Command {
    let program = Cli::command().mut_subcommand("upgrade", |command| command.mut_args(upgrade::without_replaced));
    let program = program.mut_subcommand("render", |command| command.mut_args(render::without_idle));
    program.mut_subcommands(|command| command.mut_args(as_ci_sets_it))
}

fn run() -> Exit {
    let (arguments, mut program): (Vec<OsString>, _) = (env::args_os().collect(), program());
    let matches = match program.try_get_matches_from_mut(&arguments) {
        Err(error)
            if error.use_stderr()
                && let Some(advice) = usage::kubeconform_flag(&arguments) =>
        {
            return Err(advice.into());
        }
        parsed => parsed.unwrap_or_else(|error| usage::printable(error).exit()),
    };
    let given = Given { program: &program, matches: &matches };
    match Cli::from_arg_matches(&matches)?.command {
        #[cfg(feature = "server")]
        Command::Serve(serve) => serve.run(),
        Command::Check(check) => check.run(given),
        Command::Upgrade(upgrade) => upgrade.run(given),
        Command::Render(render) => render.run(given),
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
