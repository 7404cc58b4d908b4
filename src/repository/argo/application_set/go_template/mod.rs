//! Go's text/template, with the functions that ApplicationSets commonly use. Anything else is `Unsupported`.

mod arguments;
mod execution;
mod formatting;
mod functions;
mod operations;
mod parser;
#[cfg(test)]
mod tests;
mod tokens;

pub use execution::{Execution, MissingKey};
