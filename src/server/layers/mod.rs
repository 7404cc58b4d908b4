//! The middleware of both ports. It speaks in gRPC statuses, which the HTTP port translates on the way out.
//!
//! No layer boxes its future or its body, and none exerts back-pressure through `poll_ready`: the excess is shed.

mod metrics;
mod overload;
mod panic;
mod timeout;
mod trace;
mod watch;

use tower::{ServiceBuilder, layer::layer_fn};

pub use panic::report_panics;
pub use timeout::{CONNECT_TIMEOUT, Deadline, parse_connect_timeout};
pub use watch::{Watched, Watcher};

use super::Shared;
use metrics::Measure;
use overload::Shed;
use panic::CatchPanic;
use timeout::Timeout;
use trace::Trace;

pub type Stack<S> = Trace<Measure<Shed<Timeout<CatchPanic<S>>>>>;

/// Wraps a port's handlers. A request passes the layers from top to bottom.
pub fn stack<S>(state: Shared, handlers: S) -> Stack<S> {
    ServiceBuilder::new()
        // A request id and a span, for refused calls too.
        .layer(layer_fn(|inner| Trace { inner, logs_decisions: state.decisions.is_some() }))
        // Counts and times every call, whichever layer answers it.
        .layer(layer_fn(|inner| Measure { inner, state }))
        // Refuses a call past the bound before any of its body is read.
        .layer(layer_fn(|inner| Shed { inner, state }))
        // Covers the upload, the wait for a thread, and the work.
        .layer(layer_fn(|inner| timed(state, inner)))
        // Innermost, so that the other layers see a panic as an ordinary INTERNAL.
        .layer(layer_fn(|inner| CatchPanic { inner }))
        .service(handlers)
}

/// The one layer that health and reflection pass too.
pub fn timed<S>(state: Shared, inner: S) -> Timeout<S> {
    Timeout { inner, limit: state.timeouts.timeout }
}
