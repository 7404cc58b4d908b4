//! The source line to show under a finding, unless it might hold a Secret's data.

use std::{collections::HashSet, ops::Range};

use crate::{Position, Verdict};

/// Longer lines are minified JSON or data, and would bury the report. So would lines that end in a lone CR.
const MAX_LINE_BYTES: usize = 1000;

/// The lines of one source.
pub struct Excerpts<'a> {
    lines: Vec<&'a str>,
    verdicts: &'a [Verdict],
    /// The lines that a Secret touches, whatever else stands on them.
    secret_lines: HashSet<u32>,
    /// Decides for a document whose kind is in doubt.
    may_hold_secret: bool,
}

impl<'a> Excerpts<'a> {
    pub fn new(text: &'a str, verdicts: &'a [Verdict]) -> Self {
        let lines: Vec<_> = text.lines().collect();
        let may_hold_secret = verdicts.iter().any(has_doubtful_kind) && may_hold_secret(text);
        let start = |index: usize| verdicts.get(index).and_then(|verdict: &Verdict| verdict.position);
        let mut secret_lines = HashSet::new();
        for index in (0..verdicts.len()).filter(|index| is_secret(&verdicts[*index])) {
            // In YAML the next object starts a line of its own; in JSON it may start where this one ends.
            let is_json = |line: u32| line_at(&lines, line).is_some_and(|text| text.contains('}'));
            let last = start(index + 1).map_or(lines.len() as u32, |next| next.line - u32::from(!is_json(next.line)));
            let first = start(index).map_or(1, |position| position.line);
            secret_lines.extend(first..=last.max(first));
        }
        Self { lines, verdicts, secret_lines, may_hold_secret }
    }

    /// The line at a position in the verdict of this index, and the part of it to underline.
    pub fn at(&self, index: usize, position: Position) -> Option<(&'a str, Range<usize>)> {
        let verdict = self.verdicts.get(index)?;
        let may_be_secret = is_secret(verdict)
            || self.secret_lines.contains(&position.line)
            || (self.may_hold_secret && has_doubtful_kind(verdict));
        let line = line_at(&self.lines, position.line)
            .filter(|line| !may_be_secret && line.len() <= MAX_LINE_BYTES && !line.contains('\r'))?;
        let start =
            line.char_indices().nth(position.column.saturating_sub(1) as usize).map_or(line.len(), |(at, _)| at);
        Some((line, start..start + entry_len(&line[start..])))
    }
}

fn is_secret(verdict: &Verdict) -> bool {
    verdict.object.kind.eq_ignore_ascii_case("Secret")
}

/// Its kind is missing, misspelt or written twice, as when two files are joined without `---`.
fn has_doubtful_kind(verdict: &Verdict) -> bool {
    verdict.object.kind.is_empty()
        || verdict.errors.iter().any(|error| error.field == "kind")
        || verdict.warnings.iter().any(|warning| warning.field == "kind")
}

/// Only Secrets and ConfigMaps usually have `data`.
fn may_hold_secret(text: &str) -> bool {
    let words = || text.split(|letter: char| !letter.is_ascii_alphabetic());
    let has = |word: &str| words().any(|found| found.eq_ignore_ascii_case(word));
    has("Secret") || has("stringData") || (has("data") && !has("ConfigMap"))
}

fn line_at<'a>(lines: &[&'a str], line: u32) -> Option<&'a str> {
    lines.get((line as usize).checked_sub(1)?).copied()
}

/// The length of the key and value that `rest` starts with: up to a comment, or the end of its braces.
fn entry_len(rest: &str) -> usize {
    let (mut depth, mut quote, mut previous) = (0_u32, None, ' ');
    let end = rest.char_indices().find(|&(_, letter)| {
        let before = std::mem::replace(&mut previous, letter);
        match (quote, letter) {
            (Some(open), _) => quote = (letter != open || before == '\\').then_some(open),
            (_, '"' | '\'') => quote = Some(letter),
            (_, '{' | '[') => depth += 1,
            (_, '}' | ']' | ',') if depth == 0 => return true,
            (_, '}' | ']') => depth -= 1,
            (_, '#') => return before == ' ',
            _ => {}
        }
        false
    });
    rest[..end.map_or(rest.len(), |(at, _)| at)].trim_end().len()
}
