//! The metrics of each cluster: its state, its verdicts and who refused.

use std::{sync::OnceLock, time::Duration};

use metrics::{Counter, counter, describe_counter, describe_gauge, gauge};

use crate::Outcome;

const CURRENT: &str = "kubeverdict_state_current";
const STATE_AGE: &str = "kubeverdict_state_age_seconds";
const REVISION: &str = "kubeverdict_state_revision";
const UNREADABLE_KINDS: &str = "kubeverdict_unreadable_kinds";
const VERDICTS: &str = "kubeverdict_cluster_verdicts_total";
const REFUSALS: &str = "kubeverdict_refusals_total";
const WAIVED_REFUSALS: &str = "kubeverdict_waived_refusals_total";

/// The `plugin` of an error that no plugin has found.
const VALIDATION: &str = "validation";

pub(super) fn describe() {
    describe_gauge!(CURRENT, "1 while a cluster's state is that of its source, and 0 while it is stale or unread.");
    describe_gauge!(STATE_AGE, "Seconds since a cluster's state was read. It is 0 while a watch is open.");
    describe_gauge!(REVISION, "The revision of a cluster's state, as verdicts give it.");
    describe_gauge!(UNREADABLE_KINDS, "The kinds that could not be read from a cluster.");
    describe_counter!(VERDICTS, "Verdicts, by cluster and outcome.");
    describe_counter!(REFUSALS, "Refused objects, once for each plugin and rule that objected.");
    describe_counter!(WAIVED_REFUSALS, "The same for requests that passed with a warning in place of a refusal.");
}

#[derive(Clone, Copy, PartialEq)]
pub enum StateOrigin {
    Files,
    Watch,
}

/// The `outcome` of a verdict.
#[derive(Clone, Copy, PartialEq)]
pub enum Tally {
    Valid,
    Invalid,
    Skipped,
    /// The guard found nothing, but lacked the stored object.
    Partial,
    /// The guard warned in place of refusing.
    Waived,
}

impl From<Outcome> for Tally {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Valid => Self::Valid,
            Outcome::Invalid => Self::Invalid,
            Outcome::Skipped => Self::Skipped,
        }
    }
}

impl Tally {
    pub(super) const COUNT: usize = Self::Waived as usize + 1;

    pub fn label(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Invalid => "invalid",
            Self::Skipped => "skipped",
            Self::Partial => "partial",
            Self::Waived => "waived",
        }
    }
}

pub struct ClusterMetrics {
    name: &'static str,
    origin: Option<StateOrigin>,
    verdicts: [OnceLock<Counter>; Tally::COUNT],
    /// The commonest refusal, which is looked up once.
    pub(super) invalid: Counter,
}

impl ClusterMetrics {
    pub fn new(name: &'static str, origin: Option<StateOrigin>) -> Self {
        counter!(WAIVED_REFUSALS, "cluster" => name, "plugin" => VALIDATION, "rule" => "").increment(0);
        let invalid = counter!(REFUSALS, "cluster" => name, "plugin" => VALIDATION, "rule" => "");
        Self { name, origin, verdicts: Default::default(), invalid }
    }

    pub(super) fn verdicts(&self, tally: Tally) -> &Counter {
        self.verdicts[tally as usize]
            .get_or_init(|| counter!(VERDICTS, "cluster" => self.name, "outcome" => tally.label()))
    }

    pub(super) fn count_refusal(&self, plugin: &'static str, rule: &str, is_waived: bool) {
        let (metric, plugin) =
            (if is_waived { WAIVED_REFUSALS } else { REFUSALS }, if plugin.is_empty() { VALIDATION } else { plugin });
        counter!(metric, "cluster" => self.name, "plugin" => plugin, "rule" => rule.to_owned()).increment(1);
    }

    pub fn set_state(&self, is_current: bool, age: Duration, revision: u32, unreadable_kinds: usize) {
        let source = match self.origin {
            Some(StateOrigin::Files) => "files",
            Some(StateOrigin::Watch) => "watch",
            None => return,
        };
        for (metric, value) in [
            (CURRENT, f64::from(is_current)),
            (STATE_AGE, age.as_secs() as f64),
            (REVISION, f64::from(revision)),
            (UNREADABLE_KINDS, unreadable_kinds as f64),
        ] {
            gauge!(metric, "cluster" => self.name, "source" => source).set(value);
        }
    }
}
