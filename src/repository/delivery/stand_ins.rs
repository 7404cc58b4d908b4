//! Values that only the cluster will know: ciphertexts, and variables that are not given.
//!
//! Each is replaced by a stand-in. If any was needed, everything is rendered again with other stand-ins, and whatever
//! differs between the two results is unknown. So a value is marked by its place, however many templates it went through.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use crate::{
    manifest::{Node, Value},
    repository::render::Manifest,
};

/// Four digits pass for most things: a name, a port, a quantity, base64.
const FIRST: u32 = 1000;
const COUNT: u32 = 4500;

#[derive(Default)]
pub struct StandIns {
    is_twin: bool,
    /// What was written, for each stand-in that was given out.
    written: Mutex<BTreeMap<String, String>>,
}

impl StandIns {
    pub fn twins() -> Self {
        Self { is_twin: true, ..Self::default() }
    }

    pub fn for_variable(&self, name: &str) -> String {
        self.give(name, format!("${{{name}}}"))
    }

    pub fn are_in_use(&self) -> bool {
        !self.written().is_empty()
    }

    /// A text with its variables in the place of their stand-ins.
    pub fn as_written(&self, text: &str) -> String {
        self.written().iter().fold(text.to_owned(), |text, (digits, written)| text.replace(digits, written))
    }

    /// Takes out SOPS' own key and the comments that it turns into items, and stands in for each ciphertext.
    pub fn decrypt(&self, manifest: &mut Manifest) {
        if is_encrypted(manifest.object())
            && let Some(object) = manifest.object_mut()
        {
            if let Value::Map(entries) = &mut object.value {
                entries.retain(|entry| entry.key != "sops");
            }
            self.replace_ciphertexts(object);
            manifest.is_encrypted = true;
        }
    }

    fn replace_ciphertexts(&self, node: &mut Node) {
        match &mut node.value {
            Value::String(text) if is_ciphertext(text) => *text = self.give(text, "ENC[...]".into()).into(),
            Value::List(items) => {
                items
                    .retain(|item| !item.as_str().is_some_and(|it| is_ciphertext(it) && it.ends_with("type:comment]")));
                items.iter_mut().for_each(|item| self.replace_ciphertexts(item));
            }
            Value::Map(entries) => entries.iter_mut().for_each(|entry| self.replace_ciphertexts(&mut entry.node)),
            _ => {}
        }
    }

    /// One `origin` always gets the same.
    fn give(&self, origin: &str, written: String) -> String {
        let hash = origin.bytes().fold(0, |hash: u32, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        let digits = (FIRST + hash % COUNT + if self.is_twin { COUNT } else { 0 }).to_string();
        // Of two that happen to get the same digits, a variable is named, whichever came first.
        let mut all = self.written();
        let known = all.entry(digits.clone()).or_insert_with(|| written.clone());
        *known = written.min(std::mem::take(known));
        digits
    }

    fn written(&self) -> MutexGuard<'_, BTreeMap<String, String>> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The kind of the SOPS operator declares the key `sops`, and the cluster gets such an object as it is.
pub fn is_encrypted(object: &Node) -> bool {
    object.get("sops").is_some_and(|sops| is_ciphertext(sops.text_of("mac"))) && object.text_of("kind") != "SopsSecret"
}

fn is_ciphertext(text: &str) -> bool {
    text.starts_with("ENC[") && text.ends_with(']')
}
