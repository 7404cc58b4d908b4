//! Node selectors, as pods, volumes and devices use them.

use crate::{
    model::core_v1::{NodeSelector, NodeSelectorRequirement, NodeSelectorTerm},
    rules::{meta::SelectorValues, prelude::*},
};

const OPERATORS: &[&str] = &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
const MASTER: &str = "node-role.kubernetes.io/master";

/// Each with the label that took its place.
const DEPRECATED_LABELS: &[(&str, &str)] = &[
    ("beta.kubernetes.io/arch", "kubernetes.io/arch"),
    ("beta.kubernetes.io/os", "kubernetes.io/os"),
    ("beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"),
    ("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"),
    ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"),
    (MASTER, "node-role.kubernetes.io/control-plane"),
];

pub fn node_selector(e: &mut Errors, at: Path, selector: &NodeSelector, values: SelectorValues) {
    let terms = at.field("nodeSelectorTerms");
    e.not_empty(terms, &selector.node_selector_terms);
    for (at, selector_term) in terms.each(&selector.node_selector_terms) {
        term(e, at, selector_term, values);
    }
}

pub fn term(e: &mut Errors, at: Path, term: &NodeSelectorTerm, allowed: SelectorValues) {
    let allowed = if e.has(Feature::NodeSelectorValueRules) { allowed } else { SelectorValues::Any };
    for (at, requirement) in at.field("matchExpressions").each(&term.match_expressions) {
        let NodeSelectorRequirement { key, operator, values } = requirement;
        meta::SelectorRequirement { key, operator, values }.validate(e, at, OPERATORS, allowed);
    }
    for (at, requirement) in at.field("matchFields").each(&term.match_fields) {
        field_requirement(e, at, requirement);
    }
}

fn field_requirement(e: &mut Errors, at: Path, requirement: &NodeSelectorRequirement) {
    let NodeSelectorRequirement { key, operator, values } = requirement;
    if !matches!(operator.as_str(), "In" | "NotIn") {
        e.invalid(at.field("operator"), operator, "use \"In\" or \"NotIn\" to match a field");
    } else if values.len() != 1 {
        e.required(at.field("values"), "give exactly one node name; add a term for each further one");
    }
    if key != "metadata.name" {
        return e.invalid(at.field("key"), key, "use \"metadata.name\", or move a label to matchExpressions");
    }
    for (at, value) in at.field("values").each(values) {
        e.format(at, value, &DNS_SUBDOMAIN);
    }
}

/// What an update of this selector may hold: values that no label can have stay allowed once they are stored.
pub fn tolerated_values(old: Option<&NodeSelector>) -> SelectorValues {
    let terms = old.into_iter().flat_map(|old| &old.node_selector_terms);
    let mut values = terms.flat_map(|term| &term.match_expressions).flat_map(|requirement| &requirement.values);
    if values.all(|value| LABEL_VALUE.accepts(value)) { SelectorValues::LabelValues } else { SelectorValues::Any }
}

pub fn warnings(w: &mut Warnings, at: Path, selector: &NodeSelector) {
    for (at, term) in at.field("nodeSelectorTerms").each(&selector.node_selector_terms) {
        term_warnings(w, at, term);
    }
}

pub fn term_warnings(w: &mut Warnings, at: Path, term: &NodeSelectorTerm) {
    for (at, requirement) in at.field("matchExpressions").each(&term.match_expressions) {
        deprecated_label(w, at.field("key"), &requirement.key);
    }
}

/// Warns when `key` is a label that nodes are losing.
pub fn deprecated_label(w: &mut Warnings, at: Path, key: &str) {
    if let Some(successor) = successor(key).filter(|_| key != MASTER || w.has(Feature::MasterLabelDeprecated)) {
        w.add(at, "deprecated-node-label", format_args!("nodes may no longer carry this label; use {successor:?}"));
    }
}

/// The label that took the place of a deprecated one.
pub fn successor(key: &str) -> Option<&'static str> {
    DEPRECATED_LABELS.iter().find(|(deprecated, _)| *deprecated == key).map(|(_, successor)| *successor)
}
