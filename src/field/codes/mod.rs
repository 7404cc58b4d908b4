//! The stable names of findings. `table.rs` lists them, and is the one place to add one.

use super::ErrorType;

/// A class of finding, under the name that reports, ignores and `--deny` use.
#[derive(Debug)]
pub struct Code {
    pub name: &'static str,
    pub is_error: bool,
    /// `check` exits with 1 on it: every error, and a few warnings unless `--allow` names them.
    pub fails_run: bool,
    /// A sentence or two of plain text.
    pub meaning: &'static str,
}

impl Code {
    const fn error(name: &'static str, meaning: &'static str) -> Self {
        Self { name, is_error: true, fails_run: true, meaning }
    }

    const fn warning(name: &'static str, meaning: &'static str) -> Self {
        Self { name, is_error: false, fails_run: false, meaning }
    }

    const fn failing_warning(name: &'static str, meaning: &'static str) -> Self {
        Self { name, is_error: false, fails_run: true, meaning }
    }
}

/// Leaves out the examples. Only `tests/cli/codes/` compiles them, with its own version of this macro.
macro_rules! codes {
    ($($level:ident $name:literal: $meaning:literal, $example:expr;)*) => {
        [$(Code::$level($name, $meaning)),*]
    };
}

static ALL: &[Code] = &include!("table.rs");

pub fn all() -> &'static [Code] {
    ALL
}

/// `unknown-field` is both an error and a warning, and this gives the error.
pub fn find(name: &str) -> Option<&'static Code> {
    ALL.iter().find(|code| code.name == name)
}

pub fn warnings() -> impl Iterator<Item = &'static Code> {
    all().iter().filter(|code| !code.is_error)
}

impl ErrorType {
    /// The name in reports and ignores, such as `not-supported`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Required => "required",
            Self::Invalid => "invalid",
            Self::NotSupported => "not-supported",
            Self::Duplicate => "duplicate",
            Self::NotFound => "not-found",
            Self::Forbidden => "forbidden",
            Self::TooLong => "too-long",
            Self::TooMany => "too-many",
            Self::TypeInvalid => "type-invalid",
            Self::Internal => "internal",
            Self::UnknownField => "unknown-field",
            Self::Syntax => "syntax",
        }
    }
}
