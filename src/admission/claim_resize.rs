//! PersistentVolumeClaimResize: a claim grows only if its class allows that.

use super::{AdmissionRequest, Subject, default_class};
use crate::{
    field::{Findings, Path::Root},
    model::{core_v1::PersistentVolumeClaim, storage_v1::StorageClass},
};

pub fn check(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    let Some((claim, Some(old))) = subject.typed::<PersistentVolumeClaim>() else { return };
    if claim.spec.resources.requests.get("storage") <= old.spec.resources.requests.get("storage") {
        return;
    }
    let (at, e) = (Root("spec.resources.requests.storage"), &mut findings.errors);
    let is_complete = request.cluster.is_complete::<StorageClass>();
    // A manifest does not show the default class that its claim was given.
    let class = match old.storage_class() {
        None if !request.old_is_live() => match default_class::storage_class(request) {
            None if !is_complete => return,
            class => class,
        },
        class => class,
    };
    let Some(name) = class.filter(|name| !name.is_empty() && claim.storage_class().is_none_or(|new| new == *name))
    else {
        return e.forbidden(at, "only a claim that was created with a storage class can grow; keep its size");
    };
    match request.cluster.find::<StorageClass>("", name) {
        Some(class) if class.allow_volume_expansion != Some(true) => {
            e.forbidden(at, format_args!("set allowVolumeExpansion on the StorageClass {name:?}, or keep the size"));
        }
        None if is_complete => {
            e.forbidden(at, format_args!("the cluster has no StorageClass {name:?} to grow it by; keep the size"));
        }
        _ => {}
    }
}
