//! Custom resources: the schemas that CustomResourceDefinitions declare, and what they do to an object's tree.

mod schema;

pub use schema::{Additional, Bounds, ListType, Schema, Type};
