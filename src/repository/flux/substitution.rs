//! Flux's post-build substitution in one object.
//!
//! Flux writes the object as YAML, fills in the variables, and parses the result. So the quotes that the author wrote
//! are lost, a value decides its own type, and a value can break the YAML. The same is done here to each scalar on
//! its own, which keeps the positions.

use std::collections::HashSet;

use super::envsubst::{Expanded, Expander, ExpansionError, Variable};
use crate::{
    field::ErrorType,
    manifest::{Entry, Limits, Node, Place, Text, Value},
};

pub const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io/substitute";
/// A longer key is written after a `?`, on a line of its own.
const LONGEST_SIMPLE_KEY: usize = 128;

pub struct SubstitutionError {
    pub place: Place,
    /// Names the variable, and never shows a value.
    pub detail: String,
}

/// Fills in the variables of an object, unless it opts out. If `is_strict`, an unset variable without a default is an
/// error. `room` is how many bytes may still be produced. After an error the object is partly filled in.
pub fn substitute(
    object: &mut Node<'static>,
    lookup: &dyn Fn(&str) -> Variable,
    is_strict: bool,
    room: &mut usize,
) -> Result<(), SubstitutionError> {
    let mut substitution = Substitution { lookup, is_strict, room };
    if !["labels", "annotations"].iter().any(|map| object.metadata_entry(map, OPT_OUT) == "disabled") {
        substitution.fill_node(object, ScalarRole::MapValue)?;
    }
    Ok(())
}

/// Where a scalar stands decides what its text can become: `a: b` is a map in a list, and an error after a key.
#[derive(Clone, Copy, PartialEq)]
enum ScalarRole {
    Key,
    MapValue,
    ListItem,
}

struct Substitution<'s> {
    lookup: &'s dyn Fn(&str) -> Variable,
    is_strict: bool,
    room: &'s mut usize,
}

impl Substitution<'_> {
    fn fill_node(&mut self, node: &mut Node<'static>, role: ScalarRole) -> Result<(), SubstitutionError> {
        match &mut node.value {
            Value::String(text) if has_expression(text) => node.value = self.filled(text, role, node.place)?,
            Value::List(items) => items.iter_mut().try_for_each(|item| self.fill_node(item, ScalarRole::ListItem))?,
            Value::Map(entries) => {
                entries.iter_mut().try_for_each(|entry| self.fill_node(&mut entry.node, ScalarRole::MapValue))?;
                if entries.iter().any(|entry| has_expression(&entry.key)) {
                    self.fill_keys(entries)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Flux writes keys in sorted order, and of those that become equal the last wins.
    fn fill_keys(&mut self, entries: &mut Vec<Entry<'static>>) -> Result<(), SubstitutionError> {
        entries.sort_by(|one, other| other.key.cmp(&one.key));
        for entry in entries.iter_mut().filter(|entry| has_expression(&entry.key)) {
            if let Value::String(key) = self.filled(&entry.key, ScalarRole::Key, entry.node.place)? {
                entry.key = key;
            }
        }
        let mut seen = HashSet::new();
        entries.retain(|entry| seen.insert(entry.key.clone()));
        entries.reverse();
        Ok(())
    }

    fn filled(&mut self, text: &str, role: ScalarRole, place: Place) -> Result<Value<'static>, SubstitutionError> {
        let refusal = |error| SubstitutionError { place, detail: explain(error) };
        let (expanded, names) = self.expand(&document(text, role)).map_err(refusal)?;
        let value = match read_back(&expanded.text, role, self.room).map_err(refusal)? {
            Some(Node { value: value @ Value::String(_), .. }) => value,
            // The unknown value would decide the type, and whether this is YAML at all.
            _ if expanded.has_stand_in => Value::String(self.expand(text).map_err(refusal)?.0.text.into()),
            Some(mut node) => {
                move_to(&mut node, place);
                node.value
            }
            None => {
                let detail = format!(
                    "with {:.200} filled in this is no longer valid YAML: Flux drops the quotes that a text does not \
                     need, and does not escape a variable's value",
                    names.join(", ")
                );
                return Err(SubstitutionError { place, detail });
            }
        };
        Ok(value)
    }

    /// The text with its variables filled in, and their names, each once.
    fn expand(&mut self, text: &str) -> Result<(Expanded, Vec<String>), ExpansionError> {
        let mut expander = Expander::new(text, self.lookup, self.is_strict, self.room);
        let expanded = expander.expand()?;
        let mut seen = HashSet::new();
        Ok((expanded, expander.names.into_iter().filter(|name| seen.insert(*name)).map(String::from).collect()))
    }
}

fn has_expression(text: &str) -> bool {
    text.contains("${") || text.contains("$$")
}

fn explain(error: ExpansionError) -> String {
    let keep = format!("write $${{...}} to keep it as text, or give the object the annotation {OPT_OUT}: disabled");
    match error {
        ExpansionError::Malformed(name) => format!("Flux cannot parse the expression at ${{{name:.100}; {keep}"),
        ExpansionError::Unset(name) => {
            format!("the variable {name:.100} is not set and has no default; set it in postBuild, {keep}")
        }
        ExpansionError::SplitCharacter(name) => {
            format!("the substring of {name:.100} cuts a character in two, as Flux counts bytes")
        }
        ExpansionError::TooDeep => "the ${...} expressions here are nested too deeply".into(),
        ExpansionError::TooLarge => "filling in the variables produces more text than the limit allows".into(),
    }
}

/// A YAML document that holds only this scalar, in the style that Flux's writer picks for it.
fn document(text: &str, role: ScalarRole) -> String {
    let scalar = written(text);
    match role {
        ScalarRole::Key if text.len() > LONGEST_SIMPLE_KEY || text.contains('\n') => format!("k:\n- ? {scalar}\n"),
        ScalarRole::Key => format!("k:\n- {scalar}: 0\n"),
        ScalarRole::MapValue => format!("k:\n- v: {scalar}\n"),
        ScalarRole::ListItem => format!("k:\n  - {scalar}\n"),
    }
}

/// The scalar of [`document`] after substitution, or `None` if the YAML is broken.
fn read_back(document: &str, role: ScalarRole, room: &mut usize) -> Result<Option<Node<'static>>, ExpansionError> {
    let mut limits = Limits::default();
    limits.object_bytes = limits.object_bytes.min(*room);
    let root = match Text::new(document).documents(limits).next() {
        Some(Ok(root)) => root,
        Some(Err(unreadable)) if unreadable.error_type != ErrorType::Syntax => return Err(ExpansionError::TooLarge),
        _ => return Ok(None),
    };
    let [item] = root.get("k").map_or(&[][..], Node::items) else { return Ok(None) };
    let node = match (role, item.entries()) {
        (ScalarRole::ListItem, _) => item,
        (ScalarRole::MapValue, [entry]) => &entry.node,
        (ScalarRole::Key, [entry]) => &Node::from(Value::String(entry.key.clone())),
        _ => return Ok(None),
    };
    *room = room.checked_sub(node.weight()).ok_or(ExpansionError::TooLarge)?;
    Ok(Some(node.clone().into_owned()))
}

fn move_to(node: &mut Node, place: Place) {
    node.place = place;
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| move_to(item, place)),
        Value::Map(entries) => entries.iter_mut().for_each(|entry| move_to(&mut entry.node, place)),
        _ => {}
    }
}

fn written(text: &str) -> String {
    let is_multiline = text.contains('\n');
    if text.contains(needs_escape) || (is_multiline && (text.contains(" \n") || text.ends_with(' '))) {
        double_quoted(text)
    } else if is_multiline {
        literal_block(text)
    } else if may_be_plain(text) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}

/// The writer escapes tabs and emoji too.
fn needs_escape(letter: char) -> bool {
    (letter.is_control() && letter != '\n') || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}'..)
}

fn may_be_plain(text: &str) -> bool {
    !text.starts_with(|first| " ,[]{}#&*!|>'\"%@`".contains(first))
        && !["- ", "? ", "---", "..."].iter().any(|start| text.starts_with(start))
        && !text.ends_with([' ', ':'])
        && ![": ", " #"].iter().any(|mark| text.contains(mark))
}

fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(letter.escape_default()),
            _ if needs_escape(letter) => quoted.push_str(&format!("\\U{:08X}", u32::from(letter))),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

fn literal_block(text: &str) -> String {
    let indentation = if text.starts_with([' ', '\n']) { "2" } else { "" };
    let (lines, chomping) = match text.strip_suffix('\n') {
        None => (text, "-"),
        Some(lines) => (lines, if lines.ends_with('\n') { "+" } else { "" }),
    };
    let mut block = format!("|{indentation}{chomping}");
    for line in lines.split('\n') {
        block.extend([if line.is_empty() { "\n" } else { "\n    " }, line]);
    }
    block
}
