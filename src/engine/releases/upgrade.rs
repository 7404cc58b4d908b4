//! What breaks, and what changes, for objects that a cluster holds when it is upgraded.

use std::{collections::HashMap, sync::Arc};

use super::{
    differences::differences,
    merge::{VerdictKey, without_findings},
};
use crate::{
    cluster::is_live,
    engine::{
        document::Document,
        error::RequestError,
        options::Options,
        plan::{Action, Plan, PlanJudge, Step},
        verdict::{Outcome, Verdict},
    },
    field::{FieldError, Warning},
    manifest::{Value, sorted},
    release::Release,
    rules::gated::DROPPED_FIELD,
};

/// Neither a create nor an update is accepted any more.
pub const NEWLY_REFUSED: &str = "newly-refused";
/// The object keeps running and can be updated, but a create would be refused.
pub const CANNOT_BE_RECREATED: &str = "cannot-be-recreated";

/// The objects of one cluster on their way through the releases.
#[derive(Default)]
pub struct Upgrade {
    /// Unset until the first release has been judged.
    first: Option<HashMap<VerdictKey, Answers>>,
}

/// What a release says of creating an object, and of sending it again once it is there.
struct Answers {
    document: Arc<Document<'static>>,
    create: Verdict,
    update: Verdict,
}

impl Upgrade {
    /// Judges a plan of creates by the next release. Each verdict has only what that release adds to the first.
    pub fn advance<'a>(
        &mut self,
        judge: PlanJudge,
        plan: &Plan<'a>,
        documents: impl Iterator<Item = Arc<Document<'static>>>,
    ) -> Result<Vec<Verdict>, RequestError> {
        let options = &Options { return_normalized: true, skip_unknown_kinds: false, ..judge.options.clone() };
        let judge = PlanJudge { options, tells_dropped_fields: true, ..judge };
        let sent_again = |step: &Step<'a>| match (&step.action, step.document.object().map(|it| &it.value)) {
            (Action::Create, Some(Value::Map(_))) => {
                Step { action: Action::Update(step.document.clone()), ..step.clone() }
            }
            _ => step.clone(),
        };
        let again = Plan { steps: plan.steps.iter().map(sent_again).collect(), ..Plan::default() };
        let [creates, updates] = [judge.judge(plan)?, judge.judge(&again)?].map(|verdicts| verdicts.concat());
        let keys = VerdictKey::of_each(&creates);
        let answers = creates.into_iter().zip(updates).zip(documents);
        let answers = answers.map(|((create, update), document)| Answers { document, create, update });
        Ok(match &self.first {
            Some(first) => keys.iter().zip(answers).map(|(key, now)| now.since(first.get(key))).collect(),
            None => {
                let (answers, release) = (Vec::from_iter(answers), judge.engine.discovery(options)?.target.release());
                let reports = answers.iter().map(|answers| answers.as_first(release)).collect();
                self.first = Some(keys.into_iter().zip(answers).collect());
                reports
            }
        })
    }

    /// A field that is dropped at first, and takes effect on the way, is told as that alone.
    pub fn finish(verdicts: &mut [Verdict], last: Release) {
        for verdict in verdicts {
            verdict.warnings.retain(|found| found.code != DROPPED_FIELD || found.releases.last() == Some(&last.name()));
        }
    }
}

impl Answers {
    fn is_of_unknown_kind(&self) -> bool {
        self.create.errors.iter().any(|error| error.is_unknown_kind)
    }

    fn as_first(&self, release: Release) -> Verdict {
        let Self { document, create, update } = self;
        let mut report = without_findings(create);
        // A live object may hold what only the server can set, or what an older release let in.
        let is_held = update.errors.is_empty() && document.object().is_some_and(is_live);
        if create.object.kind.is_empty() {
            // What cannot be read may hide any object.
            report.errors.clone_from(&create.errors);
        } else if self.is_of_unknown_kind() {
            report.outcome = Outcome::Skipped;
        } else if let Some(error) = create.errors.first().filter(|_| !is_held) {
            let detail = format!("Kubernetes {release} refuses this already, so less is compared: {}", error.detail);
            report.warnings.push(Warning::from_error("already-refused", detail, error));
            report.outcome = Outcome::Skipped;
        } else if is_held && report.outcome == Outcome::Invalid {
            report.outcome = Outcome::Valid;
        }
        // These are about the files, and not about a release.
        let is_of_files = |warning: &&Warning| ["dropped-text", "not-rendered"].contains(&warning.code);
        report.warnings.extend(create.warnings.iter().filter(is_of_files).cloned());
        report
    }

    /// An object that a chart renders only for this release has no `first`.
    fn since(&self, first: Option<&Self>) -> Verdict {
        let mut report = Verdict { outcome: Outcome::Skipped, ..without_findings(&self.create) };
        let is_unserved = |error: &FieldError| matches!(&*error.field, "apiVersion" | "kind");
        let was_unserved = first.is_some_and(|it| !it.is_of_unknown_kind() && it.create.errors.iter().any(is_unserved));
        if was_unserved || (self.is_of_unknown_kind() && first.is_none_or(Self::is_of_unknown_kind)) {
            return report;
        }
        let known = first.filter(|first| !first.is_of_unknown_kind());
        let [of_create, of_update] = known.map_or([&[][..]; 2], |first| [&first.create.errors, &first.update.errors]);
        let needs_update = !self.create.errors.is_empty() || !of_create.is_empty();
        let mut errors = new_errors(if needs_update { &self.update.errors } else { &[] }, of_update, NEWLY_REFUSED);
        errors.extend(new_errors(&self.create.errors, &[of_create, &errors].concat(), CANNOT_BE_RECREATED));
        errors.into_iter().for_each(|error| report.refuse(error));

        // Warnings and the stored form come from a way of sending it that the first release accepts.
        let Some(first) = first else { return report };
        let (before, now) =
            if of_create.is_empty() { (&first.create, &self.create) } else { (&first.update, &self.update) };
        let is_new = |new: &&Warning| new.code == DROPPED_FIELD || !before.warnings.iter().any(|old| old.is_like(new));
        report.warnings = now.warnings.iter().filter(is_new).cloned().collect();
        let is_same_manifest =
            first.document.object().zip(self.document.object()).is_some_and(|(a, b)| sorted::equal(a, b));
        if let (Some(before), Some(after), true) = (&before.normalized, &now.normalized, is_same_manifest) {
            let mut differences = differences(&self.document, before, after);
            differences.retain(|new| !report.warnings.iter().any(|told| told.is_like(new)));
            report.warnings.append(&mut differences);
        }
        report
    }
}

/// Releases give one fault different types, so an error goes by its field alone.
fn new_errors(now: &[FieldError], before: &[FieldError], change: &'static str) -> Vec<FieldError> {
    let new = now.iter().filter(|new| before.iter().all(|old| old.field != new.field));
    new.map(|error| FieldError { change, ..error.clone() }).collect()
}
