//! Builds kustomizations and charts with the user's own `kustomize` and `helm`.
//!
//! A program never sees the repository. What a build needs is read through [`FileTree`](super::files::FileTree), which
//! stays inside it, and is copied to a temporary folder. The same copies are the key of the cache.

mod arguments;
mod cache;
mod capabilities;
mod chart;
mod complaint;
mod fetch;
mod helm;
mod inflation;
pub mod kustomization;
mod kustomize;
mod output;
mod programs;
mod remote;
mod renderer;
mod staging;
mod values_schema;

pub use arguments::{HelmArguments, KustomizeArguments};
pub use capabilities::Capabilities;
pub use chart::{CHART_FILE, Chart};
pub use complaint::masked;
pub use fetch::{ChartReference, GitReference};
pub use helm::{HelmRequest, template_marks, template_of};
pub use output::{Built, Manifest, Origin, Role, Trace, Unbuilt};
pub use programs::Memo;
pub use renderer::Renderer;
pub use staging::KustomizeRequest;
