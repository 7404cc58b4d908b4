//! What it means for a verdict to agree with the server's.

use std::{collections::BTreeSet, sync::LazyLock};

use kubeverdict::{Outcome, Verdict, Warning};
use prost_reflect::{FieldDescriptor, MessageDescriptor};
use regex::Regex;
use serde_json::Value;

use crate::{
    apiserver::Answer,
    support::{
        PROTOS,
        mutate::{item_kind, message_for},
    },
};

/// Members that the server draws at random, reads off the clock or takes from the caller's credentials.
const UNPREDICTABLE: &[&str] = &[
    "/metadata/name",
    "/metadata/uid",
    "/metadata/resourceVersion",
    "/metadata/managedFields",
    "/metadata/creationTimestamp",
    "/kubernetes.io/metadata.name",
    "controller-uid",
    "job-name",
    "/clusterIP",
    "/clusterIPs",
    "/nodePort",
    "/healthCheckNodePort",
    "/timeAdded",
    "/spec/username",
    "/spec/uid",
    "/spec/groups",
    "/spec/extra",
];
/// How the server spells "the object itself".
const NO_FIELD: [&str; 3] = ["", "<nil>", "[]"];
/// Stands in the server's answer for a value that we were not told enough to know.
pub const UNKNOWN: &str = "<unknown>";
/// The codes of warnings about what a server does not look at.
const BEYOND_THE_SERVER: &[&str] = &[
    "dependent-refused",
    "missing-reference",
    "no-room-for-surge",
    "node-refused",
    "unchecked-pattern",
    "unevaluated-rule",
    "unsafe-sysctl",
];

/// The clock readings and sentences that the server adds to a status, and we leave out.
static LEFT_TO_THE_SERVER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^/status/(lastPhaseTransitionTime|conditions/\d+/(lastTransitionTime|message))$").unwrap()
});
/// What a warning without a path looks like, and our code for it.
static WITHOUT_A_PATH: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let rows = [
        ("ValidatingAdmissionPolicy '", "policy-warning"),
        ("PodSecurity", "pod-security"),
        // It follows one of those, and names a Pod that the new level would refuse.
        ("^[a-z0-9.-]+: host namespaces", "pod-security"),
        ("^tls: ", "unusable-tls-pair"),
        ("^unrecognized format", "unknown-format"),
        (r"^annotation \S+ is deprecated", "deprecated-annotation"),
        (r"^\S+ \w+ is deprecated", "deprecated-api"),
        // The `deprecationWarning` in tests/crds/labels.yaml.
        (r"^Move to v1\.$", "deprecated-api"),
        ("^volume .* overlapping paths", "overlapping-volume-paths"),
        ("^volume .* no sources", "empty-projection"),
    ];
    rows.map(|(pattern, code)| (Regex::new(pattern).unwrap(), code)).into()
});

/// What both sides were asked.
pub struct Probe<'a> {
    pub label: &'a str,
    pub release: &'a str,
    pub object: &'a Value,
    pub old: Option<&'a Value>,
}

/// Each way in which two answers differ, as `known.yaml` matches it.
pub fn differences(theirs: &Answer, ours: &Verdict) -> Vec<String> {
    match (theirs.code < 300, ours.outcome == Outcome::Valid) {
        (true, true) => {
            let normalized = serde_json::from_str(ours.normalized.as_ref().unwrap()).unwrap();
            [value_differences(&theirs.body, &normalized), warning_differences(&theirs.warnings, &ours.warnings)]
                .concat()
        }
        (false, false) => error_differences(theirs, ours),
        _ => Some(error_differences(theirs, ours))
            .filter(|errors| !errors.is_empty())
            .unwrap_or_else(|| vec![format!("the outcome is {:?}", ours.outcome)]),
    }
}

pub fn error_differences(theirs: &Answer, ours: &Verdict) -> Vec<String> {
    let causes = theirs.body["details"]["causes"].as_array();
    if causes.is_none() && theirs.code >= 300 {
        return Vec::new(); // It could not decode the object, and names no field.
    }
    let text = |value: &'_ Value| value.as_str().unwrap_or("").to_owned();
    let mut wanted: BTreeSet<_> =
        causes.into_iter().flatten().map(|cause| (text(&cause["field"]), text(&cause["reason"]))).collect();
    let mut got: BTreeSet<_> =
        ours.errors.iter().map(|error| (error.field.clone(), error.error_type.reason().to_owned())).collect();
    // Where the server names no field we may name one, and go on where it stopped.
    if wanted.iter().any(|(field, _)| NO_FIELD.contains(&field.as_str())) {
        wanted.retain(|(field, _)| !NO_FIELD.contains(&field.as_str()));
        got.retain(|error| wanted.contains(error));
    }
    if ours.omitted_errors > 0 {
        wanted.retain(|error| got.contains(error));
    }
    let missing = wanted.difference(&got).map(|(field, reason)| format!("missing {field} {reason}"));
    missing.chain(got.difference(&wanted).map(|(field, reason)| format!("extra {field} {reason}"))).collect()
}

/// Each side's warning must have its counterpart on the other.
pub fn warning_differences(theirs: &[String], ours: &[Warning]) -> Vec<String> {
    let ours: Vec<_> = ours.iter().filter(|warning| !BEYOND_THE_SERVER.contains(&warning.code)).collect();
    let missing = theirs.iter().filter(|text| !ours.iter().any(|warning| is_about(text, warning)));
    let extra = ours.iter().filter(|warning| !theirs.iter().any(|text| is_about(text, warning)));
    let missing = missing.map(|text| format!("missing warning {text}"));
    missing.chain(extra.map(|warning| format!("extra warning {} {}", warning.field, warning.code))).collect()
}

/// A server's warning is a text. Ours must be at, above or below the path that it starts with, or have its code.
fn is_about(text: &str, warning: &Warning) -> bool {
    if let Some((_, code)) = WITHOUT_A_PATH.iter().find(|(pattern, _)| pattern.is_match(text)) {
        return warning.code == *code;
    }
    // The server spells some of these paths in a way of its own.
    let plain = |path: &str| path.trim_start_matches('.').trim_start_matches("spec.").to_lowercase();
    let (path, field) = (plain(text.split([':', ' ']).next().unwrap_or("")), plain(&warning.field));
    let leads_to = |above: &str, below: &str| {
        below
            .strip_prefix(above)
            .is_some_and(|rest| !above.is_empty() && (rest.is_empty() || rest.starts_with(['.', '['])))
    };
    leads_to(&path, &field) || leads_to(&field, &path)
}

/// The values that only one of two stored objects has, or that the two have differently.
pub fn value_differences(theirs: &Value, ours: &Value) -> Vec<String> {
    let mut found = Vec::new();
    let scale = || PROTOS.get_message_by_name("kubeverdict.autoscaling.v1.Scale").filter(|_| theirs["kind"] == "Scale");
    compare_members(theirs, ours, message_for(theirs).or_else(scale).as_ref(), "", &mut found);
    found
}

fn compare_members(
    theirs: &Value,
    ours: &Value,
    message: Option<&MessageDescriptor>,
    at: &str,
    found: &mut Vec<String>,
) {
    for key in keys(theirs, ours) {
        let field = message.and_then(|message| message.get_field_by_json_name(key));
        let (theirs, ours, at) = (&theirs[key], &ours[key], format!("{at}/{key}"));
        if UNPREDICTABLE.iter().any(|end| at.ends_with(end)) {
            continue;
        }
        match field.as_ref().filter(|field| field.is_map()) {
            Some(map) => keys(theirs, ours)
                .into_iter()
                .filter(|key| !UNPREDICTABLE.iter().any(|end| format!("/{key}").ends_with(end)))
                .for_each(|key| compare(&theirs[key], &ours[key], Some(map), &format!("{at}/{key}"), found)),
            None => compare(theirs, ours, field.as_ref(), &at, found),
        }
    }
}

fn compare(theirs: &Value, ours: &Value, field: Option<&FieldDescriptor>, at: &str, found: &mut Vec<String>) {
    let is_zero = *theirs == false || *theirs == 0 || *theirs == "" || *theirs == "0";
    // Go writes the zero of some members where we leave it out, which is the same only if unset means zero.
    let tells_zero_from_unset = |field: &FieldDescriptor| field.field_descriptor_proto().proto3_optional();
    match (theirs, ours) {
        _ if theirs == ours || *theirs == UNKNOWN => {}
        (Value::Object(_), Value::Object(_) | Value::Null) => {
            let kind = field.map(item_kind);
            compare_members(theirs, ours, kind.as_ref().and_then(|kind| kind.as_message()), at, found);
        }
        (Value::Array(theirs), Value::Array(ours)) if theirs.len() == ours.len() => {
            for (index, (theirs, ours)) in theirs.iter().zip(ours).enumerate() {
                compare(theirs, ours, field, &format!("{at}/{index}"), found);
            }
        }
        (Value::Array(items), Value::Null) | (Value::Null, Value::Array(items)) if items.is_empty() => {}
        (_, Value::Null) if is_zero && field.is_some_and(|field| !tells_zero_from_unset(field)) => {}
        (Value::String(_), Value::Null) if LEFT_TO_THE_SERVER.is_match(at) => {}
        (Value::Number(theirs), Value::Number(ours)) if theirs.as_f64() == ours.as_f64() => {}
        _ => found.push(format!("{at} is {:.80}, not {:.80}", ours.to_string(), theirs.to_string())),
    }
}

fn keys<'a>(one: &'a Value, other: &'a Value) -> BTreeSet<&'a String> {
    [one, other].into_iter().filter_map(Value::as_object).flat_map(|members| members.keys()).collect()
}

#[test]
fn a_warning_matches_only_by_its_path_or_its_code() {
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a.b}, spec: {containers: [{name: a, image: a}]}}";
    let ours = kubeverdict::Engine::new().validate(kubeverdict::Input::Manifest(pod), &Default::default()).unwrap();
    let agrees = |theirs: &str| warning_differences(&[theirs.into()], &ours.warnings).is_empty();
    assert!(agrees("metadata.name: odd") && agrees("metadata: odd"));
    assert!(!agrees("metadata.namespace: odd") && !agrees("something is odd") && !agrees("v1 Pod is deprecated"));
}
