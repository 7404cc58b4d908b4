//! `apiextensions.k8s.io`: CustomResourceDefinitions, and the objects of the kinds that they define.

mod conversion;
mod definition;
mod embedded;
mod object;
mod schema;
mod versions;

pub use object::{CustomKind, CustomObject};
