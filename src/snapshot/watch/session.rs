//! Follows a cluster for as long as one connection to it works.

use std::{
    collections::{BTreeMap, BTreeSet},
    error::Error,
    rc::Rc,
    time::{Duration, Instant},
};

use futures_util::{
    FutureExt, StreamExt,
    future::{AbortHandle, LocalBoxFuture, abortable},
    stream::FuturesUnordered,
};
use tokio::{
    sync::mpsc::{self, Receiver, Sender},
    time::{sleep, sleep_until},
};

use super::{
    ClusterAddress, News,
    feed::{Feed, FeedReport},
    mirror::Mirror,
    plan::{FeedKey, ServedKinds},
};
use crate::{
    Engine,
    cluster::SnapshotHeader,
    model::group_of,
    snapshot::{
        api::{Api, JSON},
        discovery::{self, Apis, SERVICE_CIDRS},
        keep::{DEFINITIONS, KEPT_KINDS, Needs, is_deciding},
    },
};

/// Changes that come within this time make one revision.
const BATCH: Duration = Duration::from_millis(10);
/// A state that has waited so long for a list is behind.
const GRACE: Duration = Duration::from_secs(1);
/// How often to ask whether the release or the APIs have changed, which no watch tells.
const SURVEY_INTERVAL: Duration = Duration::from_secs(60);
const WAITING_REPORTS: usize = 64;

/// Tells why it has ended.
pub fn run(address: &ClusterAddress, settings: &Engine, tell: &mut dyn FnMut(News)) -> News {
    let mut follow = || -> Result<_, Box<dyn Error>> {
        let api = Api::connect(address.kubeconfig.as_deref(), address.context.as_deref())?;
        let mut session = Session::start(&api, settings)?;
        Ok(api.block_on(session.follow(tell)))
    };
    follow().unwrap_or_else(|why| News::Lost { since: Instant::now(), why: why.to_string() })
}

struct Session<'a> {
    api: &'a Api,
    /// What the server has said of itself.
    introduction: SnapshotHeader,
    api_versions: BTreeSet<String>,
    /// The last one that the state was given.
    header: Option<SnapshotHeader>,
    kinds: ServedKinds,
    mirror: Mirror,
    /// By their numbers.
    feeds: BTreeMap<u64, RunningFeed>,
    /// Those that are yet to send their list. No state is published meanwhile, so no policy lacks its parameters.
    listing: BTreeSet<u64>,
    feeds_started: u64,
    tasks: FuturesUnordered<LocalBoxFuture<'a, ()>>,
    reports: (Sender<NumberedReport>, Receiver<NumberedReport>),
}

/// With the number of its feed.
type NumberedReport = (u64, FeedReport);

struct RunningFeed {
    key: FeedKey,
    bearing: u64,
    task: AbortHandle,
}

impl<'a> Session<'a> {
    fn start(api: &'a Api, settings: &Engine) -> Result<Self, Box<dyn Error>> {
        // Until a server is ready, it lacks kinds and forbids what it will allow. A proxy may not have this path.
        match api.text("/readyz") {
            Err(error) if !matches!(error.code, Some(403 | 404)) => return Err(error.into()),
            _ => {}
        }
        let mut introduction = SnapshotHeader { kubernetes_version: discovery::release(api)?, ..Default::default() };
        let api_versions = discovery::api_versions(&api.json("/apis")?).into_iter().map(str::to_owned).collect();
        let Apis { kinds, unreachable } = Apis::discover(api)?;
        match discovery::gates(api) {
            Ok(gates) => introduction.feature_gates = gates,
            Err(_) => _ = introduction.forbidden.insert("the feature gates".into()),
        }
        Ok(Self {
            api,
            introduction,
            api_versions,
            header: None,
            kinds: ServedKinds { built_in: kinds, custom: Vec::new(), unreachable },
            mirror: Mirror::new(settings),
            feeds: BTreeMap::new(),
            listing: BTreeSet::new(),
            feeds_started: 0,
            tasks: FuturesUnordered::new(),
            reports: mpsc::channel(WAITING_REPORTS),
        })
    }

    async fn follow(&mut self, tell: &mut dyn FnMut(News)) -> News {
        let mut surveys = survey(self.api).boxed_local();
        // When the oldest change came that is not published, and whether that wait has been told.
        let (mut waiting, mut is_behind) = (Some(Instant::now()), false);
        loop {
            let patience = if self.listing.is_empty() { BATCH } else { GRACE };
            let due = waiting.filter(|_| self.listing.is_empty() || !is_behind).map(|since| since + patience);
            tokio::select! {
                Some((number, report)) = self.reports.1.recv() => {
                    if let Some(end) = self.take(number, report) {
                        return end;
                    }
                    waiting.get_or_insert_with(Instant::now);
                }
                Some(()) = self.tasks.next() => {}
                (release, api_versions) = &mut surveys => {
                    if self.is_outdated(&release, &api_versions) {
                        return News::Behind(Instant::now());
                    }
                    surveys = survey(self.api).boxed_local();
                }
                () = sleep_until(due.unwrap_or_else(Instant::now).into()), if due.is_some() => {
                    if !self.listing.is_empty() {
                        is_behind = true;
                        tell(News::Behind(waiting.unwrap_or_else(Instant::now)));
                    } else if self.mirror.needs_plan {
                        self.plan();
                    } else {
                        match self.mirror.state.take_engine() {
                            Some((engine, has_new_kinds)) => tell(News::Changed { engine: engine.into(), has_new_kinds }),
                            None if is_behind => tell(News::CaughtUp),
                            None => {}
                        }
                        (waiting, is_behind) = (None, false);
                    }
                }
            }
        }
    }

    /// Gives the end of the session, if the report is that.
    fn take(&mut self, number: u64, report: FeedReport) -> Option<News> {
        let feed = &self.feeds.get(&number)?.key;
        match report {
            FeedReport::Changed(name, seen) => self.mirror.set(feed, &name, seen),
            FeedReport::Expired => _ = self.listing.insert(number),
            FeedReport::Listed(objects) => {
                self.mirror.set_all(feed, Some(objects));
                self.listing.remove(&number);
            }
            FeedReport::Unreadable => {
                self.mirror.set_all(feed, None);
                self.listing.remove(&number);
            }
            FeedReport::Failed(failure) => return Some(News::Lost { since: failure.since, why: failure.why }),
        }
        None
    }

    /// Starts and stops feeds as the deciding objects call for. Once none has to start, it writes the header.
    fn plan(&mut self) {
        self.kinds.define(&self.mirror.deciding(DEFINITIONS));
        let deciding = self.kinds.all().filter(|kind| is_deciding((kind.group(), &kind.kind)));
        let deciding = Vec::from_iter(deciding.map(|kind| (kind, self.mirror.deciding((kind.group(), &kind.kind)))));
        let needs = Rc::new(Needs::of(&deciding, self.kinds.all()));
        let mut wanted = self.kinds.feeds(&needs, self.feeds_started > 0);

        let is_outdated = |_: &u64, running: &mut RunningFeed| wanted.get(&running.key) != Some(&running.bearing);
        for (_, RunningFeed { key, task, .. }) in self.feeds.extract_if(.., is_outdated) {
            task.abort();
            // What is listed again stays until then, so that only the differences count as changes.
            if !wanted.contains_key(&key) {
                self.mirror.forget(&key);
            }
        }
        self.feeds.values().for_each(|running| _ = wanted.remove(&running.key));
        wanted.into_iter().for_each(|(key, bearing)| self.start_feed(key, bearing, &needs));

        self.mirror.needs_plan = !self.listing.is_empty();
        if self.listing.is_empty() {
            let mut header = SnapshotHeader { served: self.kinds.served(), ..self.introduction.clone() };
            header.service_cidrs = discovery::service_cidrs(self.mirror.deciding(SERVICE_CIDRS));
            self.mirror.describe(&needs, &mut header);
            if self.header.as_ref() != Some(&header) {
                self.mirror.state.set_header(self.header.insert(header).clone());
            }
        }
    }

    fn start_feed(&mut self, key: FeedKey, bearing: u64, needs: &Rc<Needs>) {
        self.feeds_started += 1;
        let is_kept = KEPT_KINDS.iter().any(|kept| key.kind.is(kept.group, kept.kind));
        let (number, is_optional) = (self.feeds_started, !is_kept || self.kinds.custom.contains(&key.kind));
        let (needs, reports) = (needs.clone(), self.reports.0.clone());
        let (feed, task) =
            abortable(Feed { api: self.api, key: key.clone(), needs, is_optional, number, reports }.run());
        self.tasks.push(feed.map(drop).boxed_local());
        self.feeds.insert(number, RunningFeed { key, bearing, task });
        self.listing.insert(number);
    }

    /// Whether the cluster has been upgraded, or has an API that is neither known nor a definition's.
    fn is_outdated(&self, release: &str, api_versions: &[String]) -> bool {
        let defined: BTreeSet<_> = self.kinds.custom.iter().map(|kind| kind.group()).collect();
        let is_new = |version: &String| !self.api_versions.contains(version) && !defined.contains(group_of(version));
        release != self.introduction.kubernetes_version || api_versions.iter().any(is_new)
    }
}

/// The release and the apiVersions, after a while. Whether the server is there at all is for the feeds to find out.
async fn survey(api: &Api) -> (String, Vec<String>) {
    loop {
        sleep(SURVEY_INTERVAL).await;
        if let Ok(Some(release)) = api.get_json("/version", JSON).await.as_ref().map(discovery::release_in)
            && let Ok(groups) = api.get_json("/apis", JSON).await
        {
            return (release, discovery::api_versions(&groups).into_iter().map(str::to_owned).collect());
        }
    }
}
