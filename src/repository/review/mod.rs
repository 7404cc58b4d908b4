//! Judges the plans of a change, and leads each finding back to the line to mend.

mod builds;
mod ignoring;
mod influences;
mod judged;
mod judging;
mod old_manifests;
mod origins;
mod outcome;
mod outline;
mod preexisting;
mod printing;
mod run;
mod unknown_kinds;

pub use builds::NOT_RENDERED;
pub use outcome::{Change, Coverage, Effect, Review};
pub use printing::Rendering;
pub use run::Question;
pub use unknown_kinds::UNKNOWN_KIND;
