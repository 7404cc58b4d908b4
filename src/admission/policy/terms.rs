//! What validating and mutating policies have in common.

use std::sync::OnceLock;

use super::{
    matching::Match,
    programs::{Compiler, Programs},
};
use crate::{
    cluster::Stored,
    model::admissionregistration_v1::{MatchCondition, MatchResources, ParamKind, ParamRef, Variable},
};

pub trait Policy: Stored {
    type Binding: Stored + Clone;
    /// The programs of what is its own: its validations, or its mutations.
    type Body: Send + Sync + 'static;

    /// Whether all policies of its kind see the same object, and so can share the values of their expressions.
    const SHARES_VALUES: bool;

    fn terms(&self) -> Terms<'_>;

    fn terms_of(binding: &Self::Binding) -> BindingTerms<'_>;

    fn compile(&self, compiler: &mut Compiler) -> Self::Body;
}

pub struct Terms<'p> {
    pub constraints: Option<&'p MatchResources>,
    pub param_kind: Option<&'p ParamKind>,
    pub conditions: &'p [MatchCondition],
    pub variables: &'p [Variable],
    pub failure_policy: Option<&'p str>,
}

pub struct BindingTerms<'b> {
    pub name: &'b str,
    pub policy_name: &'b str,
    pub resources: Option<&'b MatchResources>,
    pub param_ref: Option<&'b ParamRef>,
}

/// A policy of the state, with its programs once a request has matched it.
pub struct PreparedPolicy<P: Policy> {
    pub policy: P,
    pub programs: OnceLock<Programs<P::Body>>,
}

/// A policy that applies to a request through one of its bindings.
pub struct BoundPolicy<'r, P: Policy> {
    pub policy: &'r P,
    pub programs: &'r OnceLock<Programs<P::Body>>,
    /// The policy is among the objects that are applied.
    pub is_input: bool,
    pub binding: &'r P::Binding,
    pub matched: Match<'r>,
}
