//! What validating and mutating policies share: which requests they see, and what their expressions may use.

use super::matching::{self, FAILURE_POLICIES};
use crate::{
    cel::{self, Environment},
    model::admissionregistration_v1::{
        MatchCondition, MatchResources, MutatingAdmissionPolicySpec, ParamKind, ValidatingAdmissionPolicySpec, Variable,
    },
    rules::prelude::*,
};

const SPEC: Path = Root("spec");

pub struct PolicyScope<'a> {
    failure_policy: &'a str,
    param_kind: Option<&'a ParamKind>,
    constraints: Option<&'a MatchResources>,
    conditions: &'a [MatchCondition],
    variables: &'a [Variable],
}

macro_rules! specs {
    ($($spec:ty),*) => {$(
        impl<'a> From<&'a $spec> for PolicyScope<'a> {
            fn from(spec: &'a $spec) -> Self {
                Self {
                    failure_policy: spec.failure_policy.as_deref().unwrap_or_default(),
                    param_kind: spec.param_kind.as_deref(),
                    constraints: spec.match_constraints.as_deref(),
                    conditions: &spec.match_conditions,
                    variables: &spec.variables,
                }
            }
        }
    )*};
}

specs!(MutatingAdmissionPolicySpec, ValidatingAdmissionPolicySpec);

pub fn set_defaults(failure_policy: &mut Option<String>, constraints: &mut Option<Box<MatchResources>>) {
    failure_policy.get_or_insert_with(|| "Fail".into());
    if let Some(constraints) = constraints {
        constraints.set_defaults();
    }
}

impl PolicyScope<'_> {
    /// Gives the environment of the policy's other expressions. A create is judged as an update of an empty policy.
    /// `stored` are the old policy's other expressions.
    pub fn validate<'e>(
        &self,
        e: &mut Errors,
        old: &PolicyScope<'e>,
        stored: impl Iterator<Item = &'e String>,
    ) -> Environment<'static> {
        e.one_of(SPEC.field("failurePolicy"), self.failure_policy, FAILURE_POLICIES);
        let shared =
            old.conditions.iter().map(|it| &it.expression).chain(old.variables.iter().map(|it| &it.expression));
        let mut environment = Environment::admission().with_stored(stored.chain(shared));
        if let Some(kind) = self.param_kind {
            param_kind(e, SPEC.field("paramKind"), kind);
            environment = environment.with_params();
        }
        let at = SPEC.field("matchConstraints");
        match self.constraints {
            None => e.required(at, "is missing; list the resources that the policy applies to in resourceRules"),
            Some(constraints) => {
                constraints.validate(e, at);
                e.not_empty(at.field("resourceRules"), &constraints.resource_rules);
            }
        }
        // Conditions cannot use `variables`, and are not compiled again when an update leaves them alone.
        if self.conditions != old.conditions || self.param_kind != old.param_kind {
            matching::conditions(e, SPEC.field("matchConditions"), self.conditions, &environment);
        }
        variables(e, SPEC.field("variables"), self.variables, environment)
    }
}

fn param_kind(e: &mut Errors, at: Path, ParamKind { api_version, kind }: &ParamKind) {
    let is_api = |(group, version): (&str, &str)| {
        (group.is_empty() || DNS_SUBDOMAIN.accepts(group)) && LETTER_LABEL.accepts(version)
    };
    if e.present(at.field("apiVersion"), api_version) && !meta::split_api_version(api_version).is_some_and(is_api) {
        e.invalid(
            at.field("apiVersion"),
            api_version,
            "use a version in lower case, as in \"v1\" or \"example.com/v1\"",
        );
    }
    if e.present(at.field("kind"), kind) && !LETTER_LABEL.accepts_in_any_case(kind) {
        e.invalid(at.field("kind"), kind, "use up to 63 letters, digits and '-', starting with a letter");
    }
}

/// Each may use those before it. The result has them all.
fn variables(
    e: &mut Errors,
    at: Path,
    variables: &[Variable],
    environment: Environment<'static>,
) -> Environment<'static> {
    let mut environment = if variables.is_empty() { environment } else { environment.with_variables() };
    for (at, Variable { name, expression }) in at.each(variables) {
        if e.present(at.field("name"), name.trim()) && !cel::is_identifier(name) {
            e.invalid(
                at.field("name"),
                name,
                "use letters, digits and '_', no digit first, and no reserved word of CEL",
            );
        }
        if e.present(at.field("expression"), expression.trim()) {
            environment.declare(e, at.field("expression"), name, expression);
        }
    }
    environment
}
