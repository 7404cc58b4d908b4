//! A request for the `scale` subresource. Either side may be a `Scale`, or the object that is scaled.

use super::{
    assessment::Assessment,
    context::{Pipeline, ResourceRequest},
    merging,
    submission::{Old, Submission},
};
use crate::{
    admission::AdmissionRequest,
    cluster::Resource,
    engine::{
        document::{name_and_namespace, or},
        error::RequestError,
        validator::{Reading, SCALE_TYPE, ScaledObject, Scaling},
    },
    manifest::Node,
};

/// Stands in when only a `Scale` is given, which does not say what it scales.
const ANY_OWNER: Resource = Resource {
    api_version: SCALE_TYPE.0,
    group: "autoscaling",
    version: "v1",
    kind: SCALE_TYPE.1,
    plural: "scales",
    namespaced: true,
};

pub fn run(
    pipeline: &Pipeline,
    submission: &Submission,
    (sent, old): (&Node, Old),
    assessment: &mut Assessment,
) -> Result<(), RequestError> {
    let discovery = &pipeline.discovery;
    let (sent_type, old_type) =
        (discovery.type_of(sent, &submission.document.form), discovery.type_of(old.node, old.form));
    if sent_type != SCALE_TYPE && sent_type != old_type {
        return Err(RequestError::invalid("resource: for the scale subresource, send an autoscaling/v1 Scale"));
    }
    let unknown = || RequestError::invalid("old_resource must be a Scale, or of a known kind that can be scaled");
    let entry =
        (old_type != SCALE_TYPE).then(|| discovery.entry(old_type.0, old_type.1).ok_or_else(unknown)).transpose()?;
    let namespace = or(discovery.namespace, or(name_and_namespace(old.node).1, "default"));
    let reading = match entry {
        Some(entry) => pipeline.reading(entry, submission)?,
        None => Reading::new(submission.sender.field_validation, namespace),
    };
    reading.namespace.clone_into(&mut assessment.object.namespace);

    let resource = entry.map_or(ANY_OWNER, |entry| entry.resource());
    let request = pipeline.request(resource, (sent, reading.namespace), submission);
    let call =
        |kind, request| ResourceRequest { pipeline, kind, request, reading, admits: submission.admits, pool: None };
    let owner = |kind| {
        let stored = merging::as_stored(&call(kind, request), old.node).ok_or_else(unknown)?;
        Ok::<_, RequestError>(ScaledObject { kind, as_given: old.node, stored })
    };
    let scaling = Scaling(entry.map(|entry| owner(&*entry.validator)).transpose()?);
    let old_scale = scaling.0.as_ref().map(|owner| owner.scale_of(&owner.stored));
    let new_scale = scaling.0.as_ref().filter(|_| sent_type != SCALE_TYPE).map(|owner| owner.scale_of(sent));
    let (object, old) = (new_scale.as_ref().unwrap_or(sent), old_scale.as_ref().or(Some(old.node)));
    let request = AdmissionRequest { object, old, ..request };
    let call = ResourceRequest { pipeline, kind: &scaling, request, reading, admits: submission.admits, pool: None };
    merging::merge_and_admit(call, submission, assessment);
    Ok(())
}
