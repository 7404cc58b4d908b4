//! Workflow commands, which GitHub Actions shows as annotations on the changed lines, and the job's summary.

use std::{
    env,
    fs::OpenOptions,
    io::{self, Write},
};

use super::{
    finding::{Finding, others, qualified_title, subject, title},
    markdown,
    summary::Report,
};
use crate::cli::safety::printable;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    // GitHub shows ten annotations a step, so the new ones go first. The log shows all, but only their messages.
    let mut causes = Finding::by_cause(&report.review.verdicts);
    causes.sort_by_key(|cause| cause.iter().all(|finding| finding.is_preexisting));
    for (finding, cause) in causes.iter().filter_map(|cause| Some((cause.first()?, cause))) {
        write!(out, "::{} file={}", finding.level(), property(finding.source))?;
        if let Some(position) = finding.position {
            write!(out, ",line={},col={}", position.line, position.column)?;
        }
        let (object, others) =
            (subject(finding.verdict), others(cause).map(|it| format!(" ({it})")).unwrap_or_default());
        let message = format!("{}: {}: {finding}{others}", finding.location(), qualified_title(object));
        writeln!(out, ",title={}::{}", property(&title(object)), data(&message))?;
    }
    if let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        markdown::write(report, &mut OpenOptions::new().append(true).create(true).open(path)?)?;
    }
    report.write_summary(out)
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
