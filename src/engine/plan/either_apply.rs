//! An object whose tool is not known. What both kinds of apply refuse is an error, and what only one does a warning.

use crate::{
    cluster::is_live,
    custom::sorted,
    engine::{
        error::RequestError,
        pipeline::{self, Assessment, Pipeline, Submission},
        registry::CUSTOM,
        sender::{Method, Sender},
    },
    field::{ErrorType, Errors, FieldError, Path::Root, Warning},
    manifest::Node,
    merge::structured,
    rules::meta::MAX_ANNOTATION_BYTES,
};

/// kubectl's copy of a manifest spells some characters in six bytes.
const MOST_BYTES_PER_CHARACTER: usize = 6;

pub fn assess(pipeline: &Pipeline, submission: &Submission) -> Result<Assessment, RequestError> {
    // An object that has only a `generateName` is sent by `kubectl create`.
    let by = |method| {
        // A replacement only stands in for the two applies here, and neither needs the verb `update`.
        let is_authorized = submission.sender.is_authorized && (method != Method::Replace || submission.old.is_none());
        let sender = Sender { method, is_authorized, generates_name: true, ..submission.sender };
        pipeline::run(pipeline, &Submission { sender, ..*submission })
    };
    if !submission.document.object().is_some_and(|object| may_differ(pipeline, submission, object)) {
        return by(Method::Replace);
    }
    let (client, server) = (by(Method::ClientSideApply)?, by(Method::ServerSideApply)?);
    let (mut kept, refusing, side) = match [&client, &server].map(|side| side.findings.errors.is_empty()) {
        [true, true] => return Ok(client),
        [true, false] => (client, server, "server-side apply, as by Helm 4 and Flux,"),
        [false, true] => (server, client, "client-side apply, as by kubectl and Argo CD,"),
        [false, false] => return Ok(with_shared_errors(client, &server)),
    };
    // Only strict field validation makes a fault of a field that server-side apply cannot merge.
    let is_told = |error: &&FieldError| error.error_type != ErrorType::UnknownField;
    for error in refusing.findings.errors.kept().iter().filter(is_told) {
        let detail = format!("{side} would refuse this: {}", error.detail);
        kept.findings.warnings.push(Warning::from_error("one-apply-refuses", detail, error));
    }
    Ok(kept)
}

/// Where nothing is merged, a replacement is refused as both are, but for what this looks for. A dump of a cluster is
/// sent by no apply.
fn may_differ(pipeline: &Pipeline, submission: &Submission, object: &Node) -> bool {
    let entry = pipeline.discovery.entry(object.text_of("apiVersion"), object.text_of("kind"));
    let Some(entry) = entry.filter(|_| !is_live(object)) else { return false };
    let (target, is_custom) = (pipeline.context.target, entry.info.release == CUSTOM);
    let repeats_a_key = !Errors::new(target)
        .passes(|e| structured::check_keys(e, Root(""), entry.validator.layout(target.release()), object));
    submission.old.is_some_and(|old| !sorted::equal(old.node, object))
        || repeats_a_key
        || text_bytes(object) * MOST_BYTES_PER_CHARACTER > MAX_ANNOTATION_BYTES
        || (is_custom && holds_null(object))
}

fn text_bytes(node: &Node) -> usize {
    let of_keys = node.entries().iter().map(|entry| entry.key.len()).sum::<usize>();
    1 + node.as_str().map_or(0, str::len) + of_keys + node.children().map(|(_, child)| text_bytes(child)).sum::<usize>()
}

fn holds_null(node: &Node) -> bool {
    node.is_null() || node.children().any(|(_, child)| holds_null(child))
}

/// Two refusals for different reasons are still a refusal.
fn with_shared_errors(mut client: Assessment, server: &Assessment) -> Assessment {
    let is_shared = |error: &FieldError| server.findings.errors.kept().iter().any(|other| other.is_like(error));
    let errors = &mut client.findings.errors;
    if errors.kept().iter().any(is_shared) && !errors.kept().iter().all(is_shared) {
        errors.retain(is_shared);
    }
    client
}
