//! Reads the operator's files again on SIGHUP and when they change. Calls in flight keep what they started with.

mod stamp;

use std::{
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread,
    time::Duration,
};

use tracing::{error, info};

use super::{StartError, metrics::Reloads, net::STACK_BYTES};
use stamp::Stamp;

/// Files that are read together, and take effect only if all of them are good.
pub struct FileSet {
    /// Its name in the log and the metrics.
    name: &'static str,
    cluster: Option<&'static str>,
    paths: Vec<PathBuf>,
    load: Box<dyn Fn() -> Result<(), StartError> + Send>,
    on_failure: Box<dyn Fn() + Send>,
    /// From just before the last attempt to load them.
    tried: Stamp,
    seen: Stamp,
    metrics: Reloads,
}

impl FileSet {
    pub fn new(
        name: &'static str,
        cluster: Option<&'static str>,
        paths: Vec<PathBuf>,
        load: impl Fn() -> Result<(), StartError> + Send + 'static,
    ) -> Self {
        let (stamp, metrics) = (Stamp::of(&paths), Reloads::of(name, cluster));
        let (load, on_failure) = (Box::new(load), Box::new(|| ()));
        Self { name, cluster, paths, load, on_failure, tried: stamp, seen: stamp, metrics }
    }

    pub fn on_failure(self, on_failure: impl Fn() + Send + 'static) -> Self {
        Self { on_failure: Box::new(on_failure), ..self }
    }

    pub fn load_first(&self) -> Result<(), StartError> {
        (self.load)()
    }

    /// A change counts once it has stood for one interval, so that a file is not read while it is written.
    fn look(&mut self, is_asked: bool) {
        let earlier = std::mem::replace(&mut self.seen, Stamp::of(&self.paths));
        if is_asked || (self.seen == earlier && self.seen != self.tried) {
            self.tried = self.seen;
            let result = self.reload();
            let (files, cluster) = (self.name, self.cluster);
            match &result {
                Ok(()) => info!(files, cluster, "reloaded"),
                Err(why) => {
                    (self.on_failure)();
                    error!(files, cluster, why = why.to_string(), "not reloaded; the last good files hold");
                }
            }
            self.metrics.count(result.is_ok());
        }
    }

    fn reload(&self) -> Result<(), StartError> {
        // A pipe or standard input would now seem empty.
        if let Some(path) = self.paths.iter().find(|path| !path.is_file() && !path.is_dir()) {
            return Err(format!("{} is no file or folder that can be read again", path.display()).into());
        }
        catch_unwind(AssertUnwindSafe(&self.load)).unwrap_or_else(|_| Err("kubeverdict failed on them".into()))
    }
}

/// It exists before the files are first read, so that an early SIGHUP does not end the process.
pub struct Reloader {
    asked: Receiver<()>,
    _open: SyncSender<()>,
}

impl Reloader {
    pub fn new() -> io::Result<Self> {
        let (ask, asked) = sync_channel(1);
        #[cfg(unix)]
        on_hangup(ask.clone())?;
        Ok(Self { asked, _open: ask })
    }

    /// Watches on a thread of its own. An `interval` of zero leaves only the signal.
    pub fn watch(self, mut sets: Vec<FileSet>, interval: Duration) -> io::Result<()> {
        let watch = move || {
            loop {
                let is_asked = self.is_asked_within(if interval.is_zero() { Duration::MAX } else { interval });
                sets.iter_mut().for_each(|set| set.look(is_asked));
            }
        };
        thread::Builder::new().name("reload".to_owned()).stack_size(STACK_BYTES).spawn(watch).map(drop)
    }

    fn is_asked_within(&self, time: Duration) -> bool {
        self.asked.recv_timeout(time).is_ok()
    }
}

#[cfg(unix)]
fn on_hangup(ask: SyncSender<()>) -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut hangups = signal(SignalKind::hangup())?;
    tokio::spawn(async move {
        while hangups.recv().await.is_some() {
            // If it is full, a reload that has not begun is already asked for.
            ask.try_send(()).ok();
        }
    });
    Ok(())
}
