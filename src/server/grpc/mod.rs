//! The gRPC port: `ValidationService` and Envoy's services behind the middleware, and health and reflection beside it.

mod bundle;
mod codec;
mod envoy;
mod framing;
mod health;
mod object;
pub(super) mod proto;
mod service;
mod stream;

use std::{convert::Infallible, future::ready, sync::LazyLock};

use futures_util::{FutureExt, TryFutureExt, future::BoxFuture};
use http::{Request, Response, StatusCode};
use tonic::{body::Body, codec::CompressionEncoding::Gzip, service::Routes};
use tonic_health::pb::health_server::HealthServer;
use tonic_web::GrpcWebLayer;
use tower::{Layer, Service, ServiceExt, service_fn};

pub use service::call_unary;

use super::{
    SMALL_MESSAGE_BYTES, Shared, layers,
    method::has_grpc_media_type,
    net::PortService,
    response::{PLAIN_TEXT, respond},
};
use framing::Announced;
use health::Readiness;
use service::Validation;

pub fn routes(state: Shared) -> impl PortService {
    let mut validation = proto::ValidationServiceServer::new(Validation(state))
        .accept_compressed(Gzip)
        .max_decoding_message_size(state.limits.max_request_bytes.get());
    let mut services = service_fn(move |request: Request<Announced>| match request.uri().path() {
        path if path.starts_with("/envoy.service.auth.") => envoy::authorization(state).call(request),
        path if path.starts_with("/envoy.service.ext_proc.") => envoy::processor(state).call(request),
        _ => validation.call(request),
    });
    let mut calls = layers::stack(state, service_fn(move |request| framing::call(&mut services, request)));
    let routes = service_fn(move |request: Request<Body>| match request.uri().path() {
        _ if !has_grpc_media_type(request.headers()) => ready(Ok(not_grpc())).boxed().left_future(),
        // These answer under overload too, and are not counted as calls.
        path if path.starts_with("/grpc.health.") => beside(state, health(state), request).left_future(),
        path if path.starts_with("/grpc.reflection.") => beside(state, REFLECTION.clone(), request).left_future(),
        _ => calls.call(request).map_ok(|response| response.map(Body::new)).right_future(),
    });
    GrpcWebLayer::new().layer(routes)
}

/// gRPC answers even a failure with 200, which a forward-auth that is aimed at this port would take for a pass.
fn not_grpc() -> Response<Body> {
    let why = "this port takes only gRPC and gRPC-Web; plain HTTP goes to --http-listen\n";
    respond(StatusCode::UNSUPPORTED_MEDIA_TYPE, PLAIN_TEXT, why)
}

fn beside<S>(
    state: Shared,
    service: S,
    request: Request<Body>,
) -> BoxFuture<'static, Result<Response<Body>, Infallible>>
where
    S: Service<Request<Body>, Response = Response<Body>, Error = Infallible, Future: Send> + Send + 'static,
{
    layers::timed(state, service).oneshot(request).map_ok(|response| response.map(Body::new)).boxed()
}

fn health(state: Shared) -> HealthServer<Readiness> {
    HealthServer::new(Readiness(state)).accept_compressed(Gzip).max_decoding_message_size(SMALL_MESSAGE_BYTES)
}

/// Indexing the descriptors takes longer than all the rest of the start, so it waits for the first question.
static REFLECTION: LazyLock<Routes> = LazyLock::new(|| reflection().unwrap_or_default());

fn reflection() -> Result<Routes, tonic_reflection::server::Error> {
    let descriptors = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let v1 = descriptors().build_v1()?.accept_compressed(Gzip).max_decoding_message_size(SMALL_MESSAGE_BYTES);
    let v1alpha = descriptors().build_v1alpha()?.accept_compressed(Gzip).max_decoding_message_size(SMALL_MESSAGE_BYTES);
    Ok(Routes::new(v1).add_service(v1alpha))
}
