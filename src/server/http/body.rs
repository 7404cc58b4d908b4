//! The body of a request, within the limits.

use http::{HeaderMap, header::CONTENT_ENCODING};
use http_body::Body as _;
use http_body_util::BodyExt;
use tonic::Status;

use crate::server::{call::Call, failure::invalid_request, net::RequestBody};

pub const UNKNOWN_ENCODING: &str = "Content-Encoding: use gzip, or send the body as it is";

/// Nothing for an encoding that is not served.
pub fn is_gzip(headers: &HeaderMap) -> Option<bool> {
    match headers.get(CONTENT_ENCODING).map(|encoding| encoding.as_bytes().to_ascii_lowercase()).as_deref() {
        None | Some(b"identity") => Some(false),
        Some(b"gzip") => Some(true),
        Some(_) => None,
    }
}

/// Refuses by `Content-Length` before reading anything, and a body without one as it grows.
pub async fn receive(call: &Call, mut body: RequestBody) -> Result<Vec<u8>, Status> {
    let announced = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    call.permit.hold_request(announced)?;
    let mut bytes = Vec::with_capacity(announced);
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|_| invalid_request("the body was cut short"))?;
        if let Some(data) = frame.data_ref() {
            call.permit.hold_request(bytes.len() + data.len())?;
            bytes.extend_from_slice(data);
        }
    }
    Ok(bytes)
}
