//! Threads for work that may be slow, so that the I/O threads stay free for small calls.

use std::{
    collections::BTreeMap,
    num::NonZeroUsize,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Mutex, MutexGuard, PoisonError},
};

use tokio::{sync::oneshot, task::spawn_blocking};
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
    lanes: [Queue; 2],
}

impl Pool {
    pub fn new(threads: NonZeroUsize) -> Self {
        Self { lanes: [Queue::new(threads), Queue::new(threads)] }
    }

    /// Runs a job in its turn. If the future is dropped before that, so is the job.
    pub async fn run<T: Send + 'static>(
        &'static self,
        lane: Lane,
        job: impl FnOnce() -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let (sender, result) = oneshot::channel();
        let _ticket = self.lanes[lane as usize].push(Box::new(move || drop(sender.send(job()))));
        result.await.unwrap_or_else(|_| Err(internal_error()))
    }
}

type Job = Box<dyn FnOnce() + Send>;

/// A thread takes its next job itself. Were turns handed out by the I/O threads, as with a semaphore, admitted work
/// would stall whenever those are busy shedding.
struct Queue(Mutex<Backlog>);

struct Backlog {
    jobs: BTreeMap<u64, Job>,
    last_number: u64,
    spare_threads: usize,
}

impl Queue {
    fn new(threads: NonZeroUsize) -> Self {
        Self(Mutex::new(Backlog { jobs: BTreeMap::new(), last_number: 0, spare_threads: threads.get() }))
    }

    fn backlog(&self) -> MutexGuard<'_, Backlog> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn push(&'static self, job: Job) -> Ticket {
        let mut backlog = self.backlog();
        backlog.last_number += 1;
        let number = backlog.last_number;
        backlog.jobs.insert(number, job);
        if backlog.spare_threads > 0 {
            backlog.spare_threads -= 1;
            drop(backlog);
            spawn_blocking(|| self.work());
        }
        Ticket { queue: self, number }
    }

    fn work(&self) {
        while let Some(job) = self.next_or_retire() {
            // The panic hook reports it, and the caller learns of it by the dropped sender.
            catch_unwind(AssertUnwindSafe(job)).ok();
        }
    }

    fn next_or_retire(&self) -> Option<Job> {
        let mut backlog = self.backlog();
        let next = backlog.jobs.pop_first();
        backlog.spare_threads += usize::from(next.is_none());
        next.map(|(_, job)| job)
    }
}

/// A job's place in a queue, which is given up on drop.
struct Ticket {
    queue: &'static Queue,
    number: u64,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        // Named, so that the request is freed after the lock.
        let _abandoned = self.queue.backlog().jobs.remove(&self.number);
    }
}

#[cfg(test)]
mod tests {
    use std::{
        sync::{Arc, mpsc},
        time::Duration,
    };

    use futures_util::poll;

    use super::*;

    #[tokio::test]
    async fn jobs_follow_in_order_unattended_and_an_abandoned_one_is_freed() {
        let pool = &*Box::leak(Box::new(Pool::new(NonZeroUsize::MIN)));
        let ((release, gate), (report, ran)) = (mpsc::channel::<()>(), mpsc::channel());
        let mut first = Box::pin(pool.run(Lane::Large, move || Ok(gate.recv().ok())));
        assert!(poll!(&mut first).is_pending());

        let report = Arc::new(report);
        let mut waiting = Vec::new();
        for number in 1..=3 {
            let report = report.clone();
            let mut call = Box::pin(pool.run(Lane::Large, move || Ok(report.send(number).ok())));
            assert!(poll!(&mut call).is_pending());
            waiting.push(call);
        }
        drop(waiting.remove(1));
        assert_eq!(Arc::strong_count(&report), 3);

        // The runtime's only thread blocks here, as a busy I/O thread would.
        drop(release);
        assert_eq!([(); 2].map(|()| ran.recv_timeout(Duration::from_secs(30))), [Ok(1), Ok(3)]);
    }
}
