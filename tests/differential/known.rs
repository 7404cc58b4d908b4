//! The differences from the server that are known. Any other fails the test.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

use crate::{
    apiserver::{Answer, Setup},
    compare::Probe,
    support::cases::{self, Case},
    tally::Tally,
};

/// An entry of `known.yaml`, which explains the members.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Known {
    why: String,
    example: Value,
    kind: Pattern,
    difference: Pattern,
    release: Option<Pattern>,
    object: Option<Pattern>,
    old: Option<Pattern>,
    server: Option<Pattern>,
}

struct Pattern(Regex);

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Regex::new(&String::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| serde_yaml_ng::from_str(include_str!("known.yaml")).unwrap());

fn allows(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern.as_ref().is_none_or(|pattern| pattern.0.is_match(text))
}

/// The `why` of each entry that covers a difference.
pub fn reasons(probe: &Probe, theirs: &Answer, difference: &str) -> Vec<&'static str> {
    let covering = KNOWN.iter().filter(|known| {
        known.kind.0.is_match(probe.object["kind"].as_str().unwrap_or(""))
            && known.difference.0.is_match(difference)
            && allows(&known.release, probe.release)
            && allows(&known.object, &probe.object.to_string())
            && allows(&known.old, &probe.old.map(ToString::to_string).unwrap_or_default())
            && allows(&known.server, theirs.body["message"].as_str().unwrap_or(""))
    });
    covering.map(|known| &*known.why).collect()
}

/// What is wrong with the entries for this server. `replay` gives `None` for an example that is another test's to send.
pub fn stale_entries(setup: &Setup, replay: impl Fn(Case) -> Option<Tally>) -> Vec<String> {
    let fault = |known: &Known| {
        let tally = replay(known.case().with_options(&setup.options()))?;
        let stale = || "its example no longer shows the difference; remove the entry, or narrow its release".into();
        let fault = tally.failure().or_else(|| (!tally.reasons.contains(&*known.why)).then(stale))?;
        Some(format!("{setup}, known.yaml: {:?}: {fault}", known.why))
    };
    KNOWN.iter().filter(|known| allows(&known.release, &setup.release)).filter_map(fault).collect()
}

impl Known {
    fn case(&self) -> Case {
        cases::single("known.yaml", &self.why, self.example.clone())
    }
}

#[test]
fn each_entry_has_an_example_of_its_kind() {
    assert!(!KNOWN.is_empty());
    for known in KNOWN.iter() {
        assert!(known.kind.0.is_match(known.case().object["kind"].as_str().unwrap()), "{}", known.why);
    }
}
