//! What comes before a policy's own validations or mutations: the API server's part, exceptions and match conditions.

use std::{cell::OnceCell, fmt::Display};

use super::{
    calls::{PolicyCall, PolicyCalls},
    exceptions::{Exceptions, Remainder},
    globals::KyvernoGlobals,
    lookups::Lookups,
    policy::cel_target,
    programs::{self, KyvernoPrograms, PolicyBody},
};
use crate::{
    admission::{
        AdmissionRequest,
        policy::{
            activation::{Activation, WORN_OUT, conditions_hold},
            input::PolicyInput,
            programs::Programs,
            validating::ValidationAction,
        },
    },
    cel::{Budget, Failure, Meter},
    field::{FieldPath, Findings, Refusal},
};

/// Of running a policy once, beside its expressions.
const STEPS_PER_RUN: usize = 32;

/// Runs the policies of one request, within what one object may use.
pub struct PolicyRunner<'r> {
    request: AdmissionRequest<'r>,
    exceptions: Exceptions<'r>,
    ignores_failures: bool,
    is_passed_over: bool,
    /// For the match conditions that the API server runs, and for all that Kyverno does.
    server_budget: Budget,
    budget: Budget,
}

/// A policy whose conditions hold, or may.
pub struct ActivePolicy<'a, 's, 'r> {
    pub programs: &'a KyvernoPrograms,
    pub globals: &'a KyvernoGlobals<'r>,
    pub activation: Activation<'a, 's>,
    pub voice: PolicyVoice<'r>,
}

/// Words the findings of one policy.
#[derive(Clone, Copy)]
pub struct PolicyVoice<'r> {
    pub call: PolicyCall<'r>,
    pub fails_closed: bool,
    /// Why the policy may not apply after all.
    pub doubt: Option<&'static str>,
}

impl<'r> PolicyRunner<'r> {
    pub fn new(request: &AdmissionRequest<'r>, calls: &PolicyCalls<'r>) -> Self {
        let flags = calls.installation.flags;
        Self {
            request: *request,
            exceptions: Exceptions::of(request.cluster.of_policies(), flags),
            ignores_failures: flags.ignores_failures,
            is_passed_over: calls.is_passed_over,
            server_budget: Budget::new(request.target()),
            budget: Budget::new(cel_target()),
        }
    }

    /// Calls `act` if the policy applies.
    pub fn run<T>(
        &mut self,
        (call, input): (PolicyCall<'r>, &PolicyInput),
        findings: &mut Findings,
        act: impl for<'a> FnOnce(ActivePolicy<'a, '_, 'r>, &mut Meter, &mut Findings) -> Option<T>,
    ) -> Option<T> {
        let mut result = None;
        findings.by_rule(&call.policy.name, |findings| result = self.run_named((call, input), findings, act));
        result
    }

    fn run_named<T>(
        &mut self,
        (call, input): (PolicyCall<'r>, &PolicyInput),
        findings: &mut Findings,
        act: impl for<'a> FnOnce(ActivePolicy<'a, '_, 'r>, &mut Meter, &mut Findings) -> Option<T>,
    ) -> Option<T> {
        let PolicyCall { policy, variant, stored, .. } = call;
        let (request, nowhere) = (self.request, &FieldPath::default());
        let fails_closed = policy.fails_closed && !self.ignores_failures;
        let mut voice = PolicyVoice { call, fails_closed, doubt: call.matched.doubt };
        let is_heard = policy.action.is_some() && !self.is_passed_over;
        if !is_heard && variant.spec.conditions.is_empty() {
            return None;
        }
        // So that nothing more is compiled for a request that has used up its work.
        if self.budget.spend(|meter| meter.work(STEPS_PER_RUN)).is_err() {
            return voice.fail(findings, nowhere, WORN_OUT);
        }
        let mut spare = None;
        let programs = Programs::kept_in(&variant.programs, &mut spare, || {
            programs::compile(policy, &variant.spec, request.target())
        });
        let PolicyBody { of_server, is_of_server, has_fault, .. } = &programs.body;
        if self.budget.spend(|meter| meter.work(programs.steps + of_server.steps)).is_err() {
            return voice.fail(findings, nowhere, WORN_OUT);
        }
        if *has_fault {
            // Such an input is refused, and says so itself. A cluster that holds one may run a newer Kyverno.
            let why = Failure::Unsupported("it does not compile here");
            return if stored.is_input() || !is_heard { None } else { voice.fail(findings, nowhere, why) };
        }
        match self
            .server_budget
            .spend(|meter| conditions_hold(input, None, (&of_server.body, &of_server.conditions), meter))
        {
            Ok(true) => {}
            Ok(false) => return None,
            Err(Failure::Unsupported(why)) => voice.doubt = Some(why),
            Err(_) if !fails_closed => return None,
            Err(failure) => return voice.refuse_as_server(findings, failure),
        }
        if !is_heard {
            return None;
        }
        let exceptions = &self.exceptions;
        self.budget.spend(|meter| {
            let of_exceptions = KyvernoGlobals::new(Lookups::new(request, call, true));
            let Remainder { allowed, doubt } =
                match exceptions.apply((policy, fails_closed), input, &of_exceptions, meter) {
                    Ok(remainder) => remainder?,
                    Err(failure) => return voice.fail(findings, nowhere, failure),
                };
            voice.doubt = voice.doubt.or(doubt);
            let patched = vec![OnceCell::new(); variant.spec.mutations.len()];
            let globals = &KyvernoGlobals { lookups: Lookups::new(request, call, false), allowed, patched };
            let activation = Activation::of_engine(input, globals, &programs.variables);
            let conditions = variant.spec.conditions.iter().zip(&programs.conditions).zip(is_of_server);
            match activation
                .all_hold(conditions.filter(|(_, is_done)| !**is_done).map(|(condition, _)| condition), meter)
            {
                Ok(true) => {}
                Ok(false) => return None,
                Err(Failure::Unsupported(why)) => voice.doubt = Some(why),
                Err(_) if !fails_closed => return None,
                Err(failure) => return voice.fail(findings, nowhere, failure),
            }
            act(ActivePolicy { programs, globals, activation, voice }, meter, findings)
        })
    }
}

impl PolicyVoice<'_> {
    pub fn object(&self, findings: &mut Findings, at: &FieldPath, message: &str) {
        let name = &self.call.policy.name;
        match (self.doubt, self.call.policy.action) {
            (Some(doubt), _) => {
                self.unevaluated(findings, at, format_args!("{doubt}; if it applies, it says: {message}"))
            }
            (None, Some(ValidationAction::Deny)) => {
                findings.errors.forbidden(at.at(), format_args!("the policy {name:?} denies this: {message}"));
            }
            (None, _) => {
                findings.warnings.add(at.at(), "policy-warning", format_args!("the policy {name:?} warns: {message}"))
            }
        }
    }

    /// An error in a validation counts as a denial whatever the failure policy, unlike one in a mutation.
    pub fn fail<T>(&self, findings: &mut Findings, at: &FieldPath, failure: Failure) -> Option<T> {
        match failure {
            Failure::Error(_) if self.call.policy.is_mutating && !self.fails_closed => {}
            Failure::Error(why) => self.object(findings, at, &why),
            Failure::TooCostly => self.unevaluated(findings, at, WORN_OUT),
            Failure::Unsupported(why) => self.unevaluated(findings, at, why),
        }
        None
    }

    /// The API server refuses by itself, so neither the policy's actions nor its exceptions count.
    fn refuse_as_server<T>(&self, findings: &mut Findings, failure: Failure) -> Option<T> {
        let (name, nowhere) = (&self.call.policy.name, &FieldPath::default());
        let why = format_args!("a match condition of the policy {name:?} fails in the API server: {failure}");
        match self.doubt {
            Some(doubt) => self.unevaluated(findings, nowhere, format_args!("{doubt}; if it applies, {why}")),
            None => findings.errors.refusing(Refusal::Forbidden, |e| e.forbidden(nowhere.at(), why)),
        }
        None
    }

    fn unevaluated(&self, findings: &mut Findings, at: &FieldPath, why: impl Display) {
        let name = &self.call.policy.name;
        let why = format_args!("the policy {name:?} was not evaluated, so Kyverno may still object: {why}");
        findings.warnings.add(at.at(), "unevaluated-rule", why);
    }
}
