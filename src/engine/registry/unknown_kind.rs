//! What to say about an object whose kind the chosen release lacks.

use std::fmt::Display;

use super::{index::Registry, other_release::OtherRelease, suggestions::Suggestions};
use crate::{
    engine::verdict::ObjectReference,
    field::{
        ErrorType, Errors,
        Path::Root,
        formats::{DNS_SUBDOMAIN, LETTER_LABEL},
    },
};

/// What clusters take in the groups that we know, and we do not judge: requests that are never stored, and the kinds
/// that OpenShift's tools still take as `v1`.
#[rustfmt::skip]
const UNJUDGED: &[(&str, &[&str])] = &[
    ("autoscaling/v1", &["Scale"]),
    ("policy/v1", &["Eviction"]),
    ("v1", &["Binding", "ComponentStatus"]),
    ("v1", &["BuildConfig", "ImageStream", "Project", "Route", "SecurityContextConstraints", "Template"]),
];

/// Adds the error, and tells whether some cluster could serve the object all the same. `typed_member` is the member of
/// `Resource` that a typed object came in.
pub fn explain_unknown_kind(
    e: &mut Errors,
    registry: &Registry,
    object: &ObjectReference,
    typed_member: Option<&str>,
) -> bool {
    let known = &Suggestions { registry, target: e.target() };
    let ObjectReference { api_version, kind, .. } = object;
    if api_version.is_empty() {
        e.required(
            Root("apiVersion"),
            "give the object's API version under this very key, such as \"v1\" or \"apps/v1\"",
        );
    }
    if kind.is_empty() {
        e.required(Root("kind"), "give the object's kind under this very key, such as \"Deployment\"");
    }
    if !e.is_empty() {
        return false;
    }
    let mut refuse = |field, value: &String, why: &dyn Display| {
        e.add(Root(field), ErrorType::NotSupported, Some(value), why);
    };
    let is_unjudged = UNJUDGED.iter().any(|(version, kinds)| version == api_version && kinds.contains(&&**kind));
    if let Some(member) = typed_member
        && known.registry.find(known.target, api_version, kind).is_some()
    {
        refuse("kind", kind, &format_args!("this apiVersion and kind do not belong in the member {member}"));
    } else if let Some(other) = OtherRelease::of(known, object) {
        refuse("apiVersion", api_version, &other);
        return other.can_be_switched_on();
    } else if kind == "List" {
        let why =
            "a List is judged by its items; give it the apiVersion \"v1\" and items, and send it to ValidateBundle";
        refuse("kind", kind, &why);
    } else if is_unjudged {
        refuse("kind", kind, &"this kind is not judged; skip it, or skip unknown kinds");
        return true;
    } else if let Some(meant) = known.namesake(object) {
        refuse("apiVersion", api_version, &format_args!("use {:?} for the kind {kind}", meant.info.api_version));
    } else if !is_well_formed(api_version) {
        refuse("apiVersion", api_version, &"write a group, a '/' and a version in lower case, such as \"apps/v1\"");
    } else if !known.could_be_custom(object) {
        refuse("kind", kind, &known.or_misspelt(object, "this apiVersion has no such kind; check both"));
    } else {
        let why = "this kind is not known; for a custom resource, pass a valid definition of it with --crds";
        refuse("kind", kind, &known.or_misspelt(object, why));
        return true;
    }
    false
}

fn is_well_formed(api_version: &str) -> bool {
    match api_version.split_once('/') {
        Some((group, version)) => DNS_SUBDOMAIN.accepts(group) && LETTER_LABEL.accepts(version),
        None => LETTER_LABEL.accepts(api_version),
    }
}
