//! Threads for work that may be slow, so that the I/O threads stay free for small calls.
//!
//! A request's size says little of its cost, so the pool finds out by trying. While every thread of the last lane is
//! taken, a job runs in a lane that allows it only a short time. If that is not enough it is interrupted, and starts
//! again in the next. A cheap job thus never waits for a slow one to end.

mod queue;

use std::{
    num::NonZeroUsize,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use tokio::sync::oneshot;
use tonic::{Code, Status};

use super::failure::internal_error;
use crate::Interrupt;
use queue::{Job, Queue};

/// A request up to this size is first tried in the quickest lane.
pub const SMALL_BYTES: usize = 64 << 10;

/// For each lane but the last: the largest request that is worth trying there, and the time that it gets.
const TRIALS: [(usize, Duration); 2] =
    [(SMALL_BYTES, Duration::from_millis(10)), (2 << 20, Duration::from_millis(200))];

/// Bounds how many jobs run at once, and with it the memory that their trees take.
pub struct Pool {
    trials: [Queue; TRIALS.len()],
    last: Queue,
}

impl Pool {
    pub fn new(threads: NonZeroUsize) -> Self {
        Self { trials: TRIALS.map(|_| Queue::new(threads)), last: Queue::new(threads) }
    }

    /// Runs the job of a request of `len` bytes. Dropping the future stops it.
    ///
    /// A job that was interrupted must fail with DEADLINE_EXCEEDED and leave no trace, as it may be run again.
    pub async fn run<T: Send + 'static>(
        &'static self,
        len: usize,
        deadline: Instant,
        job: impl Fn() -> Result<T, Status> + Send + Sync + 'static,
    ) -> Result<T, Status> {
        let job = Arc::new(job);
        for (lane, (_, time)) in self.trials.iter().zip(TRIALS).filter(|(_, (largest, _))| len <= *largest) {
            let (whole, result) = attempt(job.clone(), move || deadline);
            if self.last.try_start(whole) {
                return result.await;
            }
            let (trial, result) = attempt(job.clone(), move || deadline.min(Instant::now() + time));
            let _ticket = lane.push(trial);
            match result.await {
                Err(status) if status.code() == Code::DeadlineExceeded && Instant::now() < deadline => {}
                result => return result,
            }
        }
        let (whole, result) = attempt(job, move || deadline);
        let _ticket = self.last.push(whole);
        result.await
    }
}

/// One run of a job, and its result. `deadline` is asked when its turn has come.
fn attempt<T: Send + 'static>(
    job: Arc<impl Fn() -> Result<T, Status> + Send + Sync + 'static>,
    deadline: impl FnOnce() -> Instant + Send + 'static,
) -> (Job, impl Future<Output = Result<T, Status>>) {
    let ((sender, result), waiter) = (oneshot::channel(), Waiter::default());
    let interrupt = waiter.0.clone();
    let run = move || {
        let result = interrupt.get_or_init(|| Interrupt::new(Some(deadline()))).scope(&*job);
        // Before the answer, so that a call that has ended no longer counts as in flight.
        drop(job);
        sender.send(result).ok();
    };
    let result = async move {
        let _waiter = waiter;
        result.await.unwrap_or_else(|_| Err(internal_error()))
    };
    (Box::new(run), result)
}

/// Cancels an attempt when it is dropped, even one that is just about to start.
#[derive(Default)]
struct Waiter(Arc<OnceLock<Interrupt>>);

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.get_or_init(Interrupt::default).cancel();
    }
}

#[cfg(test)]
mod tests {
    use std::{
        sync::{Mutex, mpsc},
        thread,
    };

    use futures_util::poll;

    use super::*;
    use crate::{interrupt::is_due_now, server::failure::deadline_exceeded};

    const LARGE: usize = usize::MAX;
    const PATIENCE: Duration = Duration::from_secs(60);

    fn pool() -> (&'static Pool, Instant) {
        (Box::leak(Box::new(Pool::new(NonZeroUsize::MIN))), Instant::now() + PATIENCE * 10)
    }

    /// Works until it is interrupted, and reports its start and its end.
    fn endless(report: mpsc::Sender<&'static str>) -> impl Fn() -> Result<(), Status> {
        move || {
            report.send("started").ok();
            while !is_due_now() {
                thread::sleep(Duration::from_millis(1));
            }
            report.send("stopped").ok();
            Err(deadline_exceeded())
        }
    }

    #[tokio::test]
    async fn jobs_follow_in_order_unattended_and_an_abandoned_one_is_freed() {
        let (pool, deadline) = pool();
        let ((release, gate), (report, ran)) = (mpsc::channel::<()>(), mpsc::channel());
        let gate = Mutex::new(gate);
        let mut first = Box::pin(pool.run(LARGE, deadline, move || Ok(gate.lock().unwrap().recv().ok())));
        assert!(poll!(&mut first).is_pending());

        let report = Arc::new(report);
        let mut waiting = Vec::new();
        for number in 1..=3 {
            let report = report.clone();
            let mut call = Box::pin(pool.run(LARGE, deadline, move || Ok(report.send(number).ok())));
            assert!(poll!(&mut call).is_pending());
            waiting.push(call);
        }
        drop(waiting.remove(1));
        assert_eq!(Arc::strong_count(&report), 3);

        // The runtime's only thread blocks here, as a busy I/O thread would.
        drop(release);
        assert_eq!([(); 2].map(|()| ran.recv_timeout(PATIENCE)), [Ok(1), Ok(3)]);
    }

    #[tokio::test]
    async fn a_cheap_job_passes_slow_ones_and_a_dropped_one_is_stopped() {
        let (pool, deadline) = pool();
        let (report, reports) = mpsc::channel();
        let mut slow = [(); 3].map(|()| Box::pin(pool.run(0, deadline, endless(mpsc::channel().0))));
        let mut running = Box::pin(pool.run(0, deadline, endless(report)));
        assert!(poll!(&mut running).is_pending());
        assert_eq!(reports.recv_timeout(PATIENCE), Ok("started"));
        for call in &mut slow {
            assert!(poll!(call).is_pending());
        }
        assert_eq!(pool.run(0, deadline, || Ok(1)).await.unwrap(), 1);

        assert!(reports.try_recv().is_err());
        drop(running);
        assert_eq!(reports.recv_timeout(PATIENCE), Ok("stopped"));
    }
}
