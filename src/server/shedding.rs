//! One bound, over all connections, on the calls and bytes in flight.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use tonic::Status;

use super::{
    SMALL_MESSAGE_BYTES, Shared,
    failure::{over_limit, overloaded},
};

/// Every core writes it, so it has cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
pub struct Load {
    calls: AtomicUsize,
    bytes: AtomicUsize,
}

impl Load {
    pub fn calls(&self) -> usize {
        self.calls.load(Relaxed)
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }
}

/// A call's share of the bound. Whatever holds the call's memory keeps a clone: its job, and its unsent answer.
#[derive(Clone)]
pub struct Permit(Arc<Share>);

struct Share {
    state: Shared,
    bytes: AtomicUsize,
}

impl Permit {
    pub fn acquire(state: Shared) -> Result<Self, Status> {
        let max = state.limits.max_calls_in_flight.get();
        match state.load.calls.fetch_update(Relaxed, Relaxed, |calls| (calls < max).then_some(calls + 1)) {
            Ok(_) => Ok(Self(Arc::new(Share { state, bytes: AtomicUsize::new(0) }))),
            Err(_) => {
                state.metrics.shed_calls.increment(1);
                Err(overloaded(max, "calls in flight (--max-calls-in-flight)"))
            }
        }
    }

    /// Makes room for a request of this size, unless it is over the limit of one.
    pub fn hold_request(&self, len: usize) -> Result<(), Status> {
        if len > self.0.state.limits.max_request_bytes.get() {
            return Err(self.request_too_large());
        }
        self.hold(len)
    }

    /// Makes room for a message of this size. A call keeps the room of its largest one, as its buffers do.
    pub fn hold(&self, len: usize) -> Result<(), Status> {
        let Share { state, bytes } = &*self.0;
        let held = bytes.load(Relaxed);
        if len <= SMALL_MESSAGE_BYTES || len <= held {
            return Ok(());
        }
        let (more, max) = (len - held, state.limits.max_bytes_in_flight.get());
        // A call that is alone always fits: no retry could do better.
        let grow = |total: usize| (total == held || total + more <= max).then_some(total + more);
        if state.load.bytes.fetch_update(Relaxed, Relaxed, grow).is_err() {
            state.metrics.shed_bytes.increment(1);
            return Err(overloaded(max, "bytes in flight (--max-bytes-in-flight)"));
        }
        bytes.fetch_add(more, Relaxed);
        Ok(())
    }

    pub fn request_too_large(&self) -> Status {
        let max = self.0.state.limits.max_request_bytes;
        over_limit(format!("the request is over the limit of {max} bytes (--max-request-bytes)"))
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.state.load.calls.fetch_sub(1, Relaxed);
        if let held @ 1.. = *self.bytes.get_mut() {
            self.state.load.bytes.fetch_sub(held, Relaxed);
        }
    }
}
