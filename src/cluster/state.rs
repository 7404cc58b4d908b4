//! What the cluster holds when one object arrives.

use std::{
    any::Any,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    built_in::{BUILT_IN_OBJECTS, EVERY_NAMESPACE},
    kinds::{ADMISSION, KindLookup, RBAC, Stored},
    layers::Layers,
    object::{Presence, StoredObject},
    snapshot_header::SnapshotHeader,
    store::{Namesakes, ObjectKey, Store},
};
use crate::{
    budget::WorkBudget,
    field::Path::Root,
    manifest::{Decoder, FieldValidation},
    release::Target,
    rules::Context,
};

/// The cluster as one request sees it.
#[derive(Clone, Copy)]
pub struct ClusterState<'a> {
    pub kinds: &'a dyn KindLookup,
    pub layers: Layers<'a>,
    /// What no layer holds does not exist.
    pub is_declared_complete: bool,
    pub target: Target,
    /// Pays for reading the objects that the request itself has brought.
    pub budget: &'a WorkBudget,
    /// The source of the object that is judged.
    pub source: &'a str,
    /// That object itself is not yet in the cluster.
    pub judged: ObjectKey<'a>,
    /// Nor are these, though the plan applies them.
    pub not_yet: &'a [ObjectKey<'a>],
}

impl<'a> ClusterState<'a> {
    /// The cluster before the plan is applied.
    pub fn before_plan(self) -> Self {
        Self { layers: Layers { planned: Store::empty(), ..self.layers }, ..self }
    }

    /// What the cluster was said to hold, without the base and the plan.
    pub fn as_given(self) -> Self {
        Self { layers: Layers { base: Store::empty(), planned: Store::empty(), ..self.layers }, ..self }
    }

    /// The base and the plan alone: what is being applied.
    pub fn arriving(self) -> Self {
        Self { layers: Layers { operator: Store::empty(), stated: Store::empty(), ..self.layers }, ..self }
    }

    /// The cluster once for each author of policies. A stranger's policies run apart from the operator's, on a budget
    /// of their own, and see none of the operator's objects.
    pub fn for_each_author(self) -> impl Iterator<Item = Self> {
        let layers = Layers { operator: Store::empty(), protects_operator: false, ..self.layers };
        let of_stranger = Self { layers, is_declared_complete: false, ..self };
        std::iter::once(self).chain(self.layers.protects_operator.then_some(of_stranger))
    }

    /// Where policies, and the objects that they read, are looked up. A stranger adds nothing to the operator's.
    pub fn of_policies(self) -> Self {
        if self.layers.protects_operator {
            Self { layers: Layers::of_operator(self.layers.operator), ..self }
        } else {
            self
        }
    }

    /// Whether any object is of Kyverno or of Gatekeeper. It takes no lookup.
    pub fn holds_policy_engine(&self) -> bool {
        self.layers.rising().iter().any(|store| store.holds_policy_engine)
    }

    /// What the strongest snapshot says of the cluster.
    pub fn snapshot(&self) -> Option<&'a SnapshotHeader> {
        self.layers.snapshot()
    }

    /// Whether anything has this name, be it an invalid input.
    pub fn is_defined(&self, key: ObjectKey) -> bool {
        match self.strongest_namesakes(key) {
            Some(namesakes) => !namesakes.is_deleted(),
            None => self.get(key).is_some(),
        }
    }

    /// Whether an object that is not found is known not to exist: the state is complete, or the plan deletes it.
    pub fn is_sure_to_lack<T: Stored>(&self, namespace: &str, name: &str) -> bool {
        self.is_sure_to_lack_key(ObjectKey { group: T::GROUP, kind: T::KIND, namespace, name })
    }

    pub fn is_sure_to_lack_key(&self, key: ObjectKey) -> bool {
        let is_deleted = || self.strongest_namesakes(key).is_some_and(Namesakes::is_deleted);
        (self.is_complete_for(key.group, key.kind) || is_deleted()) && !self.may_be_unrendered(key.kind, key.namespace)
    }

    /// Whether a chart or a source that could not be rendered may hold an object of this kind and namespace. One that
    /// goes to a known namespace may bring classes and cluster roles too, but is taken to bring no Namespace.
    pub fn may_be_unrendered(&self, kind: &str, namespace: &str) -> bool {
        let unrendered = &self.layers.planned.unrendered_namespaces;
        let is_of_cluster = namespace.is_empty() && kind != "Namespace";
        unrendered.contains("") || unrendered.contains(namespace) || (is_of_cluster && !unrendered.is_empty())
    }

    /// Whether every object of this kind is known.
    pub fn is_complete<T: Stored>(&self) -> bool {
        self.is_complete_for(T::GROUP, T::KIND)
    }

    pub fn is_complete_for(&self, group: &str, kind: &str) -> bool {
        let stores = self.layers.rising();
        let mut snapshots = stores.iter().filter_map(|store| store.snapshot.as_ref());
        (self.is_declared_complete || snapshots.any(|snapshot| snapshot.is_complete_for(group, kind)))
            && !stores.iter().any(|store| store.partly_named.contains(kind))
    }

    /// An object with its defaults. `namespace` is empty for a cluster-scoped kind.
    pub fn find<T: Stored>(&self, namespace: &str, name: &str) -> Option<&'a T> {
        self.get(ObjectKey { group: T::GROUP, kind: T::KIND, namespace, name }).map(|object| self.typed(object))
    }

    /// The objects of a namespace with their defaults, by name.
    pub fn list<T: Stored>(&self, namespace: &str) -> Vec<&'a T> {
        self.named_objects(T::GROUP, T::KIND, namespace).into_iter().map(|(_, object)| self.typed(object)).collect()
    }

    pub fn typed<T: Stored>(&self, object: &'a StoredObject) -> &'a T {
        object.once(self.target.release(), || self.decode(object))
    }

    /// The same, made anew.
    pub fn decode<T: Stored>(&self, object: &StoredObject) -> T {
        let target = Target::from(self.target.release());
        let mut typed: T = Decoder::new(FieldValidation::Ignore, target).read(object.tree(), Root(""));
        typed.set_defaults(&Context::new(target));
        typed
    }

    /// Makes a `T` of the operator's admission policies, once for each release and until they change. Nothing if
    /// another layer has objects of these kinds too.
    pub fn once_for_operators_policies<T: Any + Send + Sync>(
        &self,
        kinds: [&str; 2],
        make: impl Fn(ClusterState) -> T,
    ) -> Option<&'a T> {
        let Layers { operator, stated, base, planned, .. } = self.layers;
        let has_some = |store: &Store| kinds.iter().any(|kind| store.of_kind(ADMISSION, kind).is_some());
        let of_operator =
            || make(ClusterState { layers: Layers::of_operator(operator), budget: &WorkBudget::default(), ..*self });
        (![stated, base, planned].into_iter().any(has_some))
            .then(|| operator.of_policies.once(self.target.release(), of_operator))
    }

    pub fn get(&self, key: ObjectKey) -> Option<&'a StoredObject<'a>> {
        let in_store = |store: &'a Store<'a>, key| self.choose(key, store.namesakes(key)?);
        self.deletion(key).is_none().then_some(())?;
        let object = (self.layers.rising().into_iter().rev().find_map(|store| in_store(store, key)))
            .or_else(|| in_store(&BUILT_IN_OBJECTS, key))
            .or_else(|| in_store(&BUILT_IN_OBJECTS, ObjectKey { namespace: EVERY_NAMESPACE, ..key }))?;
        self.budget.spend(1, object.cost).then_some(object)
    }

    /// The objects of a kind in a namespace, by name.
    pub fn objects(&self, group: &str, kind: &str, namespace: &str) -> Vec<&'a StoredObject<'a>> {
        self.named_objects(group, kind, namespace).into_iter().map(|(_, object)| object).collect()
    }

    /// The same, with their names.
    pub fn named_objects(&self, group: &str, kind: &str, namespace: &str) -> Vec<(&'a str, &'a StoredObject<'a>)> {
        let built_in: &'a Store<'a> = &BUILT_IN_OBJECTS;
        let stores = std::iter::once(built_in).chain(self.layers.rising());
        let (mut found, mut layers) = (Vec::new(), 0);
        for names in stores.filter_map(|store| store.of_kind(group, kind)?.get(namespace)) {
            layers += 1;
            found.reserve(names.len());
            for (name, namesakes) in names {
                found
                    .extend(self.choose(ObjectKey { group, kind, namespace, name }, namesakes).map(|it| (&**name, it)));
            }
        }
        if !self.budget.spend(1, found.iter().map(|(_, object)| object.cost).sum()) {
            return Vec::new();
        }
        if layers > 1 {
            found = BTreeMap::from_iter(found).into_iter().collect();
        }
        found.retain(|(_, object)| object.presence != Presence::Deleted);
        found
    }

    /// The RoleBindings of a namespace, or with none the ClusterRoleBindings, that may have a subject of these names.
    pub fn bindings_naming(&self, subjects: &[&str], namespace: &str) -> Vec<&'a StoredObject<'a>> {
        let kind = if namespace.is_empty() { "ClusterRoleBinding" } else { "RoleBinding" };
        let in_store = |store: &'a Store<'a>| subjects.iter().flat_map(|name| store.bindings_naming(name, namespace));
        let names: BTreeSet<_> = self.layers.rising().into_iter().flat_map(in_store).collect();
        names.into_iter().filter_map(|name| self.get(ObjectKey { group: RBAC, kind, namespace, name })).collect()
    }

    /// Whether any layer has an object of this kind.
    pub fn has_any(&self, group: &str, kind: &str) -> bool {
        self.layers.rising().iter().any(|store| store.of_kind(group, kind).is_some())
    }

    /// The namespaces that hold some object of a kind, sorted.
    pub fn namespaces_with(&self, group: &str, kind: &str) -> Vec<&'a str> {
        let of_kind = self.layers.rising().into_iter().filter_map(|store| store.of_kind(group, kind));
        let mut namespaces: Vec<_> = of_kind.flat_map(BTreeMap::keys).map(String::as_str).collect();
        namespaces.sort_unstable();
        namespaces.dedup();
        namespaces
    }

    /// The group and kind of each sort of object that was given, in no order and with repeats.
    pub fn kinds_held(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.layers.rising().into_iter().flat_map(Store::kinds)
    }

    fn strongest_namesakes(&self, key: ObjectKey) -> Option<&'a Namesakes<'a>> {
        self.deletion(key).or_else(|| self.layers.rising().into_iter().rev().find_map(|store| store.namesakes(key)))
    }

    /// It holds over the operator's object too, whose own verdict is then given without it.
    fn deletion(&self, key: ObjectKey) -> Option<&'a Namesakes<'a>> {
        self.layers.planned.namesakes(key).filter(|namesakes| namesakes.is_deleted())
    }

    #[inline]
    fn choose(&self, key: ObjectKey, namesakes: &'a Namesakes<'a>) -> Option<&'a StoredObject<'a>> {
        let is_to_come = || key == self.judged || self.not_yet.contains(&key);
        namesakes.nearest_to(self.source).filter(|object| !object.is_input() || !is_to_come())
    }
}
