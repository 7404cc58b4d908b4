//! Threads for work that may be slow, so that the I/O threads stay free for small calls.

use std::num::NonZeroUsize;

use tokio::{sync::Semaphore, task::spawn_blocking};
use tonic::Status;

use super::layers::internal_error;

/// Small and large requests queue apart, so a small custom object does not wait for a large bundle.
#[derive(Clone, Copy)]
pub enum Lane {
    Small,
    Large,
}

impl Lane {
    pub const SMALL_BYTES: usize = 64 << 10;

    pub fn for_size(len: usize) -> Self {
        if len <= Self::SMALL_BYTES { Self::Small } else { Self::Large }
    }
}

/// Bounds how many jobs run at once, and with it the memory that their trees take.
pub struct Pool {
    lanes: [Semaphore; 2],
}

impl Pool {
    pub fn new(threads: NonZeroUsize) -> Self {
        Self { lanes: [Semaphore::new(threads.get()), Semaphore::new(threads.get())] }
    }

    /// Runs a job in its turn. If the future is dropped before that, the job never starts.
    pub async fn run<T: Send + 'static>(
        &'static self,
        lane: Lane,
        job: impl FnOnce() -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let turn = self.lanes[lane as usize].acquire().await;
        let job = spawn_blocking(move || {
            let _turn = turn;
            job()
        });
        job.await.unwrap_or_else(|_| Err(internal_error()))
    }
}
