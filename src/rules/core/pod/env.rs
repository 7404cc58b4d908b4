//! A container's environment variables.

use std::collections::HashMap;

use crate::{
    model::core_v1::{Container, EnvFromSource, EnvVar, EnvVarSource, FileKeySelector, PodSpec},
    rules::{
        core::{
            downward_api::{self, Destination},
            volume::paths,
        },
        prelude::*,
    },
};

const VARIABLE_NAME: Format = Format {
    max_len: usize::MAX,
    matches: |text| !text.is_empty() && text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'='),
    hint: "use only printable ASCII characters other than '='",
};

const PLAIN_VARIABLE_NAME: Format = Format {
    max_len: usize::MAX,
    matches: |text| !text.starts_with(|first: char| first.is_ascii_digit()) && (CONFIG_KEY.matches)(text),
    hint: "use only letters, digits, '-', '_' and '.', and neither a digit nor \"..\" at the start",
};

/// Where only plain names are taken, an update that keeps another name may have any.
pub fn name_format(spec: &PodSpec, old: Option<&PodSpec>, cx: &Context) -> &'static Format {
    fn odd_names(spec: &PodSpec) -> impl Iterator<Item = &str> {
        let lasting = spec.init_containers.iter().chain(&spec.containers).map(|it| (&it.env, &it.env_from));
        let lists = lasting.chain(spec.ephemeral_containers.iter().map(|it| (&it.env, &it.env_from)));
        let names =
            lists.flat_map(|(env, from)| env.iter().map(|it| &*it.name).chain(from.iter().map(|it| &*it.prefix)));
        names.filter(|name| !PLAIN_VARIABLE_NAME.accepts(name) && VARIABLE_NAME.accepts(name))
    }
    let keeps_odd_name = |old| {
        let had: Seen<_> = odd_names(old).collect();
        odd_names(spec).any(|name| had.contains(&name))
    };
    let is_relaxed = cx.has(Feature::RelaxedEnvironmentVariableValidation) || old.is_some_and(keeps_odd_name);
    if is_relaxed { &VARIABLE_NAME } else { &PLAIN_VARIABLE_NAME }
}

/// `at` is the path of the container.
pub fn validate(e: &mut Errors, at: Path, container: &Container, name: &Format) {
    for (at, variable) in at.field("env").each(&container.env) {
        e.required_format(at.field("name"), &variable.name, name);
        if let Some(source) = &variable.value_from {
            value_from(e, at.field("valueFrom"), source, &variable.value);
        }
    }
    env_from(e, at.field("envFrom"), &container.env_from, name);
}

fn value_from(e: &mut Errors, at: Path, source: &EnvVarSource, value: &str) {
    const SOURCES: &str = "fieldRef, resourceFieldRef, configMapKeyRef or secretKeyRef";
    let EnvVarSource { field_ref, resource_field_ref, config_map_key_ref, secret_key_ref, file_key_ref } = source;
    let checked = [
        field_ref.as_ref().map(|it| downward_api::field(e, at.field("fieldRef"), it, Destination::Variable)),
        resource_field_ref
            .as_ref()
            .map(|it| downward_api::resource(e, at.field("resourceFieldRef"), it, Destination::Variable)),
        config_map_key_ref.as_ref().map(|it| object_key(e, at.field("configMapKeyRef"), &it.name, &it.key)),
        secret_key_ref.as_ref().map(|it| object_key(e, at.field("secretKeyRef"), &it.name, &it.key)),
        file_key_ref.as_ref().map(|it| file_key(e, at.field("fileKeyRef"), it)),
    ];
    match checked.iter().flatten().count() {
        0 => e.invalid(at, source, format_args!("say where the value comes from, with {SOURCES}")),
        _ if !value.is_empty() => e.invalid(at, source, "a variable has a value or a valueFrom; remove one"),
        1 => {}
        _ => e.invalid(at, source, format_args!("keep only one of {SOURCES}")),
    }
}

fn object_key(e: &mut Errors, at: Path, name: &str, key: &str) {
    e.format(at.field("name"), name, &DNS_SUBDOMAIN);
    e.required_format(at.field("key"), key, &CONFIG_KEY);
}

fn file_key(e: &mut Errors, at: Path, selector: &FileKeySelector) {
    e.required_format(at.field("volumeName"), &selector.volume_name, &DNS_LABEL);
    e.required_format(at.field("key"), &selector.key, &VARIABLE_NAME);
    e.present(at.field("path"), &selector.path);
    paths::no_backsteps(e, at.field("path"), &selector.path);
}

/// A variable can be read only from a file in an `emptyDir`. `at` is the path of the spec.
pub fn file_volumes(e: &mut Errors, at: Path, spec: &PodSpec) {
    let mut is_empty_dir: Option<HashMap<_, _>> = None;
    spec.each_container(at, |at, container| {
        for (at, variable) in at.field("env").each(&container.env) {
            let Some(file) = variable.value_from.as_ref().and_then(|it| it.file_key_ref.as_ref()) else { continue };
            let (at, name) = (at.field("valueFrom.fileKeyRef.volumeName"), &file.volume_name);
            let volumes = || spec.volumes.iter().map(|volume| (&volume.name, volume.empty_dir.is_some())).collect();
            match is_empty_dir.get_or_insert_with(volumes).get(name) {
                None => e.not_found(at, name, "the pod has no volume of this name; add an emptyDir to volumes"),
                Some(false) => e.invalid(at, name, "name a volume that is an emptyDir"),
                Some(true) => {}
            }
        }
    });
}

fn env_from(e: &mut Errors, list: Path, sources: &[EnvFromSource], prefix: &Format) {
    for (at, source) in list.each(sources) {
        e.optional_format(at.field("prefix"), &source.prefix, prefix);
        if let Some(config_map) = &source.config_map_ref {
            object_name(e, at.field("configMapRef.name"), &config_map.name);
        }
        if let Some(secret) = &source.secret_ref {
            object_name(e, at.field("secretRef.name"), &secret.name);
        }
        if source.config_map_ref.is_some() == source.secret_ref.is_some() {
            e.invalid(list, source, "give each entry either a configMapRef or a secretRef");
        }
    }
}

/// The server checks this name as it does a `generateName`, so it may end in '-'.
fn object_name(e: &mut Errors, at: Path, name: &str) {
    if e.present(at, name) && !DNS_SUBDOMAIN.accepts_prefix(name) {
        e.invalid(at, name, DNS_SUBDOMAIN.explain(name));
    }
}

pub fn warnings(w: &mut Warnings, at: Path, variables: &[EnvVar]) {
    let mut names = Seen::default();
    for (at, variable) in at.each(variables) {
        if !names.insert(&variable.name) && !extends_earlier_value(variable) {
            w.add(at, "duplicate-env-name", "an earlier variable has this name, and its value is lost; remove one");
        }
    }
}

/// As in `PATH: $(PATH):/opt/bin`.
fn extends_earlier_value(variable: &EnvVar) -> bool {
    let reference = format!("$({})", variable.name);
    variable.value != reference && variable.value.contains(&reference)
}
