//! The forms in which `check` reports its verdicts.

mod excerpt;
mod finding;
mod format;
mod github;
mod json;
mod junit;
mod markdown;
mod sarif;
mod summary;
mod text;

pub use format::Format;
pub use summary::Report;
