//! Which errors of an object, judged as a create, might not hold in the cluster that gets it.

use super::write::{Verb, Write};
use crate::{
    engine::{
        calls::SingleCall,
        document::Document,
        error::RequestError,
        pipeline::{Old, Submission},
        registry::{CUSTOM, Entry},
        verdict::Verdict,
    },
    field::{ErrorType, FieldError, FieldPath, PathStep, formats::DNS_SUBDOMAIN},
    manifest::Node,
};

/// The plugins that refuse for the lack of an object, which may have been created since the state was taken.
const FLEETING_PLUGINS: [&str; 4] = ["NamespaceLifecycle", "ServiceAccount", "Priority", "RuntimeClass"];

/// The starts of the paths that an update of any kind takes from the old object.
const KEPT_BY_ANY_KIND: [&str; 3] = ["status", "metadata.generation", "metadata.managedFields"];

/// The same for one kind, with those that it clears because of the old object.
const KEPT_BY_KIND: [(&str, &[&str]); 3] = [
    ("CertificateSigningRequest", &["spec"]),
    ("Namespace", &["spec"]),
    (
        "Service",
        &[
            "spec.allocateLoadBalancerNodePorts",
            "spec.clusterIP",
            "spec.clusterIPs",
            "spec.externalTrafficPolicy",
            "spec.healthCheckNodePort",
            "spec.internalTrafficPolicy",
            "spec.ipFamilies",
            "spec.ipFamilyPolicy",
            "spec.loadBalancerClass",
        ],
    ),
];

pub fn is_fleeting(error: &FieldError) -> bool {
    FLEETING_PLUGINS.contains(&error.plugin)
}

/// A mutating webhook may mend any object that could be decoded.
pub fn allow_for_webhooks(verdict: &mut Verdict) {
    if verdict.notes.iter().any(|note| note.may_mutate) {
        verdict.errors.retain(|error| error.error_type == ErrorType::UnknownField);
    }
}

/// Keeps what no old object could excuse.
///
/// The most lenient old object is the new one itself: nothing immutable has changed, and every value that the server
/// tolerates once it is stored is tolerated. An old object can also supply whatever an apply leaves out.
pub fn keep_inexcusable(
    errors: &mut Vec<FieldError>,
    call: &SingleCall,
    entry: &Entry,
    write: &Write,
    document: &Document,
) -> Result<(), RequestError> {
    let (Ok(object), false) = (&document.tree, errors.is_empty()) else { return Ok(()) };
    let again = call.submission(document, Some(Old::new(document, "")?));
    let unchanged = call.judge_unbooked(&Submission { admits: false, ..again })?.errors;
    let is_custom = entry.info.release == CUSTOM;
    errors.retain(|error| {
        let persists = unchanged.iter().any(|it| it.field == error.field && it.error_type == error.error_type);
        match error.error_type {
            _ if !error.plugin.is_empty() => false,
            ErrorType::UnknownField => true,
            ErrorType::TypeInvalid if !is_custom => true,
            _ if write.is_status || is_left_to_the_old_object(&entry.info.kind, &error.path) => false,
            _ if error.field == "metadata.name" && !DNS_SUBDOMAIN.accepts(&write.name) => true,
            // A schema's rules are all waived for a stored value, or may ask for the old one.
            _ if is_custom && !error.path.is_within("metadata") => false,
            _ if write.verb == Verb::Apply => persists && error.is_of_value && is_written(object, &error.path),
            _ => persists,
        }
    });
    Ok(())
}

fn is_left_to_the_old_object(kind: &str, path: &FieldPath) -> bool {
    let of_kind = KEPT_BY_KIND.iter().filter(|(it, _)| *it == kind).flat_map(|(_, starts)| *starts);
    of_kind.chain(&KEPT_BY_ANY_KIND).any(|start| path.is_within(start))
        || path.steps().next_back() == Some(PathStep::Key("nodePort"))
}

/// Whether the path leads to a value of the object's own, and not to a default or a gap.
fn is_written(object: &Node, path: &FieldPath) -> bool {
    path.steps().try_fold(object, Node::child).is_some_and(|value| !value.is_null())
}
