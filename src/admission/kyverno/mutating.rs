//! MutatingPolicy: each policy that applies patches the object, with all of its mutations or with none.

use super::{
    calls::{PolicyCall, PolicyCalls},
    policy::PolicyFamily,
    run::{ActivePolicy, PolicyRunner},
};
use crate::{
    admission::{
        AdmissionRequest, Subject,
        policy::{
            activation::failure_of,
            input::{PolicyInput, PolicyInputs, Stage},
            mutating::{expression, is_json_patch},
            patches::{self, Fault},
            versions,
        },
        policy_engine::{Mutated, Round},
    },
    cel::{Failure, Meter, Value},
    field::{Findings, Path::Root},
    interrupt,
    manifest::{FieldValidation, Node, sorted},
    merge::Layout,
};

/// Kyverno's webhooks are called once, whatever a policy's `reinvocationPolicy` says.
pub fn mutate(request: &AdmissionRequest, subject: &mut dyn Subject, _: Round, findings: &mut Findings) -> Mutated {
    let mut mutated = Mutated::default();
    if !request.cluster.of_policies().holds_policy_engine() {
        return mutated;
    }
    let Some(mut calls) = PolicyCalls::of(request, subject, PolicyFamily::Mutating) else { return mutated };
    // The order of the webhooks' names. Within one webhook, Kyverno's order is random.
    calls
        .calls
        .sort_by_key(|it| (!it.namespace.is_empty(), !it.policy.fails_closed, !it.variant.spec.conditions.is_empty()));
    let (mut runner, mut rest) =
        (PolicyRunner::new(request, &calls), calls.calls.iter().take_while(|_| !interrupt::is_due()));
    loop {
        // These serve all policies up to the next one that changes the object.
        let (mut inputs, layout) = (PolicyInputs::new(request, subject, Stage::Mutating), subject.layout());
        let next = rest.find_map(|call| {
            let input = inputs.of(call.matched.resource);
            let patched = runner.run((*call, input), findings, |policy, meter, findings| {
                let patched = policy.patched(input, layout, meter);
                patched.unwrap_or_else(|Fault { at, failure }| policy.voice.fail(findings, &at, failure))
            });
            Some((call, patched?))
        });
        let Some((call, patched)) = next else { return mutated };
        drop(inputs);
        findings.by_rule(&call.policy.name, |findings| adopt(request, subject, (call, patched), findings));
        mutated.has_changed = true;
    }
}

impl ActivePolicy<'_, '_, '_> {
    /// `None` if nothing changes. No defaults are filled in between two mutations.
    fn patched(&self, input: &PolicyInput, layout: Layout, meter: &mut Meter) -> Result<Option<Node<'static>>, Fault> {
        let (PolicyCall { policy, variant, .. }, body) = (self.voice.call, &self.programs.body);
        if let Some(doubt) = self.voice.doubt {
            return Err(Failure::Unsupported(doubt).into());
        }
        if input.is_built_in() && input.resource != input.request.resource {
            return Err(Failure::Unsupported("it patches another version of this kind").into());
        }
        let original = input.object()?;
        for ((written, program), result) in
            variant.spec.mutations.iter().zip(&body.mutations).zip(&self.globals.patched)
        {
            let value = self.activation.run(program, meter).map_err(|failure| Fault {
                at: self.activation.traced().locate(program, meter),
                failure: failure_of(expression(written), failure),
            })?;
            let object = self.globals.last_patched().unwrap_or(original);
            meter.allocate(object.weight())?;
            let patched = match is_json_patch(written) {
                true => patches::json_patch(object, &value, meter)?,
                false => Some(patches::apply_configuration((object, layout), policy.may_replace_whole, &value, meter)?),
            };
            if let Some(patched) = patched {
                result.get_or_init(|| patched);
            }
        }
        for (written, program) in variant.spec.annotations.iter().zip(&body.annotations) {
            match self.activation.run(program, meter) {
                Ok(Value::Null) => return Err(failure_of(&written.value_expression, Failure::MISMATCH).into()),
                Err(failure @ Failure::Error(_)) => return Err(failure_of(&written.value_expression, failure).into()),
                _ => {}
            }
        }
        Ok(self.globals.last_patched().filter(|patched| !sorted::equal(patched, original)).cloned())
    }
}

/// Makes the patched object the request's, decoded and defaulted again.
fn adopt(
    request: &AdmissionRequest,
    subject: &mut dyn Subject,
    (call, patched): (&PolicyCall, Node),
    findings: &mut Findings,
) {
    // Kyverno merges by the schema, and fails on what that lacks. The server drops what a JSON patch adds beyond it.
    let is_merged = !call.variant.spec.mutations.iter().any(is_json_patch);
    let unknown_fields = if is_merged { FieldValidation::Strict } else { FieldValidation::Ignore };
    let (name, mut faults) = (&call.policy.name, findings.errors.scratch());
    subject.replace(
        &versions::labelled(patched, versions::type_of(request, request.resource)),
        unknown_fields,
        &mut faults,
    );
    for fault in faults.finish().0.into_iter().filter(|_| call.policy.fails_closed || !is_merged) {
        let why = format_args!("the policy {name:?} makes an object that cannot be read: {}", fault.detail);
        findings.errors.forbidden(fault.path.at(), why);
    }
    if let Some(metadata) = subject.metadata_mut() {
        if request.resource.namespaced && !["", request.namespace].contains(&metadata.namespace.as_str()) {
            let why = format_args!("the policy {name:?} changes this, which no patch may");
            findings.errors.forbidden(Root("metadata.namespace"), why);
        }
        request.namespace.clone_into(&mut metadata.namespace);
    }
}
