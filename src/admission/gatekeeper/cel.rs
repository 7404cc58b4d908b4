//! Templates in CEL. Gatekeeper runs them as the API server runs a ValidatingAdmissionPolicy.

use super::review::{ObjectReview, Violation};
use crate::{
    admission::{
        mentioned_field::mentioned_field,
        policy::{
            activation::{Activation, OVER_BUDGET, WORN_OUT, failure_of},
            programs::{Compiled, Compiler, Programs},
            validating::{message_in, plain_message},
        },
    },
    cel::{Budget, Environment, Failure, Meter, Returns},
    cluster::StoredObject,
    field::{ErrorType, Errors, FieldPath, Path},
    manifest::{Decode, Decoder, FieldValidation, Node},
    model::admissionregistration_v1::{MatchCondition, Validation, Variable},
    release::{Release, Target},
};

/// The variables that Gatekeeper defines before a template's own.
const BOUND: [(&str, &str); 2] = [("anyObject", "object == null ? oldObject : object"), ("params", "params")];
/// Gatekeeper reads this key in the singular.
const CONDITIONS: &str = "matchCondition";

struct TemplateChecks {
    conditions: Vec<MatchCondition>,
    /// Each with its `messageExpression`.
    validations: Vec<(Validation, Compiled, Option<Compiled>)>,
}

/// The runs of all constraints on one object.
#[derive(Default)]
pub struct CelRuns(Option<Budget>);

/// Gatekeeper brings its own CEL, whatever the cluster's release.
fn target() -> Target {
    Release::whole().next_back().unwrap_or_default().into()
}

fn list<T: Decode + Default>(source: &Node, key: &str) -> Vec<T> {
    let read = |item| Decoder::new(FieldValidation::Ignore, target()).read(item, Path::Root(""));
    source.get(key).map_or(&[][..], Node::items).iter().map(read).collect()
}

fn compile(source: &Node) -> Programs<TemplateChecks> {
    let mut compiler = Compiler::new(target());
    compiler.change(|environment| Environment::with_params(environment).without_authorizer());
    let bound = BOUND.map(|(name, expression)| Variable { name: name.into(), expression: expression.into() });
    let variables = compiler.variables(&[&bound[..], &list(source, "variables")].concat());
    let written = list(source, CONDITIONS);
    let conditions = compiler.conditions(&written);
    let validations = list(source, "validations").into_iter().map(|validation: Validation| {
        let message = Some(&validation.message_expression).filter(|it| !it.is_empty());
        let message = message.map(|message| compiler.compile(message, Returns::String));
        let program = compiler.compile(&validation.expression, Returns::Bool);
        (validation, program, message)
    });
    let validations = validations.collect();
    compiler.finish(conditions, variables, TemplateChecks { conditions: written, validations })
}

/// Reports each expression that does not compile. Gatekeeper would take it, and fail on every object.
pub fn check(e: &mut Errors, at: Path, source: &Node) {
    let programs = compile(source);
    let mut report = |key, index, field, program: Option<&Compiled>| {
        if let Some(Err(Failure::Error(why))) = program {
            e.add(at.field(key).index(index).field(field), ErrorType::Invalid, None, why);
        }
    };
    let variables = list::<Variable>(source, "variables");
    for (index, variable) in variables.iter().enumerate() {
        report("variables", index, "expression", programs.variables.get(&variable.name).map(|(_, program)| program));
    }
    for (index, program) in programs.conditions.iter().enumerate() {
        report(CONDITIONS, index, "expression", Some(program));
    }
    for (index, (_, program, message)) in programs.body.validations.iter().enumerate() {
        report("validations", index, "expression", Some(program));
        report("validations", index, "messageExpression", message.as_ref());
    }
    for (at, Variable { name, .. }) in at.field("variables").each(&variables) {
        if BOUND.iter().any(|(bound, _)| bound == name) || name.starts_with("gatekeeper_internal_") {
            e.invalid(at.field("name"), name, "Gatekeeper defines this variable; choose another name");
        }
    }
}

impl CelRuns {
    pub fn objections(
        &mut self,
        review: &ObjectReview,
        (template, source): (&StoredObject, &Node),
        parameters: Option<&Node>,
    ) -> Vec<Violation> {
        let mut spare = None;
        let programs = Programs::kept_with(template, target(), &mut spare, || compile(source));
        let failures = self.0.get_or_insert_with(|| Budget::new(target())).spend(|meter| {
            let failures = meter.work(programs.steps).map(|()| failures(programs, review, parameters, meter));
            failures.ok().filter(|_| !meter.is_worn_out())
        });
        let Some(failures) = failures else { return vec![Violation::unknown(WORN_OUT)] };
        let objection = |(at, outcome): (FieldPath, Result<String, Failure>)| match outcome {
            Ok(message) => Some(Violation { at, message: Some(message), doubt: None }),
            Err(Failure::Error(_)) if source.text_of("failurePolicy") == "Ignore" => None,
            Err(Failure::Error(why)) => Some(Violation { at, message: Some(why.into()), doubt: None }),
            Err(unknown) => Some(Violation { at, ..Violation::unknown(unknown) }),
        };
        failures.into_iter().filter_map(objection).collect()
    }
}

/// For each validation that does not hold, where it looked, and its message or why it has no answer.
fn failures(
    programs: &Programs<TemplateChecks>,
    review: &ObjectReview,
    parameters: Option<&Node>,
    meter: &mut Meter,
) -> Vec<(FieldPath, Result<String, Failure>)> {
    let activation = Activation::new(&review.input, parameters, &programs.variables);
    let mut undecided = None;
    for (written, condition) in programs.body.conditions.iter().zip(&programs.conditions) {
        match activation.test(condition, meter) {
            Ok(true) => {}
            Ok(false) => return Vec::new(),
            Err(failure) => undecided = Some(failure_of(&written.expression, failure)),
        }
    }
    let tested = programs.body.validations.iter().filter(|_| undecided.is_none());
    let outcomes = tested.map(|validation| (validation, activation.test(&validation.1, meter)));
    let failed = Vec::from_iter(outcomes.filter(|(_, outcome)| !matches!(outcome, Ok(true))));
    if let Some(failure) = undecided.or(activation.is_over_budget().then_some(OVER_BUDGET)) {
        return vec![(FieldPath::default(), Err(failure))];
    }
    let mut failures = Vec::new();
    for ((written, program, message), outcome) in failed {
        let computed = message.as_ref().filter(|_| outcome.is_ok()).and_then(|it| message_in(&activation, it, meter));
        // A message that is worked out names the item at fault, where the run has gone on through the others.
        let named = computed.as_ref().zip(review.input.object().ok()).filter(|(_, it)| meter.scan(it.weight()).is_ok());
        let at = named.map(|(message, object)| mentioned_field(message, object)).filter(|at| !at.is_empty());
        let at = at.unwrap_or_else(|| activation.traced().locate(program, meter));
        let outcome = outcome.map_err(|failure| failure_of(&written.expression, failure));
        failures.push((at, outcome.map(|_| computed.unwrap_or_else(|| plain_message(written)))));
    }
    failures
}
