//! JUnit XML: a suite per file, and a test case per object.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Finding, Report, findings, printable, title};
use crate::{Outcome, Verdict};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut junit = quick_junit::Report::new("kubeverdict");
    for (source, verdicts) in report.by_source() {
        let mut suite = TestSuite::new(printable(source));
        suite.add_test_cases(verdicts.iter().map(|verdict| test_case(verdict, report.fail_on_warnings)));
        junit.add_test_suite(suite);
    }
    out.write_all(junit.to_string().map_err(io::Error::other)?.as_bytes())
}

fn test_case(verdict: &Verdict, fail_on_warnings: bool) -> TestCase {
    let findings = findings(verdict);
    let line = |finding: &Finding| {
        let at = finding.position.map_or(String::new(), |at| format!(":{}:{}", at.line, at.column));
        printable(&format!("{}{at}: {}: {finding}", verdict.source, finding.level()))
    };
    let lines = findings.iter().map(line).collect::<Vec<_>>().join("\n");
    let cause = findings.iter().find(|finding| finding.is_error).or(findings.first().filter(|_| fail_on_warnings));
    let status = match cause {
        Some(cause) => {
            let mut failure = TestCaseStatus::non_success(NonSuccessKind::Failure);
            failure.set_type(cause.code).set_message(printable(&cause.to_string())).set_description(lines.as_str());
            failure
        }
        None if verdict.outcome == Outcome::Skipped => TestCaseStatus::skipped(),
        None => TestCaseStatus::success(),
    };
    let mut case = TestCase::new(printable(&title(&verdict.object)), status);
    case.set_classname(printable(&verdict.source));
    if cause.is_none() && !lines.is_empty() {
        case.set_system_out(lines);
    }
    case
}
