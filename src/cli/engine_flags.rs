//! The flags that set up the engine, for every command that judges objects.

use std::{error::Error, path::PathBuf};

use clap::{Args, builder::RangedU64ValueParser};
use globset::GlobSet;

use super::files::{self, File};
use crate::{Engine, Limits, Release};

#[derive(Args)]
pub struct EngineFlags {
    /// The release to judge by unless a request names one, such as 1.34 or v1.34.3
    #[arg(long, env = "KUBEVERDICT_KUBERNETES_VERSION", value_name = "VERSION")]
    #[arg(default_value = Release::default().name())]
    kubernetes_version: Release,

    /// A file or folder of CustomResourceDefinitions whose kinds to judge too; may be repeated
    #[arg(long, env = "KUBEVERDICT_CRDS", value_name = "PATH", value_delimiter = ',')]
    crds: Vec<PathBuf>,

    /// The size of one object as compact JSON, with YAML aliases expanded
    #[arg(long, env = "KUBEVERDICT_MAX_OBJECT_BYTES", value_name = "BYTES", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().object_bytes, value_parser = positive())]
    max_object_bytes: usize,

    /// How deep the lists and maps of one object may nest
    #[arg(long, env = "KUBEVERDICT_MAX_DEPTH", value_name = "LEVELS", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().depth, value_parser = positive().range(1..=Limits::DEEPEST as u64))]
    max_depth: usize,

    /// How many scalars, lists and maps one object may hold
    #[arg(long, env = "KUBEVERDICT_MAX_VALUES", value_name = "COUNT", help_heading = "Limits")]
    #[arg(default_value_t = Limits::default().values, value_parser = positive())]
    max_values: usize,
}

/// Parses a limit: zero would refuse everything.
pub fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

impl EngineFlags {
    pub fn engine(&self, excluded: &GlobSet) -> Result<Engine, Box<dyn Error>> {
        let limits = Limits { object_bytes: self.max_object_bytes, depth: self.max_depth, values: self.max_values };
        let files = files::read(&self.crds, excluded)?;
        let sources: Vec<_> = files.iter().map(File::source).collect();
        // The limits are for requests, so they are set once the definitions are read.
        Ok(Engine::new().with_crds(&sources)?.with_default_release(self.kubernetes_version).with_limits(limits))
    }
}
