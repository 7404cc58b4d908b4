//! Annotations hold tokens and copies of objects, so one stays only if a plugin reads it or a policy names it.

use serde_json::Value;

use crate::{
    admission::{DEFAULT_INGRESS_CLASS, DEFAULT_STORAGE_CLASS},
    rules::core::service_account::MOUNTABLE_SECRETS,
};

pub const READ_BY_PLUGINS: [&str; 5] = [
    MOUNTABLE_SECRETS,
    DEFAULT_INGRESS_CLASS,
    DEFAULT_STORAGE_CLASS[0],
    DEFAULT_STORAGE_CLASS[1],
    "volume.beta.kubernetes.io/storage-class",
];
/// Annotations in which tools keep a copy of the whole object.
const COPIES: [&str; 3] = ["last-applied", "kapp.k14s.io/original", "objectset.rio.cattle.io/applied"];

/// All the text of a cluster's policies.
pub struct NamedAnnotations(String);

impl NamedAnnotations {
    pub fn by<'a>(policies: impl Iterator<Item = &'a Value>) -> Self {
        let mut named = Self(String::new());
        policies.for_each(|policy| named.add(policy));
        named
    }

    fn add(&mut self, policy: &Value) {
        match policy {
            Value::String(text) => self.0.extend([text, "\n"]),
            Value::Array(items) => items.iter().for_each(|item| self.add(item)),
            Value::Object(members) => members.values().for_each(|member| self.add(member)),
            _ => {}
        }
    }

    /// Nothing where no policy reads annotations, so that it does not matter which are kept.
    #[cfg(feature = "server")]
    pub fn text_if_any_is_read(&self) -> Option<&str> {
        self.0.contains("annotations").then_some(&self.0)
    }

    pub fn drop_others(&self, object: &mut Value) {
        let Some(Value::Object(metadata)) = object.get_mut("metadata") else { return };
        let Some(Value::Object(mut annotations)) = metadata.remove("annotations") else { return };
        let is_named = |key: &str| {
            let spellings = [("'", "'"), ("\"", "\""), ("annotations.", ""), ("annotations.?", "")];
            spellings.iter().any(|(before, after)| self.0.contains(&format!("{before}{key}{after}")))
        };
        annotations.retain(|key, _| READ_BY_PLUGINS.contains(&key.as_str()) || is_named(key));
        if !annotations.is_empty() {
            metadata.insert("annotations".into(), annotations.into());
        }
    }
}

/// A policy may ask whether a copy is there, so its key stays.
pub fn empty_copies(object: &mut Value) {
    let Some(Value::Object(annotations)) = object.pointer_mut("/metadata/annotations") else { return };
    let copies = annotations.iter_mut().filter(|(key, _)| COPIES.iter().any(|copy| key.contains(copy)));
    copies.for_each(|(_, value)| *value = "".into());
}
