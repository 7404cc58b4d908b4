//! What a handler knows of its call, and its way to the engine.

use std::{collections::BTreeMap, sync::Arc, time::Instant};

use http::Extensions;
use tonic::Status;
use tracing::Span;

use super::{
    Shared, caller::Caller, clusters::Revision, failure::internal_error, layers::Deadline, metrics::Tally,
    refusals::RefusalRecord, shedding::Permit,
};
use crate::{Bundle, Options, Outcome, RequestError, Verdict, engine::Objection, interrupt};

#[derive(Clone)]
pub struct Call {
    pub state: Shared,
    pub permit: Permit,
    pub deadline: Instant,
    /// Takes the kind and outcome of a call that has one verdict.
    pub span: Span,
    /// Only where decisions are logged.
    pub caller: Option<Arc<Caller>>,
}

impl Call {
    /// Gathers what the layers left on a request.
    pub fn new(state: Shared, extensions: &mut Extensions) -> Result<Self, Status> {
        let (permit, Deadline(deadline)) = extensions.remove().zip(extensions.remove()).ok_or_else(internal_error)?;
        let caller = state.decisions.as_ref().and_then(|_| extensions.remove());
        Ok(Self { state, permit, deadline, span: extensions.remove().unwrap_or_else(Span::none), caller })
    }

    /// Runs the job of a request of `len` bytes off the I/O threads, until the deadline or until the caller gives up.
    ///
    /// The job may be interrupted and run again, so it passes what the engine says through [`uninterrupted`].
    pub async fn offload<T: Send + 'static>(
        &self,
        len: usize,
        job: impl Fn(&Self) -> Result<T, Status> + Send + Sync + 'static,
    ) -> Result<T, Status> {
        let call = self.clone();
        self.state.pool.run(len, self.deadline, move || job(&call)).await
    }

    /// Judges a bundle within the server's limits. It blocks, so it belongs in a job.
    pub fn judge_bundle(&self, cluster: &str, bundle: Bundle, options: &Options) -> Result<Vec<Verdict>, Status> {
        let bundle = Bundle {
            max_documents: self.state.limits.max_documents.get(),
            max_memory: self.state.limits.max_bundle_memory.get(),
            ..bundle
        };
        let revision = self.state.clusters.named(cluster)?.revision()?;
        let engine = &revision.engine;
        let mut verdicts = uninterrupted(engine.validate_bundle(&bundle, options))?;
        let again =
            |shadow: &Options| Ok(engine.validate_bundle(&bundle, shadow)?.iter().map(|it| it.outcome).collect());
        self.record(&revision, &mut verdicts, options, again)?;
        Ok(verdicts)
    }

    /// Gives verdicts their cluster, and counts them. Each invalid one is a refusal.
    pub fn record(
        &self,
        revision: &Revision,
        verdicts: &mut [Verdict],
        options: &Options,
        again: impl FnOnce(&Options) -> Result<Vec<Outcome>, RequestError>,
    ) -> Result<(), Status> {
        self.judge_in_shadow(verdicts, options, again)?;
        let is_alone = verdicts.len() == 1;
        self.name_cluster(revision);
        for verdict in verdicts {
            if revision.cluster.is_announced {
                (verdict.cluster, verdict.state_revision) = (revision.cluster.name.to_owned(), revision.number);
            }
            let tally = Tally::from(verdict.outcome);
            let kind = self.state.metrics.count_verdict(&revision.cluster.metrics, verdict, tally);
            if is_alone {
                self.span.record("kind", kind).record("outcome", tally.label());
            }
            if verdict.outcome == Outcome::Invalid {
                let objections = verdict.errors.iter().map(Objection::from);
                self.record_refusal(revision, (verdict, &options.user.name), objections, false);
            }
        }
        Ok(())
    }

    /// Counts the one verdict of a call whose answer is a decision, and no verdict.
    pub fn count(&self, revision: &Revision, verdict: &Verdict, tally: Tally) {
        let kind = self.state.metrics.count_verdict(&revision.cluster.metrics, verdict, tally);
        self.span.record("kind", kind).record("outcome", tally.label());
        self.name_cluster(revision);
    }

    fn name_cluster(&self, revision: &Revision) {
        if revision.cluster.is_announced {
            self.span.record("cluster", revision.cluster.name).record("state_revision", revision.number);
        }
    }

    /// For the object of a verdict, which a user has sent.
    pub fn record_refusal<'a>(
        &self,
        revision: &'a Revision,
        (verdict, user): (&'a Verdict, &'a str),
        objections: impl Iterator<Item = Objection<'a>> + Clone,
        is_waived: bool,
    ) {
        let (engine, subject) = (Some((&revision.engine, revision.number)), Some((&verdict.object, verdict.operation)));
        let record = RefusalRecord { cluster: revision.cluster, engine, subject, user, is_waived };
        record.file(self.state, self.caller.as_deref(), objections);
    }

    /// Under `--shadow-version`, `again` is asked for the outcomes by that release.
    pub fn judge_in_shadow(
        &self,
        verdicts: &[Verdict],
        options: &Options,
        again: impl FnOnce(&Options) -> Result<Vec<Outcome>, RequestError>,
    ) -> Result<(), Status> {
        let is_valid = |verdict: &Verdict| verdict.outcome == Outcome::Valid;
        if let Some(release) = self.state.shadow_version.filter(|_| verdicts.iter().any(is_valid)) {
            // Gates belong to the release that they were named for.
            let (kubernetes_version, feature_gates) = (release.name().to_owned(), BTreeMap::new());
            let outcomes = again(&Options { kubernetes_version, feature_gates, ..options.clone() });
            // But for an interrupt, no failure in the shadow may change the answer.
            for (verdict, outcome) in verdicts.iter().zip(uninterrupted(Ok(outcomes.unwrap_or_default()))?) {
                if is_valid(verdict) && outcome == Outcome::Invalid {
                    self.state.metrics.count_shadow_refusal(release, verdict);
                }
            }
        }
        Ok(())
    }
}

/// What the engine said, unless it was interrupted, which makes that worthless.
pub fn uninterrupted<T>(answer: Result<T, RequestError>) -> Result<T, RequestError> {
    if interrupt::is_due_now() { Err(RequestError::DeadlineExceeded) } else { answer }
}
