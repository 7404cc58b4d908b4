//! `x-kubernetes-validations`.

use std::{cell::LazyCell, collections::HashSet, fmt::Display};

use super::{Props, Version, any_in, change_each, costs::Costs};
use crate::{
    cel::CompileError,
    custom::{Expression, Rule, Schema},
    field::ErrorType,
    model::apiextensions_v1::ValidationRule,
    rules::prelude::*,
};

const VALIDATIONS: &str = "x-kubernetes-validations";
const REASONS: &[&str] = &["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];

/// The rules and message expressions of all versions.
pub fn expressions(versions: &[Version]) -> HashSet<String> {
    let mut all = HashSet::new();
    for root in versions.iter().filter_map(Version::props) {
        root.each(Root(""), &mut |_, props| {
            let rules = props.x_kubernetes_validations.iter();
            all.extend(rules.flat_map(|rule| [rule.rule.clone(), rule.message_expression.clone()]));
        });
    }
    all
}

/// `optionalOldSelf` came with ratcheting, and is behind its gate.
pub fn drop_optional_old_self(versions: &mut [Version], old: &[Version], target: Target) {
    let uses_it = |props: &Props| props.x_kubernetes_validations.iter().any(|rule| rule.optional_old_self.is_some());
    if !target.has(Feature::CRDValidationRatcheting) && !any_in(old, uses_it) {
        change_each(versions, |props| {
            props.x_kubernetes_validations.iter_mut().for_each(|rule| rule.optional_old_self = None)
        });
    }
}

pub fn validate(e: &mut Errors, at: Path, props: &Props, compiled: Option<&Schema>) {
    let list = at.field(VALIDATIONS);
    list.each(&props.x_kubernetes_validations).for_each(|(at, rule)| texts(e, at, rule));

    let can_follow_paths = LazyCell::new(|| !props.any(&Props::has_no_structural_form));
    for (at, rule) in list.each(compiled.map_or(&[], |schema| &schema.rules)) {
        let path = &rule.written.field_path;
        if !path.is_empty() && rule.field_path.is_none() && *can_follow_paths {
            e.invalid(at.field("fieldPath"), path, "name a field below this schema, as in \".limits['a.b']\"");
        }
    }
}

fn texts(e: &mut Errors, at: Path, rule: &ValidationRule) {
    let is_blank = |text: &str| !text.is_empty() && text.trim().is_empty();
    let has_lines = |text: &str| text.contains(['\n', '\r']);
    const ONE_LINE: &str = "write one line of text, or leave it out";
    if rule.rule.trim().is_empty() {
        e.required(at.field("rule"), "write a CEL expression, such as \"self.min <= self.max\"");
    } else if is_blank(&rule.message) || has_lines(rule.message.trim()) {
        e.invalid(at.field("message"), &rule.message, ONE_LINE);
    } else if has_lines(rule.rule.trim()) && rule.message.is_empty() {
        e.required(at.field("message"), "a rule of several lines needs a message");
    }
    if is_blank(&rule.message_expression) {
        e.required(at.field("messageExpression"), "write a CEL expression, or leave it out");
    }
    if let Some(reason) = &rule.reason {
        e.one_of(at.field("reason"), reason, REASONS);
    }
    if is_blank(&rule.field_path) || has_lines(&rule.field_path) {
        e.invalid(at.field("fieldPath"), &rule.field_path, ONE_LINE);
    }
}

/// `is_unpaired` inside a list whose items have no old selves.
pub fn check_programs(e: &mut Errors, at: Path, schema: &Schema, is_unpaired: bool) {
    if !schema.rules.is_empty() && !schema.extent.is_visible() {
        let why = "rules cannot read a value without a type, nor a list or map of such; give it a type";
        return e.add(at.field(VALIDATIONS), ErrorType::Internal, None, &why);
    }
    for (at, rule @ Rule { written, program, message, .. }) in at.field(VALIDATIONS).each(&schema.rules) {
        // The server gets to the message only once the rule compiles.
        match (refusal(program), message.as_ref().and_then(refusal)) {
            (Some(why), _) => e.invalid(at.field("rule"), &written.rule, why),
            (None, Some(why)) => e.invalid(at.field("messageExpression"), &written.message_expression, why),
            (None, None) => {}
        }
        let uses_old_self = match program {
            // What follows from its text is refused whether or not the server can compile it.
            Err(CompileError::Unsupported(_)) => rule.names_old_self(),
            _ => accepted(program).is_some_and(|program| program.uses_old_self),
        };
        if uses_old_self && is_unpaired {
            let why =
                "oldSelf works only inside lists with `x-kubernetes-list-type: map`; move the rule up to the list";
            e.invalid(at.field("rule"), &written.rule, why);
        }
        if let Some(optional) = written.optional_old_self.filter(|_| !uses_old_self) {
            e.invalid(at.field("optionalOldSelf"), optional, "remove it, unless the rule compiles and uses oldSelf");
        }
    }
}

/// A rule counts for each occurrence of its value, and its message only once.
pub fn add_costs(e: &mut Errors, at: Path, schema: &Schema, occurrences: u64, costs: &mut Costs) {
    for (at, rule) in at.field(VALIDATIONS).each(&schema.rules) {
        let Some(program) = accepted(&rule.program) else { continue };
        costs.add(e, at.field("rule"), program.max_cost.saturating_mul(occurrences));
        if let Some(message) = rule.message.as_ref().and_then(accepted) {
            costs.add(e, at.field("messageExpression"), message.max_cost);
        }
    }
}

fn accepted(compiled: &Result<Expression, CompileError>) -> Option<&Expression> {
    compiled.as_ref().ok().filter(|expression| expression.too_new.is_none())
}

fn refusal(compiled: &Result<Expression, CompileError>) -> Option<&dyn Display> {
    match compiled {
        Ok(Expression { too_new: Some(why), .. }) => Some(why),
        Err(CompileError::Invalid(why)) => Some(why),
        _ => None,
    }
}
