//! `kubeverdict serve`.

use std::process::ExitCode;

use clap::Args;

use super::{Exit, engine_flags::EngineFlags};
use crate::server::{self, EngineSource};

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    engine: EngineFlags,

    /// A call's own objects may add refusals, but neither lift one nor read the state; false for trusted callers
    #[arg(long, env = "KUBEVERDICT_FIXED_STATE", value_name = "BOOL", default_value = "true")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", action = clap::ArgAction::Set)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    fixed_state: bool,

    #[command(flatten)]
    config: server::Config,
}

impl Serve {
    pub fn run(self) -> Exit {
        let Self { engine: flags, fixed_state, config } = self;
        let (watched, state) = ([&flags.crds[..], &flags.state].concat(), flags.state.clone());
        let read = Box::new(move || {
            let engine = flags.engine(&flags.state, "")?;
            // A mounted folder may be empty on purpose.
            if let Err(why) = flags.check_definitions(&engine) {
                tracing::warn!("{why}");
            }
            Ok(engine.with_fixed_state(fixed_state))
        });
        server::run(EngineSource { watched, state, read }, config)?;
        Ok(ExitCode::SUCCESS)
    }
}
