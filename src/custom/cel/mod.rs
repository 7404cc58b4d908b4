//! The Common Expression Language, as Kubernetes sets it up.

mod program;
mod syntax;

pub use program::{Budget, Failure, Program, Site};

use crate::field::{Errors, Path};

/// What an expression must give.
#[derive(Clone, Copy, PartialEq)]
pub enum Returns {
    Bool,
    String,
    StringOrNull,
    Any,
}

/// Why an expression has no program.
#[derive(Clone, Debug, thiserror::Error)]
pub enum CompileError {
    /// The server refuses it too. The text is the detail of an error.
    #[error("{0}")]
    Invalid(String),
    /// The server may accept it. The text is a clause for a warning.
    #[error("{0}")]
    Unsupported(&'static str),
}

/// The variables that the expressions of a built-in kind may use.
#[derive(Clone)]
pub struct Environment {
    names: Vec<&'static str>,
}

impl Environment {
    /// For a webhook's match conditions, and the start of a policy's.
    pub fn admission() -> Self {
        Self { names: vec!["object", "oldObject", "request", "namespaceObject", "authorizer"] }
    }

    /// For the selectors of devices.
    pub fn device() -> Self {
        Self { names: vec!["device"] }
    }

    pub fn with_params(mut self) -> Self {
        self.names.push("params");
        self
    }

    /// Invalid unless the expression compiles.
    pub fn check(&self, e: &mut Errors, at: Path, source: &str, _returns: Returns) {
        if let Err(CompileError::Invalid(why)) = syntax::parse(source) {
            e.invalid(at, source, why);
        }
    }
}
