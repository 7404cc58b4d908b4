//! The spec of a PersistentVolumeClaim, which StatefulSets and ephemeral volumes hold as templates.

use crate::{
    model::core_v1::{PersistentVolumeClaimSpec, TypedLocalObjectReference, TypedObjectReference},
    rules::{core::resources, meta::SelectorValues, prelude::*},
};

const ACCESS_MODES: &[&str] = &["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"];
pub(super) const VOLUME_MODES: &[&str] = &["Block", "Filesystem"];

pub fn set_defaults(spec: &mut PersistentVolumeClaimSpec) {
    spec.volume_mode.get_or_insert_with(|| "Filesystem".into());
    resources::round_up(&mut spec.resources.limits);
    resources::round_up(&mut spec.resources.requests);
}

/// Drops a data source in another namespace, unless the old spec has a `dataSourceRef`.
pub fn drop_gated(spec: &mut PersistentVolumeClaimSpec, old: Option<&PersistentVolumeClaimSpec>) {
    if old.is_none_or(|old| old.data_source_ref.is_none()) {
        spec.data_source_ref.take_if(|source| source.is_in_another_namespace());
    }
}

/// An update takes any selector value where `old` has a malformed selector, and any API group where it names one.
pub fn validate(e: &mut Errors, at: Path, spec: &PersistentVolumeClaimSpec, old: Option<&PersistentVolumeClaimSpec>) {
    access_modes(e, at.field("accessModes"), &spec.access_modes);
    if let Some(selector) = &spec.selector {
        let values = SelectorValues::tolerated_after(old.and_then(|old| old.selector.as_deref()));
        meta::selector_with(e, at.field("selector"), selector, values);
    }
    // The server leaves `requests` out of this path.
    match spec.resources.requests.get("storage") {
        None => {
            e.required(at.field("resources").key("storage"), "set resources.requests.storage to a size such as \"1Gi\"")
        }
        Some(size) => resources::positive(e, at.field("resources").key("storage"), size),
    }
    if let Some(class) = &spec.storage_class_name {
        e.optional_format(at.field("storageClassName"), class, &DNS_SUBDOMAIN);
    }
    if let Some(class) = &spec.volume_attributes_class_name
        && (e.has(Feature::VolumeAttributesClass) || old.is_some_and(|old| old.volume_attributes_class_name.is_some()))
    {
        e.optional_format(at.field("volumeAttributesClassName"), class, &DNS_SUBDOMAIN);
    }
    if let Some(mode) = &spec.volume_mode {
        e.one_of(at.field("volumeMode"), mode, VOLUME_MODES);
    }
    data_sources(e, at, spec, old.is_some_and(names_an_api_group));
}

/// The server reports these at the list, without an index.
pub(super) fn access_modes(e: &mut Errors, at: Path, modes: &[String]) {
    if modes.is_empty() {
        e.required(at, "list at least one access mode, such as \"ReadWriteOnce\"");
    }
    let known: Seen<_> = modes.iter().map(String::as_str).filter(|mode| e.one_of(at, mode, ACCESS_MODES)).collect();
    if known.contains(&"ReadWriteOncePod") && ACCESS_MODES.iter().filter(|mode| known.contains(mode)).count() > 1 {
        e.forbidden(at, "ReadWriteOncePod excludes every other access mode; keep it alone, or remove it");
    }
}

/// What `dataSource` and `dataSourceRef` have in common.
#[derive(Clone, Copy, PartialEq)]
struct DataSource<'a> {
    group: Option<&'a str>,
    kind: &'a str,
    name: &'a str,
}

fn data_sources(e: &mut Errors, at: Path, spec: &PersistentVolumeClaimSpec, any_group: bool) {
    let local = spec.data_source.as_deref().map(|TypedLocalObjectReference { api_group, kind, name }| DataSource {
        group: api_group.as_deref(),
        kind,
        name,
    });
    if let Some(local) = local {
        local.check(e, at.field("dataSource"), any_group);
    }
    let Some(reference) = &spec.data_source_ref else { return };
    let TypedObjectReference { api_group, kind, name, namespace } = &**reference;
    let general = DataSource { group: api_group.as_deref(), kind, name };
    general.check(e, at.field("dataSourceRef"), any_group);
    e.optional_format(at.field("dataSourceRef.namespace"), namespace.as_deref().unwrap_or_default(), &DNS_LABEL);
    if local.is_some() && reference.is_in_another_namespace() {
        e.invalid(at, &spec.data_source, "dataSource cannot stand beside a dataSourceRef with a namespace; remove it");
    } else if local.is_some_and(|local| local != general) {
        e.invalid(at, &spec.data_source, "dataSource and dataSourceRef differ; make them equal, or keep one");
    }
}

fn names_an_api_group(spec: &PersistentVolumeClaimSpec) -> bool {
    spec.data_source.as_ref().is_some_and(|source| source.api_group.is_some())
        || spec.data_source_ref.as_ref().is_some_and(|source| source.api_group.is_some())
}

impl DataSource<'_> {
    fn check(self, e: &mut Errors, at: Path, any_group: bool) {
        e.present(at.field("name"), self.name);
        e.present(at.field("kind"), self.kind);
        let group = self.group.unwrap_or_default();
        if group.is_empty() && self.kind != "PersistentVolumeClaim" {
            e.invalid(at, self.kind, "give the apiGroup of this kind; only a PersistentVolumeClaim needs none");
        }
        if !any_group {
            e.optional_format(at.field("apiGroup"), group, &DNS_SUBDOMAIN);
        }
    }
}

impl TypedObjectReference {
    pub(super) fn is_in_another_namespace(&self) -> bool {
        self.namespace.as_ref().is_some_and(|namespace| !namespace.is_empty())
    }
}

pub fn warnings(w: &mut Warnings, at: Path, spec: &PersistentVolumeClaimSpec) {
    for (field, sizes) in [("requests", &*spec.resources.requests), ("limits", &spec.resources.limits)] {
        if let Some(size) = sizes.get("storage") {
            resources::fractional_bytes(w, at.field("resources").field(field).key("storage"), size);
        }
    }
}
