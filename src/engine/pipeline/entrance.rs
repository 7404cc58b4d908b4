//! The one way into the pipeline: finds a document's kind, and builds its request.

use super::{
    accepted::delete_and_follow,
    assessment::Assessment,
    context::{Pipeline, ResourceRequest},
    merging, scale,
    submission::Submission,
};
use crate::{
    admission,
    cluster::KindLookup,
    engine::{
        definitions::{self, Catalog},
        document::{Form, name_and_namespace, or},
        error::RequestError,
        registry::{CUSTOM, Entry, explain_unknown_kind},
        verdict::{ObjectReference, Operation},
    },
    field::{ErrorType, Path::Root},
    manifest::{Node, Value},
    rules::Subresource,
};

const OVER_BUDGET: &str = "what follows from these objects together, such as claims times labels or quotas times \
    objects, is over the limit on derived work; send fewer or smaller ones";

pub fn run(pipeline: &Pipeline, submission: &Submission) -> Result<Assessment, RequestError> {
    let operation = match submission.old {
        _ if submission.is_delete => Operation::Delete,
        Some(_) => Operation::Update,
        None => Operation::Create,
    };
    let mut assessment = Assessment::new(operation, pipeline.context.target);
    let e = &mut assessment.findings.errors;
    match &submission.document.tree {
        Err(unreadable) => e.add(Root(""), unreadable.error_type, None, &unreadable.detail),
        Ok(object @ Node { value: Value::Map(_), .. }) => {
            assessment.object = pipeline.discovery.reference_as_written(object, &submission.document.form);
            match submission.old.filter(|old| old.subresource == Subresource::Scale) {
                Some(old) => scale::run(pipeline, submission, (object, old), &mut assessment)?,
                None => run_object(pipeline, submission, object, &mut assessment)?,
            }
        }
        Ok(node) => {
            let (what, mend) = (node.value.describe(), mend_for_non_object(&node.value));
            let why = format_args!("this is {what}, not an object with apiVersion and kind{mend}");
            e.add(Root(""), ErrorType::TypeInvalid, None, &why);
        }
    }
    if pipeline.budget.is_exceeded() {
        return Err(RequestError::OverLimit(OVER_BUDGET.into()));
    }
    if let Some(old) = submission.old.filter(|_| !assessment.findings.is_empty()) {
        assessment.secrets.collect(old.node, &assessment.object.kind);
    }
    Ok(assessment)
}

fn run_object(
    pipeline: &Pipeline,
    submission: &Submission,
    object: &Node,
    assessment: &mut Assessment,
) -> Result<(), RequestError> {
    let (discovery, form) = (&pipeline.discovery, &submission.document.form);
    let ObjectReference { api_version, kind, .. } = &assessment.object;
    let typed_member = if let Form::Typed(member) = form { Some(*member) } else { None };
    let known = discovery.entry(api_version, kind);
    let listed = (discovery.catalog.entry(discovery.registry, api_version, kind))
        .or_else(|| definitions::gatekeeper::own_entry(discovery.registry, api_version, kind))
        .filter(|_| typed_member.is_none());
    let is_served = submission.admits.then(|| is_served_by_snapshot(pipeline, &assessment.object)).flatten();

    let is_switched_off = || known.is_some_and(|entry| entry.info.release != CUSTOM);
    let is_undefined =
        || listed.is_some() && pipeline.cluster().is_complete_for("apiextensions.k8s.io", definitions::KIND);
    let is_of_member = |entry: &&Entry| typed_member.is_none_or(|member| member == entry.info.resource_field);
    let e = &mut assessment.findings.errors;
    if is_served == Some(false) && (is_switched_off() || is_undefined()) {
        let why = "the cluster does not serve this kind in this version; add its definition or API, or leave it out";
        e.add(Root("apiVersion"), ErrorType::NotSupported, Some(api_version), &why);
    } else if let Some(entry) = known.filter(is_of_member).or(listed.as_ref()) {
        run_kind(pipeline, submission, (object, entry), assessment)?;
        if listed.is_some() && assessment.findings.errors.kept().iter().any(|error| error.plugin.is_empty()) {
            assessment.findings.notes.push(Catalog::CAVEAT.into());
        }
    } else {
        assessment.was_judged = false;
        if is_served != Some(true) || typed_member.is_some() {
            let may_be_served = explain_unknown_kind(e, discovery.registry, &assessment.object, typed_member);
            e.kept_mut().iter_mut().for_each(|error| error.is_unknown_kind = may_be_served);
            if (may_be_served && pipeline.skips_unknown_kinds) || submission.is_delete {
                *e = e.scratch();
            }
        }
        if submission.admits && !submission.is_delete {
            admission::check_kyverno_policy(object, &mut assessment.findings);
        }
    }
    Ok(())
}

fn run_kind(
    pipeline: &Pipeline,
    submission: &Submission,
    (object, entry): (&Node, &Entry),
    assessment: &mut Assessment,
) -> Result<(), RequestError> {
    let reading = pipeline.reading(entry, submission)?;
    if assessment.object.namespace.is_empty() || !entry.info.namespaced {
        reading.namespace.clone_into(&mut assessment.object.namespace);
    }
    let namespace = if entry.info.namespaced { or(name_and_namespace(object).1, reading.namespace) } else { "" };
    let request = pipeline.request(entry.resource(), (object, namespace), submission);
    let Submission { admits, pool, .. } = *submission;
    let call = ResourceRequest { pipeline, kind: &*entry.validator, request, reading, admits, pool };
    match submission.is_delete {
        true => delete_and_follow(&call, assessment),
        false => merging::merge_and_admit(call, submission, assessment),
    }
    Ok(())
}

/// Whether a snapshot says that its cluster serves a kind. Of Kubernetes' own it can speak for its release alone.
fn is_served_by_snapshot(pipeline: &Pipeline, object: &ObjectReference) -> Option<bool> {
    let snapshot = pipeline.layers.snapshot()?;
    let is_of_its_release = snapshot.nearest_release() == pipeline.context.target.release();
    let can_tell = is_of_its_release || !pipeline.discovery.is_built_in(object.group());
    can_tell.then(|| snapshot.serves(&object.api_version, &object.kind))
}

fn mend_for_non_object(value: &Value) -> &'static str {
    match value {
        Value::String(text) if text.starts_with("//") || text.starts_with("/*") => {
            "; remove the comment, as JSON has none"
        }
        Value::String(text) if text.contains("apiVersion:") => "; put a space after each ':'",
        Value::List(_) => "; put `---` between objects, or make them the items of a List",
        _ => "",
    }
}
