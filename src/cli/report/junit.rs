//! JUnit XML: a suite per file, and a test case per object.

use std::{
    collections::HashMap,
    io::{self, Write},
};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{
    finding::{Finding, qualified_title},
    summary::Report,
};
use crate::{
    Outcome, Verdict,
    cli::{safety::printable, warning_flags::WarningFlags},
};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut junit = quick_junit::Report::new("kubeverdict");
    let mut seen = HashMap::new();
    // The objects of one file may be in several overlays.
    let (mut sources, mut by_source) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for verdict in &report.review.verdicts {
        sources.extend((!by_source.contains_key(&*verdict.source)).then_some(&*verdict.source));
        by_source.entry(&*verdict.source).or_default().push(verdict);
    }
    for (source, verdicts) in sources.into_iter().filter_map(|source| by_source.remove_entry(source)) {
        let mut suite = TestSuite::new(printable(source));
        for verdict in verdicts {
            // GitLab keeps one of several cases with the same class and name.
            let name = qualified_title(&verdict.object);
            let count: &mut usize = seen.entry((source, name.clone())).or_default();
            *count += 1;
            let name = if *count == 1 { name } else { format!("{name} ({count})") };
            suite.add_test_case(test_case(&name, verdict, report.warnings));
        }
        junit.add_test_suite(suite);
    }
    out.write_all(junit.to_string().map_err(io::Error::other)?.as_bytes())
}

fn test_case(name: &str, verdict: &Verdict, warnings: &WarningFlags) -> TestCase {
    let findings = Finding::all_of(verdict);
    let line = |finding: &Finding| printable(&format!("{}: {}: {finding}", finding.location(), finding.level()));
    let lines = findings.iter().map(line).collect::<Vec<_>>().join("\n");
    let cause =
        findings.iter().find(|finding| finding.is_error()).or(findings.iter().find(|finding| finding.fails(warnings)));
    let status = match cause {
        Some(cause) => {
            let mut failure = TestCaseStatus::non_success(NonSuccessKind::Failure);
            failure.set_type(cause.code).set_message(printable(&cause.to_string())).set_description(lines.as_str());
            failure
        }
        None if verdict.outcome == Outcome::Skipped => TestCaseStatus::skipped(),
        None => TestCaseStatus::success(),
    };
    let mut case = TestCase::new(printable(name), status);
    case.set_classname(printable(&verdict.source));
    if cause.is_none() && !lines.is_empty() {
        case.set_system_out(lines);
    }
    case
}
