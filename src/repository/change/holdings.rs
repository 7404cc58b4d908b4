//! Which delivery holds which object, on one side of a change.

use std::collections::{BTreeMap, HashMap};

use super::target::Target;
use crate::{
    cluster::ObjectKey,
    engine::Discovery,
    repository::{delivery::Delivery, discover::Group, render::Manifest},
};

/// A destination, and an object's name there.
pub type Identity<'a> = (&'a str, ObjectKey<'a>);

/// One object of one delivery.
#[derive(Clone, Copy)]
pub struct Holding<'a> {
    pub group: &'a Group<'a>,
    /// Of the delivery in its group.
    pub index: usize,
    pub delivery: &'a Delivery,
    /// Of the object in its delivery.
    pub position: usize,
    pub manifest: &'a Manifest,
}

impl<'a> Holding<'a> {
    pub fn all_of(group: &'a Group<'a>, index: usize) -> impl Iterator<Item = Self> {
        let delivery = &group.deliveries[index];
        delivery.manifests().iter().enumerate().map(move |(position, manifest)| Self {
            group,
            index,
            delivery,
            position,
            manifest,
        })
    }

    pub fn all_in(groups: &[&'a Group<'a>]) -> impl Iterator<Item = Self> {
        groups.iter().flat_map(|group| (0..group.deliveries.len()).flat_map(|index| Self::all_of(group, index)))
    }

    pub fn is_reported(&self) -> bool {
        self.delivery.reported.get(self.position) == Some(&true)
    }
}

/// Tells which kinds have namespaces, before any definition is compiled.
pub struct Scopes<'a> {
    pub discovery: Discovery<'a>,
    custom: HashMap<(&'a str, &'a str), bool>,
}

impl<'a> Scopes<'a> {
    pub fn new(target: &Target<'a>, discovery: Discovery<'a>) -> Self {
        let groups: Vec<_> = target.base.iter().flatten().chain(&target.groups).copied().collect();
        let scope = |it: Holding<'a>| {
            Some((it.manifest.defined_kind()?, it.manifest.object().get("spec")?.text_of("scope") == "Namespaced"))
        };
        Self { discovery, custom: Holding::all_in(&groups).filter_map(scope).collect() }
    }

    /// `None` for an unknown kind.
    pub fn is_namespaced(&self, manifest: &Manifest) -> Option<bool> {
        let (group, kind) = (manifest.group(), manifest.kind());
        self.discovery.is_namespaced(group, kind).or_else(|| self.custom.get(&(group, kind)).copied())
    }

    /// An object without a name of its own has none, and is always new.
    pub fn identity(&self, Holding { delivery, manifest, .. }: &Holding<'a>) -> Option<Identity<'a>> {
        let namespace = match self.is_namespaced(manifest) {
            Some(false) => "",
            Some(true) if manifest.namespace().is_empty() => self.discovery.default_namespace(),
            _ => manifest.namespace(),
        };
        let key = ObjectKey { group: manifest.group(), kind: manifest.kind(), namespace, name: manifest.name() };
        (!key.kind.is_empty() && !key.name.is_empty()).then_some((&delivery.destination, key))
    }
}

pub struct Holdings<'a> {
    /// By the key of the group.
    by_identity: HashMap<Identity<'a>, BTreeMap<&'a str, Vec<Holding<'a>>>>,
    /// By the keys of the group and the delivery.
    deliveries: HashMap<(&'a str, &'a str), (&'a Group<'a>, usize)>,
}

impl<'a> Holdings<'a> {
    pub fn new(groups: &[&'a Group<'a>], scopes: &Scopes<'a>) -> Self {
        let mut by_identity = HashMap::<_, BTreeMap<_, Vec<_>>>::new();
        for holding in Holding::all_in(groups) {
            if let Some(identity) = scopes.identity(&holding) {
                by_identity.entry(identity).or_default().entry(&*holding.group.key).or_default().push(holding);
            }
        }
        let of_group = |group: &&'a Group<'a>| {
            let group = *group;
            group.deliveries.iter().enumerate().map(move |(index, it)| ((&*group.key, &*it.key), (group, index)))
        };
        Self { by_identity, deliveries: groups.iter().flat_map(of_group).collect() }
    }

    pub fn in_group(&self, identity: Identity<'a>, group: &str) -> &[Holding<'a>] {
        self.by_identity.get(&identity).and_then(|groups| groups.get(group)).map_or(&[], Vec::as_slice)
    }

    pub fn anywhere(&self, identity: Identity<'a>) -> impl Iterator<Item = &Holding<'a>> {
        self.by_identity.get(&identity).into_iter().flat_map(BTreeMap::values).flatten()
    }

    /// A delivery's group and index.
    pub fn locate(&self, group: &str, delivery: &str) -> Option<(&'a Group<'a>, usize)> {
        self.deliveries.get(&(group, delivery)).copied()
    }

    pub fn delivery(&self, group: &str, delivery: &str) -> Option<&'a Delivery> {
        self.locate(group, delivery).map(|(group, index)| &group.deliveries[index])
    }
}

/// Both sides of a change to one cluster.
pub struct Sides<'a> {
    pub target: &'a Target<'a>,
    pub scopes: Scopes<'a>,
    pub head: Holdings<'a>,
    pub base: Holdings<'a>,
}

impl<'a> Sides<'a> {
    pub fn new(target: &'a Target<'a>, discovery: Discovery<'a>) -> Self {
        let scopes = Scopes::new(target, discovery);
        let [head, base] = [&target.groups[..], target.base_groups()].map(|groups| Holdings::new(groups, &scopes));
        Self { target, scopes, head, base }
    }
}
