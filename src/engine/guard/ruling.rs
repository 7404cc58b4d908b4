//! Whether the server is sure to refuse a write.

use serde::de::IgnoredAny;

use super::{
    excuses,
    write::{Verb, Write},
};
use crate::{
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
};

pub(crate) enum Ruling {
    /// Invalid only if the server is sure to refuse it.
    Judged(Box<Verdict>),
    /// The path is of no kind that is known to be served.
    UnknownKind,
    /// The server may read this body in a way that we do not.
    Unreadable,
}

impl Engine {
    /// Of the options, only the release is the caller's to choose.
    pub(crate) fn judge_write(&self, write: &Write, body: &str, options: &Options) -> Result<Ruling, RequestError> {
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
        if let Ok(object) = &document.tree {
            if write.verb == Verb::Create {
                verdict.errors.retain(|error| !excuses::is_fleeting(error));
            } else {
                verdict.operation = Operation::Update;
                excuses::keep_inexcusable(&mut verdict.errors, &call, entry, write, &document)?;
            }
            excuses::allow_for_webhooks(&mut verdict);
            verdict.errors.extend(off_path(discovery, entry, write, object));
        }
        if verdict.errors.is_empty() {
            (verdict.outcome, verdict.omitted_errors) = (Outcome::Valid, 0);
        } else {
            verdict.outcome = Outcome::Invalid;
        }
        Ok(Ruling::Judged(Box::new(verdict)))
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
