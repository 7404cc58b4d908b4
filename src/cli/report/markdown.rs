//! A comment for the pull request. Users' text stands only in code spans, where no markup, link or mention works.

use std::io::{self, Write};

use super::{
    finding::{Finding, others, provenance, qualified_title, subject},
    summary::{Report, count},
};
use crate::{
    cli::safety::printable,
    repository::review::{Change, Effect},
};

/// With these, a comment stays under GitHub's 65,536 characters.
const MAX_FINDINGS: usize = 25;
const MAX_CHANGES: usize = 40;
const MAX_SUMMARY_LINES: usize = 30;
const MAX_DETAIL_CHARS: usize = 400;
const MAX_NAME_CHARS: usize = 120;

const EFFECTS: [(Effect, &str); 4] = [
    (Effect::Deleted, "Deleted"),
    (Effect::MadeAnew, "Made anew"),
    (Effect::Created, "Created"),
    (Effect::Changed, "Changed"),
];

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (old, mut new): (Vec<_>, Vec<_>) =
        Finding::by_cause(&report.review.verdicts).into_iter().partition(|it| it.iter().all(|it| it.is_preexisting));
    let fails = |cause: &Vec<Finding>| cause.iter().any(|it| it.fails(report.warnings));
    let verdict = match report.has_failed() {
        true if new.iter().any(fails) => "failed",
        true => "failed, for what is already in the base",
        false if report.review.has_judged => "passed",
        false => "nothing was judged",
    };
    writeln!(out, "## kubeverdict: {verdict}\n")?;
    new.sort_by_key(|cause| !fails(cause));
    for (finding, cause) in new.iter().take(MAX_FINDINGS).filter_map(|cause| Some((cause.first()?, cause))) {
        let (object, place) = (name(&qualified_title(subject(finding.verdict))), name(&finding.location()));
        writeln!(out, "- **{}** `{}` {object} at {place}", finding.level(), finding.code)?;
        let way = Some(provenance(finding.verdict)).filter(|it| !it.is_empty()).map(|it| format!("in {it}"));
        for line in [finding.to_string()].into_iter().chain(way).chain(others(cause)) {
            writeln!(out, "  - {}", code(&line, MAX_DETAIL_CHARS))?;
        }
    }
    if new.len() > MAX_FINDINGS {
        writeln!(out, "- and {}", count(new.len() - MAX_FINDINGS, "more finding"))?;
    }
    if !old.is_empty() {
        writeln!(out, "\nAlready in the base, and not listed: {}.", count(old.len(), "finding"))?;
    }
    for (effect, heading) in EFFECTS {
        let changes: Vec<_> = report.review.changes.iter().flatten().filter(|change| change.effect == effect).collect();
        write_changes(heading, &changes, out)?;
    }
    writeln!(out, "\n### Summary\n")?;
    report
        .summary(None)
        .iter()
        .take(MAX_SUMMARY_LINES)
        .try_for_each(|line| writeln!(out, "- {}", code(line, MAX_DETAIL_CHARS / 2)))
}

fn write_changes(heading: &str, changes: &[&Change], out: &mut dyn Write) -> io::Result<()> {
    if !changes.is_empty() {
        writeln!(out, "\n### {heading} ({})\n", changes.len())?;
    }
    for Change { cluster, object, .. } in changes.iter().take(MAX_CHANGES) {
        let place = if cluster.is_empty() { String::new() } else { format!("{cluster}: ") };
        writeln!(out, "- {}", name(&(place + &qualified_title(object))))?;
    }
    if changes.len() > MAX_CHANGES { writeln!(out, "- and {} more", changes.len() - MAX_CHANGES) } else { Ok(()) }
}

fn name(text: &str) -> String {
    code(text, MAX_NAME_CHARS)
}

/// A span ends only at as many backticks as started it.
fn code(text: &str, most_chars: usize) -> String {
    let text = printable(text);
    let text = format!("{text:.most_chars$}{}", if text.chars().count() > most_chars { "..." } else { "" });
    match text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0) {
        0 => format!("`{text}`"),
        longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}
