//! Seccomp and AppArmor profiles, as fields and as the annotations that came before the fields.

use std::ops::Bound;

use super::{oci_profile, tolerated::Tolerated};
use crate::{
    model::core_v1::{AppArmorProfile, Container, Pod, PodSpec, PodTemplateSpec, SeccompProfile},
    rules::{core::volume::paths, prelude::*},
};

pub const APP_ARMOR_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";
pub const SECCOMP_PREFIX: &str = "container.seccomp.security.alpha.kubernetes.io/";
pub const SECCOMP_OF_POD: &str = "seccomp.security.alpha.kubernetes.io/pod";
const TYPES: &[&str] = &["RuntimeDefault", "Localhost", "Unconfined"];
const MAX_APP_ARMOR_NAME_BYTES: usize = 4095;

/// A profile of either sort, from a field or from an annotation.
#[derive(Clone, Copy, PartialEq)]
struct Profile<'a> {
    r#type: &'a str,
    localhost: Option<&'a str>,
}

impl<'a> Profile<'a> {
    fn of_seccomp(field: &'a SeccompProfile) -> Self {
        Self { r#type: &field.r#type, localhost: field.localhost_profile.as_deref() }
    }

    fn of_app_armor(field: &'a AppArmorProfile) -> Self {
        Self { r#type: &field.r#type, localhost: field.localhost_profile.as_deref() }
    }

    fn of_annotation(value: &'a str) -> Option<Self> {
        match value {
            "runtime/default" => Some(Self { r#type: "RuntimeDefault", localhost: None }),
            "unconfined" => Some(Self { r#type: "Unconfined", localhost: None }),
            _ => value.strip_prefix("localhost/").map(|name| Self { r#type: "Localhost", localhost: Some(name) }),
        }
    }

    fn of_seccomp_annotation(value: &'a str) -> Option<Self> {
        Self::of_annotation(if value == "docker/default" { "runtime/default" } else { value })
    }
}

/// `at` is the path of the security context that holds the two fields.
pub fn validate(
    e: &mut Errors,
    at: Path,
    seccomp: Option<&SeccompProfile>,
    app_armor: Option<&AppArmorProfile>,
    tolerated: &Tolerated,
) {
    if let Some(profile) = seccomp {
        seccomp_field(e, at.field("seccompProfile"), Profile::of_seccomp(profile), tolerated);
        if e.has(Feature::OciProfileRules) {
            oci_profile::validate(e, at.field("seccompProfile"), profile);
        }
    }
    if let Some(profile) = app_armor {
        app_armor_field(e, at.field("appArmorProfile"), Profile::of_app_armor(profile));
    }
}

const NEEDS_NAME: &str = "the type \"Localhost\" needs the name of a profile on the node";
const NEEDS_LOCALHOST: &str = "only the type \"Localhost\" takes this; change the type, or remove it";

fn seccomp_field(e: &mut Errors, at: Path, profile: Profile, tolerated: &Tolerated) {
    if profile.r#type != oci_profile::TYPE || !(e.has(Feature::SecurityProfileOCI) || tolerated.oci_profiles) {
        e.required_one_of(at.field("type"), profile.r#type, TYPES);
    }
    let at = at.field("localhostProfile");
    match (profile.r#type, profile.localhost) {
        ("Localhost", None) => e.required(at, NEEDS_NAME),
        ("Localhost", Some(path)) => paths::descending(e, at, path),
        (_, Some(path)) => e.invalid(at, path, NEEDS_LOCALHOST),
        (_, None) => {}
    }
}

fn app_armor_field(e: &mut Errors, at: Path, profile: Profile) {
    if !e.required_one_of(at.field("type"), profile.r#type, TYPES) {
        return;
    }
    let at = at.field("localhostProfile");
    match (profile.r#type, profile.localhost) {
        ("Localhost", None | Some("")) => e.required(at, NEEDS_NAME),
        ("Localhost", Some(name)) => {
            if name.trim() != name {
                e.invalid(at, name, "remove the white space around it");
            }
            e.max_bytes(at, name, MAX_APP_ARMOR_NAME_BYTES);
        }
        (_, Some(name)) => e.invalid(at, name, NEEDS_LOCALHOST),
        (_, None) => {}
    }
}

/// `at` is the path of the annotations.
pub fn annotations(e: &mut Errors, at: Path, annotations: &Map<String>, spec: &PodSpec) {
    const CHOICES: &str = "use \"runtime/default\", \"unconfined\", or \"localhost/\" and a profile's name";
    let mut containers: Option<Seen<_>> = None;
    for (key, value) in annotations {
        if key == SECCOMP_OF_POD || key.starts_with(SECCOMP_PREFIX) {
            match Profile::of_seccomp_annotation(value) {
                Some(profile) => paths::descending(e, at.field(key), profile.localhost.unwrap_or_default()),
                None => e.invalid(at.field(key), value, CHOICES),
            }
        } else if let Some(name) = key.strip_prefix(APP_ARMOR_PREFIX) {
            if !containers.get_or_insert_with(|| spec.container_names().collect()).contains(&name) {
                e.invalid(at.key(key), name, "end the key with the name of one of the pod's containers");
            }
            if !value.is_empty() && Profile::of_annotation(value).is_none() {
                e.invalid(at.key(key), value, CHOICES);
            }
        }
    }
}

/// A field and an annotation for the same profile must say the same. `at` is the path of the spec.
pub fn agree_with_annotations(e: &mut Errors, at: Path, spec: &PodSpec, annotations: &Map<String>) {
    const SECCOMP: &str = "securityContext.seccompProfile";
    if let (Some(field), Some(value)) = (pod_seccomp(spec), annotations.get(SECCOMP_OF_POD)) {
        agree(e, at.field(SECCOMP), field, Profile::of_seccomp_annotation(value));
    }
    spec.each_container(at, |at, container| {
        if let Some(field) = seccomp(container)
            && let Some((_, value)) = annotation(annotations, SECCOMP_PREFIX, container)
        {
            agree(e, at.field(SECCOMP), field, Profile::of_seccomp_annotation(value));
        }
        if let Some(field) = app_armor(container).or(pod_app_armor(spec)).filter(|_| !spec.is_for_windows())
            && let Some((_, value)) = annotation(annotations, APP_ARMOR_PREFIX, container)
        {
            agree(e, at.field("securityContext.appArmorProfile"), field, Profile::of_annotation(value));
        }
    });
}

fn agree(e: &mut Errors, at: Path, field: Profile, annotated: Option<Profile>) {
    const WHY: &str = "an annotation names another profile; remove the annotation";
    match annotated {
        _ if !TYPES.contains(&field.r#type) => {}
        Some(annotated) if annotated.r#type == field.r#type => {
            if annotated.localhost.is_some() && annotated.localhost != field.localhost {
                e.forbidden(at.field("localhostProfile"), WHY);
            }
        }
        _ => e.forbidden(at.field("type"), WHY),
    }
}

/// Gives a new Pod an annotation for each container whose AppArmor profile only a field names.
pub fn annotate_app_armor_fields(spec: &PodSpec, annotations: &mut Map<String>) {
    let mut added_bytes = 0;
    spec.each_container(Root(""), |_, container| {
        let value = match app_armor(container).or(pod_app_armor(spec)) {
            // Past this they are an error already, and the pod's profile must not be copied on.
            _ if added_bytes > meta::MAX_ANNOTATION_BYTES => return,
            Some(Profile { r#type: "RuntimeDefault", .. }) => "runtime/default".to_owned(),
            Some(Profile { r#type: "Unconfined", .. }) => "unconfined".to_owned(),
            Some(Profile { r#type: "Localhost", localhost: Some(name) }) => format!("localhost/{name}"),
            _ => return,
        };
        let key = [APP_ARMOR_PREFIX, &container.name].concat();
        annotations.entry(key).or_insert_with(|| {
            added_bytes += value.len();
            value
        });
    });
}

/// Gives each container of a new Pod the AppArmor profile that only its annotation names.
pub fn adopt_app_armor_annotations(spec: &mut PodSpec, annotations: &Map<String>) {
    let of_pod = spec.security_context.as_ref().and_then(|context| context.app_armor_profile.clone());
    // Containers that share a name are an error, and must not multiply an annotation.
    let mut used = Seen::default();
    spec.each_container_mut(|container| {
        if app_armor(container).is_none()
            && let Some((key, value)) = annotation(annotations, APP_ARMOR_PREFIX, container)
            && used.insert(key)
            && let Some(profile) = Profile::of_annotation(value)
            && Some(profile) != of_pod.as_deref().map(Profile::of_app_armor)
            && Errors::passes_in_any_release(|e| app_armor_field(e, Root(""), profile))
        {
            let field =
                AppArmorProfile { r#type: profile.r#type.into(), localhost_profile: profile.localhost.map(Into::into) };
            container.security_context.get_or_insert_default().app_armor_profile = Some(field.into());
        }
    });
}

/// `at` is the path of the annotations, here and below.
pub fn warn_of_seccomp(w: &mut Warnings, at: Path, spec: &PodSpec, annotations: &Map<String>) {
    let mut warn = |annotation: Option<(&String, &String)>, field: Option<Profile>| {
        if let (Some((key, _)), None) = (annotation, field) {
            let why = "it no longer has any effect; use securityContext.seccompProfile";
            w.add(at.key(key), "deprecated-annotation", why);
        }
    };
    spec.each_container(Root(""), |_, it| warn(annotation(annotations, SECCOMP_PREFIX, it), seccomp(it)));
    warn(annotations.get_key_value(SECCOMP_OF_POD), pod_seccomp(spec));
}

pub fn warn_of_template_app_armor(w: &mut Warnings, at: Path, template: &PodTemplateSpec) {
    if pod_app_armor(&template.spec).is_none() {
        warn_of_app_armor(w, at, &template.spec, &template.metadata.annotations);
    }
}

pub fn warn_of_pod_app_armor(w: &mut Warnings, at: Path, pod: &Pod) {
    if !pod.spec.is_for_windows() {
        warn_of_app_armor(w, at, &pod.spec, &pod.metadata.annotations);
    }
}

fn warn_of_app_armor(w: &mut Warnings, at: Path, spec: &PodSpec, annotations: &Map<String>) {
    if !w.has(Feature::AppArmorFields) {
        return;
    }
    spec.each_container(Root(""), |_, container| {
        if app_armor(container).is_none()
            && let Some((key, value)) = annotation(annotations, APP_ARMOR_PREFIX, container)
            && pod_app_armor(spec).is_none_or(|of_pod| Profile::of_annotation(value) != Some(of_pod))
        {
            w.add(at.key(key), "deprecated-annotation", "it is deprecated; use securityContext.appArmorProfile");
        }
    });
}

/// The key and value of the annotation about this container. Its key is built only when one has the prefix.
fn annotation<'a>(
    annotations: &'a Map<String>,
    prefix: &str,
    container: &Container,
) -> Option<(&'a String, &'a String)> {
    let from_prefix = (Bound::Included(prefix), Bound::Unbounded);
    annotations.range::<str, _>(from_prefix).next().filter(|(key, _)| key.starts_with(prefix))?;
    annotations.get_key_value(&[prefix, &container.name].concat())
}

fn seccomp(container: &Container) -> Option<Profile<'_>> {
    container.security_context.as_ref()?.seccomp_profile.as_deref().map(Profile::of_seccomp)
}

fn app_armor(container: &Container) -> Option<Profile<'_>> {
    container.security_context.as_ref()?.app_armor_profile.as_deref().map(Profile::of_app_armor)
}

fn pod_seccomp(spec: &PodSpec) -> Option<Profile<'_>> {
    spec.security_context.as_ref()?.seccomp_profile.as_deref().map(Profile::of_seccomp)
}

/// A name that is too long is an error already, and is not worth comparing once per container.
fn pod_app_armor(spec: &PodSpec) -> Option<Profile<'_>> {
    let profile = Profile::of_app_armor(spec.security_context.as_ref()?.app_armor_profile.as_ref()?);
    Some(profile).filter(|it| it.localhost.is_none_or(|name| name.len() <= MAX_APP_ARMOR_NAME_BYTES))
}
