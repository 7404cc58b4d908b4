//! Follows a cluster, and keeps of it what a snapshot would.
//!
//! A `feed` lists and then watches one kind. The `mirror` holds what the feeds have seen, and the `plan` says which
//! feeds the cluster's policies and quotas call for. A `session` runs them over one connection. When that fails, the
//! next session reads everything anew, and until it is done the last good state holds.

mod feed;
mod mirror;
mod plan;
mod session;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use crate::Engine;

const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// `None` stands for kubectl's default.
pub struct ClusterAddress {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
}

pub enum News {
    /// The cluster as it is now.
    Changed { engine: Box<Engine>, has_new_kinds: bool },
    /// The last engine is still right, though it was behind.
    CaughtUp,
    /// The last engine may lack changes from this moment on.
    Behind(Instant),
    /// The same, for a cause that an operator should hear of.
    Lost { since: Instant, why: String },
}

/// Never returns. Of `settings`, each engine gets all but the kinds and the state.
pub fn follow(address: &ClusterAddress, settings: &Engine, mut tell: impl FnMut(News)) -> ! {
    let mut pause = SHORTEST_PAUSE;
    loop {
        let started = Instant::now();
        let end = catch_unwind(AssertUnwindSafe(|| session::run(address, settings, &mut tell)));
        tell(end.unwrap_or_else(|_| News::Lost { since: Instant::now(), why: "kubeverdict failed on it".into() }));
        pause = if started.elapsed() > 10 * LONGEST_PAUSE { SHORTEST_PAUSE } else { LONGEST_PAUSE.min(2 * pause) };
        // Replicas that lost one server should not all come back at once.
        thread::sleep(pause.mul_f64(0.5 + fastrand::f64() / 2.0));
    }
}
