//! SARIF 2.1.0, as code scanning services take it.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::{MAIN_SEPARATOR, Path},
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Finding, Report, findings, title};
use crate::Verdict;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (mut codes, mut results) = (BTreeSet::new(), Vec::new());
    for verdict in report.verdicts {
        for finding in findings(verdict) {
            codes.insert(finding.code);
            results.push(result(&finding, verdict));
        }
    }
    let rules: Vec<_> =
        codes.iter().map(|id| json!({"id": id, "shortDescription": {"text": id.replace('-', " ")}})).collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "kubeverdict", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    });
    writeln!(out, "{log:#}")
}

fn result(finding: &Finding, verdict: &Verdict) -> Value {
    let mut location = json!({"artifactLocation": {"uri": uri(&verdict.source)}});
    if let Some(position) = finding.position {
        location["region"] = json!({"startLine": position.line, "startColumn": position.column});
    }
    // In a SARIF message `[text](target)` is a link.
    let text = format!("{}: {finding}", title(&verdict.object)).replace("](", "\\](");
    json!({
        "ruleId": finding.code,
        "level": finding.level(),
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
    })
}

fn uri(path: &str) -> String {
    let scheme = if Path::new(path).has_root() { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(&path.replace(MAIN_SEPARATOR, "/"), ESCAPED_IN_PATH))
}
