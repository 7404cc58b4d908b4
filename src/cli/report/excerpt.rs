//! The source line to show under a finding, unless it might hold a Secret's data.

use std::{collections::HashSet, ops::Range};

use crate::{Position, Verdict};

/// Longer lines are minified JSON or data, and would bury the report.
const MAX_LINE_BYTES: usize = 1000;

/// The lines of one source.
pub struct Excerpts<'a> {
    lines: Vec<&'a str>,
    verdicts: &'a [Verdict],
    /// The lines that a Secret touches, whatever else stands on them.
    secret_lines: HashSet<u32>,
    /// Decides for a document whose kind could not be read.
    mentions_secret: Option<bool>,
}

impl<'a> Excerpts<'a> {
    pub fn new(text: &'a str, verdicts: &'a [Verdict]) -> Self {
        let lines: Vec<_> = text.lines().collect();
        let start = |index: usize| verdicts.get(index).and_then(|verdict: &Verdict| verdict.position);
        let mut secret_lines = HashSet::new();
        for index in (0..verdicts.len()).filter(|index| verdicts[*index].object.kind.eq_ignore_ascii_case("Secret")) {
            // In YAML the next object starts a line of its own; in JSON it may start where this one ends.
            let is_json = |line: u32| line_at(&lines, line).is_some_and(|text| text.contains('}'));
            let last = start(index + 1).map_or(lines.len() as u32, |next| next.line - u32::from(!is_json(next.line)));
            let first = start(index).map_or(1, |position| position.line);
            secret_lines.extend(first..=last.max(first));
        }
        Self { lines, verdicts, secret_lines, mentions_secret: None }
    }

    /// The line at a position in the verdict of this index, and the part of it to underline.
    pub fn at(&mut self, index: usize, position: Position) -> Option<(&'a str, Range<usize>)> {
        let kind = &self.verdicts.get(index)?.object.kind;
        let declares_secret = |line: &&str| line.contains("kind") && line.contains("Secret");
        let may_be_secret = kind.eq_ignore_ascii_case("Secret")
            || self.secret_lines.contains(&position.line)
            || (kind.is_empty() && *self.mentions_secret.get_or_insert_with(|| self.lines.iter().any(declares_secret)));
        let line = line_at(&self.lines, position.line).filter(|line| !may_be_secret && line.len() <= MAX_LINE_BYTES)?;
        let start =
            line.char_indices().nth(position.column.saturating_sub(1) as usize).map_or(line.len(), |(at, _)| at);
        Some((line, start..start + entry_len(&line[start..])))
    }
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
