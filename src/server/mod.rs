//! The gRPC and HTTP service around the engine.
//!
//! `net` accepts connections, `grpc` and `http` translate requests, `layers` is the middleware that both share, and
//! `call` runs the engine on the right thread. `guard` decides on the requests that gateways ask about.

mod call;
mod config;
mod failure;
mod grpc;
mod guard;
mod gzip;
mod http;
mod layers;
mod lifecycle;
mod method;
mod metrics;
mod net;
mod pool;
mod reload;
mod response;
mod shedding;
mod telemetry;

use std::{error::Error, num::NonZeroUsize, path::PathBuf, sync::Arc, thread};

use arc_swap::{ArcSwap, ArcSwapOption};
use tokio_rustls::rustls::ServerConfig;
use tracing::info;

pub use config::Config;
#[cfg(feature = "stages")]
pub use grpc::proto::Verdict as VerdictMessage;

use crate::{Engine, Release};
use config::{Bounds, Refusals, Timeouts, TlsFiles};
use lifecycle::Lifecycle;
use metrics::Metrics;
use net::{Port, Workers};
use pool::Pool;
use reload::{FileSet, Stamp};
use shedding::Load;
use telemetry::Telemetry;

/// A message up to this size may be handled on an I/O thread, and is not counted among the bytes in flight.
const SMALL_MESSAGE_BYTES: usize = 16 << 10;

/// What all calls share.
struct State {
    engine: ArcSwap<Engine>,
    /// For new connections.
    tls: ArcSwapOption<ServerConfig>,
    shadow_version: Option<Release>,
    guard: Refusals,
    limits: Bounds,
    timeouts: Timeouts,
    load: Load,
    pool: Pool,
    metrics: Metrics,
    lifecycle: Lifecycle,
}

/// The state lives as long as the process, so cores do not contend for a reference count on every call.
type Shared = &'static State;

/// Why the service could not start, in one line.
type StartError = Box<dyn Error>;

/// How to make the engine, at the start and on each reload.
pub struct EngineSource {
    /// The files and folders whose change calls for a reload.
    pub watched: Vec<PathBuf>,
    /// Those of them that are the cluster's state.
    pub state: Vec<PathBuf>,
    pub read: Box<dyn Fn() -> Result<Engine, StartError> + Send>,
}

/// Serves until the process is told to stop.
pub fn run(source: EngineSource, config: Config) -> Result<(), StartError> {
    let Config { listen, http_listen, threads, shadow_version, guard, limits, timeouts, tls, .. } = config;
    let threads = threads.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    let metrics = Metrics::install(shadow_version)?;
    let _telemetry = Telemetry::install(config.log_level, config.log_format, metrics.dropped_log_lines.clone())?;
    let state: Shared = Box::leak(Box::new(State {
        engine: ArcSwap::default(),
        tls: ArcSwapOption::empty(),
        shadow_version,
        guard,
        limits,
        timeouts,
        load: Load::default(),
        pool: Pool::new(threads),
        metrics,
        lifecycle: Lifecycle::default(),
    }));
    layers::report_panics(state);

    net::runtime()?.block_on(async {
        let reloader = reload::Reloader::new()?;
        let mut sets = vec![engine_files(state, source)?];
        if tls.tls_cert.is_some() {
            sets.push(tls_files(state, tls)?);
        }
        reloader.watch(sets, config.reload_interval)?;
        let stop = lifecycle::stop_signal()?;
        let (grpc_port, http_port) = (Port::bind(listen).await?, Port::bind(http_listen).await?);
        let workers = Workers::start(threads)?;
        state.lifecycle.readiness.send_replace(true);
        info!(grpc = %grpc_port.address()?, http = %http_port.address()?, version = env!("CARGO_PKG_VERSION"), "serving");

        tokio::spawn(grpc_port.serve(grpc::routes, workers.clone(), state));
        tokio::spawn(http_port.serve(http::routes, workers, state));
        tokio::spawn(state.metrics.keep_up());
        stop.await;
        state.lifecycle.drain(timeouts).await;
        Ok(())
    })
}

fn engine_files(state: Shared, source: EngineSource) -> Result<FileSet, StartError> {
    FileSet::load("state", source.watched, move || {
        let engine = (source.read)()?;
        state.metrics.describe_engine(&engine, Stamp::of(&source.state).newest);
        state.engine.store(Arc::new(engine));
        Ok(())
    })
}

fn tls_files(state: Shared, files: TlsFiles) -> Result<FileSet, StartError> {
    let paths = [&files.tls_cert, &files.tls_key, &files.tls_client_ca].into_iter().flatten().cloned().collect();
    FileSet::load("certificates", paths, move || {
        if let Some((config, expiry)) = net::tls::read(&files)? {
            metrics::set_certificate_expiry(expiry);
            state.tls.store(Some(Arc::new(config)));
        }
        Ok(())
    })
}
