//! When an object is certain not to exist.

use std::fmt::Display;

use super::{operators, secrets};
use crate::{
    admission::AdmissionRequest,
    cluster::{ClusterState, ObjectKey},
    field::{Path, Warnings},
    interrupt,
    model::core_v1::PersistentVolumeClaimSpec,
};

pub struct ReferenceLookup<'a> {
    pub cluster: ClusterState<'a>,
    pub namespace: &'a str,
    warnings: &'a mut Warnings,
}

impl<'a> ReferenceLookup<'a> {
    pub fn new(request: &AdmissionRequest<'a>, warnings: &'a mut Warnings) -> Self {
        Self { cluster: request.cluster, namespace: request.namespace, warnings }
    }

    pub fn warn(&mut self, at: Path, why: impl Display) {
        self.warnings.add(at, "missing-reference", why);
    }

    /// Warns unless the object exists, may exist, or may be made by something that arrives with this one.
    pub fn expect(&mut self, at: Path, key: ObjectKey) {
        let ObjectKey { kind, name, .. } = key;
        if !name.is_empty()
            && self.cluster.is_sure_to_lack_key(key)
            && !self.cluster.is_defined(key)
            && !interrupt::is_due()
            && !secrets::is_made(self.cluster, key)
            && !operators::may_make(self.cluster, key)
        {
            self.warn(at, format_args!("nothing defines the {kind} {name:?}; add it, or name another"));
        }
    }

    /// Volumes that are made by hand may share a class that is only a name.
    pub fn claim(&mut self, at: Path, spec: &PersistentVolumeClaimSpec) {
        let Some(name) = spec.storage_class_name.as_deref().filter(|_| spec.volume_name.is_empty()) else { return };
        let volumes = self.cluster.objects("", "PersistentVolume", "");
        let mut classes =
            volumes.iter().filter_map(|volume| volume.tree().get("spec")?.get("storageClassName")?.as_str());
        if self.cluster.is_complete_for("", "PersistentVolume") && !classes.any(|class| class == name) {
            self.expect(
                at.field("storageClassName"),
                ObjectKey { group: "storage.k8s.io", kind: "StorageClass", namespace: "", name },
            );
        }
    }
}
