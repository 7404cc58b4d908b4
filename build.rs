//! Generates, from `proto/`, the gRPC service and the model that the rules are written against.

#[cfg(feature = "server")]
#[path = "build/api.rs"]
mod api;
#[cfg(feature = "server")]
#[path = "build/envoy.rs"]
mod envoy;
#[path = "build/fields.rs"]
mod fields;
#[path = "build/gates.rs"]
mod gates;
#[path = "build/model.rs"]
mod model;
#[path = "build/options.rs"]
mod options;
#[path = "build/shapes.rs"]
mod shapes;

use std::{env, error::Error, fs, path::PathBuf};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=proto");
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let mut compiler = protox::Compiler::new(["proto"])?;
    compiler.include_imports(true).include_source_info(true).open_file("kubeverdict/v1/service.proto")?;
    fs::write(out.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
    #[cfg(feature = "server")]
    api::generate(compiler.file_descriptor_set(), &out)?;
    #[cfg(feature = "server")]
    envoy::generate()?;

    let pool = compiler.descriptor_pool();
    let resource = pool.get_message_by_name("kubeverdict.v1.Resource").ok_or("the protos lack Resource")?;
    let messages = fields::resource_messages(&pool);
    fs::write(out.join("model.rs"), model::structs(&messages, &resource)?)?;
    fs::write(out.join("records.rs"), model::records(&messages)?)?;
    fs::write(out.join("shapes.rs"), shapes::tables(&messages, &resource)?)?;
    fs::write(out.join("gated.rs"), gates::walks(&messages, &resource)?)?;
    Ok(())
}
