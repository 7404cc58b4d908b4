//! MutatingAdmissionPolicy: each policy that applies patches the object, and may be invoked a second time.

use std::collections::BTreeSet;

use super::{
    activation::{Activation, OVER_BUDGET, failure_of},
    bindings,
    input::{PolicyInput, Stage},
    patches::{self, Fault},
    programs::{Compiled, Compiler},
    runs::{self, PolicyRun},
    secrets,
    terms::{BindingTerms, Policy, Terms},
};
use crate::{
    admission::{AdmissionRequest, Subject},
    cel::{Budget, Environment, Failure, Meter, Returns},
    field::{FieldPath, Findings, Path::Root},
    manifest::{FieldValidation, Node, sorted},
    model::admissionregistration_v1::{MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding, Mutation},
    release::Feature,
};

type Invocation<'a, 'r> = PolicyRun<'a, 'r, MutatingAdmissionPolicy>;

/// What the mutating policies have done to one request.
#[derive(Default)]
pub struct Invocations<'r> {
    /// The server runs all that mutates once more after a policy has changed the object, and no more than once.
    pub has_changed: bool,
    is_second_round: bool,
    /// The bindings and parameters that ran in the first round, and ask to run in the second.
    to_repeat: BTreeSet<(&'r str, &'r str)>,
    budget: Option<Budget>,
}

impl<'r> Invocations<'r> {
    pub fn run(&mut self, request: &AdmissionRequest<'r>, subject: &mut dyn Subject, findings: &mut Findings) {
        if !request.has(Feature::MutatingAdmissionPolicy) {
            return;
        }
        // What a policy changes has no bearing on which others apply in the same round.
        let calls = bindings::matching::<MutatingAdmissionPolicy>(request, subject);
        let mut budget = self.budget.take().unwrap_or_else(|| Budget::new(request.target()));
        runs::each(request, &calls, &mut budget, findings, |run, configured, meter, findings| {
            // The conditions are asked in both rounds, even of a policy that runs only in the first.
            match configured.and_then(|()| run.applies(request, subject, meter)) {
                Ok(true) if self.is_due(&run) => self.has_changed |= run.mutate(request, subject, meter, findings),
                Ok(_) => {}
                Err(failure) => run.no_answer(findings, failure.into()),
            }
        });
        (self.budget, self.is_second_round) = (Some(budget), true);
    }

    fn is_due(&mut self, run: &Invocation<'_, 'r>) -> bool {
        let key = (run.bound.binding.metadata.name.as_str(), run.parameter.map_or("", |it| it.name));
        if !self.is_second_round && run.bound.policy.spec.reinvocation_policy == "IfNeeded" {
            self.to_repeat.insert(key);
        }
        !self.is_second_round || self.to_repeat.contains(&key)
    }
}

impl Invocation<'_, '_> {
    /// A policy that only may apply changes nothing.
    fn applies(&self, request: &AdmissionRequest, subject: &dyn Subject, meter: &mut Meter) -> Result<bool, Failure> {
        let input = PolicyInput::new(request, subject, self.bound.matched.resource, Stage::Mutating);
        let holds = self.conditions_hold(&input, meter);
        meter.scan(input.weight())?;
        match self.doubt {
            Some(doubt) if !matches!(holds, Ok(false)) => Err(Failure::Unsupported(doubt)),
            _ => holds,
        }
    }

    /// Tells whether the object has changed. A mutation that fails does not stop the next.
    fn mutate(
        &self,
        request: &AdmissionRequest,
        subject: &mut dyn Subject,
        meter: &mut Meter,
        findings: &mut Findings,
    ) -> bool {
        let before = subject.tree().into_owned();
        for (mutation, program) in self.bound.policy.spec.mutations.iter().zip(&self.programs.body) {
            match self.patched(request, subject, mutation, program, meter) {
                Ok(Some(patched)) => self.adopt(request, subject, mutation, &patched, findings),
                Ok(None) => {}
                Err(_) if meter.is_worn_out() => break,
                Err(fault) => self.no_answer(findings, fault),
            }
        }
        !sorted::equal(&before, &subject.tree())
    }

    fn patched(
        &self,
        request: &AdmissionRequest,
        subject: &dyn Subject,
        mutation: &Mutation,
        program: &Compiled,
        meter: &mut Meter,
    ) -> Result<Option<Node<'static>>, Fault> {
        let input = PolicyInput::new(request, subject, self.bound.matched.resource, Stage::Mutating);
        // What a mutation writes shows in `normalized`, which must not give a Secret away.
        let hidden = self.params().filter(|it| secrets::is_secret(it)).cloned().map(secrets::hidden);
        meter.scan(input.object()?.weight() + hidden.as_ref().map_or(0, Node::weight))?;
        let activation = Activation::new(&input, hidden.as_ref().or(self.params()), &self.programs.variables);
        let patched = match activation.run(program, meter) {
            _ if activation.is_over_budget() => return Err(OVER_BUDGET.into()),
            Ok(value) if is_json_patch(mutation) => patches::json_patch(input.object()?, &value, meter)?,
            Ok(value) => Some(patches::apply_configuration((input.object()?, subject.layout()), false, &value, meter)?),
            Err(failure) => {
                let at = activation.traced().locate(program, meter);
                return Err(Fault { at, failure: failure_of(expression(mutation), failure) });
            }
        };
        patched.map(|patched| patches::as_sent(&input, patched)).transpose()
    }

    /// Makes the patched object the request's, decoded and defaulted again.
    fn adopt(
        &self,
        request: &AdmissionRequest,
        subject: &mut dyn Subject,
        mutation: &Mutation,
        patched: &Node,
        findings: &mut Findings,
    ) {
        // A custom object is pruned in silence, unless its own schema has guided a merge.
        let is_merged = !is_json_patch(mutation) && self.bound.matched.resource == request.resource;
        let mut faults = findings.errors.scratch();
        let unknown_fields =
            if is_merged || subject.structs().is_some() { FieldValidation::Strict } else { FieldValidation::Ignore };
        subject.replace(patched, unknown_fields, &mut faults);
        for fault in faults.finish().0 {
            let why = format!("its patch gives an object that cannot be read: {}", fault.detail);
            if is_json_patch(mutation) {
                // The server takes this for a fault of its own, whatever the failure policy.
                self.refuse(findings, &fault.path, &why);
            } else {
                self.no_answer(findings, Fault { at: fault.path, failure: Failure::Error(why.into()) });
            }
        }
        if let Some(metadata) = subject.metadata_mut() {
            if request.resource.namespaced && !["", request.namespace].contains(&metadata.namespace.as_str()) {
                self.refuse(findings, &Root("metadata.namespace").into(), "it changes this, which no patch may");
            }
            request.namespace.clone_into(&mut metadata.namespace);
        }
    }

    fn no_answer(&self, findings: &mut Findings, Fault { at, failure }: Fault) {
        match (failure, self.doubt) {
            (Failure::Error(_), _) if !self.fails_closed() => {}
            (Failure::Error(why), None) => self.refuse(findings, &at, &why),
            (_, Some(doubt)) => self.unevaluated(findings, &at, doubt),
            (unknown, None) => self.unevaluated(findings, &at, unknown),
        }
    }

    fn refuse(&self, findings: &mut Findings, at: &FieldPath, why: &str) {
        findings.errors.forbidden(at.at(), format_args!("{} fails: {why}", self.title()));
    }
}

pub fn is_json_patch(mutation: &Mutation) -> bool {
    mutation.patch_type == "JSONPatch"
}

pub fn expression(mutation: &Mutation) -> &str {
    match is_json_patch(mutation) {
        true => mutation.json_patch.as_ref().map_or("", |patch| &patch.expression),
        false => mutation.apply_configuration.as_ref().map_or("", |patch| &patch.expression),
    }
}

impl Policy for MutatingAdmissionPolicy {
    type Binding = MutatingAdmissionPolicyBinding;
    type Body = Vec<Compiled>;

    const SHARES_VALUES: bool = false;

    fn terms(&self) -> Terms<'_> {
        Terms {
            constraints: self.spec.match_constraints.as_deref(),
            param_kind: self.spec.param_kind.as_deref(),
            conditions: &self.spec.match_conditions,
            variables: &self.spec.variables,
            failure_policy: self.spec.failure_policy.as_deref(),
        }
    }

    fn terms_of(Self::Binding { metadata, spec, .. }: &Self::Binding) -> BindingTerms<'_> {
        let (resources, param_ref) = (spec.match_resources.as_deref(), spec.param_ref.as_deref());
        BindingTerms { name: &metadata.name, policy_name: &spec.policy_name, resources, param_ref }
    }

    fn compile(&self, compiler: &mut Compiler) -> Vec<Compiled> {
        compiler.change(Environment::with_patches);
        let compile = |mutation: &Mutation| {
            let returns = if is_json_patch(mutation) { Returns::JsonPatches } else { Returns::Object };
            compiler.compile(expression(mutation), returns)
        };
        self.spec.mutations.iter().map(compile).collect()
    }
}
