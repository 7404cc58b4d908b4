//! Finds entries by apiVersion and kind.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{
    cluster,
    entry::{CUSTOM, Entry, KindInfo},
    extension, network, retired, storage, workloads,
};
use crate::{model::group_of, release::Target};

#[derive(Clone, Default)]
pub struct Registry {
    entries: Vec<Entry>,
    /// A quick hash is safe here: the seed is random, and no answer shows the order.
    by_kind: HashMap<String, Vec<usize>>,
    by_group: HashMap<String, Vec<usize>>,
}

impl Registry {
    pub fn built_in() -> Self {
        let tables =
            [workloads::kinds, network::kinds, storage::kinds, cluster::kinds, extension::kinds, retired::kinds];
        let mut registry = Self::default();
        tables.iter().flat_map(|kinds| kinds()).for_each(|entry| registry.add(entry));
        registry
    }

    /// This registry and some custom kinds, each given as all its versions. A kind replaces any earlier custom one of
    /// its group and name.
    pub fn with_custom(&self, kinds: Vec<Vec<Entry>>) -> Self {
        let name_of = |entry: &Entry| (group_of(&entry.info.api_version).to_owned(), entry.info.kind.clone());
        let latest: BTreeMap<_, _> =
            kinds.into_iter().filter_map(|versions| Some((name_of(versions.first()?), versions))).collect();
        let is_kept = |entry: &&Entry| entry.info.release != CUSTOM || !latest.contains_key(&name_of(entry));
        let mut registry = Self::default();
        self.entries.iter().filter(is_kept).for_each(|entry| registry.add(entry.clone()));
        latest.into_values().flatten().for_each(|entry| registry.add(entry));
        registry
    }

    /// This registry without the custom kinds of these groups and names.
    pub fn without_custom(&self, kinds: &[(&str, &str)]) -> Self {
        let is_gone = |info: &KindInfo| kinds.contains(&(group_of(&info.api_version), &info.kind));
        let mut registry = Self::default();
        let kept = self.entries.iter().filter(|entry| entry.info.release != CUSTOM || !is_gone(&entry.info));
        kept.for_each(|entry| registry.add(entry.clone()));
        registry
    }

    fn add(&mut self, entry: Entry) {
        self.by_kind.entry(entry.info.kind.clone()).or_default().push(self.entries.len());
        self.by_group.entry(group_of(&entry.info.api_version).to_owned()).or_default().push(self.entries.len());
        self.entries.push(entry);
    }

    /// The built-in kinds, and then the custom ones.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_served)
    }

    /// The entries of this name, of any apiVersion and release.
    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Entry> {
        self.by_kind.get(kind).into_iter().flatten().map(|index| &self.entries[*index])
    }

    /// The entries of this API group, of any version and release.
    pub fn of_group(&self, group: &str) -> impl Iterator<Item = &Entry> {
        self.by_group.get(group).into_iter().flatten().map(|index| &self.entries[*index])
    }

    /// The entries of this group and name, of any version and release.
    pub fn named<'r>(&'r self, group: &str, kind: &str) -> impl Iterator<Item = &'r Entry> {
        self.candidates(|| group, kind)
            .filter(move |entry| entry.info.kind == kind && group_of(&entry.info.api_version) == group)
    }

    /// Hundreds of groups may have a kind of one name, and then the group has the shorter list.
    fn candidates<'g>(&self, group: impl FnOnce() -> &'g str, kind: &str) -> impl Iterator<Item = &Entry> {
        const FEW: usize = 8;
        let of_kind = self.by_kind.get(kind);
        let indexes = if of_kind.is_some_and(|it| it.len() > FEW) { self.by_group.get(group()) } else { of_kind };
        indexes.into_iter().flatten().map(|index| &self.entries[*index])
    }

    pub fn find(&self, target: Target, api_version: &str, kind: &str) -> Option<&Entry> {
        let is_it = |entry: &&Entry| entry.info.api_version == api_version && entry.info.kind == kind;
        self.candidates(|| group_of(api_version), kind).filter(is_it).find(|entry| entry.is_in(target))
    }

    /// The kind that a member of `Resource` stands for when its object does not say.
    pub fn of_member(&self, member: &str, target: Target) -> Option<&Entry> {
        let candidates = || self.entries().filter(|entry| entry.info.resource_field == member);
        candidates().find(|entry| entry.is_in(target)).or_else(|| candidates().next())
    }
}
