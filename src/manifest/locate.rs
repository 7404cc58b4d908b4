//! From an error's path to a line and column.

use memchr::memrchr;

use super::{
    documents::{Text, line_after},
    tree::{Node, Place},
};
use crate::field::Position;

/// Keeps the cost of a position small, even in megabytes of JSON on one line.
const MILESTONE_BYTES: usize = 4096;
const START: Position = Position { line: 1, column: 1 };

impl Text<'_> {
    pub fn position(&self, place: Place) -> Option<Position> {
        let offset = match place {
            Place::Unknown => return None,
            Place::At(position) => return Some(position),
            Place::Offset(offset) => offset.min(self.text.len()),
        };
        let bytes = self.text.as_bytes();
        let passed = offset / MILESTONE_BYTES;
        let from = match passed.checked_sub(1) {
            None => START,
            Some(last) => *self.milestones.get_or_init(|| milestones(bytes)).get(last)?,
        };
        Some(advance(from, &bytes[passed * MILESTONE_BYTES..offset]))
    }
}

fn milestones(bytes: &[u8]) -> Vec<Position> {
    let step = |position: &mut Position, stretch| {
        *position = advance(*position, stretch);
        Some(*position)
    };
    bytes.chunks(MILESTONE_BYTES).scan(START, step).collect()
}

fn advance(from: Position, bytes: &[u8]) -> Position {
    let (column, last_line) = memrchr(b'\n', bytes).map_or((from.column, bytes), |end| (1, &bytes[end + 1..]));
    let characters = last_line.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count();
    Position { line: line_after(from.line, bytes), column: column.saturating_add(characters as u32) }
}

impl Node<'_> {
    /// The place of the nearest node that exists on the way to `path`.
    ///
    /// The server reports a bad label at its map, so `bad_value` (as JSON) picks the entry or item there.
    pub fn locate(&self, mut path: &str, bad_value: &str) -> Place {
        let (mut node, mut place) = (self, self.place);
        let mut step_to = |next: &Node| {
            if !matches!(next.place, Place::Unknown) {
                place = next.place;
            }
        };
        while let Some((next, rest)) = node.step(path) {
            step_to(next);
            (node, path) = (next, rest);
        }
        if path.is_empty()
            && let Ok(text) = serde_json::from_str::<String>(bad_value)
            && let Some(culprit) = node.holder_of(&text)
        {
            step_to(culprit);
        }
        place
    }

    /// The node that the start of `path` names, and the rest of the path.
    fn step<'p>(&self, path: &'p str) -> Option<(&Self, &'p str)> {
        let path = path.strip_prefix('.').unwrap_or(path);
        if path.is_empty() {
            return None;
        }
        if let Some((index, rest)) = path.strip_prefix('[').and_then(|inside| inside.split_once(']'))
            && let Some(item) = index.parse().ok().and_then(|index: usize| self.items().get(index))
        {
            return Some((item, rest));
        }
        // The server merges a Secret's `stringData` into `data` before it looks at the keys.
        if let Some(key) = path.strip_prefix("data").filter(|key| key.starts_with('['))
            && let Some(found) = self.get("stringData").and_then(|written| written.step(key))
        {
            return Some(found);
        }
        // Keys may hold dots and brackets, so the longest key that fits is the one meant.
        let after = |key: &str| match path.strip_prefix('[') {
            Some(inside) => inside.strip_prefix(key)?.strip_prefix(']'),
            None => path.strip_prefix(key).filter(|rest| rest.is_empty() || rest.starts_with(['.', '['])),
        };
        let fitting = self.entries().iter().filter_map(|entry| Some((&entry.node, after(&entry.key)?)));
        fitting.min_by_key(|(_, rest)| rest.len()).or_else(|| self.step_left_out(path))
    }

    /// The server leaves `metadata` out of the path of a template's labels, and `versions[0]` out of the path of what
    /// the versions of a CustomResourceDefinition share.
    fn step_left_out<'p>(&self, path: &'p str) -> Option<(&Self, &'p str)> {
        if path.starts_with("labels") || path.starts_with("annotations") {
            return self.get("metadata")?.step(path);
        }
        let version = self.get("versions")?.items().first()?;
        match path.strip_prefix("validation") {
            Some(rest) => Some((version.get("schema")?, rest)),
            None => version.step(path),
        }
    }

    fn holder_of(&self, text: &str) -> Option<&Self> {
        let values = || self.entries().iter().map(|entry| &entry.node).chain(self.items());
        self.get(text).or_else(|| values().find(|node| node.as_str() == Some(text)))
    }
}
