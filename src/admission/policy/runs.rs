//! Runs each policy with each binding and each set of parameters, within what one object may use.

use std::{
    collections::BTreeSet,
    fmt::{self, Display},
    ptr,
};

use super::{
    activation::{WORN_OUT, conditions_hold},
    input::PolicyInput,
    parameters::{NamedParameters, Parameter},
    programs::{Compiler, Programs},
    terms::{BindingTerms, BoundPolicy, Policy},
};
use crate::{
    admission::AdmissionRequest,
    cel::{Budget, Environment, Meter, Outcome},
    field::{FieldPath, Findings},
    interrupt,
    manifest::Node,
    release::Target,
};

/// Of running a policy once, beside its expressions.
const STEPS_PER_RUN: usize = 32;

/// One policy, binding and set of parameters.
pub struct PolicyRun<'a, 'r, P: Policy> {
    pub bound: &'a BoundPolicy<'r, P>,
    pub programs: &'a Programs<P::Body>,
    /// The same, if they outlive this run.
    pub kept_programs: Option<&'r Programs<P::Body>>,
    pub parameter: Option<Parameter<'r>>,
    /// Why the policy may not apply after all.
    pub doubt: Option<&'static str>,
}

/// For a binding whose parameters cannot be found, `run` is called once, with the reason.
pub fn each<'r, P: Policy>(
    request: &AdmissionRequest<'r>,
    calls: &[BoundPolicy<'r, P>],
    budget: &mut Budget,
    findings: &mut Findings,
    mut run: impl FnMut(PolicyRun<'_, 'r, P>, Outcome<()>, &mut Meter, &mut Findings),
) {
    let mut known = NamedParameters::default();
    for calls in calls.chunk_by(|one, other| ptr::eq(one.policy, other.policy)) {
        let (mut spare, BoundPolicy { programs: cell, policy, .. }) = (None, &calls[0]);
        let programs = Programs::kept_in(cell, &mut spare, || compile(*policy, request.target()));
        let (mut steps, kept_programs) = (programs.steps, cell.get());
        for bound in calls {
            let with = |parameter| PolicyRun { bound, programs, kept_programs, parameter, doubt: bound.matched.doubt };
            let name = P::terms_of(bound.binding).policy_name;
            let has_time = budget.spend(|meter| {
                match meter.work(std::mem::take(&mut steps)).and_then(|()| known.of(request, bound, meter)) {
                    Err(_) if meter.is_worn_out() => {}
                    Err(failure) => findings.by_rule(name, |findings| run(with(None), Err(failure), meter, findings)),
                    Ok(parameters) => {
                        for parameter in parameters {
                            if meter.work(STEPS_PER_RUN).is_err() || interrupt::is_due() {
                                break;
                            }
                            findings.by_rule(name, |findings| run(with(parameter), Ok(()), meter, findings));
                        }
                    }
                }
                !meter.is_worn_out()
            });
            if !has_time || interrupt::is_due() {
                let why = format_args!("{WORN_OUT}, so no later one ran either");
                return findings.by_rule(name, |findings| with(None).unevaluated(findings, &FieldPath::default(), why));
            }
        }
    }
}

fn compile<P: Policy>(policy: &P, target: Target) -> Programs<P::Body> {
    let (terms, mut compiler) = (policy.terms(), Compiler::new(target));
    if terms.param_kind.is_some() {
        compiler.change(Environment::with_params);
    }
    let conditions = compiler.conditions(terms.conditions);
    // Of two variables with one name the later counts, even for the expressions between them.
    let names: BTreeSet<_> = terms.variables.iter().map(|variable| &variable.name).collect();
    if P::SHARES_VALUES && names.len() == terms.variables.len() {
        compiler.share_parts();
    }
    let variables = compiler.variables(terms.variables);
    let body = policy.compile(&mut compiler);
    compiler.finish(conditions, variables, body)
}

impl<'r, P: Policy> PolicyRun<'_, 'r, P> {
    pub fn params(&self) -> Option<&'r Node<'r>> {
        self.parameter.map(|parameter| parameter.tree)
    }

    pub fn conditions_hold(&self, input: &PolicyInput, meter: &mut Meter) -> Outcome<bool> {
        conditions_hold(input, self.params(), (self.bound.policy.terms().conditions, &self.programs.conditions), meter)
    }

    /// Whether a policy that gives no answer refuses the request.
    pub fn fails_closed(&self) -> bool {
        self.bound.policy.terms().failure_policy != Some("Ignore")
    }

    /// `the policy "a" (binding "b", parameters "c")`, without what goes without saying.
    pub fn title(&self) -> impl Display {
        let BindingTerms { name, policy_name, .. } = P::terms_of(self.bound.binding);
        fmt::from_fn(move |f| {
            write!(f, "the policy {policy_name:?}")?;
            match (Some(name).filter(|name| *name != policy_name), self.parameter.map(|it| it.name)) {
                (Some(binding), Some(parameter)) => write!(f, " (binding {binding:?}, parameters {parameter:?})"),
                (Some(binding), None) => write!(f, " (binding {binding:?})"),
                (None, Some(parameter)) => write!(f, " (parameters {parameter:?})"),
                (None, None) => Ok(()),
            }
        })
    }

    pub fn unevaluated(&self, findings: &mut Findings, at: &FieldPath, why: impl Display) {
        let title = self.title();
        let why = format_args!("{title} was not evaluated, so the API server may still object: {why}");
        findings.warnings.add(at.at(), "unevaluated-rule", why);
    }
}
