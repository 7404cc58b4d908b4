//! Keeps the values of Secrets out of findings.
//!
//! No finding quotes a map or a list, so a value can only show as a `bad_value` of its own or inside a message. A
//! document that holds anything like a Secret, anywhere, gives no `bad_value`, and its Secrets are struck from messages.

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::{
    field::{FieldError, FindingMut, Warning},
    manifest::{Node, Origin, Value},
};

/// Shorter values are as likely to be words of our own.
const SHORTEST_VALUE: usize = 4;
/// So much of a value gives it away, as when a message was cut short.
const TELLING_PREFIX: usize = 16;
const MASK: &str = "***";

/// The Secrets of some documents.
#[derive(Default)]
pub struct Secrets {
    exist: bool,
    /// Each line of each value, as written and on the other side of base64.
    lines: Vec<String>,
    /// Values that became part of their key, as in `{password:value}`, each with the mark before it.
    in_keys: Vec<String>,
}

impl Secrets {
    /// `kind` is what the document is judged as, which a request's path or a typed message may tell in its place.
    pub fn collect(&mut self, document: &Node, kind: &str) {
        // Even a Secret's annotations can hold its data.
        let is_secret = kind == "Secret" || is_named_secret(document);
        self.exist |= is_secret;
        document.get("data").filter(|_| is_secret).into_iter().for_each(|data| self.keep(data));
        self.search(document);
    }

    fn search(&mut self, node: &Node) {
        // A manifest may stand in a string, as in a chart's values.
        let is_manifest =
            |text: &str| text.contains("stringData") || ["kind", "Secret"].iter().all(|w| text.contains(w));
        self.exist |= node.as_str().is_some_and(|text| text.len() >= "stringData".len() && is_manifest(text));
        if node.entries().is_empty() {
            return node.items().iter().for_each(|item| self.search(item));
        }
        let is_secret = looks_like_secret(node);
        self.exist |= is_secret;
        for entry in node.entries() {
            match &*entry.key {
                "data" | "stringData" if is_secret => self.keep(&entry.node),
                _ => self.search(&entry.node),
            }
        }
    }

    fn keep(&mut self, data: &Node) {
        let text = match &data.value {
            Value::String(text) => text.to_string(),
            Value::Int(number) => number.to_string(),
            Value::List(items) => return items.iter().for_each(|item| self.keep(item)),
            Value::Map(entries) => {
                for entry in entries {
                    let glued = entry.key.find([':', '=', ' ']).filter(|_| entry.node.is_null());
                    self.in_keys.extend(glued.map(|at| entry.key[at..].to_owned()));
                    self.keep(&entry.node);
                }
                return;
            }
            _ => return,
        };
        let decoded = BASE64_STANDARD.decode(text.trim()).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        for form in [BASE64_STANDARD.encode(&text), decoded.unwrap_or_default(), text] {
            self.lines.extend(form.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_VALUE).map(Into::into));
        }
    }

    /// Comes after the findings are placed, which takes their paths and values whole.
    pub fn withhold(mut self, errors: &mut [FieldError], warnings: &mut [Warning]) {
        if !self.exist {
            return;
        }
        self.lines.extend(self.in_keys.iter().filter(|value| value.len() >= SHORTEST_VALUE).cloned());
        self.lines.sort_unstable();
        self.in_keys.sort_unstable();
        for error in errors.iter_mut().filter(|error| error.field != "metadata.name") {
            error.bad_value.clear();
        }
        for FindingMut { field, path, detail, .. } in FindingMut::all(errors, warnings) {
            (*field, *detail) = (masked(field, &self.in_keys), masked(detail, &self.lines));
            path.keys_mut().for_each(|key| *key = masked(key, &self.in_keys));
        }
    }
}

fn is_named_secret(node: &Node) -> bool {
    node.text_of("kind").eq_ignore_ascii_case("Secret")
}

/// A mere reference to a Secret has a kind and a name. Two objects joined without `---` have their kind twice.
fn looks_like_secret(node: &Node) -> bool {
    let has = |key| node.get(key).is_some();
    let has_two_kinds = || node.entries().iter().any(|entry| entry.key == "kind" && entry.origin == Origin::Repeated);
    has("stringData") || (is_named_secret(node) && (has("data") || has("metadata"))) || (has("data") && has_two_kinds())
}

/// The text without any of the sorted `values`.
fn masked(mut text: &str, values: &[String]) -> String {
    let mut safe = String::with_capacity(text.len());
    while let Some(letter) = text.chars().next() {
        let shared = |value: &String| {
            let len = text.floor_char_boundary(value.bytes().zip(text.bytes()).take_while(|(a, b)| a == b).count());
            (len == value.len() || len >= TELLING_PREFIX).then_some(len)
        };
        // Those that start as the text does stand around its own place in the order.
        let place = values.partition_point(|value| value.as_str() <= text);
        let neighbours = values.iter().skip(place.saturating_sub(TELLING_PREFIX)).take(TELLING_PREFIX + 1);
        let hidden = neighbours.filter_map(shared).max();
        safe.push_str(if hidden.is_some() { MASK } else { &text[..letter.len_utf8()] });
        text = &text[hidden.unwrap_or(letter.len_utf8())..];
    }
    safe
}
