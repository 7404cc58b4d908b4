//! Why a request gets no verdict, and why an engine cannot be set up.

use std::fmt::{self, Display};

use crate::field::Position;

/// Why a request got no verdict. A bad object is no such error: it gets an invalid verdict.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// The request is malformed, for the reason given.
    #[error("{0}")]
    Invalid(String),
    /// A bundle is past one of its limits, which the text names.
    #[error("{0}")]
    OverLimit(String),
    /// The deadline passed, or the call was cancelled, before all was judged.
    #[error("the deadline passed before every object was judged")]
    DeadlineExceeded,
}

impl RequestError {
    pub(crate) fn invalid(why: impl Display) -> Self {
        Self::Invalid(why.to_string())
    }
}

/// Why a CustomResourceDefinition could not be loaded: the first fault that the API server would find in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CrdError {
    /// The name of its source.
    pub source: String,
    /// Where in the source the fault is.
    pub position: Option<Position>,
    /// The path of the field. Empty when the text cannot be read.
    pub field: String,
    /// What is wrong and how to mend it.
    pub detail: String,
}

/// Why the state of a cluster could not be read.
pub type StateError = CrdError;

impl Display for CrdError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.source)?;
        if let Some(Position { line, column }) = self.position {
            write!(f, ":{line}:{column}")?;
        }
        [&self.field, &self.detail].iter().filter(|part| !part.is_empty()).try_for_each(|part| write!(f, ": {part}"))
    }
}

impl std::error::Error for CrdError {}

impl From<StateError> for RequestError {
    fn from(error: StateError) -> Self {
        Self::invalid(format_args!("state_sources: {error}"))
    }
}
