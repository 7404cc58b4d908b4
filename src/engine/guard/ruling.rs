//! Whether the server is sure to refuse a write.

use serde::de::IgnoredAny;

use super::{
    excuses,
    write::{Verb, Write},
};
use crate::{
    cluster::ObjectKey,
    engine::{
        calls::SingleCall,
        discovery::Discovery,
        document::{Document, Form, Input, name_and_namespace},
        error::RequestError,
        options::Options,
        registry::{CUSTOM, Entry},
        setup::Engine,
        verdict::{Operation, Outcome, Verdict},
    },
    field::{ErrorType, Errors, FieldError, Path::Root},
    manifest::{FieldValidation, Node, Origin, Value},
    model::group_of,
    release::Release,
};

pub(crate) enum Ruling {
    Judged(Box<Judgement>),
    /// The path is of no kind that is known to be served.
    UnknownKind,
    /// The server may read this body in a way that we do not.
    Unreadable,
}

pub(crate) struct Judgement {
    /// Invalid only if the server is sure to refuse it.
    pub verdict: Verdict,
    /// The request needs the stored object, so a pass does not mean that the server accepts it.
    pub is_partial: bool,
    /// Errors that rest on a state which may have changed since it was read.
    pub doubted: Vec<FieldError>,
}

impl Judgement {
    fn settle(&mut self) {
        if self.verdict.errors.is_empty() {
            (self.verdict.outcome, self.verdict.omitted_errors) = (Outcome::Valid, 0);
        } else {
            self.verdict.outcome = Outcome::Invalid;
        }
    }
}

impl Engine {
    /// `is_live` says that the state follows the cluster right now. Of the options, only the release counts.
    pub(crate) fn judge_write(
        &self,
        (write, body): (&Write, &str),
        options: &Options,
        is_live: bool,
    ) -> Result<Ruling, RequestError> {
        let mut ruling = self.judge_by_state((write, body), options, is_live)?;
        if let Ruling::Judged(judgement) = &mut ruling
            && !(is_live || judgement.verdict.errors.is_empty())
            && let Some(engine) = self.without_snapshot()
        {
            // The cluster may have been upgraded too.
            let latest = Options { kubernetes_version: Release::LATEST.name().to_owned(), ..options.clone() };
            let lasting = match engine.judge_by_state((write, body), &latest, false)? {
                Ruling::Judged(again) => again.verdict.errors,
                Ruling::UnknownKind | Ruling::Unreadable => Vec::new(),
            };
            let is_doubted = |error: &mut FieldError| !lasting.iter().any(|it| it.is_like(error));
            judgement.doubted = judgement.verdict.errors.extract_if(.., is_doubted).collect();
            judgement.settle();
        }
        Ok(ruling)
    }

    fn judge_by_state(
        &self,
        (write, body): (&Write, &str),
        options: &Options,
        is_live: bool,
    ) -> Result<Ruling, RequestError> {
        let is_named = |entry: &&Entry| entry.plural == write.plural && entry.info.api_version == write.api_version;
        let Some(named) = self.registry.of_group(group_of(&write.api_version)).find(is_named) else {
            return Ok(Ruling::UnknownKind);
        };
        let mut options = in_any_cluster(options);
        options.namespace.clone_from(&write.namespace);
        // The merge of an apply fails on any unknown field of a built-in kind, but only on some of a custom one.
        let is_strict = write.verb == Verb::Apply && named.info.release != CUSTOM;
        options.field_validation = if is_strict { FieldValidation::Strict } else { write.field_validation };
        // No namespace has a malformed name, so such a path leads nowhere.
        let Ok(call) = SingleCall::new(self, &options) else { return Ok(Ruling::UnknownKind) };
        let discovery = &call.pipeline.discovery;
        let is_at_path = |entry: &&Entry| entry.is_served && entry.info.namespaced != write.namespace.is_empty();
        let Some(entry) = discovery.entry(&write.api_version, &named.info.kind).filter(is_at_path) else {
            return Ok(Ruling::UnknownKind);
        };
        let Some(document) = self.read_body(discovery, entry, write, body) else { return Ok(Ruling::Unreadable) };

        let mut verdict = match call.judge_unbooked(&call.submission(&document, None)) {
            Err(RequestError::OverLimit(_)) => return Ok(Ruling::Unreadable),
            verdict => verdict?,
        };
        let (group, kind) = (group_of(&write.api_version), &*entry.info.kind);
        let key = ObjectKey { group, kind, namespace: &write.namespace, name: &write.name };
        // A body that is no valid object by itself is more likely a part of one that was created a moment ago.
        let is_whole = verdict.errors.iter().all(|error| !error.plugin.is_empty());
        let is_create = match write.verb {
            Verb::Create => true,
            Verb::Apply => is_live && is_whole && !write.is_status && self.is_known_to_lack(key),
            Verb::Replace => false,
        };
        if let Ok(object) = &document.tree {
            if is_create {
                verdict.errors.retain(|error| !excuses::is_fleeting(error));
            } else {
                verdict.operation = Operation::Update;
                excuses::keep_inexcusable(&mut verdict.errors, &call, entry, write, &document)?;
            }
            excuses::allow_for_webhooks(&mut verdict);
            verdict.errors.extend(off_path(discovery, entry, write, object));
        }
        let mut judgement = Box::new(Judgement { verdict, is_partial: !is_create, doubted: Vec::new() });
        judgement.settle();
        Ok(Ruling::Judged(judgement))
    }

    /// One object of the path's kind, or JSON that is broken for any reader.
    fn read_body<'a>(
        &self,
        discovery: &Discovery,
        entry: &Entry,
        write: &Write,
        body: &'a str,
    ) -> Option<Document<'a>> {
        let mut document = Input::Manifest(body).read("the body", self.limits).ok()?;
        let object = match &document.tree {
            Ok(object @ Node { value: Value::Map(_), .. }) => object,
            Ok(_) => return None,
            Err(unreadable) => {
                let is_broken = || write.is_json && serde_json::from_str::<IgnoredAny>(body).is_err();
                return (unreadable.error_type == ErrorType::Syntax && is_broken()).then_some(document);
            }
        };
        // Unless it is strict, the server merges the values of a key that JSON repeats.
        if write.is_json && write.field_validation != FieldValidation::Strict && repeats_a_key(object) {
            return None;
        }
        let (expected, member) = ((&*entry.info.api_version, &*entry.info.kind), entry.info.resource_field);
        // As a typed message does, the body of a built-in kind may leave out what the path says.
        if discovery.type_of(object, &document.form) != expected && !member.is_empty() {
            document.form = Form::Typed(member);
        }
        (discovery.type_of(object, &document.form) == expected).then_some(document)
    }
}

fn repeats_a_key(node: &Node) -> bool {
    node.entries().iter().any(|entry| entry.origin == Origin::Repeated || repeats_a_key(&entry.node))
        || node.items().iter().any(repeats_a_key)
}

/// The options with nothing assumed that only the API server's flags could tell.
pub fn in_any_cluster(options: &Options) -> Options {
    let mut options = options.clone();
    "1-65535".clone_into(&mut options.cluster.node_port_range);
    options
}

/// The errors of an object that names itself otherwise than its path does.
fn off_path(discovery: &Discovery, entry: &Entry, write: &Write, object: &Node) -> Vec<FieldError> {
    let (mut e, (name, namespace)) = (Errors::new(discovery.target), name_and_namespace(object));
    for (field, written, in_path, counts) in [
        ("metadata.name", name, &write.name, write.verb != Verb::Create),
        ("metadata.namespace", namespace, &write.namespace, entry.info.namespaced),
    ] {
        if counts && !written.is_empty() && written != in_path {
            e.invalid(Root(field), written, format_args!("the request's path has {in_path:?}; make the two agree"));
        }
    }
    e.finish().0
}
