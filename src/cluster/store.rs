//! Objects by kind, namespace and name.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, LazyLock, OnceLock},
};

use foldhash::HashMap;

use super::{
    kinds::{ADMISSION, RBAC, is_of_policy_engine},
    object::{Made, Presence, StoredObject},
    snapshot_header::SnapshotHeader,
};

/// Sorted, so that the same state always gives the same answer.
pub(super) type ByName<'a> = BTreeMap<String, Namesakes<'a>>;
pub(super) type ByNamespace<'a> = BTreeMap<String, ByName<'a>>;

/// A copy shares the objects, and what has been made of them.
#[derive(Clone, Default)]
pub struct Store<'a> {
    by_kind: HashMap<String, BTreeMap<String, ByNamespace<'a>>>,
    pub(super) holds_policy_engine: bool,
    /// What is known of the cluster as a whole, if one of the sources was a snapshot.
    pub snapshot: Option<SnapshotHeader>,
    /// The kinds of which it has an object whose name or namespace is not known.
    pub partly_named: BTreeSet<String>,
    /// The namespaces that get objects which could not be rendered. An empty name stands for any.
    pub unrendered_namespaces: BTreeSet<String>,
    /// The names of role bindings, by the name of a subject and then by their namespace.
    bindings: OnceLock<HashMap<String, HashMap<String, Vec<String>>>>,
    /// What has been made of its admission policies and their bindings.
    pub(super) of_policies: Arc<Made>,
    /// Of a cluster that is followed, digests of the keys of those objects that exist and are not kept.
    #[cfg(feature = "server")]
    pub withheld: BTreeSet<u64>,
}

/// What names an object in a cluster.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ObjectKey<'k> {
    pub group: &'k str,
    pub kind: &'k str,
    pub namespace: &'k str,
    pub name: &'k str,
}

/// The objects of one name. Files that are not rendered may hold several, one for each overlay.
#[derive(Clone, Default)]
pub(super) struct Namesakes<'a> {
    objects: Vec<Arc<StoredObject<'a>>>,
    /// For each start of a source's path, the valid object that is nearest below it.
    nearest: OnceLock<HashMap<String, usize>>,
}

impl<'a> Store<'a> {
    pub fn empty() -> &'a Self {
        static EMPTY: LazyLock<Store> = LazyLock::new(Store::default);
        &EMPTY
    }

    pub fn is_empty(&self) -> bool {
        self.by_kind.is_empty() && self.snapshot.is_none()
    }

    pub fn insert(&mut self, key: ObjectKey, object: StoredObject<'a>) {
        self.insert_shared(key, Arc::new(object));
    }

    pub fn insert_shared(&mut self, key: ObjectKey, object: Arc<StoredObject<'a>>) {
        self.holds_policy_engine |= is_of_policy_engine(key.group);
        self.forget_index_of(key);
        let groups = self.by_kind.entry(key.kind.to_owned()).or_default();
        let names = groups.entry(key.group.to_owned()).or_default().entry(key.namespace.to_owned()).or_default();
        let namesakes = &mut names.entry(key.name.to_owned()).or_default().objects;
        // An object that is deleted and made anew is there in the end.
        match (namesakes.first().map(|first| first.presence), object.presence) {
            (Some(Presence::Deleted), _) => *namesakes = vec![object],
            (Some(_), Presence::Deleted) => {}
            _ => namesakes.push(object),
        }
    }

    fn forget_index_of(&mut self, changed: ObjectKey) {
        if changed.group == RBAC && changed.kind.ends_with("Binding") {
            self.bindings.take();
        } else if changed.group == ADMISSION {
            self.of_policies = Arc::default();
        }
    }

    /// The last valid object of this name.
    pub fn get(&self, key: ObjectKey) -> Option<&StoredObject<'a>> {
        self.namesakes(key)?.objects.iter().rfind(|object| object.presence != Presence::Invalid).map(Arc::as_ref)
    }

    /// The objects of a kind in all namespaces.
    pub fn objects(&self, group: &str, kind: &str) -> impl Iterator<Item = &StoredObject<'a>> + use<'_, 'a> {
        let names = self.of_kind(group, kind).into_iter().flat_map(BTreeMap::values);
        names.flat_map(BTreeMap::values).flat_map(|namesakes| &namesakes.objects).map(Arc::as_ref)
    }

    /// The names of the role bindings in a namespace that have a subject of this name.
    pub(super) fn bindings_naming(&self, subject: &str, namespace: &str) -> &[String] {
        let by_subject = self.bindings.get_or_init(|| {
            let mut by_subject = HashMap::<String, HashMap<String, Vec<String>>>::default();
            let kinds = ["ClusterRoleBinding", "RoleBinding"].into_iter().filter_map(|kind| self.of_kind(RBAC, kind));
            for (namespace, bindings) in kinds.flatten() {
                for (name, Namesakes { objects, .. }) in bindings {
                    for subject in objects.iter().filter_map(|it| it.tree().get("subjects")).flat_map(|it| it.items()) {
                        let by_namespace = by_subject.entry(subject.text_of("name").to_owned()).or_default();
                        by_namespace.entry(namespace.clone()).or_default().push(name.clone());
                    }
                }
            }
            by_subject
        });
        by_subject.get(subject).and_then(|by_namespace| by_namespace.get(namespace)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn namesakes(&self, key: ObjectKey) -> Option<&Namesakes<'a>> {
        self.of_kind(key.group, key.kind)?.get(key.namespace)?.get(key.name)
    }

    pub(super) fn of_kind(&self, group: &str, kind: &str) -> Option<&ByNamespace<'a>> {
        self.by_kind.get(kind)?.get(group)
    }

    /// The group and kind of each sort of object in it, in no order.
    pub fn kinds(&self) -> impl Iterator<Item = (&str, &str)> {
        self.by_kind.iter().flat_map(|(kind, groups)| groups.keys().map(move |group| (&**group, &**kind)))
    }
}

/// For a state that lasts and changes.
#[cfg(feature = "server")]
impl<'a> Store<'a> {
    /// Removes all objects of a name, and with the last of a namespace or a kind those too.
    pub fn remove(&mut self, key: ObjectKey) {
        self.forget_index_of(key);
        let Some(groups) = self.by_kind.get_mut(key.kind) else { return };
        let Some(namespaces) = groups.get_mut(key.group) else { return };
        let Some(names) = namespaces.get_mut(key.namespace) else { return };
        names.remove(key.name);
        if names.is_empty() {
            namespaces.remove(key.namespace);
        }
        if namespaces.is_empty() {
            groups.remove(key.group);
        }
        if groups.is_empty() {
            self.by_kind.remove(key.kind);
        }
    }

    /// To exchange objects for their equals.
    pub fn objects_mut(&mut self) -> impl Iterator<Item = &mut Arc<StoredObject<'a>>> {
        let namespaces = self.by_kind.values_mut().flat_map(BTreeMap::values_mut).flat_map(BTreeMap::values_mut);
        namespaces.flat_map(BTreeMap::values_mut).flat_map(|namesakes| &mut namesakes.objects)
    }
}

impl<'a> Namesakes<'a> {
    pub fn is_deleted(&self) -> bool {
        self.objects.iter().all(|object| object.presence == Presence::Deleted)
    }

    /// The valid one whose source shares the most folders with `source`, then the least deep, and then the last.
    #[inline]
    pub fn nearest_to(&self, source: &str) -> Option<&StoredObject<'a>> {
        match &self.objects[..] {
            [only] => Some(&**only).filter(|only| only.presence != Presence::Invalid),
            objects => {
                let nearest = self.nearest.get_or_init(|| self.index());
                starts_of(source).find_map(|start| nearest.get(start)).map(|index| &*objects[*index])
            }
        }
    }

    fn index(&self) -> HashMap<String, usize> {
        let depth = |index: usize| starts_of(self.objects[index].source).count();
        let mut valid: Vec<_> = (0..self.objects.len()).collect();
        valid.retain(|index| self.objects[*index].presence != Presence::Invalid);
        valid.sort_by_cached_key(|index| std::cmp::Reverse(depth(*index)));
        let entries = |index: usize| starts_of(self.objects[index].source).map(move |start| (start.to_owned(), index));
        valid.into_iter().flat_map(entries).collect()
    }
}

/// `a/b`, `a` and the empty path, for `a/b`. A name from a call may be of any length, so only its start counts.
fn starts_of(path: &str) -> impl Iterator<Item = &str> {
    const MAX_BYTES: usize = 1024;
    const MAX_DEPTH: usize = 32;
    let path = &path[..path.floor_char_boundary(MAX_BYTES)];
    let ends: Vec<_> = path.match_indices(['/', '\\']).take(MAX_DEPTH).map(|(end, _)| end).collect();
    [path.len()].into_iter().chain(ends.into_iter().rev()).chain([0]).map(move |end| &path[..end])
}
