//! Readiness, and the drain that ends the service.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use tokio::time::{sleep, timeout};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tonic_health::{ServingStatus, server::HealthReporter};
use tracing::{info, warn};

use super::{config::Timeouts, grpc::SERVICE_NAME};

/// gRPC health knows the whole server by the empty name.
const HEALTH_NAMES: [&str; 2] = ["", SERVICE_NAME];

#[derive(Default)]
pub struct Lifecycle {
    is_ready: AtomicBool,
    pub health: HealthReporter,
    /// Cancelled when the ports close and connections are asked to finish.
    pub closing: CancellationToken,
    pub connections: TaskTracker,
}

impl Lifecycle {
    pub fn is_ready(&self) -> bool {
        self.is_ready.load(Relaxed)
    }

    pub async fn set_ready(&self, is_ready: bool) {
        self.is_ready.store(is_ready, Relaxed);
        let status = if is_ready { ServingStatus::Serving } else { ServingStatus::NotServing };
        for name in HEALTH_NAMES {
            self.health.set_service_status(name, status).await;
        }
    }

    /// Turns readiness off, closes the ports, and waits a bounded time for the calls in flight.
    pub async fn drain(&self, timeouts: Timeouts) {
        self.set_ready(false).await;
        info!("draining");
        sleep(timeouts.drain_delay).await;

        self.closing.cancel();
        // This ends the open `Watch` streams, which would keep their connections until the deadline.
        for name in HEALTH_NAMES {
            self.health.clone().clear_service_status(name).await;
        }
        self.connections.close();
        match timeout(timeouts.drain_timeout, self.connections.wait()).await {
            Ok(()) => info!("stopped"),
            Err(_) => warn!(connections = self.connections.len(), "stopped with connections open (--drain-timeout)"),
        }
    }
}

/// Listens for SIGTERM and SIGINT from this call on.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Listens for Ctrl-C from this call on.
#[cfg(windows)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
