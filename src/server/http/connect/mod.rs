//! The unary RPCs by the Connect protocol: a POST of one message, in JSON or in binary, to the handlers of gRPC.

mod error;
mod from_json;
mod to_json;

use bytes::Bytes;
use http::{
    Extensions, HeaderMap, HeaderName, HeaderValue, Method, Request, Response, StatusCode,
    header::{ACCEPT_ENCODING, ALLOW, CONTENT_ENCODING, CONTENT_TYPE},
};
use prost_reflect::MethodDescriptor;
use tonic::{Status, body::Body, metadata::MetadataMap};

pub use error::translate;

use super::{
    body::{UNKNOWN_ENCODING, is_gzip, receive},
    protos,
};
use crate::server::{
    SMALL_MESSAGE_BYTES, Shared,
    call::Call,
    failure::{invalid_request, unsupported},
    grpc, gzip,
    layers::{CONNECT_TIMEOUT, parse_connect_timeout},
    net::RequestBody,
    response::{JSON, respond},
};

const BINARY: &str = "application/proto";

#[derive(Clone, Copy, PartialEq)]
enum Codec {
    Json,
    Binary,
}

/// `name` is what follows the service in the path.
pub async fn call(state: Shared, name: &str, request: Request<RequestBody>) -> Result<Response<Body>, Status> {
    let (head, body) = request.into_parts();
    let rpc = protos::unary_rpcs().find(|rpc| rpc.name() == name).ok_or_else(unknown_rpc)?;
    if head.method != Method::POST {
        return Ok(not_connect(StatusCode::METHOD_NOT_ALLOWED, ALLOW, "POST"));
    }
    let Some(codec) = codec_of(&head.headers) else {
        let accepted = HeaderName::from_static("accept-post");
        return Ok(not_connect(StatusCode::UNSUPPORTED_MEDIA_TYPE, accepted, "application/json, application/proto"));
    };
    check_protocol(&head.headers)?;
    let is_gzip = is_gzip(&head.headers).ok_or_else(|| unsupported(UNKNOWN_ENCODING))?;
    let call = Call::new(state, &mut head.extensions.clone())?;

    let mut message = Bytes::from(receive(&call, body).await?);
    // The protocol never compresses an empty message.
    if is_gzip && !message.is_empty() {
        message = gzip::inflate(&call, message).await?;
    }
    let mut answer = exchange(&call, &rpc, codec, head.extensions, message).await?;
    let is_packed = answer.len() > SMALL_MESSAGE_BYTES && accepts_gzip(&head.headers);
    if is_packed {
        answer = convert(&call, answer, gzip::deflate).await?;
    }
    let mut response = respond(StatusCode::OK, if codec == Codec::Json { JSON } else { BINARY }, answer);
    if is_packed {
        response.headers_mut().insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }
    Ok(response)
}

/// From a request to its answer, both in the caller's codec. The handler gets what the layers left in `extensions`.
async fn exchange(
    call: &Call,
    rpc: &MethodDescriptor,
    codec: Codec,
    extensions: Extensions,
    message: Bytes,
) -> Result<Bytes, Status> {
    let handle = |message| {
        grpc::call_unary(call.state, rpc.name(), tonic::Request::from_parts(MetadataMap::new(), extensions, message))
    };
    if codec == Codec::Binary {
        return handle(message).await;
    }
    let (input, output) = (rpc.input(), rpc.output());
    let answer = handle(convert(call, message, move |text| from_json::to_binary(&input, text)).await?).await?;
    convert(call, answer, move |answer| to_json::from_binary(&output, answer)).await
}

/// Gives a message another form, off the I/O threads unless it is small.
async fn convert(
    call: &Call,
    message: Bytes,
    convert: impl Fn(&[u8]) -> Result<Vec<u8>, Status> + Send + Sync + 'static,
) -> Result<Bytes, Status> {
    let len = message.len();
    let job = move |call: &Call| {
        let converted = convert(&message)?;
        call.permit.hold(converted.len())?;
        Ok(Bytes::from(converted))
    };
    if len <= SMALL_MESSAGE_BYTES { job(call) } else { call.offload(len, job).await }
}

fn unknown_rpc() -> Status {
    let names: Vec<_> = protos::unary_rpcs().map(|rpc| rpc.name().to_owned()).collect();
    unsupported(format!("this port serves the RPCs {}; streams go to the gRPC port", names.join(", ")))
}

/// A refusal with an HTTP status of its own, and the header that says what would do.
fn not_connect(status: StatusCode, header: HeaderName, accepted: &'static str) -> Response<Body> {
    let why = format!("send a POST with the Content-Type {JSON} or {BINARY}; gRPC goes to the port of --listen");
    let mut response = unsupported(why).into_http();
    *response.status_mut() = status;
    response.headers_mut().insert(header, HeaderValue::from_static(accepted));
    response
}

fn codec_of(headers: &HeaderMap) -> Option<Codec> {
    match headers.get(CONTENT_TYPE)?.to_str().ok()?.split(';').next()?.trim().to_ascii_lowercase().as_str() {
        JSON => Some(Codec::Json),
        BINARY => Some(Codec::Binary),
        _ => None,
    }
}

fn check_protocol(headers: &HeaderMap) -> Result<(), Status> {
    if headers.get("connect-protocol-version").is_some_and(|version| version != "1") {
        return Err(invalid_request("Connect-Protocol-Version: use 1"));
    }
    if headers.get(&CONNECT_TIMEOUT).is_some_and(|timeout| parse_connect_timeout(timeout).is_none()) {
        return Err(invalid_request("Connect-Timeout-Ms: use a number of up to 10 digits"));
    }
    Ok(())
}

fn accepts_gzip(headers: &HeaderMap) -> bool {
    let mut offers = headers.get_all(ACCEPT_ENCODING).iter().flat_map(HeaderValue::to_str).flat_map(|it| it.split(','));
    offers.any(|offer| {
        let (name, weight) = offer.split_once(';').unwrap_or((offer, ""));
        let is_declined = weight.trim().strip_prefix("q=").is_some_and(|weight| weight.parse() == Ok(0.0));
        name.trim().eq_ignore_ascii_case("gzip") && !is_declined
    })
}
