//! The source line to show under a finding, unless it might hold a Secret's data.
//!
//! That is decided by the text around the line alone, so neither a wrong position nor a misread document can show one.

use std::{cell::OnceCell, ops::Range, sync::LazyLock};

use regex::bytes::{Regex, RegexSet};

use crate::{Position, cli::safety::printable};

/// Longer lines are minified JSON or data, and would bury the report.
const MAX_LINE_BYTES: usize = 1000;

/// The lines of one source.
pub struct Excerpts<'a> {
    /// Each with the index of its section.
    lines: Vec<(&'a str, usize)>,
    /// The text between two `---` lines, and whether it may hold a Secret.
    sections: Vec<(&'a str, OnceCell<bool>)>,
}

impl<'a> Excerpts<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut lines, mut sections, mut start) = (Vec::new(), Vec::new(), 0);
        for line in text.lines() {
            if line.strip_prefix("---").is_some_and(|rest| rest.trim().is_empty()) {
                let end = line.as_ptr().addr() - text.as_ptr().addr();
                sections.push((&text[std::mem::replace(&mut start, end)..end], OnceCell::new()));
            }
            lines.extend(line.split('\r').map(|line| (line, sections.len())));
        }
        sections.push((&text[start..], OnceCell::new()));
        Self { lines, sections }
    }

    /// The line at a position, and the part of it to underline.
    pub fn at(&self, position: Position) -> Option<(String, Range<usize>)> {
        let &(line, section) = self.lines.get((position.line as usize).checked_sub(1)?)?;
        let (section, is_secret) = self.sections.get(section)?;
        if line.len() > MAX_LINE_BYTES || sets_credential(line) || *is_secret.get_or_init(|| may_hold_secret(section)) {
            return None;
        }
        let line = line.replace('\t', " ");
        let column = line.char_indices().nth(position.column.saturating_sub(1) as usize);
        let start = printable(&line[..column.map_or(line.len(), |(at, _)| at)]).len();
        let line = printable(&line);
        let start = line.floor_char_boundary(start);
        let end = start + entry_len(&line[start..]);
        Some((line, start..end))
    }
}

/// As a chart's values or a file of variables may.
fn sets_credential(line: &str) -> bool {
    static KEY: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
        Regex::new(
            r#"(?i-u)(?:passw(?:or)?d|\b(?:\w+_)?token|(?:secret|api|access|private)[_-]?key)["']?\s*[:=]\s*[^\s{]|://[^/\s:]+:[^/\s@]+@"#,
        )
    });
    KEY.as_ref().map_or(true, |key| key.is_match(line.as_bytes()))
}

/// `data` is harmless only where the one kind in sight is ConfigMap.
fn may_hold_secret(section: &str) -> bool {
    static SIGNS: LazyLock<Result<RegexSet, regex::Error>> = LazyLock::new(|| {
        RegexSet::new([
            r"(?i-u)\bkind\W+secret|\b(?:string_?data|secretGenerator)\W{0,3}:",
            r"(?i-u)\bdata\W{0,3}:",
            r#"(?-u)\bkind["']?: *["']?ConfigMap\b"#,
            r"(?i-u)\bkind\W{0,3}:(?s:.)*\bkind\W{0,3}:",
        ])
    });
    let Ok(signs) = SIGNS.as_ref().map(|signs| signs.matches(section.as_bytes())) else { return true };
    let [is_secret, has_data, is_config_map, has_two_kinds] = [0, 1, 2, 3].map(|sign| signs.matched(sign));
    is_secret || (has_data && (!is_config_map || has_two_kinds))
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
