//! Where events and spans go: the log, and an OTLP collector if one is named.

mod lines;
mod otlp;

use std::{
    io::{self, IsTerminal},
    sync::Arc,
    time::Duration,
};

use metrics::Counter;
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::{level_filters::LevelFilter, warn};
use tracing_subscriber::{Layer, filter::Targets, layer::SubscriberExt};

use super::{StartError, config::LogFormat};
pub use lines::LineQueue;

const PROGRAM: &str = env!("CARGO_PKG_NAME");

/// How long a dead collector may hold up the exit, and so may a log that nobody reads.
pub const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

/// Dropping it sends the spans and writes the lines that are still queued.
pub struct Telemetry {
    lines: Arc<LineQueue>,
    exporter: Option<SdkTracerProvider>,
}

impl Telemetry {
    pub fn install(level: LevelFilter, format: LogFormat, dropped_lines: Counter) -> Result<Self, StartError> {
        let lines = Arc::new(LineQueue::start(io::stderr(), dropped_lines)?);
        // Libraries are left out at every level, because theirs would show requests.
        let ours = |level| Targets::new().with_target(PROGRAM, level);
        let log = tracing_subscriber::fmt::layer().with_writer(lines.clone()).with_target(false);
        let log = match format {
            LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).boxed(),
            LogFormat::Json => log.json().flatten_event(true).with_span_list(false).boxed(),
        };
        let exporter = otlp::provider().map_err(|error| format!("cannot export spans by OTLP: {error}"))?;
        let spans = exporter.as_ref().map(|exporter| {
            let layer = tracing_opentelemetry::layer().with_tracer(exporter.tracer(PROGRAM));
            let layer = layer.with_location(false).with_threads(false).with_tracked_inactivity(false);
            layer.with_target(false).with_filter(ours(LevelFilter::DEBUG))
        });
        let subscriber = tracing_subscriber::registry().with(log.with_filter(ours(level))).with(spans);
        tracing::subscriber::set_global_default(subscriber)?;
        Ok(Self { lines, exporter })
    }
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.exporter.take().map(|exporter| exporter.shutdown_with_timeout(FLUSH_TIMEOUT)) {
            warn!(%error, "the last spans were not exported");
        }
        self.lines.wait_until_written(FLUSH_TIMEOUT);
    }
}
