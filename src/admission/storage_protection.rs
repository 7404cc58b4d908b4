//! StorageObjectInUseProtection: a finalizer keeps storage from being deleted while it is in use.

use super::{AdmissionRequest, Subject};
use crate::{field::Findings, release::Feature};

pub fn fill_in(request: &AdmissionRequest, subject: &mut dyn Subject, _: &mut Findings) {
    let finalizer = match (request.resource.group, request.resource.kind) {
        ("", "PersistentVolume") => "kubernetes.io/pv-protection",
        ("", "PersistentVolumeClaim") => "kubernetes.io/pvc-protection",
        ("storage.k8s.io", "VolumeAttributesClass") if request.has(Feature::VolumeAttributesClass) => {
            "kubernetes.io/vac-protection"
        }
        _ => return,
    };
    if let Some(metadata) = subject.metadata_mut().filter(|_| request.is_create())
        && !metadata.finalizers.iter().any(|present| present == finalizer)
    {
        metadata.finalizers.push(finalizer.into());
    }
}
