//! Custom resources: the schemas that CustomResourceDefinitions declare, and what they do to an object's tree.

pub mod cel;
mod schema;

pub use schema::{Additional, Bounds, ListType, Schema, Type};
