//! The service and its own messages, through tonic and prost.

use std::{fs, path::Path};

use heck::ToSnakeCase;
use prost_types::{FileDescriptorSet, ServiceDescriptorProto, field_descriptor_proto::Type};
use tonic_build::manual;

use crate::Result;

/// Generates the service, and `kubeverdict.v1.rs`, in which each `Resource` is left as bytes.
///
/// A message and bytes are the same on the wire. The engine reads those bytes with the decoder that reads text, so
/// limits apply before anything is allocated, and the two forms cannot disagree.
pub fn generate(mut files: FileDescriptorSet, out: &Path) -> Result<()> {
    files.file.retain(|file| file.package() == "kubeverdict.v1" && !file.name().ends_with("resource.proto"));
    let messages = files.file.iter_mut().flat_map(|file| &mut file.message_type);
    for field in messages.flat_map(|message| &mut message.field) {
        if field.type_name() == ".kubeverdict.v1.Resource" {
            field.set_type(Type::Bytes);
            field.type_name = None;
            field.proto3_optional = Some(true);
        }
    }
    let services: Vec<_> = files.file.iter().flat_map(|file| &file.service).map(service).collect();
    manual::Builder::new().build_client(false).compile(&services);
    fs::write(out.join("unary.rs"), unary_dispatch(files.file.iter().flat_map(|file| &file.service)))?;
    // The stock service that comes with the messages is the benchmark's baseline.
    tonic_prost_build::configure().build_client(false).bytes(".").compile_fds(files)?;
    Ok(())
}

/// A service whose handlers take and give encoded messages, so that they choose the thread that decodes a large one.
fn service(descriptor: &ServiceDescriptorProto) -> manual::Service {
    let encoded = |name: &str| format!("super::Encoded<super::{}>", name.trim_start_matches(".kubeverdict.v1."));
    let mut service = manual::Service::builder().package("kubeverdict.v1").name(descriptor.name());
    for rpc in &descriptor.method {
        let mut method = manual::Method::builder()
            .name(rpc.name().to_snake_case())
            .route_name(rpc.name())
            .input_type(encoded(rpc.input_type()))
            .output_type(encoded(rpc.output_type()))
            .codec_path("super::Verbatim");
        if rpc.client_streaming() {
            method = method.client_streaming();
        }
        if rpc.server_streaming() {
            method = method.server_streaming();
        }
        service = service.method(method.build());
    }
    service.build()
}

/// A function that calls a unary handler by its name, so that Connect serves a new RPC with no code of its own.
fn unary_dispatch<'a>(services: impl Iterator<Item = &'a ServiceDescriptorProto>) -> String {
    let rpcs = services.flat_map(|it| &it.method).filter(|rpc| !rpc.client_streaming() && !rpc.server_streaming());
    let arms = rpcs.map(|rpc| {
        let (name, handler) = (rpc.name(), rpc.name().to_snake_case());
        format!("{name:?} => Some(service.{handler}(request.map(Encoded::from)).await?.into_inner().bytes),\n")
    });
    format!(
        "async fn dispatch(service: Validation, name: &str, request: Request<Bytes>) -> Result<Option<Bytes>, Status> {{
            Ok(match name {{\n{} _ => None }})
        }}",
        arms.collect::<String>()
    )
}
