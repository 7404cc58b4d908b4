//! The guard of a Kubernetes API: one decision on a request, whichever gateway asks.

mod request;

use std::{iter, slice, sync::Arc};

use bytes::Bytes;
use clap::ValueEnum;
use http::StatusCode;
use tonic::Status;

use super::{
    call::{Call, uninterrupted},
    caller::cut_short,
    clusters::{NamedCluster, Revision},
    failure::internal_error,
    metrics::Tally,
    refusals::{RefusalRecord, UNJUDGED},
    response::failure_status,
};
use crate::{
    FieldError, Options, Outcome,
    engine::{Judgement, Objection, Ruling, Write},
};

/// Set by Envoy's ext_authz when the body is only the start of the request's.
pub const PARTIAL_BODY: &str = "x-envoy-auth-partial-body";

const SIGNATURE: &str = " (refused by kubeverdict)";
const DOUBTED: &str = "kubeverdict would refuse this, by a state that may be out of date: ";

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

/// A gateway's question about one request to a cluster.
#[derive(Clone)]
pub struct GuardCall {
    pub call: Call,
    cluster: &'static NamedCluster,
}

impl GuardCall {
    pub fn new(call: Call, cluster: &str) -> Result<Self, Status> {
        Ok(Self { cluster: call.state.clusters.named(cluster)?, call })
    }

    /// What the head of the request asks for. `target` is the path with its query.
    pub fn understand(&mut self, method: &str, target: &str, content_type: &str) -> Result<Write, Unjudged> {
        if let Some(caller) = &mut self.call.caller {
            // The query of an exec holds its command.
            let path = target.split('?').next().unwrap_or_default();
            Arc::make_mut(caller).request = format!("{} {}", cut_short(method), cut_short(path));
        }
        request::understand(method, target, content_type)
    }

    /// Counts a request that has no verdict, and lets it pass unless the operator said otherwise.
    pub fn without_verdict(&self, reason: Unjudged) -> Decision {
        let (state, (name, cause)) = (self.call.state, reason.describe());
        state.metrics.count_unjudged(reason);
        if !state.guard.refuse_unjudged.contains(&reason) {
            return Decision::default();
        }
        let is_waived = state.guard.guard_only_warns;
        let record = RefusalRecord { cluster: self.cluster, engine: None, subject: None, user: "", is_waived };
        let objection = Objection { plugin: UNJUDGED, rule: name, code: "Forbidden", field: "" };
        record.file(state, self.call.caller.as_deref(), iter::once(objection));

        let why = format!("kubeverdict cannot judge this request, as {cause} (--refuse-unjudged={name})");
        if is_waived {
            return Decision { refusal: None, warnings: vec![header_value("", "", &why)] };
        }
        let refusal = (StatusCode::FORBIDDEN, failure_status(StatusCode::FORBIDDEN, "Forbidden", &why));
        Decision { refusal: Some(refusal), warnings: Vec::new() }
    }

    /// `body` is nothing when the gateway has only a part of it.
    pub async fn decide(&self, write: Write, body: Option<Bytes>) -> Result<Decision, Status> {
        let Some(body) = body.filter(|body| !body.is_empty()) else {
            return Ok(self.without_verdict(Unjudged::Truncated));
        };
        let guard = self.clone();
        self.call.offload(body.len(), move |_| guard.judge(&write, &body)).await
    }

    fn judge(&self, write: &Write, body: &[u8]) -> Result<Decision, Status> {
        let Ok(body) = str::from_utf8(body) else { return Ok(self.without_verdict(Unjudged::Unreadable)) };
        let (revision, options) = (self.cluster.revision()?, Options::default());
        let is_live = revision.is_live();
        let judge = |options: &Options| revision.engine.judge_write((write, body), options, is_live);
        let judgement = match uninterrupted(judge(&options))? {
            Ruling::Judged(judgement) => judgement,
            Ruling::UnknownKind => return Ok(self.without_verdict(Unjudged::UnknownKind)),
            Ruling::Unreadable => return Ok(self.without_verdict(Unjudged::Unreadable)),
        };
        self.call.judge_in_shadow(slice::from_ref(&judgement.verdict), &options, |shadow| {
            // A kind that the other release does not serve is refused there.
            Ok(vec![if let Ruling::Judged(it) = judge(shadow)? { it.verdict.outcome } else { Outcome::Invalid }])
        })?;
        self.carry_out(&revision, &judgement)
    }

    fn carry_out(&self, revision: &Revision, judgement: &Judgement) -> Result<Decision, Status> {
        let Judgement { verdict, is_partial, doubted } = judgement;
        let refuses = !verdict.errors.is_empty() && !self.call.state.guard.guard_only_warns;
        let (enforced, waived) = if refuses { (&verdict.errors[..], &[][..]) } else { (&[][..], &verdict.errors[..]) };
        let tally = match refuses {
            true => Tally::Invalid,
            false if !waived.is_empty() || !doubted.is_empty() => Tally::Waived,
            false if *is_partial => Tally::Partial,
            false => Tally::Valid,
        };
        self.call.count(revision, verdict, tally);
        if matches!(tally, Tally::Invalid | Tally::Waived) {
            let errors = enforced.iter().chain(waived).chain(doubted.iter().filter(|_| !refuses));
            self.call.record_refusal(revision, (verdict, ""), errors.map(Objection::from), !refuses);
        }

        let warn_of = |lead, error: &FieldError| header_value(lead, &error.field, &error.to_string());
        let warnings = (waived.iter().map(|error| warn_of("kubeverdict would refuse this: ", error)))
            .chain(doubted.iter().map(|error| warn_of(DOUBTED, error)))
            .chain(verdict.warnings.iter().map(|warning| header_value("", &warning.field, &warning.detail)));
        let refusal = verdict.status().filter(|_| refuses).map(signed).transpose()?;
        Ok(Decision { refusal, warnings: warnings.take(MAX_WARNINGS).collect() })
    }
}

/// Says that the refusal is ours. For an invalid object kubectl prints the causes, and not the message.
fn signed(mut status: crate::Status) -> Result<(StatusCode, String), Status> {
    status.message.push_str(SIGNATURE);
    status.details.causes.iter_mut().for_each(|cause| cause.message.push_str(SIGNATURE));
    StatusCode::from_u16(status.code).ok().zip(serde_json::to_string(&status).ok()).ok_or_else(internal_error)
}

/// In the form that Kubernetes' clients print: RFC 7234's, with the code 299 and no agent.
fn header_value(lead: &str, field: &str, detail: &str) -> String {
    let text = one_line(&[lead, field, if field.is_empty() { "" } else { ": " }, detail].concat());
    format!("299 - \"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A client drops a warning that has a control character.
pub fn one_line(text: &str) -> String {
    text.chars()
        .take(MAX_WARNING_CHARS)
        .map(|it| if it.is_control() { char::REPLACEMENT_CHARACTER } else { it })
        .collect()
}
