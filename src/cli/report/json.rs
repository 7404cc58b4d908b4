//! The JSON form of `ValidateBundleResponse`.

use std::io::{self, Write};

use serde::Serialize;

use super::summary::Report;
use crate::{Status, Summary, Verdict, cli::safety};

#[derive(Serialize)]
struct Response<'a> {
    verdicts: Vec<WithStatus<'a>>,
    summary: WithNotes,
}

#[derive(Serialize)]
struct WithStatus<'a> {
    #[serde(flatten)]
    verdict: &'a Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
}

#[derive(Serialize)]
struct WithNotes {
    #[serde(flatten)]
    counts: Summary,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let all = &report.review.verdicts;
    let verdicts = all.iter().map(|verdict| WithStatus { verdict, status: verdict.status() }).collect();
    let notes =
        [report.coverage(), report.circumstances(), Summary::notes(all).into_iter().map(str::to_owned).collect()]
            .concat();
    safety::write_json(out, &Response { verdicts, summary: WithNotes { counts: Summary::of(all), notes } })
}
