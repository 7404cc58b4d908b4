//! What Argo CD makes of its objects.

mod application;
mod application_set;
mod directory;
mod exclusions;
mod generation;
mod helm;
mod ignored;
mod kustomize;
mod project;
mod source;
mod sync_tool;

pub use application::application;
pub use generation::application_set;

pub const GROUP: &str = "argoproj.io";
