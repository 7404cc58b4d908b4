//! The HTTP port: Connect, `/v1/validate`, the guard and the webhook behind the middleware, and the rest beside it.

mod answer;
mod body;
mod connect;
mod guard;
mod openapi;
mod protos;
mod query;
mod review;
mod validate;

use std::{convert::Infallible, future::ready};

use futures_util::{FutureExt, TryFutureExt};
use http::{Request, StatusCode};
use tonic::Status;
use tower::{Service, service_fn};

use super::{
    Shared,
    clusters::NamedCluster,
    layers,
    method::{Method, RPC_PREFIX},
    net::{PortService, RequestBody},
    response::{JSON, PLAIN_TEXT, respond},
};
use answer::FailureForm;

const PROMETHEUS_TEXT: &str = "text/plain; version=0.0.4; charset=utf-8";

pub fn routes(state: Shared) -> impl PortService {
    let handler = move |request: Request<RequestBody>| async move {
        let uri = request.uri().clone();
        let answer = match Method::of(uri.path()) {
            _ if let Some(name) = uri.path().strip_prefix(RPC_PREFIX) => connect::call(state, name, request).await,
            Method::HttpValidate => validate::validate(state, request).await,
            Method::Guard => guard::guard(state, request).await,
            Method::AdmissionReview => review::review(state, request).await,
            _ => Err(Status::not_found(
                "the paths are /v1/validate, /v1/guard, /v1/admission-review, the same under /v1/clusters/NAME, \
                 /healthz, /readyz, /metrics, /openapi.json and those that it lists",
            )),
        };
        Ok::<_, Infallible>(answer.unwrap_or_else(Status::into_http))
    };
    let mut calls = layers::stack(state, service_fn(handler));
    service_fn(move |request: Request<RequestBody>| {
        // These answer under overload too, and are not counted as calls.
        let answer = match request.uri().path() {
            "/healthz" => respond(StatusCode::OK, PLAIN_TEXT, "ok\n"),
            "/readyz" if state.lifecycle.is_ready() => respond(StatusCode::OK, PLAIN_TEXT, "ok\n"),
            "/readyz" => respond(StatusCode::SERVICE_UNAVAILABLE, PLAIN_TEXT, "starting or draining\n"),
            "/metrics" => {
                state.clusters.all().for_each(NamedCluster::measure);
                respond(StatusCode::OK, PROMETHEUS_TEXT, state.metrics.render(&state.load))
            }
            "/openapi.json" => respond(StatusCode::OK, JSON, openapi::DOCUMENT.as_str()),
            path => {
                let form: FailureForm =
                    if path.starts_with(RPC_PREFIX) { connect::translate } else { answer::kubernetes_failure };
                return calls.call(request).map_ok(move |response| answer::translate(response, form)).left_future();
            }
        };
        ready(Ok(answer)).right_future()
    })
}
