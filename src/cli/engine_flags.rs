//! The flags that set up the engine, for every command that judges objects.

use std::error::Error;

use clap::{Args, builder::RangedU64ValueParser};

use crate::{Engine, Limits, Release};

#[derive(Args)]
pub struct EngineFlags {
    /// The release to judge by, such as 1.34 or v1.34.3
    #[arg(long, env = "KUBEVERDICT_KUBERNETES_VERSION", value_name = "VERSION")]
    #[arg(default_value = Release::default().name())]
    kubernetes_version: Release,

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
    pub fn engine(&self) -> Result<Engine, Box<dyn Error>> {
        let limits = Limits { object_bytes: self.max_object_bytes, depth: self.max_depth, values: self.max_values };
        Ok(Engine::new().with_default_release(self.kubernetes_version).with_limits(limits))
    }
}
