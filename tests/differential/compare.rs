//! What it means for a verdict to agree with the server's, and the count of those that do.

use std::{collections::BTreeSet, fmt};

use kubeverdict::{Engine, Input, Outcome, Verdict};
use serde_json::{Value, json};

use crate::{
    apiserver::{Answer, SERVICE_CIDR},
    support,
};

/// Members that the server draws at random, reads off the clock or takes from the caller's credentials.
const UNPREDICTABLE: &[&str] = &[
    "/status",
    "/metadata/name",
    "/metadata/uid",
    "/metadata/resourceVersion",
    "/metadata/generation",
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
const MAX_SHOWN: usize = 60;

/// Our verdict, for a cluster set up as the reference is.
pub fn ours(engine: &Engine, object: &Value, old: Option<&Value>) -> Verdict {
    let options =
        support::options(&json!({"cluster": {"serviceCidrs": [SERVICE_CIDR], "usedClusterIps": ["10.96.0.1"]}}));
    let text = object.to_string();
    let verdict = match old {
        Some(old) => engine.validate_update(Input::Manifest(&text), Input::Manifest(&old.to_string()), "", &options),
        None => engine.validate(Input::Manifest(&text), &options),
    };
    verdict.unwrap()
}

#[derive(Default)]
pub struct Tally {
    pub compared: usize,
    pub same_outcome: usize,
    pub exact: usize,
    refused: usize,
    false_accepts: usize,
    /// Valid objects that either side warned about, and that both did.
    warned: (usize, usize),
    without_verdict: usize,
}

impl Tally {
    /// Counts one comparison, and prints it if it differs.
    pub fn count(&mut self, label: &str, theirs: Option<Answer>, ours: &Verdict) {
        let Some(theirs) = theirs else { return self.without_verdict += 1 };
        let (they_accept, we_accept) = (theirs.code < 300, ours.outcome == Outcome::Valid);
        let differences = match (they_accept, we_accept) {
            (true, true) => {
                missing_values(&theirs.body, &serde_json::from_str(ours.normalized.as_ref().unwrap()).unwrap(), "")
            }
            _ => error_differences(&theirs, ours),
        };
        let is_exact = they_accept == we_accept && differences.is_empty();
        self.compared += 1;
        self.refused += usize::from(!they_accept);
        self.same_outcome += usize::from(they_accept == we_accept);
        self.false_accepts += usize::from(we_accept && !they_accept);
        self.exact += usize::from(is_exact);
        if they_accept && we_accept {
            self.warned.0 += usize::from(theirs.has_warnings || !ours.warnings.is_empty());
            self.warned.1 += usize::from(theirs.has_warnings && !ours.warnings.is_empty());
        }
        if !is_exact && self.compared - self.exact <= MAX_SHOWN {
            println!("{differences:?}\n  server: {:.400}\n  {label:.4000}\n", theirs.body["message"].to_string());
        }
    }

    pub fn share(&self, count: usize) -> f64 {
        100.0 * count as f64 / self.compared as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { compared, same_outcome, exact, refused, false_accepts, warned: (either, both), without_verdict } =
            *self;
        let false_rejects = compared - same_outcome - false_accepts;
        write!(
            f,
            "{compared} compared ({refused} refused by the server, {without_verdict} more without its verdict); "
        )?;
        write!(f, "outcome {:.3}%, exact {:.3}%; ", self.share(same_outcome), self.share(exact))?;
        write!(f, "{false_accepts} false accepts, {false_rejects} false rejects; both warn on {both} of {either}")
    }
}

fn error_differences(theirs: &Answer, ours: &Verdict) -> Vec<String> {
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

/// The values of the server's stored object that our normalized one lacks.
fn missing_values(theirs: &Value, ours: &Value, pointer: &str) -> Vec<String> {
    let is_zero = theirs.is_null() || *theirs == false || *theirs == 0 || *theirs == "" || *theirs == "0";
    match theirs {
        _ if UNPREDICTABLE.iter().any(|end| pointer.ends_with(end)) => Vec::new(),
        Value::Object(members) => members
            .iter()
            .flat_map(|(key, value)| missing_values(value, &ours[key], &format!("{pointer}/{key}")))
            .collect(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(at, item)| missing_values(item, &ours[at], &format!("{pointer}/{at}")))
            .collect(),
        _ if theirs == ours || (is_zero && ours.is_null()) => Vec::new(),
        _ if theirs.is_number() && theirs.as_f64() == ours.as_f64() => Vec::new(),
        _ => vec![format!("{pointer} is {ours:.80}, not {theirs:.80}")],
    }
}
