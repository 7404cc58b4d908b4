//! Gives each call an `x-request-id` and a span. The span costs nothing unless it is logged or exported.

use std::{
    sync::Arc,
    task::{Context, Poll},
};

use http::{HeaderMap, HeaderName, HeaderValue, Request, Response};
use http_body::Body;
use opentelemetry::trace::Status as SpanStatus;
use tonic::Code;
use tower::Service;
use tracing::{Span, debug, debug_span, error, field::Empty};
use tracing_opentelemetry::OpenTelemetrySpanExt;

use super::{Watched, Watcher};
use crate::server::{
    caller::{self, Caller, continue_trace, header_in, is_request_id},
    method::{Method, code_name, has_grpc_media_type},
};

static REQUEST_ID: HeaderName = HeaderName::from_static(caller::REQUEST_ID);

#[derive(Clone)]
pub struct Trace<S> {
    pub(super) inner: S,
    pub(super) logs_decisions: bool,
}

impl<S: Service<Request<In>, Response = Response<Out>>, In, Out: Body> Service<Request<In>> for Trace<S> {
    type Response = Response<Watched<Out, Traced>>;
    type Error = S::Error;
    type Future = Watched<S::Future, Traced>;

    fn poll_ready(&mut self, cx: &mut Context) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, mut request: Request<In>) -> Self::Future {
        let id = request.headers().get(&REQUEST_ID).filter(|id| is_request_id(id.as_bytes()));
        let (id, method) = (id.cloned().unwrap_or_else(new_id), || Method::of(request.uri().path()));
        let mut is_grpc = false;
        let span = debug_span!(
            "call",
            otel.name = method().name(),
            otel.kind = "server",
            method = method().name(),
            request_id = Empty,
            trace_id = Empty,
            cluster = Empty,
            state_revision = Empty,
            kind = Empty,
            outcome = Empty,
            code = Empty,
        );
        let caller = self.logs_decisions.then(|| {
            let mut caller = Caller::new(method().name(), id.to_str().unwrap_or_default());
            caller.read(&|name| header_in(request.headers(), name));
            Arc::new(caller)
        });
        if !span.is_disabled() {
            // Envoy's messages hold the ids of the request that they are about.
            if !matches!(method(), Method::EnvoyCheck | Method::EnvoyProcess) {
                span.record("request_id", id.to_str().ok());
            }
            continue_trace(&span, &|name| header_in(request.headers(), name));
            if let Some((service, method)) = Method::of(request.uri().path()).rpc() {
                is_grpc = has_grpc_media_type(request.headers());
                let system = if is_grpc { "grpc" } else { "connect_rpc" };
                for (key, value) in [("rpc.system", system), ("rpc.service", service), ("rpc.method", method)] {
                    span.set_attribute(key, value);
                }
            }
            request.extensions_mut().insert(span.clone());
        }
        if let Some(caller) = caller {
            request.extensions_mut().insert(caller);
        }
        Watched::new(self.inner.call(request), Traced { id, span, is_grpc })
    }
}

/// 64 random bits tell calls apart; they need not be hard to guess.
fn new_id() -> HeaderValue {
    let bits = fastrand::u64(..);
    let digits: [u8; 16] = std::array::from_fn(|index| b"0123456789abcdef"[(bits >> (4 * index)) as usize & 15]);
    HeaderValue::from_bytes(&digits).unwrap_or(HeaderValue::from_static("0"))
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
