//! One object to its verdict, for `Validate`, `ValidateUpdate`, `ValidatePatch` and each item of `ValidateStream`.

use std::{mem, slice};

use bytes::Bytes;
use prost::Message;
use tonic::Status;

use super::{codec::Encoded, proto};
use crate::{
    Engine, Input, Options, PatchType, RequestError, Verdict,
    server::{
        SMALL_MESSAGE_BYTES,
        call::{Call, uninterrupted},
        clusters::Revision,
        failure::{deadline_exceeded, invalid_field, missing_field},
    },
};

/// Judges on this thread what is sure to be quick, and in the pool all else.
pub async fn judge<T>(call: &Call, request: Encoded<T>) -> Result<proto::Verdict, Status>
where
    T: Message + Default + TryInto<ObjectRequest, Error = Status> + 'static,
{
    let len = request.bytes.len();
    if len <= SMALL_MESSAGE_BYTES {
        let question: ObjectRequest = request.decode()?.try_into()?;
        let revision = call.state.clusters.named(&question.cluster)?.revision()?;
        if let Some(verdict) = question.answer_if_quick(&revision.engine)? {
            return deliver(call, &revision, &question, verdict);
        }
    }
    let job = move |call: &Call| {
        let question: ObjectRequest = request.decode()?.try_into()?;
        let revision = call.state.clusters.named(&question.cluster)?.revision()?;
        deliver(call, &revision, &question, uninterrupted(question.answer(&revision.engine, &question.options))?)
    };
    // Boxed, so that the quick calls do not carry the state of the slow ones.
    let job = Box::pin(tokio::time::timeout_at(call.deadline.into(), call.offload(len, job)));
    job.await.unwrap_or_else(|_| Err(deadline_exceeded()))
}

fn deliver(
    call: &Call,
    revision: &Revision,
    question: &ObjectRequest,
    mut verdict: Verdict,
) -> Result<proto::Verdict, Status> {
    let again = |shadow: &Options| Ok(vec![question.answer(&revision.engine, shadow)?.outcome]);
    call.record(revision, slice::from_mut(&mut verdict), &question.options, again)?;
    let verdict = proto::Verdict::from(verdict);
    call.permit.hold(verdict.encoded_len())?;
    Ok(verdict)
}

/// What the requests have in common.
pub struct ObjectRequest {
    /// For a patch, the old object.
    object: Bytes,
    patch: Option<(String, PatchType)>,
    old: Option<Bytes>,
    subresource: String,
    options: Options,
    cluster: String,
}

impl ObjectRequest {
    fn new(
        object: Option<Bytes>,
        old: Option<Bytes>,
        subresource: String,
        options: Option<proto::Options>,
    ) -> Result<Self, Status> {
        let object = object.ok_or_else(|| missing_field("resource"))?;
        if old.is_none() && !subresource.is_empty() {
            return Err(invalid_field("subresource", "subresource: only an update has one; set old_resource too"));
        }
        let mut options = options.unwrap_or_default();
        let cluster = mem::take(&mut options.cluster_name);
        Ok(Self { object, patch: None, old, subresource, options: options.try_into()?, cluster })
    }

    fn answer(&self, engine: &Engine, options: &Options) -> Result<Verdict, RequestError> {
        let object = Input::Resource(&self.object);
        if let Some((patch, patch_type)) = &self.patch {
            return engine.validate_patch(object, patch, *patch_type, &self.subresource, options);
        }
        match &self.old {
            Some(old) => engine.validate_update(object, Input::Resource(old), &self.subresource, options),
            None => engine.validate(object, options),
        }
    }

    fn answer_if_quick(&self, engine: &Engine) -> Result<Option<Verdict>, RequestError> {
        // A short patch can copy its way to a large object.
        if self.patch.is_some() {
            return Ok(None);
        }
        let old = self.old.as_deref().map(|old| (Input::Resource(old), self.subresource.as_str()));
        engine.validate_if_quick(Input::Resource(&self.object), old, &self.options)
    }
}

impl TryFrom<proto::ValidateRequest> for ObjectRequest {
    type Error = Status;

    fn try_from(request: proto::ValidateRequest) -> Result<Self, Status> {
        Self::new(request.resource, None, String::new(), request.options)
    }
}

impl TryFrom<proto::ValidateUpdateRequest> for ObjectRequest {
    type Error = Status;

    fn try_from(request: proto::ValidateUpdateRequest) -> Result<Self, Status> {
        let old = request.old_resource.ok_or_else(|| missing_field("old_resource"))?;
        Self::new(request.resource, Some(old), request.subresource, request.options)
    }
}

impl TryFrom<proto::ValidatePatchRequest> for ObjectRequest {
    type Error = Status;

    fn try_from(request: proto::ValidatePatchRequest) -> Result<Self, Status> {
        let patch_type = match request.patch_type() {
            proto::PatchType::Json => PatchType::Json,
            proto::PatchType::Merge => PatchType::Merge,
            proto::PatchType::StrategicMerge => PatchType::StrategicMerge,
            proto::PatchType::Unspecified => return Err(missing_field("patch_type")),
        };
        let old = request.old_resource.ok_or_else(|| missing_field("old_resource"))?;
        let question = Self::new(Some(old), None, String::new(), request.options)?;
        Ok(Self { patch: Some((request.patch, patch_type)), subresource: request.subresource, ..question })
    }
}

impl TryFrom<proto::ValidateStreamRequest> for ObjectRequest {
    type Error = Status;

    fn try_from(item: proto::ValidateStreamRequest) -> Result<Self, Status> {
        Self::new(item.resource, item.old_resource, item.subresource, item.options)
    }
}
