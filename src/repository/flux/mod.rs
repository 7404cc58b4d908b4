//! What Flux's controllers make of their objects.

mod artifact_generator;
mod envsubst;
mod helm_chart;
mod helm_release;
mod helm_values;
mod instance;
mod kustomization;
mod kustomize_tool;
mod options;
mod source;
mod substitution;
#[cfg(test)]
mod substitution_tests;
mod variables;

pub use envsubst::is_variable_name;
pub use helm_release::helm_release;
pub use instance::instance;
pub use kustomization::kustomization;
pub use variables::fill_in_given;

pub const KUSTOMIZE_GROUP: &str = "kustomize.toolkit.fluxcd.io";
pub const HELM_GROUP: &str = "helm.toolkit.fluxcd.io";
