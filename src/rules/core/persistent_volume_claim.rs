use super::claim_spec;
use crate::{
    field::changed_field,
    model::core_v1::{
        PersistentVolumeClaim, PersistentVolumeClaimSpec, TypedLocalObjectReference, TypedObjectReference,
    },
    rules::prelude::*,
};

const SPEC: Path = Root("spec");
const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
const PROTECTION_FINALIZER: &str = "kubernetes.io/pvc-protection";
const BINDER_ANNOTATIONS: &[&str] = &[
    "pv.kubernetes.io/bind-completed",
    "pv.kubernetes.io/bound-by-controller",
    "volume.beta.kubernetes.io/storage-provisioner",
    "volume.kubernetes.io/selected-node",
    "volume.kubernetes.io/storage-provisioner",
];

impl Kind for PersistentVolumeClaim {
    fn set_defaults(&mut self, _cx: &Context) {
        claim_spec::set_defaults(&mut self.spec);
    }

    fn prepare_create(&mut self, cx: &Context) {
        self.status.phase = "Pending".into();
        settle_data_sources(&mut self.spec, None, cx);
    }

    fn assume_stored(&mut self, _: &Context) {
        let Self { spec, status, .. } = self;
        status.phase = "Bound".into();
        status.access_modes.clone_from(&spec.access_modes);
        status.capacity.clone_from(&spec.resources.requests);
        status.current_volume_attributes_class_name = attributes_class(spec).map(str::to_owned);
    }

    fn inherit(&mut self, old: &Self, is_live: bool, _cx: &Context) {
        if !is_live {
            return;
        }
        default_text(&mut self.spec.volume_name, &old.spec.volume_name);
        if self.spec.storage_class_name.is_none() {
            self.spec.storage_class_name.clone_from(&old.spec.storage_class_name);
        }
        for (key, value) in BINDER_ANNOTATIONS.iter().filter_map(|key| old.metadata.annotations.get_key_value(*key)) {
            self.metadata.annotations.entry(key.clone()).or_insert_with(|| value.clone());
        }
        let is_protected = |claim: &Self| claim.metadata.finalizers.iter().any(|name| name == PROTECTION_FINALIZER);
        if is_protected(old) && !is_protected(self) {
            self.metadata.finalizers.push(PROTECTION_FINALIZER.into());
        }
    }

    fn prepare_update(&mut self, old: &Self, cx: &Context) {
        settle_data_sources(&mut self.spec, Some(&old.spec), cx);
    }

    fn validate(&self, e: &mut Errors, _: &Context) {
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        claim_spec::validate(e, SPEC, &self.spec, None);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, _: &Context) {
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        claim_spec::validate(e, SPEC, &self.spec, Some(&old.spec));
        class_annotation_stays(e, self, old);
        spec_stays(e, self, old);
        size_stays_above_capacity(e, self, old);
        e.immutable(Root("volumeMode"), &self.spec.volume_mode, &old.spec.volume_mode);
        if self.spec.volume_attributes_class_name != old.spec.volume_attributes_class_name
            && old.status.current_volume_attributes_class_name.is_some()
            && attributes_class(&self.spec).is_none()
        {
            let why = "a class that was applied to the volume cannot be taken away; keep it, or name another";
            e.forbidden(SPEC.field("volumeAttributesClassName"), why);
        }
    }

    fn warnings(&self, w: &mut Warnings) {
        class_annotation_warning(w, &self.metadata.annotations);
        claim_spec::warnings(w, SPEC, &self.spec);
    }
}

impl PersistentVolumeClaim {
    /// The old annotation wins over the field. The empty name asks for no class.
    pub fn storage_class(&self) -> Option<&str> {
        self.metadata.annotations.get(CLASS_ANNOTATION).or(self.spec.storage_class_name.as_ref()).map(String::as_str)
    }
}

pub(super) fn class_annotation_warning(w: &mut Warnings, annotations: &Map<String>) {
    if annotations.contains_key(CLASS_ANNOTATION) {
        let why = "this annotation is deprecated; set spec.storageClassName instead";
        w.add(Root("metadata.annotations").key(CLASS_ANNOTATION), "deprecated-annotation", why);
    }
}

fn attributes_class(spec: &PersistentVolumeClaimSpec) -> Option<&str> {
    spec.volume_attributes_class_name.as_deref().filter(|name| !name.is_empty())
}

/// A lone `dataSource` is dropped unless it is a claim or a snapshot, the two kinds that it was made for.
fn settle_data_sources(spec: &mut PersistentVolumeClaimSpec, old: Option<&PersistentVolumeClaimSpec>, cx: &Context) {
    if !cx.has(Feature::CrossNamespaceVolumeDataSource) {
        claim_spec::drop_gated(spec, old);
    }
    if spec.data_source_ref.is_none()
        && old.is_none_or(|old| old.data_source.is_none() && old.data_source_ref.is_none())
    {
        spec.data_source.take_if(|source| {
            let kind = (source.api_group.as_deref().unwrap_or_default(), source.kind.as_str());
            !matches!(kind, ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot"))
        });
    }
    if cx.has(Feature::AnyVolumeDataSource) {
        mirror_data_sources(spec);
    }
}

fn mirror_data_sources(spec: &mut PersistentVolumeClaimSpec) {
    match (spec.data_source.as_deref(), spec.data_source_ref.as_deref()) {
        (Some(source), None) => {
            let TypedLocalObjectReference { api_group, kind, name } = source.clone();
            spec.data_source_ref = Some(Box::new(TypedObjectReference { api_group, kind, name, namespace: None }));
        }
        (None, Some(reference)) if !reference.is_in_another_namespace() => {
            let TypedObjectReference { api_group, kind, name, .. } = reference.clone();
            spec.data_source = Some(Box::new(TypedLocalObjectReference { api_group, kind, name }));
        }
        _ => {}
    }
}

/// Whether the update sets `storageClassName` for the first time, and in keeping with the old annotation.
fn first_names_its_class(new: &PersistentVolumeClaim, old: &PersistentVolumeClaim) -> bool {
    let annotated = old.metadata.annotations.get(CLASS_ANNOTATION);
    old.spec.storage_class_name.is_none()
        && new.spec.storage_class_name.as_ref().is_some_and(|class| annotated.is_none_or(|old| old == class))
}

/// The annotation may only give way to the field.
fn class_annotation_stays(e: &mut Errors, new: &PersistentVolumeClaim, old: &PersistentVolumeClaim) {
    let [class, old_class] = [new, old].map(|claim| claim.metadata.annotations.get(CLASS_ANNOTATION));
    if class.is_some() || !first_names_its_class(new, old) {
        let [class, old_class] = [class, old_class].map(|class| class.map_or("", String::as_str));
        e.immutable(Root("metadata.annotations").field(CLASS_ANNOTATION), &class, &old_class);
    }
}

fn spec_stays(e: &mut Errors, new: &PersistentVolumeClaim, old: &PersistentVolumeClaim) {
    let is_bound = old.status.phase == "Bound";
    let mut allowed = old.spec.clone();
    if e.has(Feature::AnyVolumeDataSource) {
        mirror_data_sources(&mut allowed);
    }
    default_text(&mut allowed.volume_name, &new.spec.volume_name);
    if first_names_its_class(new, old) {
        allowed.storage_class_name.clone_from(&new.spec.storage_class_name);
    }
    if is_bound {
        allowed.volume_attributes_class_name.clone_from(&new.spec.volume_attributes_class_name);
        let requests = &new.spec.resources.requests;
        if let Some(size) = requests.get("storage") {
            allowed.resources.requests.insert("storage".into(), size.clone());
        } else if requests.is_present() {
            allowed.resources.requests.remove("storage");
        }
    }
    if new.spec != allowed {
        let changed = changed_field(SPEC, &new.spec, &allowed);
        let when = if is_bound { "" } else { ", and only once the claim is bound" };
        let why = format_args!("{changed} cannot change; only the size and volumeAttributesClassName can{when}");
        e.about(changed.at(), |e| e.forbidden(SPEC, why));
    }
}

/// A request may be lowered to recover from a failed expansion, but the volume itself never shrinks.
fn size_stays_above_capacity(e: &mut Errors, new: &PersistentVolumeClaim, old: &PersistentVolumeClaim) {
    let [size, old_size, capacity] =
        [&*new.spec.resources.requests, &old.spec.resources.requests, &old.status.capacity]
            .map(|sizes| sizes.get("storage").cloned().unwrap_or_default());
    let can_recover = e.has(Feature::RecoverVolumeExpansionFailure)
        || !old.status.allocated_resources.is_empty()
        || !old.status.allocated_resource_statuses.is_empty();
    if size < old_size && !can_recover {
        e.forbidden(SPEC.field("resources.requests.storage"), format_args!("a request cannot shrink; keep {old_size}"));
    } else if size < old_size && size <= capacity {
        let why =
            format_args!("a volume cannot shrink; keep {old_size}, or ask for more than its capacity of {capacity}");
        e.forbidden(SPEC.field("resources.requests.storage"), why);
    }
}
