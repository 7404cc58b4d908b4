//! A manifest that is applied, on the server's side or by kubectl.

use super::merger::{Merger, as_stored, refuse, with_stored};
use crate::{
    admission::AdmissionRequest,
    cluster::is_live,
    engine::{
        options::Apply,
        pipeline::{assessment::Assessment, context::ResourceRequest},
        sender::{Method, Sender},
        validator::Reading,
    },
    field::{Errors, Path::Root, Refusal},
    manifest::{Entry, FieldValidation, Node, Text, Value},
    merge::{
        Conflict, Ownership,
        client_side::{self, LAST_APPLIED},
        only_written, structured,
    },
    rules::Subresource,
};

const MANAGED_FIELDS: &str = "managedFields";
const NO_MANAGED_FIELDS: &str =
    "a live object has no managedFields, so conflicts cannot show; dump it with `kubectl get --show-managed-fields`";

impl Merger<'_> {
    pub fn apply(&self, assessment: &mut Assessment, sender: Sender) {
        // They are often the larger part of a live object, and only the merge reads them.
        let managed_fields = self.request.old.and_then(|old| old.get("metadata")?.get(MANAGED_FIELDS));
        let old = self.request.old.filter(|_| managed_fields.is_some()).map(without_managed_fields);
        let request = AdmissionRequest { old: old.as_ref().or(self.request.old), ..self.request };
        Merger(ResourceRequest { request, ..self.0 }).apply_to_old(
            assessment,
            sender,
            managed_fields.map_or(&[], Node::items),
        );
    }

    fn apply_to_old(&self, assessment: &mut Assessment, sender: Sender, managed_fields: &[Node]) {
        let manifest = self.without_repeats(&mut assessment.findings, self.request.object);
        let metadata = manifest.get("metadata");
        if self.request.name.is_empty()
            && !sender.generates_name
            && metadata.is_some_and(|metadata| !metadata.text_of("generateName").is_empty())
        {
            let why = "an apply finds its object by name; give it one, or send it with `kubectl create`";
            return assessment.findings.errors.required(Root("metadata.name"), why);
        }
        match sender.method {
            Method::ServerSideApply => {
                // The server cannot merge a field that it has no schema for, however lenient the request.
                let field_validation =
                    if sender.drops_unknown_fields { FieldValidation::Warn } else { FieldValidation::Strict };
                let reading = Reading { field_validation, is_applied: true, ..self.reading };
                Self(ResourceRequest { reading, ..self.0 }).server_side(assessment, &manifest, sender, managed_fields);
                self.explain_nulls(assessment);
            }
            method => self.client_side(assessment, &manifest, method == Method::ClientSideApply),
        }
    }

    fn client_side(&self, assessment: &mut Assessment, manifest: &Node, keeps_record: bool) {
        let (limits, namespace) = (self.pipeline.limits, self.request.namespace);
        let sent = client_side::as_recorded(manifest, namespace);
        let sent = if keeps_record { client_side::with_record(sent) } else { sent };
        let alone = client_side::as_created(manifest.clone());
        let Some(old) = self.request.old else {
            self.judge(assessment, &client_side::as_created(sent));
            return self.explain_record(assessment, &alone);
        };
        let Some(live) = as_stored(self, &client_side::as_created(old.clone())) else {
            return self.judge(assessment, manifest);
        };
        let last = match record(old) {
            _ if !is_live(old) => client_side::as_recorded(old, namespace),
            "" => Node::default(),
            text => match Text::new(text).json(limits) {
                Ok(last) => last,
                Err(_) => {
                    let why = "kubectl cannot read the live object's last-applied annotation; remove it there";
                    return refuse(
                        &mut assessment.findings.errors,
                        Root("metadata.annotations").key(LAST_APPLIED),
                        why,
                    );
                }
            },
        };
        let e = &mut assessment.findings.errors;
        if let Some(merged) = client_side::three_way(e, self.layout(), [&last, &sent, &live], limits) {
            self.merged().judge_merged(assessment, merged, Some(manifest));
            self.explain_record(assessment, &alone);
            self.explain_leftovers(assessment, Apply::ClientSide, [&sent, &alone, &live]);
        }
    }

    fn server_side(&self, assessment: &mut Assessment, manifest: &Node, sender: Sender, managed_fields: &[Node]) {
        if !assessment.findings.errors.passes(|e| self.check_applicable(e, manifest)) {
            return;
        }
        let merge = |old| {
            with_stored(self, old, |live| self.merge_into(assessment, [old, &live, manifest], sender, managed_fields))
        };
        if self.request.old.and_then(merge).is_none() {
            self.judge(assessment, manifest);
        }
    }

    /// `live` is the old object as the server would hold it.
    fn merge_into(
        &self,
        assessment: &mut Assessment,
        [old, live, manifest]: [&Node; 3],
        sender: Sender,
        managed_fields: &[Node],
    ) {
        let (layout, subresource) = (self.layout(), self.request.subresource);
        let mut ownership = match managed_fields {
            [] if !is_live(old) && is_bare(old) => Ownership::after_bare(layout, live),
            [] if !is_live(old) && subresource == Subresource::None => Ownership::after(layout, old),
            entries => Ownership::recorded(entries, sender.manager, subresource.name()),
        };
        let has_status = self.kind.keeps_status_apart();
        ownership.retain(|key| {
            if subresource == Subresource::Status { key != "spec" } else { key != "status" || !has_status }
        });
        let mut merged = ownership.apply(layout, live, manifest);

        let mut merger = self.merged();
        if managed_fields.is_empty() && is_live(old) {
            if !sender.forces_conflicts {
                assessment.findings.notes.push(NO_MANAGED_FIELDS.into());
            }
            if let Some(better) = self.with_more_given_up(&merged, live, manifest) {
                (merged, merger) = (better, *self);
            }
        } else if !sender.forces_conflicts {
            // kubectl may take over what it has last applied from the client's side.
            let record = (sender.manager == "kubectl").then(|| record(old));
            let excused =
                record.filter(|text| !text.is_empty()).and_then(|text| Text::new(text).json(self.pipeline.limits).ok());
            let conflicts = |e: &mut Errors| {
                ownership.conflicts(layout, [live, &merged], excused.as_ref(), &mut |conflict| report(e, conflict));
            };
            if !assessment.findings.errors.passes(conflicts) {
                return self.keep_merged(assessment, merged, Some(manifest));
            }
        }
        merger.judge_merged(assessment, merged, Some(manifest));
        self.explain_leftovers(assessment, Apply::ServerSide, [manifest, manifest, live]);
    }

    fn check_applicable(&self, e: &mut Errors, manifest: &Node) {
        structured::check_keys(e, Root(""), self.layout(), manifest);
        let Some(metadata) = manifest.get("metadata") else { return };
        if metadata.get(MANAGED_FIELDS).is_some_and(|fields| !fields.is_null()) {
            e.forbidden(Root("metadata.managedFields"), "server-side apply keeps these itself; remove them");
        }
        if self.request.is_create() && !metadata.text_of("uid").is_empty() {
            let why = "this asks for an object that exists, and there is none; remove it";
            e.refusing(Refusal::Conflict, |e| e.forbidden(Root("metadata.uid"), why));
        }
    }

    /// Without `managedFields` it is not known what the manager gives up. If keeping all is refused, and giving up all
    /// but the defaults fares better, that is taken to be so.
    fn with_more_given_up<'n>(&self, merged: &Node, live: &Node<'n>, manifest: &Node<'n>) -> Option<Node<'n>> {
        let errors = Some(self.merged().try_out(merged).len()).filter(|count| *count > 0)?;
        let layout = self.layout();
        let defaulted = as_stored(self, &only_written(layout, live, manifest, None))?;
        let last = only_written(layout, live, manifest, Some(&defaulted));
        let merged = Ownership::after(layout, &last).apply(layout, live, manifest);
        (self.try_out(&merged).len() < errors).then_some(merged)
    }
}

fn without_managed_fields<'n>(object: &Node<'n>) -> Node<'n> {
    let copy = |entry: &Entry<'n>| match &*entry.key {
        "metadata" => {
            let kept = entry.node.entries().iter().filter(|member| member.key != MANAGED_FIELDS);
            Entry::new("metadata", Value::Map(kept.cloned().collect()).into())
        }
        _ => entry.clone(),
    };
    Value::Map(object.entries().iter().map(copy).collect()).into()
}

fn is_bare(manifest: &Node) -> bool {
    let has_only = |node: &Node, keys: &[&str]| node.entries().iter().all(|entry| keys.contains(&&*entry.key));
    has_only(manifest, &["apiVersion", "kind", "metadata", "status"])
        && manifest.get("metadata").is_none_or(|it| has_only(it, &["name", "namespace", "creationTimestamp"]))
}

/// The text of the manifest that kubectl has applied last.
fn record<'n>(live: &'n Node) -> &'n str {
    live.metadata_entry("annotations", LAST_APPLIED)
}

fn report(e: &mut Errors, Conflict { at, owner }: Conflict) {
    let why = format_args!("the manager {owner:?} owns this; leave it out, keep its value, or force conflicts");
    e.refusing(Refusal::Conflict, |e| e.forbidden(at, why));
}
