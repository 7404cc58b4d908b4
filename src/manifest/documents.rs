//! A text as a row of documents, split as kubectl splits it, so that a broken one does not hide its neighbours.
//!
//! A text that starts with `{` is a row of JSON objects. If its first or second is no JSON, it is YAML from there on,
//! as any other text is: sections between `---` lines, of each of which only the first document counts.

use std::sync::LazyLock;

use memchr::{memchr, memmem};

use super::{
    json,
    limits::Limits,
    tree::{Node, Parsed, Place, Unreadable},
    yaml,
};
use crate::field::ErrorType;

static SEPARATOR: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("\n---"));

/// How far kubectl looks for the `{` that starts JSON.
const SNIFFED_BYTES: usize = 4096;
/// After so many JSON objects, kubectl takes nothing else.
const JSON_ONLY_AFTER: usize = 2;
const JSON_ONLY: &str = "after two JSON objects in a row kubectl takes only more of them; \
    remove this, or put '---' before every object";

/// JSON or YAML text of any number of documents.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    text: &'a str,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.strip_prefix('\u{feff}').unwrap_or(text) }
    }

    /// The trees of the documents that hold something, read one at a time.
    pub fn documents(&self, limits: Limits) -> impl Iterator<Item = Result<Node<'a>, Unreadable>> + use<'a> {
        self.parsed(limits).map(|parsed| parsed.tree)
    }

    /// The same, each with what is dropped after it.
    pub fn parsed(&self, limits: Limits) -> impl Iterator<Item = Parsed<'a>> + use<'a> {
        Piece { text: self.text, start: 0, end: self.text.len() }.documents(limits)
    }

    /// The whole text as one JSON value, where the server takes no YAML.
    pub fn json(&self, limits: Limits) -> Result<Node<'a>, Unreadable> {
        let (node, end) = json::read(self.text, 0, limits)?;
        match self.text[end..].trim_ascii_start() {
            "" => Ok(node),
            rest => Err(Unreadable::syntax(
                "nothing may follow the JSON value",
                Place::Offset(self.text.len() - rest.len()),
            )),
        }
    }

    /// The text cut at the first `---` after each `size` bytes.
    pub fn pieces(&self, size: usize) -> impl Iterator<Item = Piece<'a>> + use<'a> {
        let text = self.text;
        let piece = move |start: usize| Piece { text, start, end: next_separator(text, start.saturating_add(size)) };
        std::iter::successors(Some(piece(0)), move |last| (last.end < text.len()).then(|| piece(last.end)))
    }
}

/// The start of the first `---` line after the offset `from`, or the end of the text.
fn next_separator(text: &str, from: usize) -> usize {
    let found = text.as_bytes().get(from..).and_then(|rest| SEPARATOR.find(rest));
    found.map_or(text.len(), |at| from + at + 1)
}

/// A run of whole documents, which can be read apart from the rest of its text.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// The whole text, so that offsets hold.
    text: &'a str,
    start: usize,
    end: usize,
}

impl<'a> Piece<'a> {
    pub fn as_str(self) -> &'a str {
        &self.text[self.start..self.end]
    }

    pub(super) fn documents(self, limits: Limits) -> impl Iterator<Item = Parsed<'a>> {
        let Self { text, start, end } = self;
        let first = text.bytes().take(SNIFFED_BYTES).find(|byte| !byte.is_ascii_whitespace());
        let row = (start == 0 && first == Some(b'{')).then(|| Row { end: next_separator(text, 0), objects: 0 });
        Documents { text, limits, next: start, end, row }
    }
}

struct Documents<'a> {
    text: &'a str,
    limits: Limits,
    next: usize,
    end: usize,
    row: Option<Row>,
}

/// The row of JSON objects that a text starts with.
#[derive(Clone, Copy)]
struct Row {
    end: usize,
    /// How many were read.
    objects: usize,
}

impl<'a> Iterator for Documents<'a> {
    type Item = Parsed<'a>;

    fn next(&mut self) -> Option<Parsed<'a>> {
        while self.row.is_some() || self.next < self.end {
            let parsed = match self.row.take() {
                Some(row) => self.json(row),
                None => self.section(),
            };
            if parsed.is_some() {
                return parsed;
            }
        }
        None
    }
}

impl<'a> Documents<'a> {
    /// The first document of the section that runs up to the next `---`.
    fn section(&mut self) -> Option<Parsed<'a>> {
        let at = self.next;
        let separator = self.text[at..]
            .strip_prefix("---")
            .map(|rest| &rest[..memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |end| end + 1)]);
        let start = separator.map_or(at, |line| at + 3 + line.len());
        self.next = next_separator(self.text, start.saturating_sub(1).max(at));

        if separator.is_some_and(|line| !matches!(line.trim_start().chars().next(), None | Some('#'))) {
            let why = "only a comment may follow '---' on its line";
            return Some(Err(Unreadable::syntax(why, Place::Offset(at))).into());
        }
        self.yaml(start, self.next)
    }

    fn yaml(&self, start: usize, end: usize) -> Option<Parsed<'a>> {
        // Files that were joined keep their byte-order marks.
        let section = self.text[start..end].trim_start_matches('\u{feff}');
        yaml::read(section, end - section.len(), self.limits)
    }

    /// The next object of the row. The row is put back unless it ends here.
    fn json(&mut self, row: Row) -> Option<Parsed<'a>> {
        let (start, may_be_yaml) = (self.next, row.objects < JSON_ONLY_AFTER);
        let content = self.text[start..row.end].trim_ascii_start();
        let first = row.end - content.len();
        self.next = row.end;
        if content.is_empty() {
            let is_refused = !may_be_yaml && row.end < self.text.len();
            return is_refused.then(|| Err(Unreadable::syntax(JSON_ONLY, Place::Offset(row.end))).into());
        }
        let mut error = match json::read(&self.text[..row.end], first, self.limits) {
            Ok((node, after)) => {
                (self.next, self.row) = (after, Some(Row { objects: row.objects + 1, ..row }));
                return (!node.is_null()).then(|| Ok(node).into());
            }
            Err(error) => error,
        };
        if may_be_yaml && error.error_type == ErrorType::Syntax {
            let line_start = self.text[start..first].rfind('\n').map_or(first, |at| start + at + 1);
            let looks_like_json =
                content.strip_prefix('{').is_some_and(|rest| rest.trim_ascii_start().starts_with('"'));
            match self.yaml(line_start, row.end) {
                Some(Parsed { tree: Err(_), .. }) if looks_like_json => {}
                parsed => return parsed,
            }
        } else if !content.starts_with(['{', '[']) {
            error = Unreadable::syntax(JSON_ONLY, Place::Offset(first));
        }
        // The next object is taken to be the next one that starts a line.
        let stop = match error.place {
            Place::Offset(stop) => stop.saturating_sub(1).clamp(first, row.end),
            Place::Unknown => first,
        };
        if let Some(at) = memmem::find(&self.text.as_bytes()[stop..row.end], b"\n{") {
            (self.next, self.row) = (stop + at + 1, Some(Row { objects: row.objects + 1, ..row }));
        }
        Some(Err(error).into())
    }
}
