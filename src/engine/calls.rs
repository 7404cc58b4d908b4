//! The calls that judge one object.

use std::cell::RefCell;

use super::{
    document::{Document, Input},
    error::RequestError,
    options::{Options, PatchType},
    pipeline::{self, Old, Pipeline, Submission},
    sender::Sender,
    services,
    setup::Engine,
    verdict::Verdict,
};
use crate::admission::Ledger;

impl Engine {
    /// Judges the creation of one object.
    pub fn validate(&self, object: Input, options: &Options) -> Result<Verdict, RequestError> {
        let call = SingleCall::new(self, options)?;
        call.judge(&object.read("resource", self.limits)?, None)
    }

    /// Judges the replacement of `old` by `object`, or with [`Options::apply`] their merge. `subresource` is empty,
    /// `status`, `scale`, `resize` or `ephemeralcontainers`.
    pub fn validate_update(
        &self,
        object: Input,
        old: Input,
        subresource: &str,
        options: &Options,
    ) -> Result<Verdict, RequestError> {
        let call = SingleCall::new(self, options)?;
        let (object, old) = (object.read("resource", self.limits)?, old.read("old_resource", self.limits)?);
        call.judge(&object, Some(Old::new(&old, subresource)?))
    }

    /// Judges what a patch, which is JSON text, makes of `old`. Positions are in the patch.
    pub fn validate_patch(
        &self,
        old: Input,
        patch: &str,
        patch_type: PatchType,
        subresource: &str,
        options: &Options,
    ) -> Result<Verdict, RequestError> {
        if options.apply.is_some() {
            return Err(RequestError::invalid("the apply option is for a manifest, not for a patch; leave it unset"));
        }
        let call = SingleCall::new(self, options)?;
        let (old, patch) = (old.read("old_resource", self.limits)?, Document::patch(patch, self.limits));
        call.judge(&old, Some(Old { patch: Some((patch_type, &patch)), ..Old::new(&old, subresource)? }))
    }
}

/// A call whose object is alone with the engine's state.
pub(super) struct SingleCall<'a> {
    pub pipeline: Pipeline<'a>,
    pub sender: Sender<'a>,
    pub admits: bool,
}

impl<'a> SingleCall<'a> {
    pub fn new(engine: &'a Engine, options: &'a Options) -> Result<Self, RequestError> {
        Ok(Self {
            pipeline: Pipeline::new(engine, options)?,
            sender: Sender::of(options)?,
            admits: engine.admits(options),
        })
    }

    pub fn submission<'s>(&'s self, document: &'s Document<'s>, old: Option<Old<'s>>) -> Submission<'s> {
        Submission { old, admits: self.admits, ..Submission::new(document, self.sender) }
    }

    pub fn judge(&self, document: &Document, old: Option<Old>) -> Result<Verdict, RequestError> {
        let Pipeline { discovery, layers, .. } = &self.pipeline;
        let pool = (!layers.operator.is_empty() && services::is_service(discovery, document)).then(|| {
            let mut pool = services::opening_pool(&self.pipeline);
            pool.begin_turn(services::holder(discovery, document, 0));
            Box::new(RefCell::new(pool))
        });
        let submission = Submission { pool: pool.as_deref(), ..self.submission(document, old) };
        let mut assessment = pipeline::run(&self.pipeline, &submission)?;
        assessment.commit(&mut Ledger::default());
        assessment.into_verdict(old.and_then(|old| old.patch).map_or(document, |(_, patch)| patch))
    }

    /// A verdict for a live cluster. It leaves out quota, addresses, node ports and permissions, which change too often
    /// for a copy of the state to tell.
    #[cfg(feature = "server")]
    pub fn judge_unbooked(&self, submission: &Submission) -> Result<Verdict, RequestError> {
        let sender = Sender { is_authorized: false, ..submission.sender };
        pipeline::run(&self.pipeline, &Submission { sender, ..*submission })?.into_verdict(submission.document)
    }
}
