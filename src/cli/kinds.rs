//! `kubeverdict kinds`: what can be judged.

use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::{
    console::{Exit, print},
    engine_flags::EngineFlags,
};

#[derive(Args)]
pub struct Kinds {
    /// The form of the list
    #[arg(long, short, value_name = "FORMAT", default_value = "text")]
    output: Format,

    #[command(flatten)]
    engine: EngineFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Kinds {
    pub fn run(self) -> Exit {
        let engine = self.engine.engine(&self.engine.state, "")?;
        let kinds: Vec<_> = engine.kinds().collect();
        print(|out| {
            if let Format::Json = self.output {
                return writeln!(out, "{:#}", serde_json::json!({ "kinds": kinds }));
            }
            let kind_width = kinds.iter().map(|kind| kind.kind.len()).max().unwrap_or(0);
            let version_width = kinds.iter().map(|kind| kind.api_version.len()).max().unwrap_or(0);
            let mut row = |kind: &str, api_version: &str, scope: &str, release: &str| {
                writeln!(out, "{kind:kind_width$}  {api_version:version_width$}  {scope:9}  {release}")
            };
            row("KIND", "APIVERSION", "SCOPE", "RELEASE")?;
            kinds.iter().try_for_each(|kind| {
                row(&kind.kind, &kind.api_version, if kind.namespaced { "namespace" } else { "cluster" }, kind.release)
            })
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
