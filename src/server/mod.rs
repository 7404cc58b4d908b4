//! The gRPC and HTTP service around the engine.

mod grpc;
mod proto;

use std::{error::Error, net::SocketAddr};

use crate::Engine;

/// Serves until the process is told to stop.
pub fn run(engine: Engine, address: SocketAddr) -> Result<(), Box<dyn Error>> {
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let router = tonic::transport::Server::builder()
        .add_service(
            proto::ValidationServiceServer::new(grpc::Validation { engine }).max_decoding_message_size(16 << 20),
        )
        .add_service(tonic_health::server::health_reporter().1)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?);
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(router.serve(address))?)
}
