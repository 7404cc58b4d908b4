//! What each kind defaults, demands and warns about: a folder per API group, a file per kind or shared struct.

mod kind;
pub mod meta;

pub mod admission;
pub mod core;

pub use kind::{Context, Kind, MetadataRules};

/// What nearly every file of rules needs.
pub mod prelude {
    pub use super::{Context, Kind, meta};
    pub use crate::{
        field::{Errors, Path, Path::Root, Seen, Warnings, formats::*},
        model::{IntOrString, Map, Quantity},
    };
}
