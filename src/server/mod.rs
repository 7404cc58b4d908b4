//! The gRPC and HTTP service around the engine.
//!
//! `net` accepts connections, `grpc` and `http` translate requests, `layers` is the middleware that both share, and
//! `call` runs the engine on the right thread. `guard` decides on the requests that gateways ask about.
//! `clusters` holds an engine for each cluster, and keeps it up to date.

mod call;
mod caller;
mod clusters;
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
mod refusals;
mod reload;
mod response;
mod shedding;
mod telemetry;

use std::{collections::BTreeMap, error::Error, num::NonZeroUsize, pin::pin, sync::Arc, thread};

use arc_swap::ArcSwapOption;
use futures_util::FutureExt;
use tokio_rustls::rustls::ServerConfig;
use tracing::info;

pub use clusters::{ClusterSource, DEFAULT_CLUSTER};
pub use config::Config;
#[cfg(feature = "stages")]
pub use grpc::proto::Verdict as VerdictMessage;

use crate::Release;
use clusters::Clusters;
use config::{Refusals, ServerBounds, Timeouts, TlsFiles};
use lifecycle::Lifecycle;
use metrics::Metrics;
use net::{Port, Workers};
use pool::Pool;
use reload::FileSet;
use shedding::Load;
use telemetry::{FLUSH_TIMEOUT, LineQueue, Telemetry};

/// A message up to this size may be handled on an I/O thread, and is not counted among the bytes in flight.
const SMALL_MESSAGE_BYTES: usize = 16 << 10;

/// What all calls share.
struct State {
    clusters: Clusters,
    decisions: Option<LineQueue>,
    /// For new connections.
    tls: ArcSwapOption<ServerConfig>,
    shadow_version: Option<Release>,
    guard: Refusals,
    limits: ServerBounds,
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

/// Serves until the process is told to stop. One of the clusters must be the default one.
pub fn run(sources: BTreeMap<String, ClusterSource>, config: Config) -> Result<(), StartError> {
    let Config { listen, http_listen, threads, shadow_version, guard, limits, timeouts, tls, .. } = config;
    let threads = threads.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    let metrics = Metrics::install(shadow_version)?;
    let _telemetry = Telemetry::install(config.log_level, config.log_format, metrics.dropped_log_lines.clone())?;
    let decisions =
        config.decision_log.map(|path| refusals::open_log(&path, metrics.dropped_decisions.clone())).transpose()?;
    let state: Shared = Box::leak(Box::new(State {
        clusters: Clusters::new(&sources).ok_or("there is no default cluster")?,
        decisions,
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
        let (mut sets, first_reads) = clusters::start(state, sources)?;
        if tls.tls_cert.is_some() {
            sets.push(tls_files(state, tls)?);
        }
        reloader.watch(sets, config.reload_interval)?;
        let mut stop = pin!(lifecycle::stop_signal()?);
        let (grpc_port, http_port) = (Port::bind(listen).await?, Port::bind(http_listen).await?);
        let workers = Workers::start(threads)?;
        let mut first_reads = pin!(first_reads);
        let is_read = first_reads.as_mut().now_or_never().is_some();
        state.lifecycle.readiness.send_replace(is_read);
        info!(grpc = %grpc_port.address()?, http = %http_port.address()?, version = env!("CARGO_PKG_VERSION"), "serving");

        tokio::spawn(grpc_port.serve(grpc::routes, workers.clone(), state));
        tokio::spawn(http_port.serve(http::routes, workers, state));
        tokio::spawn(state.metrics.keep_up());
        tokio::select! {
            () = &mut stop => {}
            () = first_reads, if !is_read => {
                state.lifecycle.readiness.send_replace(true);
                stop.await;
            }
        }
        state.lifecycle.drain(timeouts).await;
        state.decisions.iter().for_each(|log| log.wait_until_written(FLUSH_TIMEOUT));
        Ok(())
    })
}

fn tls_files(state: Shared, files: TlsFiles) -> Result<FileSet, StartError> {
    let paths = [&files.tls_cert, &files.tls_key, &files.tls_client_ca].into_iter().flatten().cloned().collect();
    let set = FileSet::new("certificates", None, paths, move || {
        if let Some((config, expiry)) = net::tls::read(&files)? {
            metrics::set_certificate_expiry(expiry);
            state.tls.store(Some(Arc::new(config)));
        }
        Ok(())
    });
    set.load_first().map(|()| set)
}
