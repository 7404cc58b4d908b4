//! The gRPC port: `ValidationService` behind the middleware, and health and reflection beside it.

mod bundle;
mod codec;
mod framing;
mod leftover;
mod object;
pub(super) mod proto;
mod service;
mod stream;

use std::sync::LazyLock;

use futures_util::{FutureExt, TryFutureExt, future::BoxFuture};
use http::{Request, Response};
use hyper::body::Incoming;
use tonic::{body::Body, codec::CompressionEncoding, service::Routes};
use tonic_health::{pb::health_server::HealthServer, server::HealthService};
use tonic_web::GrpcWebLayer;
use tower::{Layer, Service, ServiceExt, service_fn};

pub use proto::SERVICE_NAME;

use super::{SMALL_MESSAGE_BYTES, Shared, layers, net::PortService};
use leftover::DiscardLeftover;
use service::Validation;

pub fn routes(state: Shared) -> impl PortService {
    let mut validation = proto::ValidationServiceServer::new(Validation(state))
        .accept_compressed(CompressionEncoding::Gzip)
        .max_decoding_message_size(state.limits.max_request_bytes.get());
    let mut calls = layers::stack(state, service_fn(move |request| framing::call(&mut validation, request)));
    let routes = service_fn(move |request: Request<Body>| match request.uri().path() {
        // These answer under overload too, and are not counted as calls.
        path if path.starts_with("/grpc.health.") => health(state, request).left_future(),
        path if path.starts_with("/grpc.reflection.") => reflect(request).left_future(),
        _ => calls.call(request).map_ok(|response| response.map(Body::new)).right_future(),
    });
    GrpcWebLayer::new().layer(routes).map_request(|request: Request<Incoming>| request.map(DiscardLeftover::new))
}

type Answer = BoxFuture<'static, Result<Response<Body>, std::convert::Infallible>>;

fn health(state: Shared, request: Request<Body>) -> Answer {
    let service = HealthService::from_health_reporter(state.lifecycle.health.clone());
    HealthServer::new(service).max_decoding_message_size(SMALL_MESSAGE_BYTES).oneshot(request).boxed()
}

fn reflect(request: Request<Body>) -> Answer {
    // Indexing the descriptors takes longer than all the rest of the start, so it waits for the first question.
    static REFLECTION: LazyLock<Routes> = LazyLock::new(|| reflection().unwrap_or_default());
    REFLECTION.clone().oneshot(request).boxed()
}

fn reflection() -> Result<Routes, tonic_reflection::server::Error> {
    let descriptors = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let v1 = descriptors().build_v1()?.max_decoding_message_size(SMALL_MESSAGE_BYTES);
    let v1alpha = descriptors().build_v1alpha()?.max_decoding_message_size(SMALL_MESSAGE_BYTES);
    Ok(Routes::new(v1).add_service(v1alpha))
}
