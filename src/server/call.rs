//! What a handler knows of its call, and its way to the engine.

use std::{collections::BTreeMap, time::Instant};

use http::Extensions;
use tonic::Status;
use tracing::Span;

use super::{Shared, failure::internal_error, layers::Deadline, shedding::Permit};
use crate::{Bundle, Options, Outcome, RequestError, Verdict, interrupt};

#[derive(Clone)]
pub struct Call {
    pub state: Shared,
    pub permit: Permit,
    pub deadline: Instant,
    /// Takes the kind and outcome of a call that has one verdict.
    pub span: Span,
}

impl Call {
    /// Gathers what the layers left on a request.
    pub fn new(state: Shared, extensions: &mut Extensions) -> Result<Self, Status> {
        let (permit, Deadline(deadline)) = extensions.remove().zip(extensions.remove()).ok_or_else(internal_error)?;
        Ok(Self { state, permit, deadline, span: extensions.remove().unwrap_or_else(Span::none) })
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
    pub fn judge_bundle(&self, bundle: Bundle, options: &Options) -> Result<Vec<Verdict>, Status> {
        let bundle = Bundle {
            max_documents: self.state.limits.max_documents.get(),
            max_memory: self.state.limits.max_bundle_memory.get(),
            ..bundle
        };
        let engine = self.state.engine.load();
        let verdicts = uninterrupted(engine.validate_bundle(&bundle, options))?;
        let again =
            |shadow: &Options| Ok(engine.validate_bundle(&bundle, shadow)?.iter().map(|it| it.outcome).collect());
        self.record(&verdicts, options, again)?;
        Ok(verdicts)
    }

    /// Counts verdicts. Under `--shadow-version`, `again` is asked for their outcomes by that release.
    pub fn record(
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
        for verdict in verdicts {
            let (kind, outcome) = self.state.metrics.count_verdict(verdict);
            if verdicts.len() == 1 {
                self.span.record("kind", kind).record("outcome", outcome);
            }
        }
        Ok(())
    }
}

/// What the engine said, unless it was interrupted, which makes that worthless.
pub fn uninterrupted<T>(answer: Result<T, RequestError>) -> Result<T, RequestError> {
    if interrupt::is_due_now() { Err(RequestError::DeadlineExceeded) } else { answer }
}
