//! The guard behind Envoy's two gRPC filters.

mod authorization;
mod processor;

#[allow(clippy::enum_variant_names, reason = "the names are Envoy's")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/envoy.rs"));
}

use std::sync::Arc;

use http::StatusCode;
use tonic::{Request, Status};

use crate::server::{
    Shared,
    call::Call,
    caller::{self, Header, REQUEST_ID, is_request_id},
    guard::GuardCall,
};
use generated::envoy::{
    http::{HeaderAppendAction, HeaderMap, HeaderValue, HeaderValueOption, HttpStatus},
    service::{
        auth::v3::{self as auth, authorization_server::AuthorizationServer},
        ext_proc::v3::{self as ext_proc, external_processor_server::ExternalProcessorServer},
    },
};

/// Room for the largest request that an API server takes. These messages are decoded on the I/O threads.
const MAX_MESSAGE_BYTES: usize = 4 << 20;

/// Names the cluster, in the `initial_metadata` of the filter's `grpc_service`. A caller's own headers never get there.
const CLUSTER: &str = "x-kubeverdict-cluster";

pub struct Guard(Shared);

impl Guard {
    fn open<T>(&self, request: &mut Request<T>) -> Result<GuardCall, Status> {
        let call = Call::new(self.0, request.extensions_mut())?;
        let cluster = request.metadata().get(CLUSTER).map(|name| String::from_utf8_lossy(name.as_encoded_bytes()));
        GuardCall::new(call, &cluster.unwrap_or_default())
    }
}

/// Gives a call the ids of the request that Envoy asks about.
fn adopt_ids(call: &mut Call, header: Header) {
    if let Some(caller) = &mut call.caller {
        Arc::make_mut(caller).read(header);
    }
    if !call.span.is_disabled() {
        call.span.record("request_id", Some(header(REQUEST_ID)).filter(|id| is_request_id(id.as_bytes())));
        caller::continue_trace(&call.span, header);
    }
}

pub fn authorization(state: Shared) -> AuthorizationServer<Guard> {
    AuthorizationServer::new(Guard(state)).max_decoding_message_size(MAX_MESSAGE_BYTES)
}

pub fn processor(state: Shared) -> ExternalProcessorServer<Guard> {
    ExternalProcessorServer::new(Guard(state)).max_decoding_message_size(MAX_MESSAGE_BYTES)
}

/// Empty when there is none.
fn header<'a>(headers: Option<&'a HeaderMap>, name: &str) -> &'a str {
    match headers.and_then(|map| map.headers.iter().find(|header| header.key == name)) {
        Some(header) if header.value.is_empty() => str::from_utf8(&header.raw_value).unwrap_or_default(),
        Some(header) => &header.value,
        None => "",
    }
}

/// The headers of a decision, each made by `header` from its name and value.
fn headers_of(
    is_refusal: bool,
    warnings: Vec<String>,
    header: fn(String, String) -> HeaderValue,
) -> Vec<HeaderValueOption> {
    let option = |name: &str, value, is_added: bool| {
        let action =
            if is_added { HeaderAppendAction::AppendIfExistsOrAdd } else { HeaderAppendAction::OverwriteIfExistsOrAdd };
        HeaderValueOption {
            header: Some(header(name.to_owned(), value)),
            append: is_added.then_some(true),
            append_action: action.into(),
        }
    };
    let content_type = is_refusal.then(|| option("content-type", "application/json".to_owned(), false));
    content_type.into_iter().chain(warnings.into_iter().map(|warning| option("warning", warning, true))).collect()
}

fn http_status(status: StatusCode) -> Option<HttpStatus> {
    Some(HttpStatus { code: status.as_u16().into() })
}
