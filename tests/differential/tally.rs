//! Counts comparisons, and shows each difference that is not a known one.

use std::{collections::BTreeSet, fmt};

use kubeverdict::{Outcome, Verdict};

use crate::{
    apiserver::Answer,
    compare::{self, Probe},
    known,
};

const MAX_SHOWN: usize = 150;

#[derive(Default)]
pub struct Tally {
    compared: usize,
    refused: usize,
    warned: usize,
    without_verdict: usize,
    false_accepts: usize,
    false_rejects: usize,
    known: usize,
    unknown: usize,
    /// The entries of `known.yaml` that covered a difference, by their `why`.
    pub reasons: BTreeSet<&'static str>,
}

impl Tally {
    pub fn count(&mut self, probe: &Probe, theirs: Option<Answer>, ours: &Verdict) {
        let Some(theirs) = theirs else { return self.without_verdict += 1 };
        let (they_accept, we_accept) = (theirs.code < 300, ours.outcome == Outcome::Valid);
        self.compared += 1;
        self.refused += usize::from(!they_accept);
        self.warned += usize::from(they_accept && !theirs.warnings.is_empty());
        self.false_accepts += usize::from(we_accept && !they_accept);
        self.false_rejects += usize::from(they_accept && !we_accept);
        let mut differences = compare::differences(&theirs, ours);
        if differences.is_empty() {
            return;
        }
        differences.retain(|difference| {
            let reasons = known::reasons(probe, &theirs, difference);
            self.reasons.extend(&reasons);
            reasons.is_empty()
        });
        if differences.is_empty() {
            return self.known += 1;
        }
        self.unknown += 1;
        if self.unknown <= MAX_SHOWN {
            println!("{} on {}: {differences:?}", probe.label, probe.release);
            println!("  server: {:.600} {:?}", theirs.body["message"].to_string(), theirs.warnings);
            println!("  object: {:.4000}", probe.object.to_string());
            probe.old.iter().for_each(|old| println!("  old: {:.4000}", old.to_string()));
        }
    }

    pub fn failure(&self) -> Option<String> {
        match (self.compared, self.unknown) {
            (0, _) => Some("nothing was compared".into()),
            (_, 0) => None,
            (_, count) => Some(format!("{count} answers differ in ways that known.yaml does not list")),
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { compared, refused, warned, without_verdict, false_accepts, false_rejects, known, unknown, .. } =
            self;
        write!(f, "{compared} compared (the server refused {refused}, warned about {warned}, ")?;
        write!(
            f,
            "and gave no verdict on {without_verdict} more); {known} differ in known ways and {unknown} in others; "
        )?;
        write!(f, "{false_accepts} false accepts, {false_rejects} false rejects")
    }
}
