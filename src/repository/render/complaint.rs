//! From a program's complaint to the one line that matters, without the secrets that it may quote.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use regex::Regex;

const MAX_CHARS: usize = 400;
/// Masking a shorter value would garble the words around it.
const SHORTEST_SECRET: usize = 4;
const SHORTEST_WORD: usize = 8;
const MASK: &str = "***";

/// What is replaced in a complaint, in this order.
const REWORDINGS: [(&str, &str); 10] = [
    (r"(?s)\s*Use --debug flag.*", ""),
    (r"\s+", " "),
    // kustomize tells of each level that it went through, and of each thing that a path might have been.
    (
        r"^.*(?:recursed accumulation of path|couldn't make target for path|accumulating resources from) '[^']*'?'?: ",
        "",
    ),
    (r"^(?:accumulating \w+: |accumulation err='|must build at directory: )+", ""),
    // Both programs quote whole objects, lists of literals, and the start of a value of the wrong type.
    (r#"(?:\bmap\[|\{"|\{\\").*"#, "..."),
    (r"(literal sources) \[.*\]: .*", "$1: write each as KEY=VALUE"),
    (r"(!!\w+) `[^`]*`", "$1"),
    (r"(unknown anchor|alias) '[^']*'", "$1"),
    (r"(://)[^/@ ]+@", "$1"),
    (r"(?i)((?:password|token|secret)\w*=)[^ ,&]+", "$1***"),
];

pub fn in_one_line(complaint: &str, secrets: &[String]) -> String {
    static PATTERNS: LazyLock<Vec<(Regex, &str)>> =
        LazyLock::new(|| REWORDINGS.iter().filter_map(|(from, to)| Some((Regex::new(from).ok()?, *to))).collect());
    let start = ["Error: ", "error: ", "fatal: "].iter().find_map(|mark| complaint.split_once(mark));
    // A parser may quote a value without the signs that it has taken for syntax.
    let words = secrets
        .iter()
        .flat_map(|it| it.split(|letter: char| !letter.is_alphanumeric()))
        .filter(|it| it.len() >= SHORTEST_WORD);
    let secrets: Vec<_> = secrets.iter().cloned().chain(words.map(str::to_owned)).collect();
    let line = masked(start.map_or(complaint, |(_, rest)| rest).trim(), &secrets);
    let line = PATTERNS.iter().fold(line, |line, (from, to)| from.replace_all(&line, *to).into_owned());
    // The cause comes last.
    match line.char_indices().rev().nth(MAX_CHARS * 3 / 4).filter(|_| line.chars().count() > MAX_CHARS) {
        Some((tail, _)) => format!("{line:.*} ... {}", MAX_CHARS / 4, &line[tail..]),
        None => line,
    }
}

pub fn masked(text: &str, secrets: &[String]) -> String {
    let mut secrets: Vec<_> = secrets.iter().filter(|secret| secret.len() >= SHORTEST_SECRET).collect();
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    let forms = secrets.into_iter().flat_map(|secret| [BASE64_STANDARD.encode(secret), secret.clone()]);
    forms.fold(text.to_owned(), |text, form| if text.contains(&form) { text.replace(&form, MASK) } else { text })
}
