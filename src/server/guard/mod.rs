//! The guard of a Kubernetes API: one decision on a request, whichever gateway asks.

mod request;

use bytes::Bytes;
use clap::ValueEnum;
use http::StatusCode;
use tonic::Status;

pub use request::understand;

use super::{
    Shared,
    call::{Call, uninterrupted},
    failure::internal_error,
    response::failure_status,
};
use crate::{
    Options, Outcome, Verdict, Warning,
    engine::{Ruling, Write},
};

/// Set by Envoy's ext_authz when the body is only the start of the request's.
pub const PARTIAL_BODY: &str = "x-envoy-auth-partial-body";

/// Gateways and clients bound the size of headers.
const MAX_WARNINGS: usize = 16;
const MAX_WARNING_CHARS: usize = 400;

/// Why the guard has no verdict on a request.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Unjudged {
    Read,
    Delete,
    Patch,
    Subresource,
    Encoding,
    UnknownKind,
    Truncated,
    Unreadable,
}

impl Unjudged {
    /// Its name in the flag and the metric, and its cause.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Read => ("read", "it only reads"),
            Self::Delete => ("delete", "it deletes"),
            Self::Patch => ("patch", "a patch needs the stored object; use a server-side apply"),
            Self::Subresource => ("subresource", "it is for a subresource"),
            Self::Encoding => ("encoding", "its body is neither JSON nor YAML"),
            Self::UnknownKind => ("unknown-kind", "its path is of no known kind"),
            Self::Truncated => ("truncated", "the gateway did not pass on its whole body"),
            Self::Unreadable => ("unreadable", "its body is not one object of its path's kind within the limits"),
        }
    }
}

#[derive(Default)]
pub struct Decision {
    /// The status and JSON body to answer with, in place of the API server.
    pub refusal: Option<(StatusCode, String)>,
    /// The values of `Warning` headers.
    pub warnings: Vec<String>,
}

/// Counts a request that has no verdict, and lets it pass unless the operator said otherwise.
pub fn without_verdict(state: Shared, reason: Unjudged) -> Decision {
    state.metrics.count_unjudged(reason);
    let (name, cause) = reason.describe();
    let refusal = state.guard.refuse_unjudged.contains(&reason).then(|| {
        let why = format!("kubeverdict cannot judge this request, as {cause} (--refuse-unjudged={name})");
        (StatusCode::FORBIDDEN, failure_status(StatusCode::FORBIDDEN, "Forbidden", &why))
    });
    Decision { refusal, warnings: Vec::new() }
}

/// `body` is nothing when the gateway has only a part of it.
pub async fn decide(call: &Call, write: Write, body: Option<Bytes>) -> Result<Decision, Status> {
    let Some(body) = body.filter(|body| !body.is_empty()) else {
        return Ok(without_verdict(call.state, Unjudged::Truncated));
    };
    call.offload(body.len(), move |call| judge(call, &write, &body)).await
}

fn judge(call: &Call, write: &Write, body: &[u8]) -> Result<Decision, Status> {
    let Ok(body) = str::from_utf8(body) else { return Ok(without_verdict(call.state, Unjudged::Unreadable)) };
    let (engine, options) = (call.state.engine.load(), Options::default());
    let verdict = match uninterrupted(engine.judge_write(write, body, &options))? {
        Ruling::Judged(verdict) => [*verdict],
        Ruling::UnknownKind => return Ok(without_verdict(call.state, Unjudged::UnknownKind)),
        Ruling::Unreadable => return Ok(without_verdict(call.state, Unjudged::Unreadable)),
    };
    call.record(&verdict, &options, |shadow| {
        let ruling = engine.judge_write(write, body, shadow)?;
        // A kind that the other release does not serve is refused there.
        Ok(vec![if let Ruling::Judged(verdict) = ruling { verdict.outcome } else { Outcome::Invalid }])
    })?;
    let [verdict] = verdict;
    let warnings = verdict.warnings.iter().take(MAX_WARNINGS).map(header_value).collect();
    Ok(Decision { refusal: refusal(&verdict).transpose()?, warnings })
}

fn refusal(verdict: &Verdict) -> Option<Result<(StatusCode, String), Status>> {
    let status = verdict.status()?;
    let answer = StatusCode::from_u16(status.code).ok().zip(serde_json::to_string(&status).ok());
    Some(answer.ok_or_else(internal_error))
}

/// In the form that Kubernetes' clients print: RFC 7234's, with the code 299 and no agent.
fn header_value(Warning { field, detail, .. }: &Warning) -> String {
    let text = if field.is_empty() { one_line(detail) } else { one_line(&format!("{field}: {detail}")) };
    format!("299 - \"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A client drops a warning that has a control character.
pub fn one_line(text: &str) -> String {
    text.chars()
        .take(MAX_WARNING_CHARS)
        .map(|it| if it.is_control() { char::REPLACEMENT_CHARACTER } else { it })
        .collect()
}
