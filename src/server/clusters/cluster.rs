//! One cluster: its newest state, and how well that follows its source.

use std::{
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
    time::{Duration, Instant},
};

use arc_swap::{ArcSwap, Guard};
use tonic::Status;

use crate::{
    Engine,
    server::{
        failure::cluster_not_read,
        metrics::{ClusterMetrics, StateOrigin},
    },
};

pub struct NamedCluster {
    pub name: &'static str,
    /// Nothing for a cluster without state.
    pub origin: Option<StateOrigin>,
    /// Whether verdicts say that they are of this cluster. That goes without saying if it is alone, and has no state.
    pub is_announced: bool,
    pub metrics: ClusterMetrics,
    newest: OnceLock<ArcSwap<Revision>>,
    freshness: Mutex<Freshness>,
}

/// One state of a cluster. A call keeps the one that it started with.
pub struct Revision {
    pub cluster: &'static NamedCluster,
    pub number: u32,
    pub engine: Engine,
}

#[derive(Clone, Copy)]
struct Freshness {
    /// When the files were read, or until when the watch was in step.
    read: Instant,
    is_stale: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Health {
    Current,
    /// The last good state holds.
    Stale,
    /// It has never been read.
    Unavailable,
}

impl NamedCluster {
    pub(super) fn new(name: &'static str, origin: Option<StateOrigin>, is_alone: bool) -> Self {
        Self {
            name,
            origin,
            is_announced: origin.is_some() || !is_alone,
            metrics: ClusterMetrics::new(name, origin),
            newest: OnceLock::new(),
            freshness: Mutex::new(Freshness { read: Instant::now(), is_stale: false }),
        }
    }

    pub fn revision(&self) -> Result<Guard<Arc<Revision>>, Status> {
        self.newest.get().map(ArcSwap::load).ok_or_else(|| cluster_not_read(self.name))
    }

    pub fn health(&self) -> Health {
        match self.newest.get() {
            None => Health::Unavailable,
            Some(_) if self.freshness().is_stale => Health::Stale,
            Some(_) => Health::Current,
        }
    }

    /// How long ago the state was read. Without one, how long it has been waited for.
    pub fn age(&self) -> Duration {
        let is_in_step = self.origin == Some(StateOrigin::Watch) && self.health() == Health::Current;
        if is_in_step || self.origin.is_none() { Duration::ZERO } else { self.freshness().read.elapsed() }
    }

    /// Sets the gauges, for a scrape.
    pub fn measure(&self) {
        let (number, unreadable) =
            self.revision().map_or((0, 0), |it| (it.number, it.engine.unreadable_kinds().count()));
        self.metrics.set_state(self.health() == Health::Current, self.age(), number, unreadable);
    }

    /// Each cluster has one thread that calls this. It gives the number of the new revision.
    pub(super) fn publish(&'static self, engine: Engine) -> u32 {
        let number = self.revision().map_or(1, |last| last.number.checked_add(1).unwrap_or(1));
        let revision = Arc::new(Revision { cluster: self, number, engine });
        self.newest.get_or_init(|| ArcSwap::new(revision.clone())).store(revision);
        self.mark_current();
        number
    }

    pub(super) fn mark_current(&self) {
        *self.freshness() = Freshness { read: Instant::now(), is_stale: false };
    }

    /// A watch was in step `until` some moment.
    pub(super) fn mark_stale(&self, until: Option<Instant>) {
        let mut freshness = self.freshness();
        if !freshness.is_stale && self.newest.get().is_some() {
            *freshness = Freshness { read: until.unwrap_or(freshness.read), is_stale: true };
        }
    }

    fn freshness(&self) -> MutexGuard<'_, Freshness> {
        self.freshness.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Revision {
    /// Whether it shows the cluster as it is right now, so that a request may be refused on its word.
    pub fn is_live(&self) -> bool {
        self.cluster.origin == Some(StateOrigin::Watch)
            && self.cluster.health() == Health::Current
            && !self.engine.may_lack_mutations()
    }
}
