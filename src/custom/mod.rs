//! Custom resources: the schemas that CustomResourceDefinitions declare, and what they do to an object's tree.

mod coerce;
mod compile;
mod extent;
pub mod field_path;
mod format;
mod inspection;
#[cfg(feature = "cli")]
pub mod json_schema;
mod lazy;
mod lists;
mod numbers;
mod past;
mod rules;
mod scalars;
mod schema;
mod shape;
mod values;

pub use compile::Compiler;
pub use format::Formats;
pub use inspection::Inspection;
pub use lazy::LazySchema;
pub use past::Past;
pub use schema::{Additional, Bounds, Expression, Rule, Schema, Type};

use crate::cel::ListType;
pub use crate::manifest::sorted;
