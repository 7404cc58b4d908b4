//! A snapshot as text.

use std::{collections::BTreeMap, error::Error, io::Write};

use libyaml_safer::{Emitter, Encoding, Event, MappingStyle, ScalarStyle, SequenceStyle};
use serde_json::{Value, json};

use super::{
    contents::{Contents, KeptObjects},
    keep::{DEFINITIONS, Kept},
};
use crate::{
    engine::snapshot::{API_VERSION, HEADER, LAST_LINE, NAMES},
    manifest::reads_as_text,
};

type WriteResult<T = ()> = Result<T, Box<dyn Error>>;

const FIRST_KEYS: [&str; 4] = ["apiVersion", "kind", "kubernetesVersion", "metadata"];

pub fn text_of(contents: &Contents) -> WriteResult<Vec<u8>> {
    let mut out = b"# Written by `kubeverdict snapshot`, for `kubeverdict check --state`.\n".to_vec();
    yaml(&mut out, &typed(API_VERSION, HEADER, serde_json::to_value(&contents.header)?))?;
    for ((group, kind), of_kind) in &contents.kinds {
        if (group.as_str(), kind.as_str()) != DEFINITIONS {
            for document in documents(kind, of_kind) {
                writeln!(out, "---")?;
                yaml(&mut out, &document)?;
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

fn yaml(out: &mut Vec<u8>, document: &Value) -> WriteResult {
    let mut emitter = Emitter::new();
    emitter.set_output(out);
    emitter.set_unicode(true);
    emitter.set_width(-1);
    emitter.emit(Event::stream_start(Encoding::Utf8))?;
    emitter.emit(Event::document_start(None, &[], true))?;
    emit(&mut emitter, document)?;
    emitter.emit(Event::document_end(true))?;
    Ok(emitter.emit(Event::stream_end())?)
}

fn emit(emitter: &mut Emitter, value: &Value) -> WriteResult {
    match value {
        Value::Object(members) => {
            emitter.emit(Event::mapping_start(None, None, true, MappingStyle::Block))?;
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| FIRST_KEYS.iter().position(|first| first == key).unwrap_or(usize::MAX));
            for (key, member) in members {
                emitter.emit(string(key))?;
                emit(emitter, member)?;
            }
            emitter.emit(Event::mapping_end())?;
        }
        Value::Array(items) => {
            emitter.emit(Event::sequence_start(None, None, true, SequenceStyle::Block))?;
            items.iter().try_for_each(|item| emit(emitter, item))?;
            emitter.emit(Event::sequence_end())?;
        }
        Value::String(text) => emitter.emit(string(text))?,
        other => emitter.emit(Event::scalar(None, None, &other.to_string(), true, false, ScalarStyle::Plain))?,
    }
    Ok(())
}

/// Only `\n` may stand as it is, since a reader takes YAML's other line breaks for that one.
fn string(text: &str) -> Event {
    let style = match text {
        _ if text.contains(['\r', '\u{85}', '\u{2028}', '\u{2029}']) || !reads_as_text(text) => {
            ScalarStyle::DoubleQuoted
        }
        _ if text.contains('\n') => ScalarStyle::Literal,
        _ => ScalarStyle::Any,
    };
    Event::scalar(None, None, text, true, true, style)
}
