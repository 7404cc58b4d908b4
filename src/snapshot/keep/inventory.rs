//! The objects that Gatekeeper's templates read through `data.inventory`, and what they can read of them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::{fields::overlay, kinds::DEFINITIONS, parameters::keys_of, sift::is_helm_record};
use crate::{
    admission::gatekeeper::{self, CONFIG, SYNC_SET, TEMPLATE},
    cluster::SnapshotHeader,
    manifest::Node,
    snapshot::{
        json::{items, members, text},
        served::ServedKind,
    },
};

/// Their keys are data, and policies go through all of them.
const LABELS_AND_SELECTORS: [&str; 4] = ["labels", "matchLabels", "nodeSelector", "selector"];
/// These change while the object does not.
const VOLATILE: [&str; 5] = ["creationTimestamp", "generation", "managedFields", "resourceVersion", "uid"];

/// By kind, the keys that the templates which read it name, or that their constraints' parameters do.
pub struct InventoryKeys(pub BTreeMap<String, BTreeSet<String>>);

impl InventoryKeys {
    pub fn of<'a>(listed: &impl Fn(&str) -> &'a [Value], constraints_of: impl Fn(&str) -> &'a [Value]) -> Self {
        let configuration = Vec::from_iter([CONFIG.1, SYNC_SET.1].into_iter().flat_map(listed).map(Node::from));
        let mut by_kind = BTreeMap::<_, BTreeSet<_>>::new();
        for template in listed(TEMPLATE.1) {
            for (kind, mut keys) in gatekeeper::keys_read_by_kind(&template.into(), &configuration) {
                let constraints = constraints_of(text(&template["spec"]["crd"]["spec"]["names"]["kind"]));
                constraints.iter().for_each(|constraint| add_texts(&constraint["spec"]["parameters"], &mut keys));
                by_kind.entry(kind).or_default().append(&mut keys);
            }
        }
        for (group, kind) in [("", "Secret"), DEFINITIONS] {
            by_kind.remove(&SnapshotHeader::name_of(group, kind));
        }
        Self(by_kind)
    }

    pub fn of_kind(&self, kind: &ServedKind) -> Option<&BTreeSet<String>> {
        self.0.get(&SnapshotHeader::name_of(kind.group(), &kind.kind))
    }

    /// `None` if no template reads the object.
    pub fn part_of(&self, kind: &ServedKind, listed: &Value) -> Option<Value> {
        let is_config_map = kind.is("", "ConfigMap");
        let keys = self.of_kind(kind).filter(|_| !(is_config_map && is_helm_record(listed)))?;
        let mut part = named_part(listed, keys);
        if let Some(members) = part.as_object_mut() {
            members.retain(|key, _| key != "apiVersion" && key != "kind");
        }
        if let Some(Value::Object(metadata)) = part.get_mut("metadata") {
            metadata.retain(|key, _| !VOLATILE.contains(&key.as_str()));
        }
        // Workloads refer to a ConfigMap's keys, so all of them stay.
        for map in ["data", "binaryData"].into_iter().filter(|map| is_config_map && listed[map].is_object()) {
            overlay(&mut part[map], keys_of(&listed[map]));
        }
        Some(part)
    }
}

fn add_texts(parameters: &Value, keys: &mut BTreeSet<String>) {
    keys.extend(parameters.as_str().map(str::to_owned));
    items(parameters).iter().chain(members(parameters).map(|(_, it)| it)).for_each(|it| add_texts(it, keys));
}

/// The members that are named. A map of plain values of which none is named is read as a whole, if at all.
fn named_part(value: &Value, keys: &BTreeSet<String>) -> Value {
    let is_read_whole = |key: &str, map: &Map<_, _>| {
        let is_unnamed =
            |(key, value): (&String, &Value)| !keys.contains(key) && !value.is_object() && !value.is_array();
        LABELS_AND_SELECTORS.contains(&key) || (key != "annotations" && map.iter().all(is_unnamed))
    };
    let member = |(key, member): (&String, &Value)| match member {
        Value::Object(map) if is_read_whole(key, map) => (key.clone(), member.clone()),
        _ => (key.clone(), named_part(member, keys)),
    };
    match value {
        Value::Object(all) => all.iter().filter(|(key, _)| keys.contains(*key)).map(member).collect(),
        Value::Array(all) => all.iter().map(|item| named_part(item, keys)).collect(),
        plain => plain.clone(),
    }
}
