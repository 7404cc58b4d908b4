//! What the feeds have seen, and the one state that comes of it.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use serde_json::Value;

use super::{feed::SeenObject, plan::FeedKey};
use crate::{
    Engine,
    cluster::{ObjectKey, SnapshotHeader},
    engine::LiveState,
    snapshot::{
        contents::{NamespacedName, spelling_of},
        keep::Needs,
    },
};

pub struct Mirror {
    /// By the kind as a header spells it. A parameter is seen by several feeds.
    kinds: BTreeMap<String, BTreeMap<FeedKey, FeedView>>,
    pub state: LiveState,
    /// Something has changed that the plan or the header depends on.
    pub needs_plan: bool,
}

#[derive(Default)]
struct FeedView {
    objects: BTreeMap<NamespacedName, SeenObject>,
    is_unreadable: bool,
}

impl Mirror {
    pub fn new(settings: &Engine) -> Self {
        Self { kinds: BTreeMap::new(), state: LiveState::new(settings), needs_plan: true }
    }

    /// `None` for an object that is gone.
    pub fn set(&mut self, feed: &FeedKey, name: &NamespacedName, seen: Option<SeenObject>) {
        let views = self.kinds.entry(spelling_of(&feed.kind)).or_default();
        let digest = shown(views, name).map(|seen| seen.digest);
        let objects = &mut views.entry(feed.clone()).or_default().objects;
        let earlier = objects.remove(name).and_then(|seen| seen.deciding);
        self.needs_plan |= earlier.as_ref() != seen.as_ref().and_then(|seen| seen.deciding.as_ref());
        objects.extend(seen.map(|seen| (name.clone(), seen)));

        let now = shown(views, name);
        if now.map(|seen| seen.digest) != digest {
            let key = ObjectKey { group: feed.kind.group(), kind: &feed.kind.kind, namespace: &name.0, name: &name.1 };
            self.state.set(key, now.map(|seen| &seen.object));
        }
    }

    /// `None` for a feed that cannot be read.
    pub fn set_all(&mut self, feed: &FeedKey, listed: Option<Vec<(NamespacedName, SeenObject)>>) {
        let view = self.kinds.entry(spelling_of(&feed.kind)).or_default().entry(feed.clone()).or_default();
        self.needs_plan |= mem::replace(&mut view.is_unreadable, listed.is_none()) != listed.is_none();
        let mut gone: BTreeSet<_> = view.objects.keys().cloned().collect();
        for (name, seen) in listed.into_iter().flatten() {
            gone.remove(&name);
            self.set(feed, &name, Some(seen));
        }
        gone.iter().for_each(|name| self.set(feed, name, None));
    }

    pub fn forget(&mut self, feed: &FeedKey) {
        self.set_all(feed, Some(Vec::new()));
        self.kinds.entry(spelling_of(&feed.kind)).or_default().remove(feed);
        self.kinds.retain(|_, views| !views.is_empty());
    }

    /// The deciding parts of the objects of a kind. Those that are alike, as most quotas' are, count once.
    pub fn deciding(&self, (group, kind): (&str, &str)) -> Vec<Value> {
        let views = self.kinds.get(&SnapshotHeader::name_of(group, kind)).into_iter().flat_map(BTreeMap::values);
        let (parts, mut known) = (views.flat_map(|view| view.objects.values()), foldhash::HashSet::default());
        parts.filter_map(|seen| seen.deciding.as_ref()).filter(|part| known.insert(*part)).cloned().collect()
    }

    /// Says in a header which kinds are complete, and which could not be read.
    pub fn describe(&self, needs: &Needs, header: &mut SnapshotHeader) {
        header.inventory.clone_from(needs.inventory());
        for (name, views) in &self.kinds {
            if views.values().any(|view| view.is_unreadable) {
                header.forbidden.insert(name.clone());
            } else if views.keys().any(|feed| feed.is_whole() && needs.wants_all(&feed.kind)) {
                header.complete.insert(name.clone());
            }
        }
    }
}

/// The feed of a parameter has more of it than that of its whole kind.
fn shown<'v>(views: &'v BTreeMap<FeedKey, FeedView>, name: &NamespacedName) -> Option<&'v SeenObject> {
    let seen = views.iter().filter_map(|(feed, view)| Some((feed.is_whole(), view.objects.get(name)?)));
    seen.min_by_key(|(is_whole, _)| *is_whole).map(|(_, seen)| seen)
}
