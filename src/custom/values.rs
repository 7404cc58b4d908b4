//! Checks a value against the OpenAPI keywords of its schema.

use std::fmt::{self, Display};

use super::{
    Additional, Bounds, Inspection, Past, Schema,
    inspection::{Steps, or_no_field},
    past::OldItems,
    schema::Combinations,
    sorted,
};
use crate::{
    field::{ErrorType, Errors, Path, Warnings},
    manifest::{Node, Value},
    model::Viewed,
    pattern::Matcher,
};

impl Inspection {
    pub fn check_values(&mut self, at: Path, schema: &Schema, node: &Node, past: Past) {
        self.checker(at, node, false).value(at, schema, node, past);
    }

    /// The same for the `default` of a schema.
    pub fn check_default(&mut self, at: Path, schema: &Schema, default: &Node) {
        self.checker(at, default, true).value(at, schema, default, Past::default());
    }

    fn checker<'a>(&'a mut self, start: Path<'a>, whole: &'a Node, is_default: bool) -> ValueChecker<'a> {
        let (errors, warnings) = (Some(&mut self.decoder.errors), &mut self.decoder.warnings);
        ValueChecker {
            errors,
            warnings,
            steps: &mut self.steps,
            matcher: &mut self.matcher,
            start,
            whole,
            is_default,
            tally: Tally::default(),
        }
    }
}

pub(super) struct ValueChecker<'a> {
    /// `None` while an alternative is only tried.
    errors: Option<&'a mut Errors>,
    pub warnings: &'a mut Warnings,
    pub steps: &'a mut Steps,
    pub matcher: &'a mut Matcher,
    /// The server reports some faults here, wherever they are.
    start: Path<'a>,
    /// The value at `start`.
    whole: &'a Node<'a>,
    pub is_default: bool,
    tally: Tally,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    faults: usize,
    /// Grows with the checks that applied. When no alternative fits, the server reports the errors of the one that
    /// scores highest, so the weights here follow its own.
    score: usize,
}

impl ValueChecker<'_> {
    #[cold]
    pub fn report(&mut self, report: impl FnOnce(&mut Errors)) {
        self.tally.faults += 1;
        if let Some(errors) = &mut self.errors {
            report(errors);
        }
    }

    pub fn fault(&mut self, at: Path, error_type: ErrorType, value: Option<&dyn Viewed>, why: impl Display) {
        self.report(|e| e.add(or_no_field(at), error_type, value, &why));
    }

    fn value(&mut self, at: Path, schema: &Schema, node: &Node, past: Past) {
        if past.is_unchanged || !self.steps.take(1) {
            return;
        }
        let has_right_type = self.check_type(at, schema, node);
        self.check_choices(at, schema, node);
        self.tally.score += usize::from(has_right_type);
        if node.is_null() {
            return;
        }
        self.tally.score += if self.has_type(schema) { 5 } else { 3 };
        if let Some(combinations) = &schema.combinations {
            self.combinations(at, combinations, node);
        }
        self.tally.score += match &node.value {
            Value::String(text) => {
                self.check_string(at, schema, text);
                1 + usize::from(self.format_of(schema).is_some())
            }
            Value::Int(_) | Value::Float(_) => {
                self.check_number(at, schema, node);
                2
            }
            Value::List(items) => {
                self.list(at, schema, items, past);
                2
            }
            Value::Map(_) => {
                self.map(at, schema, node, past);
                1
            }
            Value::Null | Value::Bool(_) => 0,
        };
    }

    fn list(&mut self, at: Path, schema: &Schema, items: &[Node], past: Past) {
        self.count(at, items.len(), schema.item_count, "items");
        let Some(inner) = &schema.items else { return };
        let old_items = OldItems::new(schema, past.old);
        // When the check starts at a list, the server spells its items like `default.[0]`.
        let list = if std::ptr::eq(self.whole.items(), items) { at.field("") } else { at };
        for (at, item) in list.each(items) {
            self.value(at, inner, item, past.step(inner, item, old_items.of(item)));
        }
    }

    fn map(&mut self, at: Path, schema: &Schema, node: &Node, past: Past) {
        if !self.steps.take(node.entries().len() + schema.required.len()) {
            return;
        }
        self.count(at, node.entries().len(), schema.property_count, "keys");
        for name in schema.required.iter().filter(|name| sorted::member(node, name).is_none()) {
            self.fault(at.member(name), ErrorType::Required, None, "is missing; give it a value");
        }
        for entry in node.entries() {
            let (key, node) = (&*entry.key, &entry.node);
            match schema.member(key) {
                Some(inner) => self.value(at.member(key), inner, node, past.member(key, inner, node)),
                None if matches!(schema.additional_properties, Additional::Refused) => {
                    self.fault(at, ErrorType::Invalid, Some(&key), "this map takes no such key; remove it");
                }
                None => {}
            }
        }
    }

    fn count(&mut self, at: Path, count: usize, bounds: Bounds, things: &str) {
        if let Some(min) = bounds.unmet_min(count) {
            self.fault(at, ErrorType::Invalid, None, format_args!("has {count} {things}; give it {min} or more"));
        }
        if let Some(max) = bounds.unmet_max(count) {
            self.fault(at, ErrorType::TooMany, None, format_args!("has {count} {things}; keep {max} or fewer"));
        }
    }

    /// Nothing inside a combination is ratcheted on its own.
    fn combinations(&mut self, at: Path, combinations: &Combinations, node: &Node) {
        let Combinations { all_of, any_of, one_of, not } = combinations;
        if !any_of.is_empty() && self.fitting(at, any_of, node, 1) == 0 {
            self.unplaced_fault(at, format_args!("fits none of its allowed forms{}", needs(any_of)));
        }
        match self.fitting(at, one_of, node, usize::MAX) {
            0 if one_of.is_empty() => {}
            0 => self.unplaced_fault(at, format_args!("fits none of its allowed forms{}", needs(one_of))),
            1 => {}
            count => self.unplaced_fault(at, format_args!("fits {count} forms but may fit one{}", needs(one_of))),
        }
        let faults = self.tally.faults;
        all_of.iter().for_each(|schema| self.value(at, schema, node, Past::default()));
        if self.tally.faults > faults {
            self.unplaced_fault(at, "fails a part of the `allOf` in its schema; mend the errors beside this one");
        }
        if not.as_ref().is_some_and(|schema| self.try_out(at, schema, node).faults == 0) {
            self.unplaced_fault(at, "has a form that the `not` in its schema rules out");
        }
    }

    /// How many alternatives fit, up to `enough`. If none does, the faults of the closest are reported.
    fn fitting(&mut self, at: Path, alternatives: &[Schema], node: &Node, enough: usize) -> usize {
        let (mut fitting, mut score) = (0, 0);
        let mut closest = None;
        for schema in alternatives {
            if fitting == enough || !self.steps.take(0) {
                break;
            }
            let tally = self.try_out(at, schema, node);
            if fitting == 0 && (tally.faults == 0 || closest.is_none() || tally.score > score) {
                (closest, score) = (Some(schema), tally.score);
            }
            fitting += usize::from(tally.faults == 0);
        }
        match closest {
            Some(schema) if fitting == 0 && self.errors.is_some() => self.value(at, schema, node, Past::default()),
            _ if fitting <= 1 => self.tally.score += score,
            _ => {}
        }
        fitting
    }

    fn try_out(&mut self, at: Path, schema: &Schema, node: &Node) -> Tally {
        let (errors, tally) = (self.errors.take(), std::mem::take(&mut self.tally));
        self.value(at, schema, node, Past::default());
        self.errors = errors;
        std::mem::replace(&mut self.tally, tally)
    }

    /// An error that the server reports at the start, with the path in its text.
    pub fn unplaced_fault(&mut self, at: Path, why: impl Display) {
        let subject = if matches!(at, Path::Root("")) { Path::Root("the object") } else { at };
        self.fault(self.start, ErrorType::Invalid, None, format_args!("{subject} {why}"));
    }
}

/// Names the members that set alternatives apart, since most differ only in what they require.
fn needs(alternatives: &[Schema]) -> impl Display {
    fmt::from_fn(move |f| {
        let distinct = alternatives.iter().filter(|schema| !schema.required.is_empty());
        for (index, schema) in distinct.enumerate() {
            write!(f, "{} {}", if index == 0 { "; choose" } else { " or" }, schema.required.join(" with "))?;
        }
        Ok(())
    })
}

impl Bounds {
    pub(super) fn unmet_min(self, count: usize) -> Option<i64> {
        self.min.filter(|min| usize::try_from(*min).is_ok_and(|min| count < min))
    }

    pub(super) fn unmet_max(self, count: usize) -> Option<i64> {
        self.max.filter(|max| !usize::try_from(*max).is_ok_and(|max| count <= max))
    }
}
