//! DefaultStorageClass and DefaultIngressClass: a new claim or Ingress that names no class gets the cluster's default.

use std::cmp::Reverse;

use super::{AdmissionRequest, Subject};
use crate::{
    cluster::Stored,
    field::Findings,
    model::{
        core_v1::PersistentVolumeClaim,
        networking_v1::{Ingress, IngressClass},
        storage_v1::StorageClass,
    },
};

/// The annotations that mark a class as the default.
pub const DEFAULT_STORAGE_CLASS: [&str; 2] =
    ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];
pub const DEFAULT_INGRESS_CLASS: &str = "ingressclass.kubernetes.io/is-default-class";

pub fn of_claim(request: &AdmissionRequest, subject: &mut dyn Subject, _: &mut Findings) {
    if let Some((claim, None)) = subject.typed_mut::<PersistentVolumeClaim>()
        && claim.storage_class().is_none()
    {
        claim.spec.storage_class_name = storage_class(request).map(Into::into);
    }
}

pub(super) fn storage_class<'a>(request: &AdmissionRequest<'a>) -> Option<&'a str> {
    newest_marked::<StorageClass>(request, &DEFAULT_STORAGE_CLASS)
}

pub fn of_ingress(request: &AdmissionRequest, subject: &mut dyn Subject, _: &mut Findings) {
    if let Some((ingress, None)) = subject.typed_mut::<Ingress>()
        && ingress.spec.ingress_class_name.is_none()
        && !ingress.metadata.annotations.contains_key("kubernetes.io/ingress.class")
    {
        let class = newest_marked::<IngressClass>(request, &[DEFAULT_INGRESS_CLASS]);
        ingress.spec.ingress_class_name = class.map(Into::into);
    }
}

/// A class without a time of creation is yet to be created, and so the newest. Among equals the first name wins.
fn newest_marked<'a, T: Stored>(request: &AdmissionRequest<'a>, marks: &[&str]) -> Option<&'a str> {
    let classes = request.cluster.list::<T>("").into_iter().filter_map(T::metadata);
    classes
        .filter(|class| marks.iter().any(|mark| class.annotations.get(*mark).is_some_and(|value| value == "true")))
        .min_by_key(|class| class.creation_timestamp.map(Reverse))
        .map(|class| class.name.as_str())
}
