//! From a place in a text to its line and column.

use std::{borrow::Cow, ops::Range, sync::OnceLock};

use memchr::{memchr_iter, memrchr2};

use super::tree::Place;
use crate::field::Position;

/// Keeps the cost of a position small, even in megabytes of JSON on one line.
const MILESTONE_BYTES: usize = 4096;
const START: Position = Position { line: 1, column: 1 };

/// A text that trees were read from.
pub struct Lines<'a> {
    text: Cow<'a, str>,
    /// Positions at regular offsets, made when the first is asked for.
    milestones: OnceLock<Vec<Position>>,
}

impl<'a> Lines<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        Self { text: text.into(), milestones: OnceLock::new() }
    }

    /// Without a byte-order mark, as offsets count.
    pub fn as_str(&self) -> &str {
        self.text.strip_prefix('\u{feff}').unwrap_or(&self.text)
    }

    /// A line ends with a line feed, a carriage return or both, as it does in an editor.
    pub fn position(&self, place: Place) -> Option<Position> {
        let Place::Offset(offset) = place else { return None };
        let (bytes, offset) = (self.as_str().as_bytes(), offset.min(self.as_str().len()));
        let passed = offset / MILESTONE_BYTES;
        let from = match passed.checked_sub(1) {
            None => START,
            Some(last) => *self.milestones.get_or_init(|| milestones(bytes)).get(last)?,
        };
        Some(advance(from, bytes, passed * MILESTONE_BYTES..offset))
    }
}

fn milestones(bytes: &[u8]) -> Vec<Position> {
    let step = |position: &mut Position, passed: usize| {
        *position = advance(*position, bytes, passed * MILESTONE_BYTES..(passed + 1) * MILESTONE_BYTES);
        Some(*position)
    };
    (0..bytes.len() / MILESTONE_BYTES).scan(START, step).collect()
}

fn advance(from: Position, text: &[u8], stretch: Range<usize>) -> Position {
    let is_alone = |at: &usize| text.get(stretch.start + at + 1) != Some(&b'\n');
    let bytes = &text[stretch.clone()];
    let line_ends = memchr_iter(b'\n', bytes).count() + memchr_iter(b'\r', bytes).filter(is_alone).count();
    let (column, last_line) = memrchr2(b'\n', b'\r', bytes).map_or((from.column, bytes), |end| (1, &bytes[end + 1..]));
    let characters = last_line.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count();
    Position { line: from.line.saturating_add(line_ends as u32), column: column.saturating_add(characters as u32) }
}
