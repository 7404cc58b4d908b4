//! A snapshot as text.

use std::{collections::BTreeMap, error::Error, io::Write};

use serde_json::{Value, json};

use super::{
    contents::{Contents, KeptObjects},
    keep::{DEFINITIONS, Kept},
};
use crate::{
    engine::snapshot::{API_VERSION, HEADER, LAST_LINE, NAMES},
    manifest::to_yaml,
};

const FIRST_KEYS: [&str; 4] = ["apiVersion", "kind", "kubernetesVersion", "metadata"];

pub fn text_of(contents: &Contents) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut out = b"# Written by `kubeverdict snapshot`, for `kubeverdict check --state`.\n".to_vec();
    out.extend(to_yaml(&typed(API_VERSION, HEADER, serde_json::to_value(&contents.header)?), &FIRST_KEYS)?.bytes());
    for ((group, kind), of_kind) in &contents.kinds {
        if (group.as_str(), kind.as_str()) != DEFINITIONS {
            for document in documents(kind, of_kind) {
                write!(out, "---\n{}", to_yaml(&document, &FIRST_KEYS)?)?;
            }
        }
    }
    // One line each, so that a reader can pass over those that it does not need.
    for definition in contents.definitions() {
        writeln!(out, "---\n{}", typed("apiextensions.k8s.io/v1", "CustomResourceDefinition", definition.clone()))?;
    }
    writeln!(out, "{LAST_LINE}")?;
    Ok(out)
}

/// Each object, and then one `Names` for those of which only the name is kept.
fn documents(kind: &str, KeptObjects { api_version, objects }: &KeptObjects) -> Vec<Value> {
    let (mut documents, mut names) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let mut owners = BTreeMap::<_, BTreeMap<_, _>>::new();
    for ((namespace, name), kept) in objects {
        match kept {
            Kept::Object(object) => documents.push(typed(api_version, kind, object.clone())),
            Kept::Name { owner } => {
                names.entry(namespace).or_default().push(name);
                if let Some(owner) = owner {
                    owners.entry(namespace).or_default().insert(name, owner);
                }
            }
        }
    }
    if !names.is_empty() {
        let mut document = json!({"for": {"apiVersion": api_version, "kind": kind}, "names": names});
        if !owners.is_empty() {
            document["owners"] = json!(owners);
        }
        documents.push(typed(API_VERSION, NAMES, document));
    }
    documents
}

/// The items of a list do not say their type.
pub(super) fn typed(api_version: &str, kind: &str, mut object: Value) -> Value {
    if let Value::Object(members) = &mut object {
        members.extend([("apiVersion".into(), api_version.into()), ("kind".into(), kind.into())]);
    }
    object
}
