//! The state of a cluster that is followed: it changes object by object, while calls go on with what they have.
//!
//! There are two stores, which share their objects. One serves while the other takes the changes, and then they swap,
//! so a change costs the same however large the cluster is.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    mem,
    sync::Arc,
};

use super::{
    definitions::{self, stored},
    registry::Entry,
    serving::share_if_policy,
    setup::Engine,
    state::without_schemas,
};
use crate::{
    cluster::{ObjectKey, Presence, SnapshotHeader, Store, StoredObject},
    manifest::Node,
    model::Json,
};

pub struct LiveState {
    /// The settings, and the built-in kinds.
    bare: Arc<Engine>,
    /// What was last handed out.
    engine: Engine,
    spare: Arc<Store<'static>>,
    /// The changes that the engine has, and the spare store lacks.
    replay: Vec<Change>,
    /// Those that neither has.
    pending: Vec<Change>,
    definitions: BTreeMap<String, Vec<Entry>>,
    has_new_kinds: bool,
}

/// What is known of an object that exists.
#[derive(Clone)]
pub struct LiveObject {
    /// Nothing if not even its name may be kept.
    stored: Option<Arc<StoredObject<'static>>>,
    /// The versions that it defines.
    versions: Vec<Entry>,
}

enum Change {
    /// The group, kind, namespace and name. Without an object, it is gone.
    Object([String; 4], Option<LiveObject>),
    Header(SnapshotHeader),
}

impl LiveObject {
    pub const WITHHELD: Self = Self { stored: None, versions: Vec::new() };

    /// The object has its apiVersion and kind.
    pub fn new(object: &Json, presence: Presence) -> Self {
        let (mut tree, mut versions) = (Node::from(object), Vec::new());
        if tree.text_of("kind") == definitions::KIND && tree.text_of("apiVersion").starts_with("apiextensions.") {
            // One that cannot be read leaves its kind unknown.
            versions = stored::entries_of(&tree).unwrap_or_default();
            tree = without_schemas(&tree);
        }
        let mut stored = Arc::new(StoredObject::new(Cow::Owned(tree.into_owned()), presence));
        share_if_policy(&mut stored);
        Self { stored: Some(stored), versions }
    }
}

impl LiveState {
    /// Of `settings` it takes all but the kinds and the state.
    pub fn new(settings: &Engine) -> Self {
        let Engine { registry, catalog, state, .. } = Engine::new();
        let mut engine = Engine { registry, catalog, state, as_written: None, ..settings.clone() };
        (engine.defaults.admission, engine.defaults.state_is_complete) = (true, false);
        let bare = Arc::new(engine.clone());
        Self {
            engine: Engine { as_written: Some(bare.clone()), state: Arc::default(), ..engine },
            bare,
            spare: Arc::default(),
            replay: Vec::new(),
            pending: Vec::new(),
            definitions: BTreeMap::new(),
            has_new_kinds: true,
        }
    }

    /// `None` for an object that is gone.
    pub fn set(&mut self, key: ObjectKey, object: Option<&LiveObject>) {
        if (key.group, key.kind) == ("apiextensions.k8s.io", definitions::KIND) {
            self.definitions.remove(key.name);
            self.definitions.extend(object.map(|object| (key.name.to_owned(), object.versions.clone())));
            self.has_new_kinds = true;
        }
        let key = [key.group, key.kind, key.namespace, key.name].map(str::to_owned);
        self.pending.push(Change::Object(key, object.cloned()));
    }

    pub fn set_header(&mut self, header: SnapshotHeader) {
        self.pending.push(Change::Header(header));
    }

    /// An engine with all changes so far, and whether its kinds are new. `None` if nothing has changed.
    pub fn take_engine(&mut self) -> Option<(Engine, bool)> {
        if self.pending.is_empty() {
            return None;
        }
        // This copies the store only if a call has been at it since before the last change.
        let store = Arc::make_mut(&mut self.spare);
        self.replay.iter().chain(&self.pending).for_each(|change| change.apply(store));
        self.replay = mem::take(&mut self.pending);
        mem::swap(&mut self.spare, &mut self.engine.state);

        let has_new_kinds = mem::take(&mut self.has_new_kinds);
        if has_new_kinds {
            let kinds = self.definitions.values().cloned().collect();
            self.engine.registry = Arc::new(self.bare.registry.with_custom(kinds));
        }
        if self.replay.iter().any(|change| matches!(change, Change::Header(_))) {
            self.engine = self.engine.clone().with_release_of_snapshot();
        }
        Some((self.engine.clone(), has_new_kinds))
    }
}

impl Change {
    fn apply(&self, store: &mut Store<'static>) {
        match self {
            Self::Header(header) => store.snapshot = Some(header.clone()),
            Self::Object([group, kind, namespace, name], object) => {
                let key = ObjectKey { group, kind, namespace, name };
                store.remove(key);
                store.withheld.remove(&digest(key));
                match object.as_ref().map(|object| &object.stored) {
                    Some(Some(stored)) => store.insert_shared(key, stored.clone()),
                    Some(None) => _ = store.withheld.insert(digest(key)),
                    None => {}
                }
            }
        }
    }
}

fn digest(key: ObjectKey) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(key)
}

impl Engine {
    /// Whether a cluster that is followed has no such object. A snapshot's file cannot tell, as it leaves some out.
    pub(super) fn is_known_to_lack(&self, key: ObjectKey) -> bool {
        self.state.snapshot.as_ref().is_some_and(|header| header.is_complete_for(key.group, key.kind))
            && self.state.get(key).is_none()
            && !self.state.withheld.contains(&digest(key))
    }
}

#[test]
fn each_engine_keeps_the_state_that_it_was_made_with() {
    let key = |name| ObjectKey { group: "", kind: "Namespace", namespace: "", name };
    let object = LiveObject::new(&serde_json::json!({"apiVersion": "v1", "kind": "Namespace"}), Presence::Held);
    let (mut live, mut engines) = (LiveState::new(&Engine::new()), Vec::new());
    live.set_header(SnapshotHeader { complete: ["Namespace".into()].into(), ..SnapshotHeader::default() });
    for (name, object) in [("a", Some(&object)), ("b", Some(&LiveObject::WITHHELD)), ("a", None), ("b", None)] {
        live.set(key(name), object);
        engines.push(live.take_engine().unwrap().0);
    }
    let lacking: Vec<_> =
        engines.iter().map(|engine| ["a", "b"].map(|name| engine.is_known_to_lack(key(name)))).collect();
    assert_eq!(lacking, [[false, true], [false, false], [true, false], [true, true]]);
    assert!(live.take_engine().is_none() && engines[3].state.kinds().next().is_none());
}
