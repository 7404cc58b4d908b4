//! The service and its own messages, through tonic and prost.

use prost_types::{FileDescriptorSet, field_descriptor_proto::Type};

use crate::Result;

/// Generates `kubeverdict.v1.rs`, in which each `Resource` is left as bytes.
///
/// A message and bytes are the same on the wire. The engine reads those bytes with the decoder that reads text, so
/// limits apply before anything is allocated, and the two forms cannot disagree.
pub fn generate(mut files: FileDescriptorSet) -> Result<()> {
    files.file.retain(|file| file.package() == "kubeverdict.v1" && !file.name().ends_with("resource.proto"));
    let messages = files.file.iter_mut().flat_map(|file| &mut file.message_type);
    for field in messages.flat_map(|message| &mut message.field) {
        if field.type_name() == ".kubeverdict.v1.Resource" {
            field.set_type(Type::Bytes);
            field.type_name = None;
            field.proto3_optional = Some(true);
        }
    }
    tonic_prost_build::configure().build_client(false).bytes(".").compile_fds(files)?;
    Ok(())
}
