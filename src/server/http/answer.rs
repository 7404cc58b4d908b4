//! HTTP answers. But for Connect, every refusal is a Kubernetes `Status`, which a gateway can pass on to its client.

use bytes::Bytes;
use http::{HeaderName, Response, StatusCode, header::CONTENT_TYPE};
use serde::Serialize;
use tonic::{Code, body::Body};

use crate::{
    Status, StatusDetails, Summary, Verdict,
    engine::NotedSummary,
    server::{
        failure::{RETRY_AFTER, RETRY_PUSHBACK},
        response::{JSON, failure_status, respond},
    },
};

/// How many invalid objects the one-line message of a 422 spells out. Its causes cover them all.
const OBJECTS_IN_MESSAGE: usize = 10;

/// 200 with the verdicts, the status of the one that is invalid, or 422 when several are.
pub fn of_verdicts(verdicts: Vec<Verdict>) -> serde_json::Result<(StatusCode, Vec<u8>)> {
    #[derive(Serialize)]
    struct Accepted<'a> {
        verdicts: &'a [Verdict],
        summary: NotedSummary<'a>,
    }

    let summary = Summary::of(&verdicts);
    let (status, mut body) = match summary.invalid {
        0 => (
            StatusCode::OK,
            serde_json::to_vec(&Accepted { verdicts: &verdicts, summary: NotedSummary::of(&verdicts) })?,
        ),
        1 => {
            let status = verdicts.iter().find_map(Verdict::status);
            let code = status.as_ref().and_then(|status| StatusCode::from_u16(status.code).ok());
            (code.unwrap_or(StatusCode::UNPROCESSABLE_ENTITY), serde_json::to_vec(&status)?)
        }
        invalid => (StatusCode::UNPROCESSABLE_ENTITY, serde_json::to_vec(&combined_status(verdicts, invalid))?),
    };
    body.push(b'\n');
    Ok((status, body))
}

/// One `Status` for several invalid objects. Each cause's message starts with the object that it is about.
fn combined_status(verdicts: Vec<Verdict>, invalid: usize) -> Status {
    let (mut messages, mut causes) = (Vec::new(), Vec::new());
    for verdict in verdicts {
        let Some(Status { message, details, .. }) = verdict.status() else { continue };
        if messages.len() < OBJECTS_IN_MESSAGE {
            messages.push(message);
        }
        let object = match verdict.position {
            Some(position) if details.kind.is_empty() => format!("the document at line {}", position.line),
            None if details.kind.is_empty() => "a document".to_owned(),
            // Cut short, because it is repeated for every error.
            _ => format!("{:.63} \"{:.63}\"", details.kind, details.name),
        };
        for mut cause in details.causes {
            cause.message = format!("{object}: {}", cause.message);
            causes.push(cause);
        }
    }
    if invalid > OBJECTS_IN_MESSAGE {
        messages.push(format!("and {} more", invalid - OBJECTS_IN_MESSAGE));
    }
    let message = format!("{invalid} objects are invalid: {}", messages.join("; "));
    Status::invalid(message, StatusDetails { causes, ..StatusDetails::default() })
}

/// The HTTP status and the JSON body of a failure.
pub type FailureForm = fn(&tonic::Status) -> (StatusCode, String);

/// Gives a refusal by a layer or a handler its HTTP form. An HTTP status that the handler chose is kept.
pub fn translate<B>(response: Response<B>, form: FailureForm) -> Response<Body>
where
    B: http_body::Body<Data = Bytes, Error = tonic::Status> + Send + 'static,
{
    let (mut head, body) = response.into_parts();
    let Some(refusal) = head.extensions.remove::<tonic::Status>() else {
        return Response::from_parts(head, Body::new(body));
    };
    for name in [
        CONTENT_TYPE,
        tonic::Status::GRPC_STATUS,
        tonic::Status::GRPC_MESSAGE,
        tonic::Status::GRPC_STATUS_DETAILS,
        HeaderName::from_static(RETRY_PUSHBACK),
    ] {
        head.headers.remove(name);
    }
    let (status, body) = form(&refusal);
    let mut response = respond(if head.status.is_success() { status } else { head.status }, JSON, body);
    response.headers_mut().extend(head.headers);
    response
}

pub fn kubernetes_failure(refusal: &tonic::Status) -> (StatusCode, String) {
    let (code, reason) = match refusal.code() {
        Code::InvalidArgument => (StatusCode::BAD_REQUEST, "BadRequest"),
        Code::NotFound => (StatusCode::NOT_FOUND, "NotFound"),
        Code::Unimplemented => (StatusCode::UNSUPPORTED_MEDIA_TYPE, "UnsupportedMediaType"),
        Code::ResourceExhausted if refusal.metadata().contains_key(RETRY_AFTER) => {
            (StatusCode::TOO_MANY_REQUESTS, "TooManyRequests")
        }
        Code::ResourceExhausted => (StatusCode::PAYLOAD_TOO_LARGE, "RequestEntityTooLarge"),
        Code::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, "ServiceUnavailable"),
        Code::DeadlineExceeded => (StatusCode::GATEWAY_TIMEOUT, "Timeout"),
        _ => (StatusCode::INTERNAL_SERVER_ERROR, "InternalError"),
    };
    (code, failure_status(code, reason, refusal.message()))
}
