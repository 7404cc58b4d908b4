//! Every way in which a call can end without a verdict, as a gRPC status with `google.rpc` details.

use std::{collections::HashMap, time::Duration};

use tonic::{Code, Status, metadata::MetadataValue};
use tonic_types::{ErrorDetails, StatusExt};

use crate::RequestError;

/// Marks the RESOURCE_EXHAUSTED of overload, which is worth retrying, from that of a request over a limit.
pub const RETRY_AFTER: &str = "retry-after";

/// The same for the retry policy of a gRPC client: the milliseconds to wait, or a negative number for never.
pub const RETRY_PUSHBACK: &str = "grpc-retry-pushback-ms";

/// Whose reasons those of an `ErrorInfo` are.
const DOMAIN: &str = "kubeverdict";

/// `reason` is what programs match on, so it stays the same in later releases.
fn failure(code: Code, reason: &str, why: impl Into<String>, mut details: ErrorDetails) -> Status {
    details.set_error_info(reason, DOMAIN, HashMap::new());
    Status::with_error_details(code, why, details)
}

pub fn reason_of(status: &Status) -> String {
    status.get_details_error_info().map(|info| info.reason).unwrap_or_default()
}

pub fn invalid_request(why: impl Into<String>) -> Status {
    failure(Code::InvalidArgument, "INVALID_REQUEST", why, ErrorDetails::new())
}

/// `field` is a path in the request message.
pub fn invalid_field(field: &str, why: impl Into<String>) -> Status {
    let why = why.into();
    failure(Code::InvalidArgument, "INVALID_REQUEST", &why, ErrorDetails::with_bad_request_violation(field, &why))
}

pub fn missing_field(field: &str) -> Status {
    invalid_field(field, format!("{field} is required"))
}

/// For a method, a media type or an encoding that is not served.
pub fn unsupported(why: impl Into<String>) -> Status {
    failure(Code::Unimplemented, "UNSUPPORTED", why, ErrorDetails::new())
}

/// The refusal of a request that would be refused again.
pub fn over_limit(why: String) -> Status {
    let mut status = failure(Code::ResourceExhausted, "OVER_LIMIT", why, ErrorDetails::new());
    status.metadata_mut().insert(RETRY_PUSHBACK, MetadataValue::from_static("-1"));
    status
}

pub fn overloaded(max: usize, what: &str) -> Status {
    let why = format!("the server is at its limit of {max} {what}; try again");
    let retry = ErrorDetails::with_retry_info(Some(Duration::from_secs(1)));
    let mut status = failure(Code::ResourceExhausted, "OVERLOADED", why, retry);
    status.metadata_mut().insert(RETRY_AFTER, MetadataValue::from_static("1"));
    status.metadata_mut().insert(RETRY_PUSHBACK, MetadataValue::from_static("1000"));
    status
}

pub fn unknown_cluster(name: &str) -> Status {
    let why = format!("there is no cluster \"{name:.63}\"; ListClusters names those that there are");
    failure(Code::NotFound, "UNKNOWN_CLUSTER", why, ErrorDetails::new())
}

pub fn cluster_not_read(name: &str) -> Status {
    let why = format!("the state of the cluster {name:?} has not been read yet; the server's log says why");
    failure(Code::Unavailable, "CLUSTER_NOT_READ", why, ErrorDetails::with_retry_info(Some(Duration::from_secs(1))))
}

pub fn deadline_exceeded() -> Status {
    let why = "there was no verdict before the deadline (the client's, or --timeout)";
    failure(Code::DeadlineExceeded, "DEADLINE_EXCEEDED", why, ErrorDetails::new())
}

pub fn idle_stream() -> Status {
    let why = "the stream got no whole item in time (--idle-timeout)";
    failure(Code::DeadlineExceeded, "IDLE_STREAM", why, ErrorDetails::new())
}

pub fn shutting_down() -> Status {
    let retry = ErrorDetails::with_retry_info(Some(Duration::ZERO));
    failure(Code::Unavailable, "SHUTTING_DOWN", "the server is shutting down; open a new stream", retry)
}

pub fn internal_error() -> Status {
    let why = "kubeverdict failed on this request; the fault is its own, and its log says where";
    failure(Code::Internal, "INTERNAL", why, ErrorDetails::new())
}

impl From<RequestError> for Status {
    fn from(error: RequestError) -> Self {
        match error {
            RequestError::Invalid(why) => invalid_request(why),
            RequestError::OverLimit(why) => over_limit(why),
            RequestError::DeadlineExceeded => deadline_exceeded(),
        }
    }
}
