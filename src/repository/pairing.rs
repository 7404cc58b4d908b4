//! Finds the old object that a plain file's object replaces.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use super::annotations;
use crate::{
    engine::{Discovery, Document, ObjectReference, Sender, Step},
    field::Warning,
};

pub const OTHER_VERSION: &str = "the old object has another apiVersion";

/// An object's group, kind, namespace and name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity {
    pub group: String,
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl Identity {
    /// An object without a name of its own has none, and is always new.
    pub fn of(discovery: &Discovery, document: &Document) -> Option<Self> {
        let object = discovery.reference(document).filter(|it| !it.name.is_empty() && !it.kind.is_empty())?;
        let group = object.group().to_owned();
        let ObjectReference { kind, namespace, name, .. } = object;
        Some(Self { group, kind, namespace, name })
    }
}

#[derive(Default)]
pub struct OldObjects<'a> {
    /// By the name of the source.
    found: BTreeMap<Identity, BTreeMap<&'a str, Arc<Document<'a>>>>,
    /// Sources with a document that could not be read, and so might be anything's counterpart.
    broken_sources: HashSet<&'a str>,
    /// One of them has no new source of its name, as a dump of a cluster has none, so it might hold any object.
    has_broken_stray: bool,
}

impl<'a> OldObjects<'a> {
    /// `documents` come with the names of their sources.
    pub fn new<'n>(
        discovery: &Discovery,
        documents: impl Iterator<Item = (&'a str, Arc<Document<'a>>)>,
        new_sources: impl Iterator<Item = &'n str>,
    ) -> Self {
        let mut old = Self::default();
        for (source, document) in documents {
            if document.tree.is_err() || document.dropped.is_some() {
                old.broken_sources.insert(source);
            }
            if let Some(identity) = Identity::of(discovery, &document) {
                old.found.entry(identity).or_default().insert(source, document);
            }
        }
        let mut strays = old.broken_sources.clone();
        new_sources.for_each(|source| _ = strays.remove(source));
        Self { has_broken_stray: !strays.is_empty(), ..old }
    }

    /// Those of one identity stand in the order of their sources' names.
    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document<'a>>> {
        self.found.values().flat_map(BTreeMap::values)
    }

    /// The step that sends an object of a plain file, as its annotations ask.
    pub fn step(
        &self,
        discovery: &Discovery,
        document: Arc<Document<'a>>,
        sender: Sender<'a>,
        source: &'a str,
    ) -> Step<'a> {
        match self.counterpart(discovery, &document, source) {
            Ok(old) => annotations::step(document, old.cloned(), sender, source),
            Err(why) => Step { warnings: vec![unusable(why)], ..annotations::step(document, None, sender, source) },
        }
    }

    /// The deletes of the old objects that are not among the `kept`, unless an annotation forbids them.
    pub fn pruned(&self, kept: &HashSet<Identity>, sender: Sender<'a>) -> Vec<Step<'a>> {
        let gone = self.found.iter().filter(|(identity, _)| !kept.contains(identity));
        let gone = gone.filter_map(|(_, by_source)| by_source.last_key_value());
        let prunable = gone.filter(|(_, document)| !document.object().is_some_and(annotations::is_kept_by_any_tool));
        prunable.map(|(source, document)| super::deletion::step(document.clone(), sender, source, false)).collect()
    }

    /// The error says why an old object that may exist cannot be used.
    pub fn counterpart(
        &self,
        discovery: &Discovery,
        new: &Document,
        source: &str,
    ) -> Result<Option<&Arc<Document<'a>>>, &'static str> {
        if self.found.is_empty() && self.broken_sources.is_empty() {
            return Ok(None);
        }
        let Some(identity) = Identity::of(discovery, new) else { return Ok(None) };
        let candidates = self.found.get(&identity);
        let old = match candidates.and_then(|candidates| candidates.get(source)) {
            Some(old) => old,
            None if self.broken_sources.contains(source) => {
                return Err("the old source of this name has a document that cannot be read");
            }
            None => match candidates.map(|candidates| (candidates.len(), candidates.values().next())) {
                Some((1, Some(only))) => only,
                Some(_) => return Err("several old sources hold it, and none has this source's name"),
                None if self.has_broken_stray => {
                    return Err("an old document cannot be read, and may be this object's");
                }
                None => return Ok(None),
            },
        };
        if api_version(old) == api_version(new) { Ok(Some(old)) } else { Err(OTHER_VERSION) }
    }
}

pub fn unusable(why: &str) -> Warning {
    Warning::new("unusable-old-object", format!("judged as a create, because {why}"), None)
}

pub fn api_version<'a>(document: &'a Document) -> &'a str {
    document.object().map_or("", |node| node.text_of("apiVersion"))
}
