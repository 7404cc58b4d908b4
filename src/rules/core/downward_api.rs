//! References to a pod's own fields and resources, for environment variables and for files in a volume.

use crate::{
    field::{Choices, DidYouMean},
    model::core_v1::{ObjectFieldSelector, ResourceFieldSelector},
    rules::prelude::*,
};

const FILE_FIELDS: &[&str] =
    &["metadata.annotations", "metadata.labels", "metadata.name", "metadata.namespace", "metadata.uid"];
const VARIABLE_FIELDS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
/// The server knows these, and so refuses them with another type of error than a misspelt one.
const UNEXPOSED_FIELDS: &[&str] = &["spec.restartPolicy", "spec.schedulerName", "status.phase"];

const RESOURCES: &[&str] = &[
    "limits.cpu",
    "limits.ephemeral-storage",
    "limits.memory",
    "requests.cpu",
    "requests.ephemeral-storage",
    "requests.memory",
];
const CPU_DIVISORS: &[&str] = &["1m", "1"];
const BYTE_DIVISORS: &[&str] = &["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];

/// Where the value goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    Variable,
    File,
}

pub fn set_defaults(selector: &mut ObjectFieldSelector) {
    default_text(&mut selector.api_version, "v1");
}

pub fn field(e: &mut Errors, at: Path, selector: &ObjectFieldSelector, target: Destination) {
    let choices = if target == Destination::File { FILE_FIELDS } else { VARIABLE_FIELDS };
    let path_at = at.field("fieldPath");
    if !e.present(path_at, &selector.field_path) {
        return;
    }
    if selector.api_version != "v1" {
        return e.invalid(path_at, &selector.field_path, "a pod's fields are those of v1; set apiVersion to \"v1\"");
    }
    let path = if selector.field_path == "spec.host" { "spec.nodeName" } else { &selector.field_path };
    match path.strip_suffix("']").and_then(|path| path.split_once("['")) {
        Some(("metadata.labels", key)) => {
            e.format(at, key, &QUALIFIED_NAME);
        }
        Some(("metadata.annotations", key)) => {
            if !QUALIFIED_NAME.accepts_in_any_case(key) {
                e.invalid(at, key, QUALIFIED_NAME.hint);
            }
        }
        _ if [FILE_FIELDS, VARIABLE_FIELDS, UNEXPOSED_FIELDS].iter().any(|known| known.contains(&path)) => {
            e.one_of(path_at, path, choices);
        }
        _ => {
            let (choices, guess) = (Choices(choices), DidYouMean(path, choices));
            let why = format_args!("use metadata.labels['KEY'], metadata.annotations['KEY'], {choices}{guess}");
            e.invalid(path_at, path, why);
        }
    }
}

pub fn resource(e: &mut Errors, at: Path, selector: &ResourceFieldSelector, target: Destination) {
    let name = selector.resource.as_str();
    let is_huge_pages = name.starts_with("limits.hugepages-") || name.starts_with("requests.hugepages-");
    if target == Destination::File && selector.container_name.is_empty() {
        e.required(at.field("containerName"), "a volume belongs to no one container; name the one to read from");
    } else if !is_huge_pages {
        e.required_one_of(at.field("resource"), name, RESOURCES);
    }
    if selector.divisor != Quantity::ZERO && (is_huge_pages || RESOURCES.contains(&name)) {
        let divisors = if matches!(name, "limits.cpu" | "requests.cpu") { CPU_DIVISORS } else { BYTE_DIVISORS };
        // The spelling counts: 1Ki passes, and 1024 does not.
        if !divisors.contains(&selector.divisor.to_string().as_str()) {
            e.invalid(at.field("divisor"), &selector.divisor, format_args!("use {}", Choices(divisors)));
        }
    }
}
