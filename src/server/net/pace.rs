//! Slows down the refusals of a connection that answers each one with a new call.
//!
//! Such a client would otherwise keep its thread busy refusing, and the uploads of admitted calls, which get a turn
//! only once per round of that thread, would miss their deadlines.

use std::{
    future::ready,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use futures_util::FutureExt;
use http::Response;
use tokio::time::sleep;

use crate::server::failure::RETRY_AFTER;

/// How many refusals in a row go out at once.
const BURST: u32 = 1000;
/// How far apart they are after that.
const INTERVAL: Duration = Duration::from_millis(10);
/// No longer than the client is asked to wait anyway.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// When the connection will have earned a whole burst again.
#[derive(Clone)]
pub struct Pace(Arc<Mutex<Instant>>);

impl Pace {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Instant::now())))
    }

    /// The answer: at once, unless it is one refusal for overload too many.
    pub fn apply<B, E>(&self, answer: Response<B>) -> impl Future<Output = Result<Response<B>, E>> + use<B, E> {
        let pause = answer.headers().contains_key(RETRY_AFTER).then(|| self.next_pause(Instant::now()));
        match pause.filter(|pause| !pause.is_zero()) {
            None => ready(Ok(answer)).left_future(),
            Some(pause) => Box::pin(sleep(pause).map(|()| Ok(answer))).right_future(),
        }
    }

    fn next_pause(&self, now: Instant) -> Duration {
        let mut rested = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let debt = (rested.saturating_duration_since(now) + INTERVAL).min(INTERVAL * BURST + LONGEST_PAUSE);
        *rested = now + debt;
        debt.saturating_sub(INTERVAL * BURST)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_free_and_then_pauses_grow_to_a_bound_until_the_client_rests() {
        let (pace, now) = (Pace::new(), Instant::now());
        let pauses: Vec<_> = (0..1200).map(|_| pace.next_pause(now).as_millis()).collect();
        assert_eq!([pauses[999], pauses[1000], pauses[1001], pauses[1199]], [0, 10, 20, 1000]);
        assert_eq!(pace.next_pause(now + Duration::from_secs(2)), Duration::ZERO);
    }
}
