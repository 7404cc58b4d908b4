//! A failure in Connect's form: an HTTP status, and JSON with the code, the message and the details.

use std::sync::LazyLock;

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use http::StatusCode;
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, prost_types::Any};
use serde_json::{Value, json};
use tonic::{Code, Status};

use crate::server::method::code_name;

static DETAIL_TYPES: LazyLock<DescriptorPool> = LazyLock::new(|| {
    // The well-known types, which the details import.
    let mut pool = DescriptorPool::global();
    pool.decode_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET).ok();
    pool
});

pub fn translate(failure: &Status) -> (StatusCode, String) {
    let details = tonic_types::Status::decode(failure.details()).unwrap_or_default().details;
    let error = json!({
        "code": code_name(failure.code()).to_ascii_lowercase().replace("cancelled", "canceled"),
        "message": failure.message(),
        "details": details.iter().map(detail).collect::<Vec<_>>(),
    });
    (http_status(failure.code()), error.to_string())
}

/// `debug` is the same as `value`, for callers that have no protobuf library.
fn detail(Any { type_url, value }: &Any) -> Value {
    let name = type_url.rsplit('/').next().unwrap_or_default();
    let debug = DETAIL_TYPES.get_message_by_name(name).and_then(|it| DynamicMessage::decode(it, &value[..]).ok());
    json!({"type": name, "value": BASE64_STANDARD_NO_PAD.encode(value), "debug": debug})
}

fn http_status(code: Code) -> StatusCode {
    match code {
        Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange => StatusCode::BAD_REQUEST,
        Code::Unauthenticated => StatusCode::UNAUTHORIZED,
        Code::PermissionDenied => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::AlreadyExists | Code::Aborted => StatusCode::CONFLICT,
        Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
        Code::Unimplemented => StatusCode::NOT_IMPLEMENTED,
        Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        Code::DeadlineExceeded => StatusCode::GATEWAY_TIMEOUT,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
