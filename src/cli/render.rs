//! `kubeverdict render`: the objects that would be sent.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{Arg, Args};

use super::{
    console::{Exit, print, while_busy},
    run_flags::RunFlags,
    safety::printable,
    settings_flags::{FromSettings, Given},
};
use crate::repository::review::Rendering;

/// The flags of `check` that change what is rendered, beside those of the heading Repository.
const IN_USE: [&str; 11] = [
    "paths",
    "show_secrets",
    "namespace",
    "skip",
    "exclude",
    "config",
    "no_config",
    "kubernetes_version",
    "crds",
    "state",
    "help",
];

#[derive(Args)]
pub struct Render {
    /// Print the values of Secrets, which are otherwise replaced
    #[arg(long)]
    show_secrets: bool,

    #[command(flatten)]
    flags: RunFlags,
}

pub fn without_idle(flag: Arg) -> Arg {
    if IN_USE.contains(&flag.get_id().as_str()) || flag.get_help_heading() == Some("Repository") {
        flag
    } else {
        flag.hide(true).env(None)
    }
}

impl Render {
    pub fn run(self, given: Given) -> Exit {
        let mut flags = self.flags;
        let settings = FromSettings::read(&mut flags, given)?;
        flags.complete()?;
        let release = flags.engine.take_releases(None).and_then(|list| list.0.first().copied());
        let request = flags.request(&settings)?;
        let Rendering { documents, gaps } =
            while_busy("rendering", || Rendering::of(&request, release, self.show_secrets))?;
        if documents.is_empty() && gaps.is_empty() {
            return Err("no input: there is no manifest to render".into());
        }
        print(|out| {
            documents.iter().try_for_each(|it| write!(out, "---\n# {}\n{}", printable(&it.provenance), it.yaml))
        })?;
        gaps.iter().try_for_each(|gap| writeln!(io::stderr(), "not rendered: {}", printable(gap)))?;
        Ok(if gaps.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
