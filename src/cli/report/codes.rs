//! The codes of findings, as reports name them.

use crate::{FieldError, field::codes};

pub const OMITTED_ERRORS: &str = "omitted-errors";

/// The code of the one verdict that is about the settings file.
pub const UNUSED_IGNORE: &str = "unused-ignore";

pub fn of(error: &FieldError) -> &'static str {
    match error.change {
        "" => error.error_type.code(),
        change => change,
    }
}

pub fn meaning(code: &str) -> Option<String> {
    codes::find(code).map(|code| code.meaning.to_owned())
}
