//! Where events and spans go: the log, and an OTLP collector if one is named.

use std::{
    env,
    io::{self, IsTerminal},
    time::Duration,
};

use opentelemetry::trace::TracerProvider;
use opentelemetry_otlp::{SpanExporter, WithTonicConfig};
use opentelemetry_sdk::{Resource, trace::SdkTracerProvider};
use tonic::transport::ClientTlsConfig;
use tracing::{level_filters::LevelFilter, warn};
use tracing_subscriber::{Layer, filter::Targets, layer::SubscriberExt};

use super::{StartError, config::LogFormat, net};

const PROGRAM: &str = env!("CARGO_PKG_NAME");

/// How long a dead collector may hold up the exit.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Telemetry {
    exporter: Option<SdkTracerProvider>,
}

impl Telemetry {
    pub fn install(level: LevelFilter, format: LogFormat) -> Result<Self, StartError> {
        // Libraries are left out at every level, because theirs would show requests.
        let ours = |level| Targets::new().with_target(PROGRAM, level);
        let log = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
        let log = match format {
            LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).boxed(),
            LogFormat::Json => log.json().flatten_event(true).with_span_list(false).boxed(),
        };
        let exporter = exporter().map_err(|error| format!("cannot export spans by OTLP: {error}"))?;
        let spans = exporter.as_ref().map(|exporter| {
            let layer = tracing_opentelemetry::layer().with_tracer(exporter.tracer(PROGRAM));
            let layer = layer.with_location(false).with_threads(false).with_tracked_inactivity(false);
            layer.with_target(false).with_filter(ours(LevelFilter::DEBUG))
        });
        let subscriber = tracing_subscriber::registry().with(log.with_filter(ours(level))).with(spans);
        tracing::subscriber::set_global_default(subscriber)?;
        Ok(Self { exporter })
    }

    /// Sends the spans that are still queued.
    pub fn flush(self) {
        if let Some(Err(error)) = self.exporter.map(|exporter| exporter.shutdown_with_timeout(FLUSH_TIMEOUT)) {
            warn!(%error, "the last spans were not exported");
        }
    }
}

/// The value of `OTEL_EXPORTER_OTLP_TRACES_<name>`, or else of `OTEL_EXPORTER_OTLP_<name>`.
fn otlp_setting(name: &str) -> Option<String> {
    let mut values =
        ["TRACES_", ""].into_iter().flat_map(|signal| env::var(format!("OTEL_EXPORTER_OTLP_{signal}{name}")));
    values.find(|value| !value.is_empty())
}

/// Exports from a bounded queue on threads of its own, and drops spans when the queue is full.
fn exporter() -> Result<Option<SdkTracerProvider>, StartError> {
    let Some(endpoint) = otlp_setting("ENDPOINT") else { return Ok(None) };
    if otlp_setting("PROTOCOL").is_some_and(|protocol| protocol != "grpc") {
        return Err("the only protocol is grpc; unset OTEL_EXPORTER_OTLP_PROTOCOL".into());
    }
    let runtime = net::spawn_runtime("otlp".to_owned())?;
    let _context = runtime.enter();
    let mut exporter = SpanExporter::builder().with_tonic();
    if endpoint.starts_with("https:") {
        exporter = exporter.with_tls_config(ClientTlsConfig::new().with_native_roots());
    }
    let mut resource = Resource::builder();
    if env::var_os("OTEL_SERVICE_NAME").is_none() {
        resource = resource.with_service_name(PROGRAM);
    }
    Ok(Some(
        SdkTracerProvider::builder().with_resource(resource.build()).with_batch_exporter(exporter.build()?).build(),
    ))
}
