//! NamespaceLifecycle: an object needs its namespace, and nothing new enters one that is being deleted.

use super::{AdmissionRequest, Subject};
use crate::{
    field::{Findings, Path::Root, Refusal},
    model::core_v1::Namespace,
};

pub fn check(request: &AdmissionRequest, _: &mut dyn Subject, findings: &mut Findings) {
    let (at, name, e) = (Root("metadata.namespace"), request.namespace, &mut findings.errors);
    if !request.resource.namespaced {
        return;
    }
    match request.cluster.find::<Namespace>("", name) {
        None if request.cluster.is_sure_to_lack::<Namespace>("", name) => e.refusing(Refusal::NotFound, |e| {
            e.not_found(at, name, "the cluster has no such namespace; create it, or name another");
        }),
        Some(namespace) if request.is_create() && namespace.status.phase == "Terminating" => {
            e.forbidden(at, "this namespace is being deleted, and takes no new object; name another");
        }
        _ => {}
    }
}

pub fn check_delete(request: &AdmissionRequest, findings: &mut Findings) {
    let is_namespace = (request.resource.group, request.resource.kind) == ("", "Namespace");
    if is_namespace && ["default", "kube-public", "kube-system"].contains(&request.name) {
        findings.errors.forbidden(Root("metadata.name"), "no cluster lets this namespace be deleted; keep it");
    }
}
