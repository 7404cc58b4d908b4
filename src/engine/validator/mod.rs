//! How the objects of a kind are decoded, prepared and validated: by a struct's rules, by a schema, or as a `Scale`.

mod built_in;
mod custom;
mod metadata;
mod scale;
mod steps;

pub(super) use built_in::BuiltIn;
pub(super) use custom::{Custom, Unserved};
#[cfg(feature = "server")]
pub(super) use metadata::GENERATED_UID;
pub(super) use scale::{SCALE_TYPE, ScaledObject, Scaling};
pub(super) use steps::{Decoded, Reading, Validator};
