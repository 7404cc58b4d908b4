//! The Common Expression Language, as Kubernetes sets it up. `docs/design.md` says why this is not
//! the interpreter of the `cel` crate.
//!
//! An expression is parsed (`syntax`) and checked (`check`) into a `tree`, which can be `run` or have its cost
//! estimated. All three learn what a function takes, gives and costs from one table, the `library`.
//! Its users declare their variables in an [`Environment`], and describe their data by a [`Shape`].

mod check;
mod cost;
mod environment;
mod estimate;
mod library;
mod need;
mod program;
mod properties;
#[cfg(feature = "snapshot")]
mod reads;
mod run;
mod shape;
mod sharing;
mod syntax;
mod tree;
pub mod types;
mod wording;

use std::{
    fmt::{self, Display},
    sync::Arc,
};

pub use environment::Environment;
pub use library::{AUTHORIZER, Dialect, Lookup, QUANTITY, RESOURCE_CHECK, text_of};
pub use program::Program;
#[cfg(feature = "snapshot")]
pub use reads::{LookupReads, Reads};
pub use run::{
    Budget, Entries, Failure, Globals, Key, List, LookupCall, Map, Memo, Meter, Outcome, Spot, Trail, Value,
};
pub use shape::{Form, ListType, Properties, Shape};
pub use syntax::{is_identifier, names_variable};
pub use tree::Fingerprint;
pub use wording::{as_message, excerpt};

/// What an expression must give.
#[derive(Clone, Copy, PartialEq)]
pub enum Returns {
    Bool,
    String,
    StringOrNull,
    /// `Object{}`
    Object,
    /// A list of `JSONPatch{}`.
    JsonPatches,
    Any,
}

/// Why an expression has no program.
#[derive(Clone)]
pub enum CompileError {
    /// The server refuses it too. The text is the detail of an error.
    Invalid(Detail),
    /// The server may accept it. The text is a clause for a warning.
    Unsupported(&'static str),
}

/// A text that is put together only if it is shown, since a guess at what was meant takes time.
#[derive(Clone)]
pub struct Detail(Arc<dyn Display + Send + Sync>);

impl CompileError {
    const INTERRUPTED: Self = Self::Unsupported("it was interrupted");

    fn invalid(why: impl Display + Send + Sync + 'static) -> Self {
        Self::Invalid(Detail(Arc::new(why)))
    }
}

impl Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
