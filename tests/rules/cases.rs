//! Runs the data-driven cases.

use std::collections::BTreeSet;

use kubeverdict::{Outcome, Verdict};
use serde_json::Value;

use crate::support::{self, cases::Case};

#[test]
fn each_case_gets_exactly_its_errors() {
    let cases = support::cases::load();
    assert!(!cases.is_empty());
    let mut failures = Vec::new();
    for group in cases.chunk_by(|a, b| a.crds == b.crds) {
        let engine = support::engine_with(&group[0].crds);
        failures.extend(group.iter().filter_map(|case| {
            let problem = difference(case, &support::judge_as_json(&engine, case))?;
            Some(format!("{}\n    {problem}", case.name))
        }));
    }
    assert!(failures.is_empty(), "{} of {} cases fail:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

fn difference(case: &Case, verdict: &Verdict) -> Option<String> {
    let got = support::error_keys(verdict);
    let wanted: BTreeSet<_> = case.expected_errors().map(|(key, _)| key.to_owned()).collect();
    if got != wanted || (verdict.outcome == Outcome::Valid) != wanted.is_empty() {
        return Some(format!("wanted {wanted:?}, got {:?} {got:?}", verdict.outcome));
    }
    let says = |key: &str, words: &str| {
        let mut errors = verdict.errors.iter();
        errors.any(|error| format!("{} {:?}", error.field, error.error_type) == key && error.detail.contains(words))
    };
    if let Some((key, words)) = case.expected_errors().find(|(key, words)| !says(key, words)) {
        return Some(format!("{key} does not say {words:?}: {:?}", verdict.errors));
    }
    let warnings: BTreeSet<_> =
        verdict.warnings.iter().map(|warning| format!("{} {}", warning.field, warning.code)).collect();
    if case.warnings.as_ref().is_some_and(|wanted| warnings != wanted.iter().cloned().collect()) {
        return Some(format!("wanted the warnings {:?}, got {warnings:?}", case.warnings));
    }
    let normalized = serde_json::from_str(verdict.normalized.as_deref().unwrap_or("null")).unwrap();
    let part = case.contains.as_ref().filter(|part| !holds(&normalized, part))?;
    Some(format!("{part} is not in {normalized}"))
}

/// `null` in `part` demands that a member is absent.
fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(_), Value::Object(part)) => part.iter().all(|(key, value)| holds(&whole[key], value)),
        (Value::Array(whole), Value::Array(part)) => {
            whole.len() == part.len() && whole.iter().zip(part).all(|(whole, part)| holds(whole, part))
        }
        _ => whole == part,
    }
}
