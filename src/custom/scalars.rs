//! The checks of a value that do not look inside it: its type, its choices, and the limits of a string.

use super::{
    Schema, Type,
    inspection::{or_no_field, quotable},
    numbers::truncate,
    schema::PatternCheck,
    sorted,
    values::ValueChecker,
};
use crate::{
    field::{ErrorType, Format, Path},
    manifest::{Node, Value},
    model::Viewed,
    pattern::Matcher,
};

/// How many bytes of text count as a step, for each step that a byte can take.
const BYTES_PER_STEP: usize = 16;
/// A longer match is not run again to guess at the slip.
const MAX_GUESSING_STEPS: usize = 10_000;

impl ValueChecker<'_> {
    pub fn format_of<'s>(&self, schema: &'s Schema) -> Option<&'s Format> {
        if self.is_default { schema.formats.in_defaults.as_ref() } else { schema.formats.in_objects.as_ref() }
    }

    /// Whether `type` or `format` limits the type of a value.
    pub fn has_type(&self, schema: &Schema) -> bool {
        schema.r#type != Type::Any || schema.int_or_string || self.format_of(schema).is_some()
    }

    /// Tells whether the type is right.
    pub fn check_type(&mut self, at: Path, schema: &Schema, node: &Node) -> bool {
        // When it checks a default, the server forgets `x-kubernetes-int-or-string` but minds an unknown format.
        let int_or_string = schema.int_or_string && !self.is_default;
        let is = |wanted| {
            if int_or_string { matches!(wanted, Type::Integer | Type::String) } else { schema.r#type == wanted }
        };
        let is_untyped = is(Type::Any);
        let has_format = self.format_of(schema).is_some() || self.is_default && !schema.format.is_empty();
        let fits = match node.value {
            Value::Null => schema.nullable || is_untyped,
            _ if is_untyped && !has_format => true,
            // A format takes the place of the type, and only a string is then checked against it.
            Value::String(_) | Value::List(_) if has_format && !is(Type::Integer) && !is(Type::Number) => true,
            Value::Bool(_) => is(Type::Boolean),
            Value::Int(_) => is(Type::Integer) || is(Type::Number),
            Value::Float(number) => is(Type::Number) || is(Type::Integer) && self.is_nearly_whole(number),
            Value::String(_) => is(Type::String),
            Value::List(_) => is(Type::Array),
            Value::Map(_) => is(Type::Object),
        };
        if !fits {
            let wanted = if int_or_string { "a whole number or a string" } else { schema.r#type.in_words() };
            self.fault(at, ErrorType::TypeInvalid, quotable(node), node.type_mismatch(wanted));
        }
        fits
    }

    pub fn check_choices(&mut self, at: Path, schema: &Schema, node: &Node) {
        let choices = &schema.choices;
        let steps = || choices.len().saturating_mul(1 + node.weight() / (4 * BYTES_PER_STEP));
        if choices.is_empty() || !self.steps.take(steps()) || choices.iter().any(|choice| is_choice(node, choice)) {
            return;
        }
        self.report(|e| match (node.as_str(), choices.iter().map(Node::as_str).collect::<Option<Vec<_>>>()) {
            (Some(text), Some(words)) => e.not_supported(or_no_field(at), text, &words),
            _ => {
                let why = std::fmt::from_fn(|f| write!(f, "use one of {}", choices.view().to_json()));
                e.add(or_no_field(at), ErrorType::NotSupported, quotable(node), &why);
            }
        });
    }

    /// Of the length and the pattern, the server reports only the first fault.
    pub fn check_string(&mut self, at: Path, schema: &Schema, text: &str) {
        if !self.steps.take(text.len() / BYTES_PER_STEP) {
            return;
        }
        let length = text.chars().count();
        if let Some(max) = schema.length.unmet_max(length) {
            let why = format_args!("is {length} characters long; shorten it to {max} or fewer");
            self.fault(at, ErrorType::TooLong, None, why);
        } else if let Some(min) = schema.length.unmet_min(length) {
            let why = format_args!("is {length} characters long; use {min} or more");
            self.fault(at, ErrorType::Invalid, Some(&text), why);
        } else {
            self.check_pattern(at, &schema.pattern, text);
        }
        if let Some(format) = self.format_of(schema)
            && self.steps.take(text.len())
            && !format.accepts(text)
        {
            self.fault(at, ErrorType::TypeInvalid, Some(&text), format.explain(text));
        }
    }

    fn check_pattern(&mut self, at: Path, check: &PatternCheck, text: &str) {
        let pattern = match check {
            PatternCheck::Unset => return,
            PatternCheck::Malformed(why) => return self.unchecked_pattern(at, why),
            PatternCheck::Matching(pattern) => pattern,
        };
        let steps = text.len().saturating_mul(pattern.steps()) / BYTES_PER_STEP;
        if !self.steps.take(steps) {
            return;
        }
        match self.matcher.is_match(pattern, text) {
            Some(true) => {}
            Some(false) => {
                let why = std::fmt::from_fn(|f| {
                    let is_quick = steps <= MAX_GUESSING_STEPS && text.is_ascii();
                    let fits = |text: &str| is_quick && Matcher::default().is_match(pattern, text) == Some(true);
                    let advice = match text {
                        _ if fits(text.trim()) => "remove the white space around it, to fit",
                        _ if fits(&text.to_ascii_lowercase()) => "write it in lower case, to fit",
                        _ => "make it fit",
                    };
                    write!(f, "{advice} the pattern `{}`", pattern.source())
                });
                self.fault(at, ErrorType::Invalid, Some(&text), why);
            }
            None => self.unchecked_pattern(at, "it is too large"),
        }
    }

    fn unchecked_pattern(&mut self, at: Path, why: &str) {
        let why = format_args!("its pattern was not checked, so the API server may still object: {why}");
        self.warnings.add(at, "unchecked-pattern", why);
    }
}

/// The server converts a number to the type of each choice before it compares them. Null is never a choice.
fn is_choice(node: &Node, choice: &Node) -> bool {
    match (&node.value, &choice.value) {
        (Value::Null, _) => false,
        (Value::Float(number), Value::Int(choice)) => truncate(*number) == *choice,
        (Value::Int(code), Value::String(choice)) => choice
            .chars()
            .eq([u32::try_from(*code).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)]),
        _ => sorted::equal(node, choice),
    }
}
