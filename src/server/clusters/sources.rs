//! Where the state of each cluster comes from: files that are read again when they change, or a watch.

use std::{collections::BTreeMap, io, path::PathBuf, thread, time::Duration};

use tokio::{sync::mpsc, time::timeout};
use tracing::{error, info, warn};

use super::{
    DEFAULT_CLUSTER,
    cluster::{Health, NamedCluster},
};
use crate::{
    Engine,
    server::{Shared, StartError, metrics::StateOrigin, net::STACK_BYTES, reload::FileSet},
    snapshot::{self, ClusterAddress, News},
};

/// How long a cluster that neither answers nor fails may keep the others from being ready.
const START_PATIENCE: Duration = Duration::from_secs(30);

type ReadEngine = Box<dyn Fn() -> Result<Engine, StartError> + Send>;

pub enum ClusterSource {
    Files {
        /// The files and folders whose change calls for a reload.
        paths: Vec<PathBuf>,
        has_state: bool,
        read: ReadEngine,
    },
    /// The engine gives all settings but the release, the kinds and the state.
    Watch(ClusterAddress, Box<Engine>),
}

impl ClusterSource {
    pub(super) fn origin(&self) -> Option<StateOrigin> {
        match self {
            Self::Files { has_state, .. } => has_state.then_some(StateOrigin::Files),
            Self::Watch(..) => Some(StateOrigin::Watch),
        }
    }
}

/// Reads the files, and starts the watches. The future ends when each of those has been read or has failed once.
pub fn start(
    state: Shared,
    sources: BTreeMap<String, ClusterSource>,
) -> Result<(Vec<FileSet>, impl Future<Output = ()>), StartError> {
    let (mut sets, (starting, mut started)) = (Vec::new(), mpsc::channel(1));
    for (cluster, source) in state.clusters.all().zip(sources.into_values()) {
        match source {
            ClusterSource::Files { paths, read, .. } => sets.push(read_files(state, cluster, paths, read)?),
            ClusterSource::Watch(address, settings) => watch(state, cluster, (address, settings), starting.clone())?,
        }
    }
    Ok((sets, async move { _ = timeout(START_PATIENCE, started.recv()).await }))
}

fn read_files(
    state: Shared,
    cluster: &'static NamedCluster,
    paths: Vec<PathBuf>,
    read: ReadEngine,
) -> Result<FileSet, StartError> {
    let load = move || {
        let engine = read()?.sharing_policies();
        state.metrics.add_kinds(&engine);
        cluster.publish(engine);
        Ok(())
    };
    let name = Some(cluster.name).filter(|name| *name != DEFAULT_CLUSTER);
    let set = FileSet::new("state", name, paths, load).on_failure(move || cluster.mark_stale(None));
    match set.load_first() {
        Err(why) if name.is_some() => error!(cluster = cluster.name, why = why.to_string(), "not read; its calls fail"),
        loaded => loaded?,
    }
    Ok(set)
}

/// `starting` is dropped at the first outcome.
fn watch(
    state: Shared,
    cluster: &'static NamedCluster,
    (address, settings): (ClusterAddress, Box<Engine>),
    starting: mpsc::Sender<()>,
) -> io::Result<()> {
    let (mut starting, mut told, mut unreadable) = (Some(starting), None, Vec::new());
    let hear = move |news| match news {
        News::Changed { engine, has_new_kinds } => {
            if has_new_kinds {
                state.metrics.add_kinds(&engine);
            }
            if !engine.unreadable_kinds().eq(&unreadable) {
                unreadable = engine.unreadable_kinds().cloned().collect();
                if !unreadable.is_empty() {
                    warn!(cluster = cluster.name, kinds = unreadable.join(", "), "not readable, and so left open");
                }
            }
            let (release, is_first) = (engine.default_release.name(), cluster.health() == Health::Unavailable);
            let revision = cluster.publish(*engine);
            if told.take().is_some() || is_first {
                info!(cluster = cluster.name, release, revision, "watching");
            }
            starting.take();
        }
        News::CaughtUp => cluster.mark_current(),
        News::Behind(since) => cluster.mark_stale(Some(since)),
        News::Lost { since, why } => {
            cluster.mark_stale(Some(since));
            if told.as_ref() != Some(&why) {
                error!(cluster = cluster.name, why, "not watching; the last good state holds, if there is one");
                told = Some(why);
            }
            starting.take();
        }
    };
    let thread = thread::Builder::new().name("watch".to_owned()).stack_size(STACK_BYTES);
    thread.spawn::<_, ()>(move || snapshot::follow(&address, &settings, hear)).map(drop)
}
