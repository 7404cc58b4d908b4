//! Which objects of a cluster to follow. That depends on some of those objects.
//!
//! A snapshot keeps some things only in the namespaces that need them. Here they are kept in all, so that a new
//! namespace or quota never calls for a new list.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::{
    cluster::SnapshotHeader,
    snapshot::{
        discovery::SERVICE_CIDRS,
        json::{items, members, name_of, text},
        keep::{ANY_NAMESPACE, DEFINITIONS, Needs, is_deciding},
        served::{Query, ServedKind},
    },
};

/// What one feed lists and watches.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct FeedKey {
    pub kind: ServedKind,
    pub query: Query,
}

impl FeedKey {
    /// Whether it is for all objects of its kind, and not for the parameters among them.
    pub fn is_whole(&self) -> bool {
        self.query.selector.is_none()
    }
}

/// What the plan reads of an object, so that no other change calls for a new one.
pub fn deciding_part(key: &FeedKey, listed: &Value) -> Option<Value> {
    let spec = &listed["spec"];
    match (key.kind.group(), &*key.kind.kind) {
        _ if !key.is_whole() => None,
        ("", "Namespace") => None,
        ("", "ResourceQuota") => {
            let counts = members(&spec["hard"]).filter(|(name, _)| name.starts_with("count/"));
            let hard: Value = counts.map(|(name, _)| (name.clone(), Value::Null)).collect();
            Some(json!({"metadata": {"namespace": ANY_NAMESPACE}, "spec": {"hard": hard}}))
        }
        ("rbac.authorization.k8s.io", "ClusterRole") => {
            listed.get("aggregationRule").map(|rule| json!({"aggregationRule": rule}))
        }
        DEFINITIONS => {
            let served = items(&spec["versions"]).iter().filter(|version| version["served"] == true);
            let versions: Vec<_> = served.map(|version| &version["name"]).collect();
            let is_established = |it: &Value| it["type"] == "Established" && it["status"] == "True";
            let outline =
                json!({"group": spec["group"], "names": spec["names"], "scope": spec["scope"], "versions": versions});
            items(&listed["status"]["conditions"]).iter().any(is_established).then_some(outline)
        }
        kind if kind == SERVICE_CIDRS || is_deciding(kind) => {
            let written = members(listed).filter(|(key, _)| !matches!(key.as_str(), "metadata" | "status"));
            let mut part: Value = written.map(|(key, member)| (key.clone(), member.clone())).collect();
            // A template names in an annotation the kinds that it reads.
            let annotations =
                members(&listed["metadata"]["annotations"]).filter(|(key, _)| key.contains("gatekeeper.sh/"));
            let annotations: Value = annotations.map(|(key, text)| (key.clone(), text.clone())).collect();
            part["metadata"] = json!({"name": name_of(listed), "namespace": listed["metadata"]["namespace"], "annotations": annotations});
            Some(part)
        }
        _ => None,
    }
}

/// The kinds that a cluster serves.
pub struct ServedKinds {
    /// Those that discovery has shown, and that no definition stands for.
    pub built_in: Vec<ServedKind>,
    pub custom: Vec<ServedKind>,
    /// The apiVersions that discovery has named, and that did not answer.
    pub unreachable: Vec<String>,
}

impl ServedKinds {
    /// Takes the deciding parts of all definitions.
    pub fn define(&mut self, definitions: &[Value]) {
        let versions =
            definitions.iter().flat_map(|it| items(&it["versions"]).iter().map(move |version| (it, version)));
        let kind = |(definition, version): (&Value, &Value)| ServedKind {
            api_version: format!("{}/{}", text(&definition["group"]), text(version)),
            kind: text(&definition["names"]["kind"]).to_owned(),
            plural: text(&definition["names"]["plural"]).to_owned(),
            namespaced: definition["scope"] == "Namespaced",
        };
        self.custom = versions.map(kind).collect();
        let defined: BTreeSet<_> = self.custom.iter().map(|kind| (kind.group(), &kind.plural)).collect();
        self.built_in.retain(|kind| !defined.contains(&(kind.group(), &kind.plural)));
    }

    pub fn all(&self) -> impl Iterator<Item = &ServedKind> {
        self.built_in.iter().chain(&self.custom)
    }

    /// As a snapshot's header has them.
    pub fn served(&self) -> BTreeMap<String, BTreeSet<String>> {
        let unknown = self.unreachable.iter().map(|api_version| (api_version, SnapshotHeader::ANY_KIND));
        let mut served = BTreeMap::<_, BTreeSet<_>>::new();
        for (api_version, kind) in self.built_in.iter().map(|it| (&it.api_version, &*it.kind)).chain(unknown) {
            served.entry(api_version.clone()).or_default().insert(kind.to_owned());
        }
        served
    }

    /// Each feed with the bearing of the needs on it. Until the needs `are_known`, only those that decide them.
    pub fn feeds(&self, needs: &Needs, are_known: bool) -> BTreeMap<FeedKey, u64> {
        let (mut feeds, mut followed) = (BTreeMap::new(), BTreeSet::new());
        for kind in self.all() {
            let name = (kind.group(), &*kind.kind);
            let decides = name == SERVICE_CIDRS || name == DEFINITIONS || is_deciding(name);
            // One version of a kind shows all its objects.
            let is_wanted = (decides || (are_known && needs.wants_names(kind))) && followed.insert(name);
            let whole = Query { is_metadata_only: !decides && !needs.wants_fields(kind), ..Query::default() };
            for query in is_wanted.then_some(whole).into_iter().chain(needs.parameter_queries(kind)) {
                // Of a name, only whether it is kept depends on the needs.
                let bearing =
                    if query.is_metadata_only { needs.wants_all(kind).into() } else { needs.bearing_on(kind) };
                feeds.insert(FeedKey { kind: kind.clone(), query }, bearing);
            }
        }
        feeds
    }
}
