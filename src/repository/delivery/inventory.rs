//! The objects that a deployer may refer to: its source, its values, its project.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{Arc, Mutex, PoisonError},
};

use base64::prelude::{BASE64_STANDARD, Engine as _};

use super::{record::Delivery, repository::Repository, stand_ins::is_encrypted};
use crate::{
    cluster::ObjectKey,
    engine::{Document, Engine, Form},
    manifest::{Node, sorted},
    repository::{
        files::path,
        render::{Manifest, Origin},
    },
};

/// A kind, a namespace and a name.
type Key = [String; 3];

pub enum Lookup {
    Found(Manifest),
    /// It exists, or an operator will make it, but its content is not known.
    Opaque,
    Absent,
    Unknown,
}

pub struct Inventory<'a> {
    repository: &'a Repository,
    engine: &'a Engine,
    /// The roots are certain, so an object that they do not lead to is not deployed from this repository.
    is_rooted: bool,
    objects: HashMap<Key, Manifest>,
    /// What the base deployed.
    before: BTreeSet<Key>,
    /// Something could not be rendered, and may hold any object.
    pub has_gaps: bool,
    /// What was looked for, and what the cluster had of it then.
    asked: Mutex<HashMap<Key, Option<Manifest>>>,
    written: Mutex<HashMap<[String; 2], Vec<Manifest>>>,
}

/// Only these are ever looked up, or make what is.
#[rustfmt::skip]
const KINDS: [&str; 16] = [
    "ArtifactGenerator",
    "ConfigMap", "Secret", "GitRepository", "HelmRepository", "OCIRepository", "Bucket", "HelmChart", "AppProject",
    "Kustomization", "Application", "ApplicationSet", "ExternalSecret", "SealedSecret", "SopsSecret", "OnePasswordItem",
];

fn key_of(manifest: &Manifest) -> Option<Key> {
    KINDS
        .contains(&manifest.kind())
        .then(|| [manifest.kind(), manifest.namespace(), manifest.name()].map(str::to_owned))
}

impl<'a> Inventory<'a> {
    pub fn new(repository: &'a Repository, engine: &'a Engine, is_rooted: bool, base: &[Delivery]) -> Self {
        let pruned = base.iter().flat_map(|it| it.manifests().iter().filter(|manifest| it.tool.prunes(manifest)));
        let (objects, asked, written) = Default::default();
        Self {
            repository,
            engine,
            is_rooted,
            objects,
            before: pruned.filter_map(key_of).collect(),
            has_gaps: false,
            asked,
            written,
        }
    }

    pub fn add(&mut self, delivery: &Delivery) {
        self.has_gaps |= delivery.objects.as_ref().is_err_and(|unbuilt| !unbuilt.is_failure);
        self.objects.extend(delivery.manifests().iter().filter_map(|it| Some((key_of(it)?, it.clone()))));
    }

    /// Takes the objects of a whole walk in place of those so far. Tells whether some lookup would now end otherwise.
    pub fn settle(&mut self, deliveries: &[Delivery]) -> bool {
        let had_gaps = std::mem::take(&mut self.has_gaps);
        self.objects.clear();
        deliveries.iter().for_each(|delivery| self.add(delivery));
        let asked = std::mem::take(self.asked.get_mut().unwrap_or_else(PoisonError::into_inner));
        asked.iter().any(|(key, then)| match (then, self.objects.get(key)) {
            (Some(then), Some(now)) => !sorted::equal(then.object(), now.object()),
            (None, None) => had_gaps != self.has_gaps || self.is_made_by_operator(key),
            _ => true,
        })
    }

    /// The object as the cluster's deliveries have it.
    pub fn delivered(&self, kind: &str, namespace: &str, name: &str) -> Option<Manifest> {
        let key = [kind, namespace, name].map(str::to_owned);
        let found = self.objects.get(&key).cloned();
        self.asked.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(|| found.clone());
        found
    }

    /// Those of a kind that the cluster's deliveries have in a namespace, by name.
    pub fn all(&self, kind: &str, namespace: &str) -> Vec<&Manifest> {
        let found = self.objects.iter().filter(|(key, _)| key[0] == kind && key[1] == namespace);
        BTreeMap::from_iter(found).into_values().collect()
    }

    /// `near` is the path of the file that refers to it.
    pub fn find(&self, key: ObjectKey, near: &str) -> Lookup {
        if let Some(manifest) = self.delivered(key.kind, key.namespace, key.name) {
            return Lookup::Found(manifest);
        }
        let own = [key.kind, key.namespace, key.name].map(str::to_owned);
        if self.is_made_by_operator(&own) {
            return Lookup::Opaque;
        }
        let stored = self.engine.state.get(key).filter(|_| !self.before.contains(&own));
        let is_absent = self.before.contains(&own) || (stored.is_none() && self.engine.knows_all(key.group, key.kind));
        let written = || self.written(key, near).map(Lookup::Found);
        match stored {
            _ if !self.is_rooted
                && let Some(found) = written() =>
            {
                found
            }
            Some(stored) if stored.is_name_only() => written().unwrap_or(Lookup::Opaque),
            Some(stored) => {
                let document = Document::new(Ok(stored.tree().clone()), Form::of_text(""));
                Lookup::Found(Manifest::new(Arc::new(document), Origin::Elsewhere))
            }
            None if is_absent && !self.has_gaps => Lookup::Absent,
            None => written().unwrap_or(Lookup::Unknown),
        }
    }

    fn is_made_by_operator(&self, [kind, namespace, name]: &Key) -> bool {
        let is_maker = |[kind, own, _]: &Key| own == namespace && KINDS[12..].contains(&&**kind);
        let makers = self.objects.iter().filter(|(key, _)| kind == "Secret" && is_maker(key));
        makers.into_iter().any(|(_, maker)| has_text(maker.object(), name))
    }

    /// One that is applied by hand, or by a root that is not known. Of several, the nearest counts.
    fn written(&self, key: ObjectKey, near: &str) -> Option<Manifest> {
        let lock = || self.written.lock().unwrap_or_else(PoisonError::into_inner);
        let name = [key.kind, key.name].map(str::to_owned);
        let known = lock().get(&name).cloned();
        let mut all = known.unwrap_or_else(|| self.search(key));
        lock().insert(name, all.clone());
        all.retain(|it| it.namespace() == key.namespace || it.namespace().is_empty());
        let nearness = |it: &Manifest| path::shared_depth(it.path().unwrap_or_default(), near);
        all.sort_by_key(|it| std::cmp::Reverse(nearness(it)));
        match &all[..] {
            [first, second, ..]
                if nearness(first) == nearness(second) && !sorted::equal(first.object(), second.object()) =>
            {
                None
            }
            _ => all.into_iter().next(),
        }
    }

    fn search(&self, key: ObjectKey) -> Vec<Manifest> {
        let files = self.repository.paths.iter().filter_map(|path| self.repository.tree.read(path).ok());
        let mut found = Vec::new();
        for file in files.filter(|file| [key.name, key.kind].iter().all(|word| file.blob.text().contains(word))) {
            let all = file.blob.documents(self.engine.limits).iter();
            let all = all.map(|document| Manifest::new(document.clone(), Origin::Written(file.clone())));
            found.extend(all.filter(|it| it.is(key.group, key.kind) && it.name() == key.name));
        }
        found
    }
}

fn has_text(node: &Node, text: &str) -> bool {
    node.as_str() == Some(text) || node.children().any(|(_, child)| has_text(child, text))
}

/// The entries of a ConfigMap or a Secret. An encrypted value is `None`.
pub fn data_of(manifest: &Manifest) -> BTreeMap<String, Option<String>> {
    let (object, is_secret) = (manifest.object(), manifest.kind() == "Secret");
    let is_encrypted = manifest.is_encrypted || is_encrypted(object);
    let mut data = BTreeMap::new();
    for (field, is_base64) in [("data", is_secret), ("stringData", false)] {
        for entry in object.get(field).map_or(&[][..], Node::entries) {
            let text = entry.node.as_str().unwrap_or_default();
            let bytes = if is_base64 { BASE64_STANDARD.decode(text.replace('\n', "")).ok() } else { Some(text.into()) };
            let value = bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
            data.insert(entry.key.to_string(), value.filter(|value| !is_encrypted && !value.contains("ENC[AES")));
        }
    }
    data
}
