//! Custom resources: the schemas that CustomResourceDefinitions declare, and what they do to an object's tree.

pub mod cel;
pub mod formats;
mod pattern;
mod schema;

pub use pattern::Pattern;
pub use schema::{Additional, Bounds, ListType, Schema, Type};
