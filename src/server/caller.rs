//! What a request says of where it comes from. It is taken on trust, and goes only into logs and spans.

use http::HeaderMap;
use opentelemetry::{
    propagation::{Extractor, TextMapPropagator},
    trace::TraceContextExt,
};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use serde::Serialize;
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

pub const REQUEST_ID: &str = "x-request-id";
/// By which an authenticating proxy tells an API server its user.
const REMOTE_USER: &str = "x-remote-user";
const MAX_REQUEST_ID_BYTES: usize = 128;
const MAX_TEXT_BYTES: usize = 256;

/// Gives the value of a header, or an empty text.
pub type Header<'h> = &'h dyn Fn(&str) -> &'h str;

pub fn header_in<'h>(headers: &'h HeaderMap, name: &str) -> &'h str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Caller {
    /// As in the metrics.
    method: &'static str,
    request_id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    trace_id: String,
    #[serde(skip)]
    pub user: String,
    /// For the guard, the method and path of the request to the Kubernetes API.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub request: String,
}

impl Caller {
    pub fn new(method: &'static str, request_id: &str) -> Self {
        Self { method, request_id: request_id.to_owned(), ..Self::default() }
    }

    /// Takes what the headers say, and keeps the rest.
    pub fn read(&mut self, header: Header) {
        if is_request_id(header(REQUEST_ID).as_bytes()) {
            header(REQUEST_ID).clone_into(&mut self.request_id);
        }
        if let Some(parent) = parent_span(header) {
            self.trace_id = parent.span().span_context().trace_id().to_string();
        }
        cut_short(header(REMOTE_USER)).clone_into(&mut self.user);
    }
}

pub fn is_request_id(id: &[u8]) -> bool {
    (1..=MAX_REQUEST_ID_BYTES).contains(&id.len()) && id.iter().all(u8::is_ascii_graphic)
}

/// A caller's text may be of any length.
pub fn cut_short(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]
}

/// Makes a span a child of the W3C `traceparent`.
pub fn continue_trace(span: &Span, header: Header) {
    if let Some(parent) = parent_span(header) {
        span.record("trace_id", tracing::field::display(parent.span().span_context().trace_id()));
        // This fails only when spans are not exported.
        span.set_parent(parent).ok();
    }
}

fn parent_span(header: Header) -> Option<opentelemetry::Context> {
    struct Headers<'h>(Header<'h>);

    impl Extractor for Headers<'_> {
        fn get(&self, name: &str) -> Option<&str> {
            Some(self.0(name)).filter(|value| !value.is_empty())
        }

        fn keys(&self) -> Vec<&str> {
            Vec::new()
        }
    }

    Some(TraceContextPropagator::new().extract(&Headers(header))).filter(TraceContextExt::has_active_span)
}
