//! Envoy's two services, from the protos in `envoy/`. They stay out of `proto/`, from which users generate clients.

use crate::Result;

/// Generates `envoy.rs`, with a module for each package. Only tests get the clients.
pub fn generate() -> Result<()> {
    println!("cargo::rerun-if-changed=build/envoy");
    let files = protox::compile(["envoy/authorization.proto", "envoy/processor.proto"], ["build"])?;
    let services = tonic_prost_build::configure().client_mod_attribute(".", "#[cfg(test)]");
    Ok(services.bytes(".").include_file("envoy.rs").compile_fds(files)?)
}
