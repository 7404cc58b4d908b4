//! Lists some objects of one kind, and then watches them.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    rc::Rc,
    time::{Duration, Instant},
};

use futures_util::{StreamExt, stream::LocalBoxStream};
use kube::core::WatchEvent;
use serde_json::{Value, json};
use tokio::{
    sync::mpsc::Sender,
    time::{sleep, timeout},
};

use super::plan::{self, FeedKey};
use crate::{
    cluster::Presence,
    engine::LiveObject,
    snapshot::{
        api::{Api, ApiError},
        contents::{NamespacedName, namespaced_name},
        json::text,
        keep::{Kept, Needs},
        write::typed,
    },
};

/// The server ends each watch after this, which shows that the connection is still there.
const WATCH_DURATION: Duration = Duration::from_secs(30);
const LONGEST_SILENCE: Duration = Duration::from_secs(40);
const PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const TRIES_WHEN_THROTTLED: u32 = 4;

/// What is left of an object once it has been looked at.
pub struct SeenObject {
    pub object: LiveObject,
    /// Of what is kept. Most changes, such as those of a status, leave it the same.
    pub digest: u64,
    /// The part that the plan depends on, if any.
    pub deciding: Option<Value>,
}

pub enum FeedReport {
    /// All objects, in place of any earlier ones.
    Listed(Vec<(NamespacedName, SeenObject)>),
    Changed(NamespacedName, Option<SeenObject>),
    /// The server has forgotten the changes since the last one, so a new list follows.
    Expired,
    /// The kind is forbidden, gone or broken. It is tried again.
    Unreadable,
    /// The last report of a feed.
    Failed(FeedFailure),
}

pub struct FeedFailure {
    /// When the server was last known to be there.
    pub since: Instant,
    pub why: String,
    code: Option<u16>,
}

impl From<ApiError> for FeedFailure {
    fn from(error: ApiError) -> Self {
        Self { since: Instant::now(), why: error.to_string(), code: error.code }
    }
}

type Events<'a> = LocalBoxStream<'a, Result<WatchEvent<Value>, ApiError>>;

pub struct Feed<'a> {
    pub api: &'a Api,
    pub key: FeedKey,
    pub needs: Rc<Needs>,
    /// An add-on serves the kind, or its conversion, so it may fail while the cluster is well.
    pub is_optional: bool,
    /// Tells its reports from those of an earlier feed of the same objects.
    pub number: u64,
    pub reports: Sender<(u64, FeedReport)>,
}

impl<'a> Feed<'a> {
    pub async fn run(self) {
        let (mut pause, mut was_read) = (PAUSE, false);
        loop {
            match self.list_and_watch(&mut was_read).await {
                Ok(()) => {
                    pause = PAUSE;
                    self.report(FeedReport::Expired).await;
                }
                Err(FeedFailure { code: Some(code), .. }) if self.is_fault_of_kind(code, was_read) => {
                    was_read = false;
                    self.report(FeedReport::Unreadable).await;
                }
                Err(failure) => return self.report(FeedReport::Failed(failure)).await,
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    /// A server that starts or stops refuses anything, so a kind that was read is given up only if it is gone.
    fn is_fault_of_kind(&self, code: u16, was_read: bool) -> bool {
        match code {
            403 => !was_read,
            404 => self.is_optional,
            405 | 500 | 503 => self.is_optional && !was_read,
            _ => false,
        }
    }

    /// Ends well when the watch has expired.
    async fn list_and_watch(&self, was_read: &mut bool) -> Result<(), FeedFailure> {
        let see = |object| Some((namespaced_name(&object), self.see(object)));
        let (objects, mut version) = self.api.list_with_version(&self.key.kind, &self.key.query, see).await?;
        // A list that cannot be followed must not pass for the present.
        let Some(mut events) = self.open(&version).await? else { return Ok(()) };
        *was_read = true;
        self.report(FeedReport::Listed(objects)).await;
        loop {
            let opened = Instant::now();
            while let Some(Ok(event)) = self.in_time(events.next()).await? {
                let (object, exists) = match event {
                    WatchEvent::Added(object) | WatchEvent::Modified(object) => (object, true),
                    WatchEvent::Deleted(object) => (object, false),
                    WatchEvent::Bookmark(bookmark) => {
                        version = bookmark.metadata.resource_version;
                        continue;
                    }
                    WatchEvent::Error(_) => return Ok(()),
                };
                text(&object["metadata"]["resourceVersion"]).clone_into(&mut version);
                self.report(FeedReport::Changed(namespaced_name(&object), exists.then(|| self.see(object)))).await;
            }
            sleep(PAUSE.saturating_sub(opened.elapsed())).await;
            let Some(reopened) = self.open(&version).await? else { return Ok(()) };
            events = reopened;
        }
    }

    /// `None` if the version is too old.
    async fn open(&self, version: &str) -> Result<Option<Events<'a>>, FeedFailure> {
        let mut tries = 1;
        loop {
            match self.in_time(self.api.watch((&self.key.kind, &self.key.query), version, WATCH_DURATION)).await? {
                Err(error) if error.code == Some(410) => return Ok(None),
                Err(error) if error.code == Some(429) && tries < TRIES_WHEN_THROTTLED => sleep(PAUSE * tries).await,
                opened => return Ok(Some(opened?)),
            }
            tries += 1;
        }
    }

    async fn in_time<T>(&self, step: impl Future<Output = T>) -> Result<T, FeedFailure> {
        let since = Instant::now();
        let silent = |_| format!("nothing came from {} for {} seconds", self.api.server(), LONGEST_SILENCE.as_secs());
        timeout(LONGEST_SILENCE, step).await.map_err(silent).map_err(|why| FeedFailure { since, why, code: None })
    }

    fn see(&self, listed: Value) -> SeenObject {
        let FeedKey { kind, query } = &self.key;
        let (deciding, (namespace, name)) = (plan::deciding_part(&self.key, &listed), namespaced_name(&listed));
        let keep = if query.is_metadata_only { Needs::keep_name } else { Needs::keep };
        let (kept, presence) = match keep(&self.needs, kind, listed) {
            Some(Kept::Object(object)) => (object, Presence::Held),
            Some(Kept::Name { .. }) => {
                (json!({"metadata": {"name": name, "namespace": namespace}}), Presence::NameOnly)
            }
            None => return SeenObject { object: LiveObject::WITHHELD, digest: 0, deciding },
        };
        let digest = BuildHasherDefault::<DefaultHasher>::default().hash_one(&kept);
        SeenObject { object: LiveObject::new(&typed(&kind.api_version, &kind.kind, kept), presence), digest, deciding }
    }

    async fn report(&self, report: FeedReport) {
        // The session outlives its feeds.
        self.reports.send((self.number, report)).await.ok();
    }
}
