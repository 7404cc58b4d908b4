//! Runs the data-driven cases.

use std::collections::{BTreeMap, BTreeSet};

use kubeverdict::{Engine, KindInfo, Outcome, Release, Verdict};
use rayon::prelude::*;
use serde_json::Value;

use crate::support::{self, cases::Case, mutate, served};

#[test]
fn each_case_gets_exactly_its_errors_on_each_release() {
    let cases = [support::cases::load(), support::cases::load_updates()].concat();
    assert!(!cases.is_empty());
    let mut failures = Vec::new();
    for group in cases.chunk_by(Case::shares_engine) {
        let engine = group[0].engine();
        failures.par_extend(group.par_iter().filter_map(|case| failure(&engine, case)));
    }
    assert!(failures.is_empty(), "{} of {} cases fail:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

/// A release that lacks the case's kind or one of its fields is passed over, but some release must run it.
fn failure(engine: &Engine, case: &Case) -> Option<String> {
    let (mut has_passed, mut lacking, mut problems) = (false, None, BTreeMap::<String, Vec<String>>::new());
    for case in case.on_each_release() {
        match difference(&case, &support::judge_as_json(engine, &case)) {
            None => has_passed = true,
            Some(problem) if is_beyond_its_release(&case) => _ = lacking.get_or_insert(problem),
            Some(problem) => problems.entry(problem).or_default().extend(case.own_release().map(str::to_owned)),
        }
    }
    let lines = problems.iter().map(|(problem, releases)| format!("\n    {}: {problem}", releases.join(" ")));
    match lines.collect::<String>() {
        lines if !lines.is_empty() => Some(format!("{}{lines}", case.name)),
        _ if has_passed => None,
        _ => Some(format!("{}\n    {}", case.name, lacking.as_deref().unwrap_or("no release has these features"))),
    }
}

/// Whether the release lacks a kind or a field that the case uses without expecting to be told so.
fn is_beyond_its_release(case: &Case) -> bool {
    let release = case.own_release().unwrap();
    let expected: Vec<_> = case.expected_errors().map(|(key, _)| key).collect();
    let expects = |endings: [&str; 2]| {
        let mut all = expected.iter().copied().chain(case.warnings.iter().flatten().map(String::as_str));
        all.any(|key| endings.iter().any(|ending| key.ends_with(ending)))
    };
    [Some(&case.object), case.old.as_ref()].into_iter().flatten().any(|object| {
        let [api_version, kind] = ["apiVersion", "kind"].map(|key| object[key].as_str().unwrap_or(""));
        if !served::has_kind(release, api_version, kind) {
            return !expects(["apiVersion NotSupported", "kind NotSupported"]);
        }
        let mut lacking = mutate::written_fields(object).into_iter().filter(|it| !served::has_field(release, it));
        lacking.any(|it| {
            let name = it.json_name();
            !expects([&format!("{name} UnknownField"), &format!("{name} unknown-field")])
        })
    })
}

#[test]
fn each_release_has_the_kinds_and_fields_of_its_real_server() {
    let (engine, mut wrong) = (Engine::new(), BTreeSet::new());
    let is_current = |kind: &&KindInfo| Release::whole().any(|release| kind.releases.contains(&release.name()));
    for release in Release::whole() {
        let (name, mut messages, mut seen) = (release.name(), Vec::new(), BTreeSet::new());
        for kind in engine.kinds().filter(is_current) {
            let is_served = served::has_kind(name, &kind.api_version, &kind.kind);
            if kind.releases.contains(&name) != is_served {
                wrong.insert(format!("{} {} on {name}", kind.api_version, kind.kind));
            }
            messages.extend(mutate::message_of(kind.resource_field).filter(|_| is_served));
        }
        while let Some(message) = messages.pop() {
            for field in message.fields().filter(|field| seen.insert(field.full_name().to_owned())) {
                let is_served = served::has_field(name, &field);
                if mutate::is_in(release, &field) != is_served {
                    wrong.insert(format!("{} on {name}", field.full_name()));
                }
                messages.extend(mutate::item_kind(&field).as_message().filter(|_| is_served).cloned());
            }
        }
    }
    assert!(wrong.is_empty(), "tests/support/served.yaml disagrees about {wrong:#?}");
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
