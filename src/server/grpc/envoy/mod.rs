//! The guard behind Envoy's two gRPC filters.

mod authorization;
mod processor;

#[allow(clippy::enum_variant_names, reason = "the names are Envoy's")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/envoy.rs"));
}

use http::StatusCode;

use crate::server::Shared;
use generated::envoy::{
    http::{HeaderAppendAction, HeaderMap, HeaderValue, HeaderValueOption, HttpStatus},
    service::{
        auth::v3::{self as auth, authorization_server::AuthorizationServer},
        ext_proc::v3::{self as ext_proc, external_processor_server::ExternalProcessorServer},
    },
};

/// Room for the largest request that an API server takes. These messages are decoded on the I/O threads.
const MAX_MESSAGE_BYTES: usize = 4 << 20;

pub struct Guard(Shared);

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
