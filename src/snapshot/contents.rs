//! All that goes into a snapshot. Every map is sorted, so that the same cluster gives the same bytes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{
    json::{name_of, namespace_of},
    keep::{DEFINITIONS, Kept},
    served::ServedKind,
};
use crate::cluster::SnapshotHeader;

/// A namespace and a name.
pub type NamespacedName = (String, String);

#[derive(Default)]
pub struct Contents {
    pub header: SnapshotHeader,
    /// By group and kind.
    pub kinds: BTreeMap<(String, String), KeptObjects>,
    /// What could not be read, for whoever takes the snapshot.
    pub warnings: BTreeSet<String>,
}

pub struct KeptObjects {
    pub api_version: String,
    pub objects: BTreeMap<NamespacedName, Kept>,
}

impl Contents {
    /// Later objects replace earlier ones of their name, and their version is that of the kind.
    pub fn add(&mut self, kind: &ServedKind, objects: Vec<(NamespacedName, Kept)>) {
        let key = (kind.group().to_owned(), kind.kind.clone());
        let mut all = self.kinds.remove(&key).map(|earlier| earlier.objects).unwrap_or_default();
        all.extend(objects);
        self.kinds.insert(key, KeptObjects { api_version: kind.api_version.clone(), objects: all });
    }

    pub fn mark_complete(&mut self, kind: &ServedKind) {
        self.header.complete.insert(spelling_of(kind));
    }

    pub fn mark_forbidden(&mut self, kind: &ServedKind) {
        let name = spelling_of(kind);
        self.warnings.insert(format!("not allowed to read {name}, so the snapshot leaves that open"));
        self.header.complete.remove(&name);
        self.header.forbidden.insert(name);
    }

    /// Kinds whose definitions are kept need no mention. An apiVersion that did not answer may serve any kind.
    pub fn set_served(&mut self, kinds: &[ServedKind], unreachable: &[String]) {
        let defined: BTreeSet<_> = self.definitions().map(|definition| name_of(definition).to_owned()).collect();
        let others = kinds.iter().filter(|it| !defined.contains(&format!("{}.{}", it.plural, it.group())));
        let unknown = unreachable.iter().map(|api_version| (api_version, SnapshotHeader::ANY_KIND));
        for (api_version, kind) in others.map(|it| (&it.api_version, &*it.kind)).chain(unknown) {
            self.header.served.entry(api_version.clone()).or_default().insert(kind.to_owned());
        }
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Value> {
        let of_kind = self.kinds.get(&(DEFINITIONS.0.to_owned(), DEFINITIONS.1.to_owned()));
        of_kind.into_iter().flat_map(|it| it.objects.values()).filter_map(|kept| match kept {
            Kept::Object(definition) => Some(definition),
            Kept::Name { .. } => None,
        })
    }

    /// Without the definitions.
    pub fn object_count(&self) -> usize {
        self.kinds.values().map(|kind| kind.objects.len()).sum::<usize>() - self.definitions().count()
    }
}

/// As the header spells a kind.
pub fn spelling_of(kind: &ServedKind) -> String {
    SnapshotHeader::name_of(kind.group(), &kind.kind)
}

pub fn namespaced_name(object: &Value) -> NamespacedName {
    (namespace_of(object).to_owned(), name_of(object).to_owned())
}
