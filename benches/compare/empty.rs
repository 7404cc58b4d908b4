//! Tonic servers that do nothing, without middleware, on the same runtime as the service: one per core.

use std::{net::TcpListener, thread};

use tonic::{Request, Response, Result, Status, Streaming, transport::server::TcpIncoming};

use crate::load::api::{self, validation_service_server::*};
use generated::envoy::service::auth::v3::{CheckRequest, CheckResponse, CheckStatus, authorization_server::*};

#[allow(clippy::all, dead_code, reason = "generated")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/envoy.rs"));
}

/// The first arguments that make the benchmark's program one of these servers.
pub const VALIDATOR: &str = "serve-empty";
pub const AUTHORIZER: &str = "serve-yes";

pub fn serve(mode: &str, address: &str) {
    let listener = TcpListener::bind(address).unwrap();
    listener.set_nonblocking(true).unwrap();
    let accept = || async {
        let incoming = TcpIncoming::from(tokio::net::TcpListener::from_std(listener.try_clone().unwrap()).unwrap());
        let (server, incoming) = (tonic::transport::Server::builder(), incoming.with_nodelay(Some(true)));
        if mode == AUTHORIZER {
            server.serve_with_incoming(AuthorizationServer::new(Empty), incoming).await.unwrap();
        } else {
            server.serve_with_incoming(ValidationServiceServer::new(Empty), incoming).await.unwrap();
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| crate::service::runtime().block_on(accept()));
        }
    });
}

struct Empty;

#[tonic::async_trait]
impl Authorization for Empty {
    async fn check(&self, _: Request<CheckRequest>) -> Result<Response<CheckResponse>> {
        Ok(Response::new(CheckResponse { status: Some(CheckStatus::default()), ..CheckResponse::default() }))
    }
}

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

    async fn validate_patch(
        &self,
        _: Request<api::ValidatePatchRequest>,
    ) -> Result<Response<api::ValidatePatchResponse>> {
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

    async fn list_clusters(&self, _: Request<api::ListClustersRequest>) -> Result<Response<api::ListClustersResponse>> {
        Err(tonic::Status::unimplemented(""))
    }

    async fn list_kinds(&self, _: Request<api::ListKindsRequest>) -> Result<Response<api::ListKindsResponse>> {
        Err(Status::unimplemented(""))
    }
}
