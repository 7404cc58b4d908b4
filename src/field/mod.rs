//! The vocabulary that rules are written in: paths, the sinks for errors and warnings, formats and small checks.
//!
//! Nothing here allocates until something is wrong. Pass `format_args!`, not `format!`, and keep the offending value
//! out of the detail: it travels in `bad_value`, where a Secret's can be withheld.

mod amount;
mod change;
mod checks;
#[cfg(feature = "cli")]
pub mod codes;
mod duration;
mod error;
mod findings;
pub mod formats;
pub mod ip;
mod path;
pub mod schema_formats;
mod seen;
mod sink;
mod url;
mod wording;

pub use change::changed_field;
pub use duration::duration;
pub use error::{DependentRefusal, ErrorType, FieldError, FindingMut, Position, Refusal, Warning};
pub use findings::{Findings, Note};
pub use formats::Format;
pub use path::{FieldPath, Path, PathStep};
pub use seen::Seen;
pub use sink::{Errors, Warnings};
pub use url::Url;
pub use wording::{Choices, DidYouMean, nearest, typos};
