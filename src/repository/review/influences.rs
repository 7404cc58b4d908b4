//! Which value of a release, patch or variable has brought something into a rendered object.

use super::outline::{Line, keys_of, start_of};
use crate::{
    engine::Document,
    field::{FieldPath, Path::Root, PathStep, Position},
    manifest::{Node, Value},
    repository::files::File,
};

/// More are no single value's fault.
const MAX_LEAVES: usize = 24;
/// A shorter value says nothing without its key.
const SHORTEST_TELLING: usize = 3;
/// Where a file of values, a HelmRelease and an Application have a chart's values.
const ROOTS_OF_VALUES: [&str; 3] = ["", "spec.values", "spec.source.helm.valuesObject"];
/// The fields of a kustomization that set a part of a value.
const SETTERS_OF_PARTS: [&str; 5] = ["newTag", "newName", "digest", "namePrefix", "nameSuffix"];

/// The part of a file that may have set a value.
pub struct Influence<'a> {
    pub file: &'a File,
    pub document: Option<&'a Document<'static>>,
    pub lines: Vec<Line>,
}

/// A scalar, and the nearest key above it.
#[derive(PartialEq)]
pub struct Leaf<'n> {
    key: &'n str,
    text: String,
}

impl<'n> Leaf<'n> {
    /// Those at or below a path.
    pub fn all_at(object: &'n Node, path: &'n FieldPath) -> Vec<Self> {
        fn gather<'n>(key: &'n str, node: &'n Node, found: &mut Vec<Leaf<'n>>) {
            found.extend(text_of(node).map(|text| Leaf { key, text }));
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

    /// The line that has the value under its key. A JSON patch has the key on a line before its `value`.
    pub fn under_key(&self, lines: &[Line]) -> Option<Line> {
        let is_it = |index: &usize| {
            let Some((key, value)) = entry(lines[*index]).filter(|(_, value)| has_word(value, &self.text)) else {
                return false;
            };
            let mut before = lines[index.saturating_sub(2)..*index].iter();
            has_word(key, self.key)
                || has_word(value, self.key)
                || (has_word(key, "value") && before.any(|it| has_word(it.1, self.key)))
        };
        (0..lines.len()).find(is_it).map(|index| lines[index])
    }

    fn under_any_key(&self, lines: &[Line]) -> Option<Line> {
        let is_telling = self.text.len() >= SHORTEST_TELLING && !["true", "false"].contains(&&*self.text);
        lines
            .iter()
            .copied()
            .find(|line| is_telling && entry(*line).is_some_and(|(_, value)| has_word(value, &self.text)))
    }

    fn in_part(&self, lines: &[Line]) -> Option<Line> {
        let sets_part = |(key, value): (&str, &str)| {
            let part = value.trim().trim_matches(['"', '\'']);
            SETTERS_OF_PARTS.iter().any(|it| has_word(key, it)) && !part.is_empty() && self.text.contains(part)
        };
        lines.iter().copied().find(|line| entry(*line).is_some_and(sets_part))
    }
}

/// Where the value is set that a line of a template names, as with `.Values.image.tag`.
pub fn by_name<'i>(template: Line, leaves: &[Leaf], influences: &[Influence<'i>]) -> Option<(&'i File, Position)> {
    let is_of_name = |letter: char| letter.is_alphanumeric() || "._".contains(letter);
    let names = template.1.split(".Values.").skip(1).filter_map(|rest| rest.split(|letter| !is_of_name(letter)).next());
    let find = |influence: &Influence<'i>, name: &str, root| {
        let (document, path) = (influence.document?, FieldPath::from(Root(root)).join(&Root(name).into()));
        let text = text_of(path.steps().try_fold(document.object()?, |node, step| node.child(step))?)?;
        leaves.iter().any(|leaf| leaf.text.contains(&text)).then_some((influence.file, document.position(&path)?))
    };
    let names: Vec<_> = names.collect();
    influences
        .iter()
        .find_map(|it| names.iter().find_map(|name| ROOTS_OF_VALUES.iter().find_map(|root| find(it, name, root))))
}

/// Where some line has the value. `influences` has the strongest first.
pub fn by_text<'i, 'n>(leaves: &[Leaf<'n>], influences: &[Influence<'i>]) -> Option<(&'i File, Position)> {
    let searches = [Leaf::under_key, Leaf::under_any_key, Leaf::in_part];
    searches.iter().find_map(|search| {
        influences
            .iter()
            .find_map(|it| Some((it.file, start_of(leaves.iter().find_map(|leaf| search(leaf, &it.lines))?))))
    })
}

fn text_of(node: &Node) -> Option<String> {
    match &node.value {
        Value::String(text) => text.lines().next().filter(|it| !it.is_empty()).map(str::to_owned),
        Value::Int(number) => Some(number.to_string()),
        Value::Float(number) => Some(number.to_string()),
        Value::Bool(value) => Some(value.to_string()),
        _ => None,
    }
}

fn entry((_, text): Line) -> Option<(&'static str, &'static str)> {
    text.split_once([':', '=']).filter(|_| !text.trim_start().starts_with('#'))
}

fn has_word(text: &str, word: &str) -> bool {
    let is_of_word = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(is_of_word) && !text[at + word.len()..].starts_with(is_of_word))
}
