//! SARIF 2.1.0, as code scanning services take it.

use std::{
    cell::RefCell,
    collections::BTreeSet,
    io::{self, Write},
    path::{MAIN_SEPARATOR, Path},
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Serialize, Serializer, ser::SerializeMap};
use serde_json::{Value, json};

use super::{
    finding::{Finding, subject, title},
    summary::Report,
};
use crate::{Verdict, cli::safety, field::codes};

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Log<'a> {
        #[serde(rename = "$schema")]
        schema: &'static str,
        version: &'static str,
        runs: [SarifRun<'a>; 1],
    }
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    safety::write_json(out, &Log { schema, version: "2.1.0", runs: [SarifRun(&report.review.verdicts)] })
}

/// Its results are made as they are written, so the rules that they used come after them.
struct SarifRun<'a>(&'a [Verdict]);

struct Results<'a> {
    verdicts: &'a [Verdict],
    codes: RefCell<BTreeSet<(&'static str, String)>>,
}

impl Serialize for SarifRun<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (mut run, results) = (out.serialize_map(None)?, Results { verdicts: self.0, codes: RefCell::default() });
        run.serialize_entry("columnKind", "unicodeCodePoints")?;
        run.serialize_entry("results", &results)?;
        let rules: Vec<_> = results.codes.into_inner().into_iter().map(rule).collect();
        let driver = json!({"name": "kubeverdict", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
        run.serialize_entry("tool", &json!({ "driver": driver }))?;
        run.end()
    }
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.verdicts.iter().flat_map(|verdict| {
            Finding::all_of(verdict).into_iter().map(move |finding| {
                self.codes.borrow_mut().insert((finding.code, rule_id(&finding)));
                result(&finding, verdict)
            })
        }))
    }
}

/// SARIF reads a slash as the step from a rule to one of its parts.
fn rule_id(finding: &Finding) -> String {
    if finding.rule.is_empty() { finding.code.to_owned() } else { format!("{}/{}", finding.code, finding.rule) }
}

fn rule((code, id): (&str, String)) -> Value {
    let name = message(&id.replacen(code, &code.replace('-', " "), 1));
    let meaning = message(codes::find(code).map_or(code, |code| code.meaning));
    let help = format!("{meaning} Each result names the object and the field, and says how to mend it.");
    json!({"id": id, "shortDescription": {"text": name}, "fullDescription": {"text": meaning}, "help": {"text": help}})
}

fn result(finding: &Finding, verdict: &Verdict) -> Value {
    let mut location = json!({"artifactLocation": {"uri": uri(finding.source)}});
    if let Some(position) = finding.position {
        location["region"] = json!({"startLine": position.line, "startColumn": position.column});
    }
    json!({
        "ruleId": rule_id(finding),
        "level": finding.level(),
        "message": {"text": message(&format!("{}: {finding}", title(subject(verdict))))},
        "locations": [{"physicalLocation": location}],
    })
}

/// In a SARIF message `{0}` is a placeholder, and `[text](target)` is a link.
fn message(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace("](", "\\](")
}

fn uri(path: &str) -> String {
    let scheme = if Path::new(path).has_root() { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(&path.replace(MAIN_SEPARATOR, "/"), ESCAPED_IN_PATH))
}
