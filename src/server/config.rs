//! The settings of the service. Each is a flag of `kubeverdict serve` and an environment variable.

use std::{net::SocketAddr, num::NonZeroUsize, path::PathBuf, time::Duration};

use clap::{Args, ValueEnum};
use tracing::level_filters::LevelFilter;

use super::guard::Unjudged;
use crate::Release;

#[derive(Args)]
pub struct Config {
    /// The address for gRPC and gRPC-Web
    #[arg(long, env = "KUBEVERDICT_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:50051")]
    #[arg(value_parser = address)]
    pub listen: SocketAddr,

    /// The address for plain HTTP: /v1/validate, the guard, the webhook, probes and metrics
    #[arg(long, env = "KUBEVERDICT_HTTP_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    #[arg(value_parser = address)]
    pub http_listen: SocketAddr,

    /// How many threads serve connections [default: one per core]
    #[arg(long, env = "KUBEVERDICT_THREADS", value_name = "COUNT")]
    pub threads: Option<NonZeroUsize>,

    /// One of off, error, warn, info and debug, which adds a line per call
    #[arg(long, env = "KUBEVERDICT_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    pub log_level: LevelFilter,

    /// The form of the log, which goes to standard error
    #[arg(long, env = "KUBEVERDICT_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,

    /// Append a line of JSON to this file for each refusal; - is standard output
    #[arg(long, env = "KUBEVERDICT_DECISION_LOG", value_name = "FILE")]
    pub decision_log: Option<PathBuf>,

    /// How often to look whether the files of CRDs, state or TLS have changed; 0s leaves it to SIGHUP
    #[arg(long, env = "KUBEVERDICT_RELOAD_INTERVAL", value_name = "DURATION", value_parser = duration)]
    #[arg(default_value = "1s")]
    pub reload_interval: Duration,

    /// Also judge what is accepted by this release, and count what it would refuse
    #[arg(long, env = "KUBEVERDICT_SHADOW_VERSION", value_name = "VERSION")]
    pub shadow_version: Option<Release>,

    #[command(flatten, next_help_heading = "Guard and webhook")]
    pub guard: Refusals,

    #[command(flatten, next_help_heading = "Limits")]
    pub limits: ServerBounds,

    #[command(flatten, next_help_heading = "Timeouts")]
    pub timeouts: Timeouts,

    #[command(flatten, next_help_heading = "TLS")]
    pub tls: TlsFiles,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.parse().or(Err("write an IP address and a port, such as 127.0.0.1:50051, 0.0.0.0:50051 or [::]:50051"))
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Args)]
pub struct Refusals {
    /// Have the guard refuse what it cannot judge for these reasons; with none, for any but read
    #[arg(long, env = "KUBEVERDICT_REFUSE_UNJUDGED", value_name = "REASON", value_delimiter = ',', num_args = 0..=1)]
    #[arg(default_missing_value = "delete,patch,subresource,encoding,unknown-kind,truncated,unreadable")]
    pub refuse_unjudged: Vec<Unjudged>,

    /// Have the guard warn in place of each refusal, for a rollout
    #[arg(long, env = "KUBEVERDICT_GUARD_ONLY_WARNS")]
    pub guard_only_warns: bool,

    /// Have the admission webhook deny a request that brings in a problem, instead of warning
    #[arg(long, env = "KUBEVERDICT_WEBHOOK_DENIES")]
    pub webhook_denies: bool,
}

#[derive(Args, Clone, Copy)]
pub struct ServerBounds {
    /// The size of one request or stream item, before and after decompression
    #[arg(long, env = "KUBEVERDICT_MAX_REQUEST_BYTES", value_name = "BYTES", default_value = "16777216")]
    pub max_request_bytes: NonZeroUsize,

    /// How many objects a bundle may hold, old ones included
    #[arg(long, env = "KUBEVERDICT_MAX_DOCUMENTS", value_name = "COUNT", default_value = "100000")]
    pub max_documents: NonZeroUsize,

    /// The memory that a bundle's verdicts and old objects may take
    #[arg(long, env = "KUBEVERDICT_MAX_BUNDLE_MEMORY", value_name = "BYTES", default_value = "67108864")]
    pub max_bundle_memory: NonZeroUsize,

    /// How many calls may be in flight, over all connections
    #[arg(long, env = "KUBEVERDICT_MAX_CALLS_IN_FLIGHT", value_name = "COUNT", default_value = "1024")]
    pub max_calls_in_flight: NonZeroUsize,

    /// The total size of the requests and answers in flight that are over 16 KiB
    #[arg(long, env = "KUBEVERDICT_MAX_BYTES_IN_FLIGHT", value_name = "BYTES", default_value = "67108864")]
    pub max_bytes_in_flight: NonZeroUsize,

    /// How many connections each port keeps open
    #[arg(long, env = "KUBEVERDICT_MAX_CONNECTIONS", value_name = "COUNT", default_value = "4096")]
    pub max_connections: NonZeroUsize,
}

#[derive(Args, Clone, Copy)]
pub struct Timeouts {
    /// How long a call, a stream item or a TLS handshake may take
    #[arg(long, env = "KUBEVERDICT_TIMEOUT", value_name = "DURATION", value_parser = positive_duration)]
    #[arg(default_value = "10s")]
    pub timeout: Duration,

    /// How long a connection or a stream may go without a call or an item
    #[arg(long, env = "KUBEVERDICT_IDLE_TIMEOUT", value_name = "DURATION", value_parser = positive_duration)]
    #[arg(default_value = "2m")]
    pub idle_timeout: Duration,

    /// How long to go on serving after SIGTERM turns readiness off, so that load balancers notice
    #[arg(long, env = "KUBEVERDICT_DRAIN_DELAY", value_name = "DURATION", value_parser = duration)]
    #[arg(default_value = "0s")]
    pub drain_delay: Duration,

    /// How long to wait for calls in flight after that
    #[arg(long, env = "KUBEVERDICT_DRAIN_TIMEOUT", value_name = "DURATION", value_parser = duration)]
    #[arg(default_value = "15s")]
    pub drain_timeout: Duration,
}

#[derive(Args)]
pub struct TlsFiles {
    /// The server's certificate chain in PEM. It turns TLS on for both ports
    #[arg(long, env = "KUBEVERDICT_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,

    /// The certificate's private key in PEM
    #[arg(long, env = "KUBEVERDICT_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,

    /// Admit only clients with a certificate from one of these authorities, in PEM
    #[arg(long, env = "KUBEVERDICT_TLS_CLIENT_CA", value_name = "FILE", requires = "tls_cert")]
    pub tls_client_ca: Option<PathBuf>,
}

/// Bounded, so that adding it to an instant cannot overflow.
fn duration(text: &str) -> Result<Duration, &'static str> {
    const A_YEAR: Duration = Duration::from_hours(365 * 24);
    match humantime::parse_duration(text) {
        Ok(duration) if duration > A_YEAR => Err("use at most a year"),
        Ok(duration) => Ok(duration),
        Err(_) => Err("use a number and a unit, such as 500ms, 10s or 2m"),
    }
}

fn positive_duration(text: &str) -> Result<Duration, &'static str> {
    duration(text).and_then(|duration| if duration.is_zero() { Err("use more than zero") } else { Ok(duration) })
}
