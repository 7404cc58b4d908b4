//! What a caller is told about a release or a gate that cannot be.

use std::{collections::BTreeMap, str::FromStr};

use super::error::RequestError;
use crate::{
    field::nearest,
    release::{Feature, GateError, Release, Target},
};

impl FromStr for Release {
    type Err = RequestError;

    fn from_str(text: &str) -> Result<Self, RequestError> {
        Self::parse(text).ok_or_else(|| {
            let known = Self::all().rev().map(Self::name).collect::<Vec<_>>().join(", ");
            RequestError::invalid(format_args!(
                "unknown Kubernetes version {text:.40?}; the known ones are latest, {known}"
            ))
        })
    }
}

/// For the project's own tests, whose cases name the features that they need. No part of the API.
#[doc(hidden)]
impl Release {
    /// The releases of which every kind is known, oldest first.
    pub fn whole() -> impl DoubleEndedIterator<Item = Self> {
        Self::all().filter(|release| release.is_whole())
    }

    /// `None` when there is no such feature, or the release cannot have these gates.
    pub fn has_feature(self, name: &str, gates: &BTreeMap<String, bool>) -> Option<bool> {
        Some(Target::new(self, gates).ok()?.has(Feature::named(name)?))
    }
}

impl From<GateError> for RequestError {
    fn from(error: GateError) -> Self {
        match &error {
            GateError::Unknown(name) if let Some(meant) = nearest(name, Target::gate_names()) => {
                Self::invalid(format_args!("{error}; did you mean {meant:?}?"))
            }
            _ => Self::invalid(error),
        }
    }
}
