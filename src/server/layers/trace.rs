//! Gives each call an `x-request-id` and a span. The span costs nothing unless it is logged or exported.

use std::task::{Context, Poll};

use http::{HeaderMap, HeaderName, HeaderValue, Request, Response};
use http_body::Body;
use opentelemetry::{
    propagation::{Extractor, TextMapPropagator},
    trace::{Status as SpanStatus, TraceContextExt},
};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use tonic::Code;
use tower::Service;
use tracing::{Span, debug, debug_span, error, field::Empty};
use tracing_opentelemetry::OpenTelemetrySpanExt;

use super::{Watched, Watcher};
use crate::server::method::{Method, code_name, has_grpc_media_type};

static REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_REQUEST_ID_BYTES: usize = 128;

#[derive(Clone)]
pub struct Trace<S> {
    pub(super) inner: S,
}

impl<S: Service<Request<In>, Response = Response<Out>>, In, Out: Body> Service<Request<In>> for Trace<S> {
    type Response = Response<Watched<Out, Traced>>;
    type Error = S::Error;
    type Future = Watched<S::Future, Traced>;

    fn poll_ready(&mut self, cx: &mut Context) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, mut request: Request<In>) -> Self::Future {
        let id = request.headers().get(&REQUEST_ID).filter(|id| is_usable(id)).cloned().unwrap_or_else(new_id);
        let method = || Method::of(request.uri().path()).name();
        let mut is_grpc = false;
        let span = debug_span!(
            "call",
            otel.name = method(),
            otel.kind = "server",
            method = method(),
            request_id = id.to_str().ok(),
            trace_id = Empty,
            kind = Empty,
            outcome = Empty,
            code = Empty,
        );
        if !span.is_disabled() {
            continue_trace(&span, request.headers());
            if let Some((service, method)) = Method::of(request.uri().path()).rpc() {
                is_grpc = has_grpc_media_type(request.headers());
                let system = if is_grpc { "grpc" } else { "connect_rpc" };
                for (key, value) in [("rpc.system", system), ("rpc.service", service), ("rpc.method", method)] {
                    span.set_attribute(key, value);
                }
            }
            request.extensions_mut().insert(span.clone());
        }
        Watched::new(self.inner.call(request), Traced { id, span, is_grpc })
    }
}

fn is_usable(id: &HeaderValue) -> bool {
    (1..=MAX_REQUEST_ID_BYTES).contains(&id.len()) && id.as_bytes().iter().all(u8::is_ascii_graphic)
}

/// 64 random bits tell calls apart; they need not be hard to guess.
fn new_id() -> HeaderValue {
    let bits = fastrand::u64(..);
    let digits: [u8; 16] = std::array::from_fn(|index| b"0123456789abcdef"[(bits >> (4 * index)) as usize & 15]);
    HeaderValue::from_bytes(&digits).unwrap_or(HeaderValue::from_static("0"))
}

/// Makes the span a child of the caller's W3C `traceparent`.
fn continue_trace(span: &Span, headers: &HeaderMap) {
    let parent = TraceContextPropagator::new().extract(&Headers(headers));
    if parent.has_active_span() {
        span.record("trace_id", tracing::field::display(parent.span().span_context().trace_id()));
        // This fails only when spans are not exported.
        span.set_parent(parent).ok();
    }
}

struct Headers<'a>(&'a HeaderMap);

impl Extractor for Headers<'_> {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.to_str().ok()
    }

    fn keys(&self) -> Vec<&str> {
        self.0.keys().map(HeaderName::as_str).collect()
    }
}

pub struct Traced {
    id: HeaderValue,
    span: Span,
    is_grpc: bool,
}

impl Watcher for Traced {
    fn headers(&mut self, headers: &mut HeaderMap) {
        // An id never repeats, so it is kept out of HTTP/2's table of headers.
        self.id.set_sensitive(true);
        headers.insert(&REQUEST_ID, self.id.clone());
    }

    fn end(&mut self, code: Code) {
        self.span.record("code", code_name(code));
        if self.is_grpc {
            self.span.set_attribute("rpc.grpc.status_code", code as i64);
        }
        if matches!(code, Code::Internal | Code::DeadlineExceeded | Code::Unimplemented | Code::Unavailable) {
            self.span.set_status(SpanStatus::error(code_name(code)));
        }
        if code == Code::Internal {
            error!(parent: &self.span, request_id = self.id.to_str().ok(), "call failed");
        } else {
            debug!(parent: &self.span, "call ended");
        }
    }
}
