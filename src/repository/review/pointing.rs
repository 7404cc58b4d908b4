//! Where a value of a rendered object stands in the files that it was made of.

use crate::{
    engine::Document,
    field::{FieldPath, PathStep, Position},
    manifest::{Limits, Node, Value},
    repository::{files::File, render::Manifest},
};

/// More are no single value's fault.
const MAX_LEAVES: usize = 24;
/// A shorter value says nothing without its key.
const SHORTEST_TELLING: usize = 3;

/// A scalar, and the nearest key above it.
pub struct Leaf<'n> {
    key: &'n str,
    text: String,
}

impl<'n> Leaf<'n> {
    /// Those at or below a path.
    pub fn all_at(object: &'n Node, path: &'n FieldPath) -> Vec<Self> {
        fn gather<'n>(key: &'n str, node: &'n Node, found: &mut Vec<Leaf<'n>>) {
            let text = match &node.value {
                Value::String(text) => text.lines().next().unwrap_or_default().to_owned(),
                Value::Int(number) => number.to_string(),
                Value::Float(number) => number.to_string(),
                Value::Bool(value) => value.to_string(),
                _ => String::new(),
            };
            found.extend((!text.is_empty()).then_some(Leaf { key, text }));
            for (step, child) in node.children() {
                if found.len() <= MAX_LEAVES {
                    gather(if let PathStep::Key(own) = step { own } else { key }, child, found);
                }
            }
        }
        let (located, mut found) = (object.locate(path), Vec::new());
        if located.missing.is_empty() && !path.is_empty() {
            gather(keys_of(path).last().unwrap_or_default(), located.node, &mut found);
        }
        if found.len() > MAX_LEAVES { Vec::new() } else { found }
    }

    pub fn is_like(&self, other: &Leaf) -> bool {
        (self.key, &self.text) == (other.key, &other.text)
    }

    /// The first of some lines that has the value, under its key if `needs_key`.
    pub fn find<'t>(&self, mut lines: impl Iterator<Item = (u32, &'t str)>, needs_key: bool) -> Option<Position> {
        if !needs_key && (self.text.len() < SHORTEST_TELLING || ["true", "false"].contains(&&*self.text)) {
            return None;
        }
        lines.find_map(|(line, text)| {
            let (key, value) = text.split_once([':', '=']).filter(|_| !text.trim_start().starts_with('#'))?;
            (has_word(value, &self.text) && (!needs_key || has_word(key, self.key) || has_word(value, self.key)))
                .then(|| start_of(line, text))
        })
    }
}

fn has_word(text: &str, word: &str) -> bool {
    let is_of_word = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(is_of_word) && !text[at + word.len()..].starts_with(is_of_word))
}

fn start_of(line: u32, text: &str) -> Position {
    Position { line, column: (text.len() - text.trim_start_matches([' ', '-']).len()) as u32 + 1 }
}

fn keys_of(path: &FieldPath) -> impl Iterator<Item = &str> {
    path.steps().filter_map(|step| if let PathStep::Key(key) = step { Some(key) } else { None })
}

pub fn numbered_lines(file: &File) -> impl Iterator<Item = (u32, &'static str)> + Clone + use<> {
    (1..).zip(file.blob.text().lines())
}

/// The object of a file that kustomize has made a manifest of. It may have put a prefix and a suffix around the name.
pub fn written_as<'f>(file: &'f File, manifest: &Manifest, limits: Limits) -> Option<&'f Document<'static>> {
    let of_kind = file
        .blob
        .documents(limits)
        .iter()
        .filter_map(|it| Some((it, it.object()?)))
        .filter(|(_, it)| it.text_of("kind") == manifest.kind());
    let likeness = |object: &Node| {
        let is_in_namespace = object.get("metadata").is_some_and(|it| it.text_of("namespace") == manifest.namespace());
        manifest.name().contains(object.name()).then_some((object.name().len(), is_in_namespace))
    };
    of_kind.max_by_key(|(_, object)| likeness(object)).map(|(document, _)| &**document)
}

/// A template is no YAML, so the line is guessed: the keys of the path are looked for one below the other.
pub fn in_template(template: &File, manifest: &Manifest, path: &FieldPath) -> Position {
    let has_key = |text: &str, key: &str| {
        text.trim_start_matches([' ', '-']).strip_prefix(key).is_some_and(|it| it.starts_with(':'))
    };
    let lines: Vec<_> = numbered_lines(template).collect();
    let kind =
        lines.iter().position(|(_, text)| text.starts_with("kind:") && has_word(text, manifest.kind())).unwrap_or(0);
    let mut at =
        lines[..kind].iter().rposition(|(_, text)| text.starts_with("---")).map_or(0, |separator| separator + 1);
    let (mut found, mut depth) = (kind, None);
    for key in keys_of(path) {
        let indent = |text: &str| text.len() - text.trim_start_matches([' ', '-']).len();
        if let Some(below) = lines[at..].iter().position(|(_, text)| has_key(text, key) && Some(indent(text)) > depth) {
            (found, depth) = (at + below, Some(indent(lines[at + below].1)));
            at = found + 1;
        }
    }
    lines.get(found).map_or(Position { line: 1, column: 1 }, |(line, text)| start_of(*line, text))
}
