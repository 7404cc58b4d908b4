//! PersistentVolumes, and the spec of one that a VolumeAttachment holds inline.

use super::{
    claim_spec, node_selector,
    persistent_volume_claim::class_annotation_warning,
    resources,
    volume::{self, given},
};
use crate::{
    field::{ErrorType, changed_field},
    model::core_v1::{NodeSelector, PersistentVolume, PersistentVolumeSpec, VolumeNodeAffinity},
    rules::prelude::*,
};

const SPEC: Path = Root("spec");
const ATTRIBUTES_CLASS: Path = Root("spec.volumeAttributesClassName");
const MOUNT_OPTIONS_ANNOTATION: &str = "volume.beta.kubernetes.io/mount-options";

impl Kind for PersistentVolume {
    fn set_defaults(&mut self, _cx: &Context) {
        default_text(&mut self.spec.persistent_volume_reclaim_policy, "Retain");
        self.spec.volume_mode.get_or_insert_with(|| "Filesystem".into());
        set_inline_defaults(&mut self.spec);
    }

    fn prepare_create(&mut self, _: &Context) {
        self.status.phase = "Pending".into();
    }

    fn validate(&self, e: &mut Errors, _: &Context) {
        rules(e, self, None);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, _: &Context) {
        rules(e, self, required_nodes(&old.spec));
        source_stays(e, &self.spec, &old.spec);
        e.immutable(Root("volumeMode"), &self.spec.volume_mode, &old.spec.volume_mode);
        if let Some(old) = old.spec.node_affinity.as_ref().filter(|_| !e.has(Feature::MutablePVNodeAffinity)) {
            affinity_stays(e, self.spec.node_affinity.as_deref(), old);
        }
        let (class, old_class) = (&self.spec.volume_attributes_class_name, &old.spec.volume_attributes_class_name);
        if class != old_class && !has_attributes_classes(e) {
            e.forbidden(ATTRIBUTES_CLASS, "cannot change while the feature gate VolumeAttributesClass is closed");
        } else if class.is_none() && old_class.is_some() {
            e.forbidden(ATTRIBUTES_CLASS, "cannot be removed once set; keep it, or name another");
        }
    }

    fn warnings(&self, w: &mut Warnings) {
        let Self { metadata, spec, .. } = self;
        class_annotation_warning(w, &metadata.annotations);
        if metadata.annotations.contains_key(MOUNT_OPTIONS_ANNOTATION)
            && w.has(Feature::MountOptionsAnnotationDeprecated)
        {
            let why = "this annotation is deprecated; set spec.mountOptions instead";
            w.add(Root("metadata.annotations").key(MOUNT_OPTIONS_ANNOTATION), "deprecated-annotation", why);
        }
        if spec.persistent_volume_reclaim_policy == "Recycle" {
            let why = "Recycle is deprecated; use \"Retain\", or \"Delete\" with a provisioner";
            w.add(SPEC.field("persistentVolumeReclaimPolicy"), "deprecated-value", why);
        }
        if let Some(nodes) = required_nodes(spec) {
            node_selector::warnings(w, SPEC.field("nodeAffinity.required"), nodes);
        }
        let removed = [
            ("cephfs", spec.cephfs.is_some()),
            ("glusterfs", spec.glusterfs.is_some()),
            ("photonPersistentDisk", spec.photon_persistent_disk.is_some()),
            ("rbd", spec.rbd.is_some()),
            ("scaleIO", spec.scale_io.is_some()),
            ("storageOS", spec.storageos.is_some()),
        ];
        volume::removed_drivers(w, SPEC, &removed);
    }

    fn update_warnings(&self, old: &Self, w: &mut Warnings) {
        self.warnings(w);
        if w.has(Feature::MutablePVNodeAffinity) && self.spec.node_affinity != old.spec.node_affinity {
            w.unevaluated_if_experimental(SPEC.field("nodeAffinity"), Feature::MutablePVNodeAffinity);
        }
    }
}

fn rules(e: &mut Errors, volume: &PersistentVolume, old_nodes: Option<&NodeSelector>) {
    let PersistentVolume { metadata, spec, .. } = volume;
    meta::identity(e, metadata, &DNS_SUBDOMAIN);
    claim_spec::access_modes(e, SPEC.field("accessModes"), &spec.access_modes);
    capacity(e, SPEC.field("capacity"), &spec.capacity);
    let policy = &spec.persistent_volume_reclaim_policy;
    e.one_of(SPEC.field("persistentVolumeReclaimPolicy"), policy, &["Delete", "Recycle", "Retain"]);
    e.optional_format(SPEC.field("storageClassName"), &spec.storage_class_name, &DNS_SUBDOMAIN);
    e.one_of(SPEC.field("volumeMode"), spec.volume_mode.as_deref().unwrap_or_default(), claim_spec::VOLUME_MODES);
    if let Some(class) = spec.volume_attributes_class_name.as_ref().filter(|_| has_attributes_classes(e)) {
        e.required_format(ATTRIBUTES_CLASS, class, &DNS_SUBDOMAIN);
        if spec.csi.is_none() {
            e.required(SPEC.field("csi"), "only a CSI volume can have a volumeAttributesClassName");
        }
    }
    let at = SPEC.field("nodeAffinity.required");
    match required_nodes(spec) {
        Some(nodes) => node_selector::node_selector(e, at, nodes, node_selector::tolerated_values(old_nodes)),
        None if spec.node_affinity.is_some() => e.required(at, "select the nodes that can reach the volume"),
        None => {}
    }
    source(e, SPEC, spec, &metadata.name, spec.node_affinity.is_some());
    if metadata.annotations.contains_key(MOUNT_OPTIONS_ANNOTATION) && !reads_mount_options_annotation(spec) {
        let why = "this kind of volume does not read the annotation; set spec.mountOptions instead";
        e.forbidden(Root("metadata.annotations").field(MOUNT_OPTIONS_ANNOTATION), why);
    }
}

/// Where a closed gate drops the class, one that is left was stored before, and is judged.
fn has_attributes_classes(e: &Errors) -> bool {
    e.has(Feature::VolumeAttributesClass) || e.has(Feature::VolumeAttributesClassDropped)
}

fn reads_mount_options_annotation(spec: &PersistentVolumeSpec) -> bool {
    spec.aws_elastic_block_store.is_some()
        || spec.azure_disk.is_some()
        || spec.azure_file.is_some()
        || spec.cephfs.is_some()
        || spec.cinder.is_some()
        || spec.gce_persistent_disk.is_some()
        || spec.glusterfs.is_some()
        || spec.iscsi.is_some()
        || spec.nfs.is_some()
        || spec.photon_persistent_disk.is_some()
        || spec.quobyte.is_some()
        || spec.rbd.is_some()
        || spec.vsphere_volume.is_some()
}

pub fn set_inline_defaults(spec: &mut PersistentVolumeSpec) {
    resources::round_up(&mut spec.capacity);
    volume::set_driver_defaults!(spec);
}

/// A spec that stands for a pod's own volume, and so has nothing to do with claims, classes or nodes.
pub fn inline_spec(e: &mut Errors, at: Path, spec: &PersistentVolumeSpec) {
    claim_spec::access_modes(e, at.field("accessModes"), &spec.access_modes);
    if spec.csi.is_none() {
        e.required(at.field("csi"), "an inline volume must be a CSI volume");
    }
    for (field, is_set) in [
        ("capacity", !spec.capacity.is_empty()),
        ("claimRef", spec.claim_ref.is_some()),
        ("nodeAffinity", spec.node_affinity.is_some()),
        ("storageClassName", !spec.storage_class_name.is_empty()),
    ] {
        if is_set {
            e.forbidden(at.field(field), "an inline volume cannot have this; remove it");
        }
    }
    if !matches!(spec.persistent_volume_reclaim_policy.as_str(), "" | "Retain") {
        e.forbidden(at.field("persistentVolumeReclaimPolicy"), "use \"Retain\" for an inline volume");
    }
    if spec.volume_mode.as_ref().is_some_and(|mode| mode != "Filesystem") {
        e.forbidden(at.field("volumeMode"), "use \"Filesystem\" for an inline volume");
    }
    source(e, at, spec, "", false);
}

fn required_nodes(spec: &PersistentVolumeSpec) -> Option<&NodeSelector> {
    spec.node_affinity.as_ref()?.required.as_deref()
}

fn capacity(e: &mut Errors, at: Path, capacity: &Map<Quantity>) {
    if capacity.is_empty() {
        e.required(at, "give the volume's size, as in storage: 10Gi");
    }
    if !capacity.keys().eq(["storage"]) {
        e.add(at, ErrorType::NotSupported, Some(capacity), &"list \"storage\" and nothing else");
    }
    for (name, size) in capacity {
        resources::positive(e, at.key(name), size);
    }
}

fn source(e: &mut Errors, at: Path, spec: &PersistentVolumeSpec, name: &str, has_affinity: bool) {
    let mut sources = [
        ("hostPath", given(&spec.host_path)),
        ("gcePersistentDisk", given(&spec.gce_persistent_disk)),
        ("awsElasticBlockStore", given(&spec.aws_elastic_block_store)),
        ("glusterfs", given(&spec.glusterfs)),
        ("flocker", given(&spec.flocker)),
        ("nfs", given(&spec.nfs)),
        ("rbd", given(&spec.rbd)),
        ("quobyte", given(&spec.quobyte)),
        ("cephfs", given(&spec.cephfs)),
        ("iscsi", given(&spec.iscsi)),
        ("cinder", given(&spec.cinder)),
        ("fc", given(&spec.fc)),
        ("flexVolume", given(&spec.flex_volume)),
        ("azureFile", given(&spec.azure_file)),
        ("vsphereVolume", given(&spec.vsphere_volume)),
        ("photonPersistentDisk", given(&spec.photon_persistent_disk)),
        ("portworxVolume", given(&spec.portworx_volume)),
        ("azureDisk", given(&spec.azure_disk)),
        ("scaleIO", given(&spec.scale_io)),
        ("local", given(&spec.local)),
        ("storageos", given(&spec.storageos)),
        ("csi", given(&spec.csi)),
    ];
    // The server checks a flexVolume that follows another source, where it forbids all others.
    let mut followers = sources.iter_mut().filter(|(_, source)| source.is_some()).skip(1);
    if let Some(flex) = followers.find(|(name, _)| *name == "flexVolume").and_then(|(_, source)| source.take()) {
        flex.check(e, at.field("flexVolume"));
    }
    match (volume::exactly_one(e, at, &sources), &spec.iscsi) {
        (None, _) => e.required(at, "give the volume a source, such as csi, nfs or local"),
        (Some("local"), _) if !has_affinity => {
            e.required(at.field("nodeAffinity"), "a local volume needs a nodeAffinity that selects its node");
        }
        (Some("iscsi"), Some(iscsi)) => {
            if iscsi.initiator_name.is_some() {
                volume::iscsi_interface_name(e, at.field("iscsi.targetportal"), name, &iscsi.target_portal);
            }
            if let Some(secret) = &iscsi.secret_ref {
                e.present(at.field("iscsi.secretRef.name"), &secret.name);
            }
        }
        _ => {}
    }
    let is_root = spec.host_path.as_ref().is_some_and(|host| volume::paths::is_root(&host.path));
    if is_root && spec.persistent_volume_reclaim_policy == "Recycle" {
        e.forbidden(at.field("persistentVolumeReclaimPolicy"), "recycling the hostPath \"/\" would wipe the node");
    }
}

fn source_stays(e: &mut Errors, new: &PersistentVolumeSpec, old: &PersistentVolumeSpec) {
    let [new, mut allowed] = [new, old].map(|spec| PersistentVolumeSpec {
        access_modes: Vec::new(),
        capacity: Map::new(),
        claim_ref: None,
        mount_options: Vec::new(),
        node_affinity: None,
        persistent_volume_reclaim_policy: String::new(),
        storage_class_name: String::new(),
        volume_attributes_class_name: None,
        volume_mode: None,
        ..spec.clone()
    });
    // A volume from before this secret existed may gain one.
    if let (Some(csi), Some(allowed)) = (&new.csi, &mut allowed.csi)
        && allowed.controller_expand_secret_ref.is_none()
    {
        allowed.controller_expand_secret_ref.clone_from(&csi.controller_expand_secret_ref);
    }
    if new != allowed {
        let changed = changed_field(SPEC, &new, &allowed);
        let why = format_args!("{changed} cannot change, as it is part of the volume's source; create a new volume");
        e.about(changed.at(), |e| e.forbidden(SPEC.field("persistentvolumesource"), why));
    }
}

/// A beta label may give way to its successor, and nothing else may change.
fn affinity_stays(e: &mut Errors, new: Option<&VolumeNodeAffinity>, old: &VolumeNodeAffinity) {
    let mut allowed = old.clone();
    let terms = new.into_iter().flat_map(|new| &new.required).flat_map(|nodes| &nodes.node_selector_terms);
    let old_terms = allowed.required.iter_mut().flat_map(|nodes| &mut nodes.node_selector_terms);
    for (term, old_term) in terms.zip(old_terms) {
        for (new, old) in term.match_expressions.iter().zip(&mut old_term.match_expressions) {
            if old.key.contains("beta.") && node_selector::successor(&old.key) == Some(&new.key) {
                old.key.clone_from(&new.key);
            }
        }
    }
    e.immutable(Root("nodeAffinity"), &new, &Some(&allowed));
}
