//! ValidatingPolicy: each validation of each policy that applies must hold.

use super::{
    calls::PolicyCalls,
    policy::PolicyFamily,
    run::{ActivePolicy, PolicyRunner},
};
use crate::{
    admission::{
        AdmissionRequest, Subject,
        mentioned_field::mentioned_field,
        policy::{
            activation::{Activation, failure_of},
            input::{PolicyInput, PolicyInputs, Stage},
            programs::Compiled,
            secrets,
        },
    },
    cel::{self, Failure, Meter, Value},
    field::{FieldPath, Findings},
    interrupt,
    model::admissionregistration_v1::Validation,
};

pub fn check(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    let Some(calls) = PolicyCalls::of(request, subject, PolicyFamily::Validating) else { return };
    let (mut runner, mut inputs) =
        (PolicyRunner::new(request, &calls), PolicyInputs::new(request, subject, Stage::Validating));
    for call in calls.calls.iter().take_while(|_| !interrupt::is_due()) {
        let input = inputs.of(call.matched.resource);
        runner.run((*call, input), findings, |policy, meter, findings| policy.validate(input, meter, findings));
    }
}

impl ActivePolicy<'_, '_, '_> {
    /// Kyverno stops at the first validation that fails. Later ones that are false are reported too, but not those that
    /// give no answer, as they may rely on the first.
    fn validate(&self, input: &PolicyInput, meter: &mut Meter, findings: &mut Findings) -> Option<()> {
        let (spec, body) = (&self.voice.call.variant.spec, &self.programs.body);
        let (mut has_objected, mut traced) = (false, None);
        for (written, (program, message)) in spec.validations.iter().zip(&body.validations) {
            let outcome = self.activation.test(program, meter);
            if matches!(outcome, Ok(true)) || (has_objected && outcome.is_err()) {
                continue;
            }
            has_objected |= !matches!(outcome, Err(Failure::Unsupported(_)));
            let at = traced.get_or_insert_with(|| self.activation.traced()).locate(program, meter);
            if let Err(failure) = outcome {
                self.voice.fail::<()>(findings, &at, failure_of(&written.expression, failure));
                continue;
            }
            let message = self.message(input, (written, message.as_ref()), meter);
            let object = input.object().ok().filter(|object| at.is_empty() && meter.scan(object.weight()).is_ok());
            self.voice.object(findings, &object.map_or(at, |object| mentioned_field(&message, object)), &message);
        }
        for (written, program) in spec.annotations.iter().zip(&body.annotations).filter(|_| !has_objected) {
            let failure = match self.activation.run(program, meter) {
                Ok(Value::Null) => Failure::MISMATCH,
                Err(failure @ Failure::Error(_)) => failure,
                _ => continue,
            };
            return self.voice.fail(findings, &FieldPath::default(), failure_of(&written.value_expression, failure));
        }
        None
    }

    /// On one line. A message that may depend on the values of a Secret is not used.
    fn message(
        &self,
        input: &PolicyInput,
        (written, program): (&Validation, Option<&Compiled>),
        meter: &mut Meter,
    ) -> String {
        let has_secret = input.object().is_ok_and(secrets::is_secret);
        let mut run = |input: &PolicyInput| {
            let activation = Activation::of_engine(input, self.globals, &self.programs.variables);
            if let Ok(Value::String(text)) = activation.run(program?, meter) { Some(text.to_string()) } else { None }
        };
        let computed = run(input).filter(|text| !has_secret || run(&input.without_secrets()).as_ref() == Some(text));
        let text =
            computed.as_ref().filter(|_| !self.globals.lookups.has_read_secret.get()).unwrap_or(&written.message);
        match Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty())).join(" ") {
            text if text.is_empty() => format!("{} is false", cel::excerpt(&written.expression)),
            text => text,
        }
    }
}
