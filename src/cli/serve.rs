//! `kubeverdict serve`.

use std::{net::SocketAddr, process::ExitCode};

use clap::Args;

use super::{Exit, engine_flags::EngineFlags};
use crate::server;

#[derive(Args)]
pub struct Serve {
    /// The address for gRPC and gRPC-Web
    #[arg(long, env = "KUBEVERDICT_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:50051")]
    listen: SocketAddr,

    /// The address for /v1/validate, /healthz, /readyz and /metrics
    #[arg(long, env = "KUBEVERDICT_HTTP_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    http_listen: SocketAddr,

    #[command(flatten)]
    engine: EngineFlags,
}

impl Serve {
    pub fn run(self) -> Exit {
        server::run(self.engine.engine()?, self.listen)?;
        Ok(ExitCode::SUCCESS)
    }
}
