//! ValidatingAdmissionPolicy: each validation of each policy that applies must hold.

use super::{
    activation::{Activation, OVER_BUDGET, failure_of},
    bindings,
    input::{PolicyInput, PolicyInputs, Stage},
    programs::{Compiled, Compiler, Programs},
    runs::{self, PolicyRun},
    secrets,
    terms::{BindingTerms, Policy, Terms},
};
use crate::{
    admission::{AdmissionRequest, Subject},
    cel::{self, Budget, Failure, Memo, Meter, Returns, Value},
    field::{ErrorType, FieldPath, Findings, Refusal},
    manifest::Node,
    model::admissionregistration_v1::{ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding, Validation},
};

pub struct Checks {
    /// Each with its `messageExpression`.
    validations: Vec<(Compiled, Option<Compiled>)>,
    audit_annotations: Vec<Compiled>,
}

/// What a binding does about a validation that fails. An entry in the audit log is nothing that a client sees.
#[derive(Clone, Copy, PartialEq)]
pub enum ValidationAction {
    Deny,
    Warn,
}

pub fn check(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    let calls = bindings::matching::<ValidatingAdmissionPolicy>(request, subject);
    if calls.is_empty() {
        return;
    }
    let as_sent = PolicyInput::new(request, subject, request.resource, Stage::Validating);
    let (memo, mut converted) = (Memo::default(), None);
    runs::each(
        request,
        &calls,
        &mut Budget::new(request.target()),
        findings,
        |mut run, configured, meter, findings| {
            match configured {
                Ok(()) if run.bound.matched.resource != request.resource => {
                    let inputs =
                        converted.get_or_insert_with(|| PolicyInputs::new(request, subject, Stage::Validating));
                    run.judge(inputs.of(run.bound.matched.resource), (run.programs, None), meter, findings);
                }
                Ok(()) => match run.kept_programs {
                    Some(programs) => run.judge(&as_sent, (programs, Some(&memo)), meter, findings),
                    None => run.judge(&as_sent, (run.programs, None), meter, findings),
                },
                Err(Failure::Unsupported(_)) if run.action().is_none() => {}
                // A binding that is at fault denies, whatever its actions.
                Err(failure) => run.no_answer(findings, ValidationAction::Deny, &FieldPath::default(), failure),
            }
        },
    );
}

impl<'r> PolicyRun<'_, 'r, ValidatingAdmissionPolicy> {
    /// The values in a memo borrow from their programs, so the two are given together.
    fn judge<'v>(
        &mut self,
        input: &'v PolicyInput,
        (programs, memo): (&'v Programs<Checks>, Option<&'v Memo<'v>>),
        meter: &mut Meter,
        findings: &mut Findings,
    ) where
        'r: 'v,
    {
        let action = self.action();
        match self.conditions_hold(input, meter) {
            Ok(true) => {}
            Ok(false) => return,
            Err(Failure::Unsupported(why)) => self.doubt = Some(why),
            Err(failure) => {
                return action.map_or((), |action| self.no_answer(findings, action, &FieldPath::default(), failure));
            }
        }
        let activation = || Activation::new(input, self.params(), &programs.variables).with_memo(memo);
        if let Some(action) = action {
            self.validate((input, &activation()), &programs.body, action, meter, findings);
        }
        if programs.body.audit_annotations.is_empty() {
            return;
        }
        // Their values go to the audit log, but an error in one denies, whatever the actions.
        let activation = activation();
        for (written, program) in self.bound.policy.spec.audit_annotations.iter().zip(&programs.body.audit_annotations)
        {
            if let Err(failure @ Failure::Error(_)) = activation.run(program, meter) {
                self.no_answer(
                    findings,
                    ValidationAction::Deny,
                    &FieldPath::default(),
                    failure_of(&written.value_expression, failure),
                );
            }
        }
    }

    fn validate<'v>(
        &self,
        (input, activation): (&PolicyInput, &Activation<'v, '_>),
        checks: &'v Checks,
        action: ValidationAction,
        meter: &mut Meter,
        findings: &mut Findings,
    ) {
        let validations = self.bound.policy.spec.validations.iter().zip(&checks.validations);
        let outcomes = validations.map(|(written, programs)| (written, programs, activation.test(&programs.0, meter)));
        let failed: Vec<_> = outcomes.filter(|(.., outcome)| !matches!(outcome, Ok(true))).collect();
        if activation.is_over_budget() {
            return self.no_answer(findings, action, &FieldPath::default(), OVER_BUDGET);
        }
        if failed.is_empty() {
            return;
        }
        let traced = activation.traced();
        for (written, (program, message), outcome) in failed {
            let at = traced.locate(program, meter);
            match outcome {
                Err(failure) => self.no_answer(findings, action, &at, failure_of(&written.expression, failure)),
                Ok(_) => {
                    let computed = message.as_ref().and_then(|message| self.message(input, message, meter));
                    let message = computed.unwrap_or_else(|| plain_message(written));
                    self.object(findings, action, &at, written.reason.as_deref(), &message);
                }
            }
        }
    }

    /// A message that depends on the values of a Secret is not used.
    fn message(&self, input: &PolicyInput, message: &Compiled, meter: &mut Meter) -> Option<String> {
        let (params, variables) = (self.params(), &self.programs.variables);
        let text = message_in(&Activation::new(input, params, variables), message, meter)?;
        let trees = || params.into_iter().chain(input.object().ok());
        if !trees().any(secrets::is_secret) {
            return Some(text);
        }
        meter.work(trees().map(Node::weight).sum()).ok()?;
        let (input, params) = (input.without_secrets(), params.cloned().map(secrets::hidden));
        message_in(&Activation::new(&input, params.as_ref(), variables), message, meter).filter(|it| *it == text)
    }

    fn action(&self) -> Option<ValidationAction> {
        self.bound.binding.spec.validation_actions.iter().find_map(|action| match action.as_str() {
            "Deny" => Some(ValidationAction::Deny),
            "Warn" => Some(ValidationAction::Warn),
            _ => None,
        })
    }

    fn no_answer(&self, findings: &mut Findings, action: ValidationAction, at: &FieldPath, failure: Failure) {
        match failure {
            Failure::Error(why) if self.fails_closed() => self.object(findings, action, at, None, &why),
            Failure::Error(_) => {}
            unknown => self.unevaluated(findings, at, unknown),
        }
    }

    fn object(
        &self,
        findings: &mut Findings,
        action: ValidationAction,
        at: &FieldPath,
        reason: Option<&str>,
        message: &str,
    ) {
        if let Some(doubt) = self.doubt {
            return self.unevaluated(findings, at, format_args!("{doubt}; if it applies, it says: {message}"));
        }
        let (at, title) = (at.at(), self.title());
        let (refusal, error_type) = match (action, reason) {
            (ValidationAction::Warn, _) => {
                return findings.warnings.add(at, "policy-warning", format_args!("{title} warns: {message}"));
            }
            (_, Some("Forbidden")) => (Refusal::Forbidden, ErrorType::Forbidden),
            (_, Some("RequestEntityTooLarge")) => (Refusal::TooLarge, ErrorType::Invalid),
            _ => (Refusal::Invalid, ErrorType::Invalid),
        };
        let why = format_args!("{title} denies this: {message}");
        findings.errors.refusing(refusal, |e| e.add(at, error_type, None, &why));
    }
}

pub fn message_in<'a>(activation: &Activation<'a, '_>, message: &'a Compiled, meter: &mut Meter) -> Option<String> {
    match activation.run(message, meter) {
        Ok(Value::String(text)) => cel::as_message(&text).map(str::to_owned),
        _ => None,
    }
}

pub fn plain_message(Validation { expression, message, .. }: &Validation) -> String {
    match message.trim() {
        "" => format!("{} is false", cel::excerpt(expression)),
        message => message.into(),
    }
}

impl Policy for ValidatingAdmissionPolicy {
    type Binding = ValidatingAdmissionPolicyBinding;
    type Body = Checks;

    const SHARES_VALUES: bool = true;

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

    fn compile(&self, compiler: &mut Compiler) -> Checks {
        let validations = self.spec.validations.iter().map(|Validation { expression, message_expression, .. }| {
            let message =
                (!message_expression.is_empty()).then(|| compiler.compile(message_expression, Returns::String));
            (compiler.compile(expression, Returns::Bool), message)
        });
        let validations = validations.collect();
        let annotations = self.spec.audit_annotations.iter();
        let audit_annotations = annotations.map(|it| compiler.compile(&it.value_expression, Returns::StringOrNull));
        Checks { validations, audit_annotations: audit_annotations.collect() }
    }
}
