//! A seccomp profile that is pulled from a registry.

use super::image::Reference;
use crate::{
    field::ErrorType,
    model::core_v1::{PodSpec, SeccompProfile, SecurityProfileOCIBase},
    rules::{core::volume::paths, prelude::*},
};

pub const TYPE: &str = "OCI";
const MAX_REFERENCE_CHARS: usize = 1024;
const MAX_PATH_CHARS: usize = 4096;

pub fn is_used_by(spec: &PodSpec) -> bool {
    let is_pulled = |profile: &Option<Box<SeccompProfile>>| profile.as_ref().is_some_and(|it| it.r#type == TYPE);
    spec.security_context.as_ref().is_some_and(|context| is_pulled(&context.seccomp_profile))
        || spec.any_container(|it| it.security_context.as_ref().is_some_and(|it| is_pulled(&it.seccomp_profile)))
}

/// `at` is the path of the profile.
pub fn validate(e: &mut Errors, at: Path, profile: &SeccompProfile) {
    let at = at.field("oci");
    goes_with_type(e, at, profile.oci.is_some(), &profile.r#type, TYPE);
    let Some(oci) = &profile.oci else { return };
    let at_reference = at.field("ref");
    if e.present(at_reference, &oci.r#ref)
        && is_short_enough(e, at_reference, &oci.r#ref, MAX_REFERENCE_CHARS)
        && !Reference::parse(&oci.r#ref).is_some_and(|it| it.is_canonical() && it.tag.is_none() && it.digest.is_some())
    {
        let why = "name the registry, the repository and a digest but no tag, as in \"example.com/profile@sha256:...\"";
        e.invalid(at_reference, &oci.r#ref, why);
    }
    if let Some(base) = &oci.base_profile {
        base_profile(e, at.field("baseProfile"), base);
    }
}

fn base_profile(e: &mut Errors, at: Path, base: &SecurityProfileOCIBase) {
    e.required_one_of(at.field("type"), &base.r#type, &["Localhost", "RuntimeDefault"]);
    let at = at.field("localhostProfile");
    goes_with_type(e, at, base.localhost_profile.is_some(), &base.r#type, "Localhost");
    if let Some(path) = &base.localhost_profile
        && e.present(at, path)
        && is_short_enough(e, at, path, MAX_PATH_CHARS)
    {
        paths::descending(e, at, path);
    }
}

/// The member at `at` is set with the type `wanted`, and with no other.
fn goes_with_type(e: &mut Errors, at: Path, is_set: bool, r#type: &str, wanted: &str) {
    match (is_set, r#type == wanted) {
        (true, false) => {
            let why = format_args!("only the type {wanted:?} takes this; change the type, or remove it");
            e.add(at, ErrorType::Invalid, None, &why);
        }
        (false, true) => e.add(at, ErrorType::Invalid, None, &format_args!("the type {wanted:?} needs this; set it")),
        _ => {}
    }
}

fn is_short_enough(e: &mut Errors, at: Path, text: &str, max: usize) -> bool {
    let length = text.chars().count();
    if length > max {
        e.add(at, ErrorType::TooLong, None, &format_args!("is {length} characters long; shorten it to {max} or fewer"));
    }
    length <= max
}
