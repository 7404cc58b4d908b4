//! The descriptors of the API, from which Connect and OpenAPI learn of every RPC and field.

use std::sync::LazyLock;

use prost_reflect::{DescriptorPool, MethodDescriptor, ServiceDescriptor};

use crate::server::grpc::proto::{DESCRIPTORS, SERVICE_NAME};

/// Indexing them takes longer than all the rest of the start, so it waits for the first use.
static SERVICE: LazyLock<Option<ServiceDescriptor>> =
    LazyLock::new(|| DescriptorPool::decode(DESCRIPTORS).ok()?.get_service_by_name(SERVICE_NAME));

pub fn service() -> Option<&'static ServiceDescriptor> {
    SERVICE.as_ref()
}

pub fn unary_rpcs() -> impl Iterator<Item = MethodDescriptor> {
    let is_unary = |rpc: &MethodDescriptor| !rpc.is_client_streaming() && !rpc.is_server_streaming();
    service().into_iter().flat_map(ServiceDescriptor::methods).filter(is_unary)
}
