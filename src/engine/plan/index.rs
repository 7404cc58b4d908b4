//! The first phase under admission: the layers that a plan adds to its cluster.

use std::{borrow::Cow, collections::BTreeSet};

use super::{
    attempts,
    parallel::map_in_order,
    step::{Action, Plan, Step},
};
use crate::{
    cluster::{ObjectKey, Presence, Store, StoredObject, configures_admission, is_live, is_read_by_plugins},
    engine::{
        document::{Document, name_and_namespace},
        error::RequestError,
        pipeline::Pipeline,
        sender::Method,
    },
    manifest::Node,
    merge::client_side::without_strategies,
};

const POLICIES: [&str; 2] = ["ValidatingAdmissionPolicy", "MutatingAdmissionPolicy"];

#[derive(Default)]
pub struct PlanLayers<'a> {
    pub base: Store<'a>,
    pub planned: Store<'a>,
}

/// What a plan's objects are to each other.
pub struct Index<'a> {
    plan: &'a Plan<'a>,
    /// Its layers are those that lie below the plan.
    below: &'a Pipeline<'a>,
    /// The kinds that policies take as parameters.
    parameter_kinds: BTreeSet<&'a str>,
    /// For each step.
    presences: Vec<Option<Presence>>,
}

impl<'a> Index<'a> {
    /// An input that admission reads counts only if the server would take it, so those are validated first.
    pub fn of(plan: &'a Plan<'a>, below: &'a Pipeline<'a>, is_parallel: bool) -> Result<Self, RequestError> {
        let stores = [below.layers.operator, below.layers.stated].into_iter();
        let stored = stores.flat_map(|store| POLICIES.map(|kind| store.objects("admissionregistration.k8s.io", kind)));
        let inputs = plan.steps.iter().filter_map(|step| step.document.object());
        let policies =
            stored.flatten().map(StoredObject::tree).chain(inputs.filter(|it| POLICIES.contains(&it.text_of("kind"))));
        let parameter_kinds =
            policies.filter_map(|it| it.get("spec")?.get("paramKind")?.get("kind")?.as_str()).collect();
        let index = Self { plan, below, parameter_kinds, presences: Vec::new() };
        Ok(Self { presences: map_in_order(is_parallel, &plan.steps, |step| index.presence(step))?, ..index })
    }

    /// The cluster as the plan leaves it.
    pub fn layers(&self) -> PlanLayers<'a> {
        let mut layers = PlanLayers { planned: self.planned(|_, _, _| true), ..PlanLayers::default() };
        for (key, object) in self.plan.base.iter().filter_map(|document| self.keyed(document)) {
            let tree = self.over(self.held(key), None, (key, object));
            layers.base.insert(key, StoredObject::new(tree, Presence::Held).brought_by_request(""));
        }
        layers
    }

    /// The same with only what a stranger may add to the operator's cluster: objects that others merely name.
    pub fn layers_without_say(&self) -> PlanLayers<'a> {
        let is_harmless = |key: ObjectKey, object: &Node, presence| {
            presence != Presence::Deleted && !configures_admission(key.group, key.kind, object)
        };
        PlanLayers { planned: self.planned(is_harmless), ..PlanLayers::default() }
    }

    /// Whether [`Self::layers`] could refuse more than [`Self::layers_without_say`].
    pub fn has_say(&self) -> bool {
        let Plan { steps, base, stated, .. } = self.plan;
        let documents = steps.iter().map(|step| &step.document).chain(base);
        let mut objects = documents.filter_map(|document| self.keyed(document));
        !stated.is_empty()
            || self.presences.contains(&Some(Presence::Deleted))
            || base.len() > steps.iter().filter(|step| step.old().is_some()).count()
            || objects.any(|(key, object)| configures_admission(key.group, key.kind, object))
    }

    fn presence(&self, step: &Step) -> Result<Option<Presence>, RequestError> {
        let Some(key) = step.document.object().and_then(|object| self.below.discovery.key(object)) else {
            return Ok(None);
        };
        let is_refused = || {
            let errors = attempts::assess(self.below, step, false, None)?.findings.errors;
            Ok::<_, RequestError>(errors.kept().iter().any(|error| !error.is_unknown_kind))
        };
        Ok(match step.action {
            Action::NotSent => None,
            Action::Delete => Some(Presence::Deleted),
            _ if self.is_read(key) && is_refused()? => Some(Presence::Invalid),
            _ => Some(Presence::Applied),
        })
    }

    /// Of other kinds, and of Pods that are yet to be created, admission only asks whether they exist.
    fn is_read(&self, key: ObjectKey) -> bool {
        (is_read_by_plugins(key.group, key.kind) && key.kind != "Pod") || self.parameter_kinds.contains(key.kind)
    }

    fn planned(&self, is_kept: impl Fn(ObjectKey, &Node, Presence) -> bool) -> Store<'a> {
        let mut store = Store::default();
        store.unrendered_namespaces.clone_from(&self.plan.unrendered_namespaces);
        for (step, presence) in self.plan.steps.iter().zip(&self.presences) {
            let Some(((key, object), presence)) = self.keyed(&step.document).zip(*presence) else { continue };
            if !is_kept(key, object, presence) {
                continue;
            }
            if step
                .document
                .unknowns
                .as_ref()
                .is_some_and(|it| name_and_namespace(&it.twin) != name_and_namespace(object))
            {
                store.partly_named.insert(key.kind.to_owned());
            }
            let tree = match step.old().and_then(Document::object) {
                Some(live) if is_live(live) && step.sender.method != Method::Replace => {
                    self.over(Some(live), None, (key, object))
                }
                last => self.over(self.held(key), last, (key, object)),
            };
            let mut stored = StoredObject::new(tree, presence).brought_by_request(step.source);
            stored.is_rendered = step.is_rendered;
            store.insert(key, stored);
        }
        store
    }

    /// An apply keeps what it does not own: all that `live` has, but for what the `last` manifest had and this one lacks.
    fn over(
        &self,
        live: Option<&'a Node<'a>>,
        last: Option<&'a Node<'a>>,
        (key, manifest): (ObjectKey, &'a Node<'a>),
    ) -> Cow<'a, Node<'a>> {
        match live.filter(|live| self.is_read(key) && self.below.budget.spend(1, live.weight())) {
            Some(live) => Cow::Owned(without_strategies(last, manifest, Some(live))),
            None => Cow::Borrowed(manifest),
        }
    }

    /// The object of this name that the cluster was said to hold. A stranger's never gets the operator's content.
    fn held(&self, key: ObjectKey) -> Option<&'a Node<'a>> {
        let layers = self.below.layers;
        let of_operator = || layers.operator.get(key).filter(|_| !layers.protects_operator);
        layers.stated.get(key).or_else(of_operator).filter(|held| !held.is_name_only()).map(StoredObject::tree)
    }

    fn keyed(&self, document: &'a Document<'a>) -> Option<(ObjectKey<'a>, &'a Node<'a>)> {
        let object = document.object()?;
        Some((self.below.discovery.key(object)?, object))
    }
}
