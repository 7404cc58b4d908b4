//! Workflow commands, which GitHub Actions shows as annotations on the changed lines.

use std::io::{self, Write};

use super::{Report, findings, printable, title};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for verdict in report.verdicts {
        for finding in findings(verdict) {
            write!(out, "::{} file={}", finding.level(), property(&verdict.source))?;
            if let Some(position) = finding.position {
                write!(out, ",line={},col={}", position.line, position.column)?;
            }
            writeln!(out, ",title={}::{}", property(&title(&verdict.object)), data(&finding.to_string()))?;
        }
    }
    report.write_summary(out)
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
