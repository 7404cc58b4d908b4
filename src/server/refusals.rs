//! Who was refused, and by what: the metrics of refusals, and `--decision-log`.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
    time::SystemTime,
};

use metrics::Counter;
use serde::Serialize;

use super::{
    Shared, StartError,
    caller::{Caller, cut_short},
    clusters::NamedCluster,
    telemetry::LineQueue,
};
use crate::{Engine, ObjectReference, Operation, engine::Objection};

const MAX_OBJECTIONS_IN_LINE: usize = 20;

/// The `plugin` of a refusal by `--refuse-unjudged`, whose `rule` is the reason.
pub const UNJUDGED: &str = "unjudged";

/// The `rule` of a policy that a call has brought with it.
const CALLERS_RULE: &str = "other";

/// An object or a request that is refused, or would have been.
pub struct RefusalRecord<'a> {
    pub cluster: &'static NamedCluster,
    /// With the number of its revision.
    pub engine: Option<(&'a Engine, u32)>,
    pub subject: Option<(&'a ObjectReference, Operation)>,
    /// Empty if the call does not say.
    pub user: &'a str,
    /// The request has passed with a warning.
    pub is_waived: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    time: String,
    decision: &'static str,
    cluster: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    state_revision: Option<u32>,
    #[serde(flatten)]
    caller: &'a Caller,
    #[serde(skip_serializing_if = "str::is_empty")]
    user: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    operation: Option<Operation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    object: Option<&'a ObjectReference>,
    errors: Vec<Objection<'a>>,
}

impl<'a> RefusalRecord<'a> {
    /// Counts it once for each plugin and rule. `caller` is there if decisions are logged.
    pub fn file(
        &self,
        state: Shared,
        caller: Option<&Caller>,
        objections: impl Iterator<Item = Objection<'a>> + Clone,
    ) {
        for (index, objection) in objections.clone().enumerate() {
            let is_same = |other: Objection| (other.plugin, other.rule) == (objection.plugin, objection.rule);
            if !objections.clone().take(index).any(is_same) {
                let labels = (objection.plugin, self.label_of(objection));
                state.metrics.count_refusal(&self.cluster.metrics, labels, self.is_waived);
            }
        }
        if let Some((mut log, caller)) = state.decisions.as_ref().zip(caller)
            && let Ok(mut line) = serde_json::to_vec(&self.line(caller, objections))
        {
            line.push(b'\n');
            log.write_all(&line).ok();
        }
    }

    fn label_of(&self, Objection { plugin, rule, .. }: Objection<'a>) -> &'a str {
        // These two name their rules themselves.
        if rule.is_empty() || plugin == "PodSecurity" || plugin == UNJUDGED {
            return rule;
        }
        let namespace = self.subject.map_or("", |(object, _)| &object.namespace);
        self.engine.and_then(|(engine, _)| engine.rule_in_state(rule, namespace)).unwrap_or(CALLERS_RULE)
    }

    fn line<'l>(&self, caller: &'l Caller, objections: impl Iterator<Item = Objection<'a>>) -> Line<'l>
    where
        'a: 'l,
    {
        let shortened = |objection: Objection<'a>| Objection { field: cut_short(objection.field), ..objection };
        Line {
            time: humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
            decision: if self.is_waived { "waived" } else { "refused" },
            cluster: self.cluster.name,
            state_revision: self.engine.map(|(_, revision)| revision),
            caller,
            user: if self.user.is_empty() { &caller.user } else { cut_short(self.user) },
            operation: self.subject.map(|(_, operation)| operation),
            object: self.subject.map(|(object, _)| object),
            errors: objections.take(MAX_OBJECTIONS_IN_LINE).map(shortened).collect(),
        }
    }
}

/// Appends to a file, which only its owner can read if it is new. `-` is standard output.
pub fn open_log(path: &Path, dropped: Counter) -> Result<LineQueue, StartError> {
    if path == "-" {
        return Ok(LineQueue::start(io::stdout(), dropped)?);
    }
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.create(true).append(true).open(path);
    Ok(LineQueue::start(file.map_err(|cause| format!("cannot write {}: {cause}", path.display()))?, dropped)?)
}
