//! From CustomResourceDefinitions, and from the schemas of a catalog, to entries of the registry.

mod catalog;
mod compile;
pub(super) mod gatekeeper;
mod load;
pub(super) mod stored;
mod versions;

pub(crate) use catalog::Catalog;
pub(super) use compile::compile;
pub(super) use load::load;
pub(crate) use versions::{Definition, KIND};
