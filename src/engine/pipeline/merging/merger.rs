//! What all kinds of merge share.

use std::{borrow::Cow, ops::Deref};

use crate::{
    admission::{AdmissionRequest, Charges},
    engine::pipeline::{
        accepted::admit_and_follow,
        assessment::{Assessment, MergedObject},
        context::ResourceRequest,
        steps,
    },
    field::{ErrorType, Errors, FieldError, Findings, Path, Path::Root, Refusal},
    manifest::{Decoder, Node, Origin, Value},
    merge::{Layout, adopt_places, set_member},
};

/// One request, to be judged with different objects in its place.
#[derive(Clone, Copy)]
pub(super) struct Merger<'a>(pub ResourceRequest<'a>);

impl<'a> Deref for Merger<'a> {
    type Target = ResourceRequest<'a>;

    fn deref(&self) -> &ResourceRequest<'a> {
        &self.0
    }
}

/// An object as the server would hold it. Nothing if the kind cannot read it, which judging the request reports.
pub fn as_stored(call: &ResourceRequest, old: &Node) -> Option<Node<'static>> {
    with_stored(call, old, |stored| stored.into_owned())
}

/// The same without a copy of its strings.
pub(super) fn with_stored<T>(call: &ResourceRequest, old: &Node, take: impl FnOnce(Node) -> T) -> Option<T> {
    // An old manifest takes its uid from the new object, and nothing else of that is needed here.
    let (mut metadata, mut new) = (Node::default(), Node::default());
    set_member(&mut metadata, "uid", call.request.object.get("metadata").and_then(|it| it.get("uid")).cloned());
    set_member(&mut new, "metadata", Some(metadata).filter(|it| !it.text_of("uid").is_empty()));
    let request = AdmissionRequest { object: &new, old: Some(old), ..call.request };
    let objects = call.kind.decode(&request, call.reading, &mut Findings::new(request.target()))?;
    objects.old_tree().map(take)
}

impl<'a> Merger<'a> {
    pub(super) fn layout(&self) -> Layout<'a> {
        self.0.kind.layout(self.request.target().release())
    }

    /// Runs the other steps on `object`.
    pub(super) fn judge(&self, assessment: &mut Assessment, object: &Node) {
        admit_and_follow(&self.0.with_object(object), assessment);
    }

    /// Runs the other steps on the outcome of a merge, and remembers where its parts were written.
    pub(super) fn judge_merged(&self, assessment: &mut Assessment, merged: Node, written: Option<&Node>) {
        let e = &mut assessment.findings.errors;
        if let Err(over) = self.pipeline.limits.check(&merged) {
            e.add(Root(""), over.error_type, None, &format_args!("once merged, {}", over.detail));
        } else if e.passes(|e| self.check_version(e, &merged)) {
            self.judge(assessment, &merged);
        }
        if !assessment.findings.is_empty() || assessment.needs_ledger() {
            self.keep_merged(assessment, merged, written);
        }
    }

    pub(super) fn keep_merged(&self, assessment: &mut Assessment, mut merged: Node, written: Option<&Node>) {
        adopt_places(self.layout(), &mut merged, written);
        assessment.merged = Some(Box::new(MergedObject { tree: merged.into_owned(), causes: Vec::new() }));
    }

    /// A `resourceVersion` that is sent is a condition.
    fn check_version(&self, e: &mut Errors, merged: &Node) {
        let [sent, held] = [Some(merged), self.request.old]
            .map(|object| object.and_then(|it| it.get("metadata")).map_or("", |it| it.text_of("resourceVersion")));
        if !sent.is_empty() && !held.is_empty() && sent != held {
            let why = "the object has changed since this version; remove the field, or start from the live object";
            e.refusing(Refusal::Conflict, |e| e.invalid(Root("metadata.resourceVersion"), sent, why));
        }
    }

    /// The errors that `object` would get, without a trace.
    pub(super) fn try_out(&self, object: &Node) -> Vec<FieldError> {
        let mut findings = Findings::new(self.request.target());
        steps::admit(
            &ResourceRequest { pool: None, ..self.0.with_object(object) },
            &mut findings,
            &mut Charges::default(),
        );
        findings.errors.finish().0
    }

    /// The same request with an object that lacks nothing that the cluster has filled in.
    pub(super) fn merged(&self) -> Self {
        Self(ResourceRequest { request: AdmissionRequest { is_merged: true, ..self.request }, ..self.0 })
    }

    /// What was sent, once its repeated keys are reported: a merge would lose some of them.
    pub(super) fn without_repeats<'n>(&self, findings: &mut Findings, sent: &'n Node<'n>) -> Cow<'n, Node<'n>> {
        fn has_repeats(node: &Node) -> bool {
            node.entries().iter().any(|entry| entry.origin == Origin::Repeated || has_repeats(&entry.node))
                || node.items().iter().any(has_repeats)
        }
        fn report(decoder: &mut Decoder, at: Path, node: &mut Node) {
            match &mut node.value {
                Value::List(items) => {
                    items.iter_mut().enumerate().for_each(|(index, item)| report(decoder, at.index(index), item));
                }
                Value::Map(entries) => {
                    for entry in entries {
                        decoder.check_repeat(at.member(&entry.key), entry);
                        entry.origin = Origin::Written;
                        report(decoder, at.member(&entry.key), &mut entry.node);
                    }
                }
                _ => {}
            }
        }
        if !has_repeats(sent) {
            return Cow::Borrowed(sent);
        }
        let (mut decoder, mut sent) =
            (Decoder::new(self.reading.field_validation, self.request.target()), sent.clone());
        report(&mut decoder, Root(""), &mut sent);
        findings.errors.append(decoder.errors);
        findings.warnings.append(decoder.warnings);
        Cow::Owned(sent)
    }
}

pub(super) fn refuse(e: &mut Errors, at: Path, why: &str) {
    e.add(at, ErrorType::Invalid, None, &why);
}
