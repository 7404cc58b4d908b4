//! The report for people, in the manner of a compiler's.

use std::{
    collections::HashMap,
    io::{self, Write},
};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{
    excerpt::Excerpts,
    finding::{Finding, others, provenance, title_with_operation},
    summary::Report,
};
use crate::cli::safety::printable;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let in_colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let (renderer, mut excerpts) = (if in_colour { Renderer::styled() } else { Renderer::plain() }, HashMap::new());
    for cause in Finding::by_cause(&report.review.verdicts) {
        let Some(first) = cause.first() else { continue };
        let text = || Excerpts::new(report.review.texts.get(first.source).unwrap_or(&""));
        let (excerpts, path) = (excerpts.entry(first.source).or_insert_with(text), printable(first.source));
        let deployed = Some(provenance(first.verdict)).filter(|it| !it.is_empty()).map(|it| format!("in {it}"));
        let notes = deployed.into_iter().chain(others(&cause)).map(|note| Level::NOTE.message(printable(&note)));
        writeln!(out, "{}\n", renderer.render(&[message(first, &path, excerpts).elements(notes)]))?;
    }
    report.write_summary(out)
}

fn message<'a>(finding: &Finding, path: &'a str, excerpts: &Excerpts) -> Group<'a> {
    let separator = if finding.field.is_empty() { "" } else { ": " };
    let heading =
        printable(&format!("{}{separator}{}{}", title_with_operation(finding.verdict), finding.field, finding.scope()));
    let level = if finding.is_error() { Level::ERROR } else { Level::WARNING };
    let heading = level.primary_title(heading).id(finding.code);
    let excerpt = finding.position.and_then(|position| excerpts.at(position));
    // The line does not show a value that came from a variable, a patch or a default.
    let detail = printable(&match &excerpt {
        Some((line, _)) if !line.contains(finding.value.trim_matches('"')) => {
            format!("{}: {}", finding.value, finding.detail)
        }
        _ => finding.detail.to_string(),
    });

    let mut origin = Origin::path(path);
    if let Some(position) = finding.position {
        if let Some((line, span)) = excerpt {
            let snippet = Snippet::source(line).line_start(position.line as usize).path(path);
            return heading.element(snippet.annotation(AnnotationKind::Primary.span(span).label(detail)));
        }
        origin = origin.line(position.line as usize).char_column(position.column as usize);
    }
    heading.element(origin).element(Level::HELP.message(detail))
}
