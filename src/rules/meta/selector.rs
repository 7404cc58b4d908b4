//! Label selectors: their rules, and what they select.

use super::labels;
use crate::{
    model::meta_v1::{LabelSelector, LabelSelectorRequirement},
    rules::prelude::*,
};

pub const OPERATORS: &[&str] = &["In", "NotIn", "Exists", "DoesNotExist"];

/// What the `values` of an expression may be.
#[derive(Clone, Copy, PartialEq)]
pub enum SelectorValues {
    LabelValues,
    /// Allowed where the old object already has such a value.
    Any,
}

impl SelectorValues {
    /// What an update may hold, given the stored selector.
    pub fn tolerated_after(old: Option<&LabelSelector>) -> Self {
        if old.is_none_or(LabelSelector::is_usable) { Self::LabelValues } else { Self::Any }
    }
}

pub fn selector(e: &mut Errors, at: Path, selector: &LabelSelector) {
    selector_with(e, at, selector, SelectorValues::LabelValues);
}

pub fn selector_with(e: &mut Errors, at: Path, selector: &LabelSelector, allowed: SelectorValues) {
    labels(e, at.field("matchLabels"), &selector.match_labels);
    for (at, requirement) in at.field("matchExpressions").each(&selector.match_expressions) {
        let LabelSelectorRequirement { key, operator, values } = requirement;
        SelectorRequirement { key, operator, values }.validate(e, at, OPERATORS, allowed);
    }
}

/// An item of `matchExpressions`, in a selector of labels or of nodes.
pub struct SelectorRequirement<'a> {
    pub key: &'a str,
    pub operator: &'a str,
    pub values: &'a [String],
}

impl SelectorRequirement<'_> {
    pub fn validate(self, e: &mut Errors, at: Path, operators: &[&str], allowed: SelectorValues) {
        let Self { key, operator, values } = self;
        match operator {
            _ if !e.among(at.field("operator"), operator, operators) => {}
            "In" | "NotIn" if values.is_empty() => {
                e.required(at.field("values"), format_args!("the operator {operator} needs at least one value"));
            }
            "Exists" | "DoesNotExist" if !values.is_empty() => {
                e.forbidden(at.field("values"), format_args!("the operator {operator} takes no values; remove them"));
            }
            "Gt" | "Lt" if values.len() != 1 => {
                e.required(at.field("values"), format_args!("the operator {operator} needs exactly one value"));
            }
            _ => {}
        }
        e.format(at.field("key"), key, &QUALIFIED_NAME);
        if allowed == SelectorValues::LabelValues {
            for (at, value) in at.field("values").each(values) {
                e.format(at, value, &LABEL_VALUE);
            }
        }
    }
}

impl LabelSelector {
    /// An empty selector selects everything.
    pub fn is_empty(&self) -> bool {
        self.match_labels.is_empty() && self.match_expressions.is_empty()
    }

    /// Whether it has no error, so that the server can match labels against it.
    pub fn is_usable(&self) -> bool {
        Errors::passes_in_any_release(|e| selector(e, Root(""), self))
    }

    pub fn selects(&self, labels: &Map<String>) -> bool {
        self.selects_by(|key| labels.get(key).map(String::as_str))
    }

    /// The same as `selects`, for labels that are in no map.
    pub fn selects_by<'a>(&self, label: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.match_labels.iter().all(|(key, value)| label(key) == Some(value))
            && self.match_expressions.iter().all(|requirement| {
                let value = label(&requirement.key);
                let is_listed = value.is_some_and(|value| requirement.values.iter().any(|listed| listed == value));
                match requirement.operator.as_str() {
                    "In" => is_listed,
                    "NotIn" => !is_listed,
                    "Exists" => value.is_some(),
                    _ => value.is_none(),
                }
            })
    }
}
