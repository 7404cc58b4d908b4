//! A tonic server that does nothing, without middleware, on the same runtime as the service: one per core.

use std::{net::TcpListener, thread};

use tonic::{Request, Response, Result, Status, Streaming, transport::server::TcpIncoming};

use crate::load::api::{self, validation_service_server::*};

/// The first argument that makes the benchmark's program this server.
pub const MODE: &str = "serve-empty";

pub fn serve(address: &str) {
    let listener = TcpListener::bind(address).unwrap();
    listener.set_nonblocking(true).unwrap();
    let accept = || async {
        let incoming = TcpIncoming::from(tokio::net::TcpListener::from_std(listener.try_clone().unwrap()).unwrap());
        let service = ValidationServiceServer::new(Empty);
        tonic::transport::Server::builder()
            .serve_with_incoming(service, incoming.with_nodelay(Some(true)))
            .await
            .unwrap();
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| crate::service::runtime().block_on(accept()));
        }
    });
}

struct Empty;

#[tonic::async_trait]
impl ValidationService for Empty {
    type ValidateStreamStream = Streaming<api::ValidateStreamResponse>;

    async fn validate(&self, _: Request<api::ValidateRequest>) -> Result<Response<api::ValidateResponse>> {
        Ok(Response::new(api::ValidateResponse::default()))
    }

    async fn validate_update(
        &self,
        _: Request<api::ValidateUpdateRequest>,
    ) -> Result<Response<api::ValidateUpdateResponse>> {
        Err(Status::unimplemented(""))
    }

    async fn validate_bundle(
        &self,
        _: Request<api::ValidateBundleRequest>,
    ) -> Result<Response<api::ValidateBundleResponse>> {
        Err(Status::unimplemented(""))
    }

    async fn validate_stream(
        &self,
        _: Request<Streaming<api::ValidateStreamRequest>>,
    ) -> Result<Response<Self::ValidateStreamStream>> {
        Err(Status::unimplemented(""))
    }

    async fn list_kinds(&self, _: Request<api::ListKindsRequest>) -> Result<Response<api::ListKindsResponse>> {
        Err(Status::unimplemented(""))
    }
}
