//! The rules of custom resources.

use super::{CompileError, Returns, syntax};
use crate::{custom::Schema, manifest::Node};

/// Where in a schema an expression stands.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// Of `self` and `oldSelf`.
    pub schema: &'a Schema,
    pub optional_old_self: bool,
}

/// A `rule` or a `messageExpression`, ready to run.
pub struct Program {
    uses_old_self: bool,
}

/// What the rules of one object may still cost.
#[derive(Default)]
pub struct Budget;

/// Why a run gave no answer. It displays as a clause.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Error(String),
    /// The server runs no further rule of the object.
    #[error("it costs too much to run")]
    TooCostly,
    /// The server may have an answer: warn.
    #[error("{0}")]
    Unsupported(&'static str),
}

impl Program {
    pub fn compile(source: &str, _site: Site, _returns: Returns) -> Result<Self, CompileError> {
        Ok(Self { uses_old_self: syntax::parse(source)?.references().has_variable("oldSelf") })
    }

    pub fn uses_old_self(&self) -> bool {
        self.uses_old_self
    }

    /// Runs a rule. `schema` is that of its site.
    pub fn test(&self, _schema: &Schema, _new: &Node, _old: Option<&Node>, _: &mut Budget) -> Result<bool, Failure> {
        Err(Failure::Unsupported("rules are not evaluated"))
    }

    /// Runs a message expression.
    pub fn text(&self, _schema: &Schema, _new: &Node, _old: Option<&Node>, _: &mut Budget) -> Result<String, Failure> {
        Err(Failure::Unsupported("rules are not evaluated"))
    }
}
