//! Gatekeeper, as its two webhooks would answer.
//!
//! `scope` tells whether a webhook is called. The `mutation` webhook runs the mutators. The `validation` webhook checks
//! Gatekeeper's own objects, and then runs each `constraint` that matches with the code of its `template`, in `cel` or
//! in `rego`: on the object, and on what its `expansion` makes of it.

mod cel;
mod constraint;
mod expansion;
mod matching;
mod mutation;
mod objects;
mod own_objects;
#[cfg_attr(not(feature = "rego"), path = "without_rego.rs")]
mod rego;
mod review;
mod schemas;
mod scope;
mod template;
mod validation;

pub use objects::TEMPLATE;
#[cfg(feature = "snapshot")]
pub use objects::{CONFIG, CONSTRAINTS, EXPANSION, MUTATORS, SYNC_SET};
#[cfg(feature = "snapshot")]
pub use rego::keys_read_by_kind;
pub use schemas::{constraint_definition, own_definitions};

use super::policy_engine::PolicyEngine;
use crate::field::Refusal;

pub const ENGINE: PolicyEngine = PolicyEngine {
    plugin: "Gatekeeper",
    refusal: Refusal::Forbidden,
    mutate: mutation::mutate,
    validate: validation::validate,
    stands_in_for: scope::stands_in_for,
};
