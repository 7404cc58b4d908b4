//! Only a namespace that is labelled for it may claim administrative access to devices.
//!
//! This is part of validation and no plugin, but it reads the state as a plugin does.

use super::{AdmissionRequest, Subject};
use crate::{
    field::{Errors, Path::Root},
    model::{
        core_v1::Namespace,
        resource_v1::{ResourceClaim, ResourceClaimTemplate},
    },
};

const LABEL: &str = "resource.kubernetes.io/admin-access";

/// The server reports the first such request, and at one path for claims and templates.
pub fn check_admin_access(request: &AdmissionRequest, subject: &dyn Subject, e: &mut Errors) {
    let of_template = || subject.typed::<ResourceClaimTemplate>().map(|(template, _)| &template.spec.spec);
    if let Some(spec) = subject.typed::<ResourceClaim>().map(|(claim, _)| &claim.spec).or_else(of_template)
        && request.is_create()
        && let Some(index) = (spec.devices.requests.iter())
            .position(|request| request.exactly.as_ref().is_some_and(|it| it.admin_access == Some(true)))
        && let Some(namespace) = request.cluster.find::<Namespace>("", request.namespace)
        && namespace.metadata.labels.get(LABEL).is_none_or(|value| value != "true")
    {
        let why = format_args!("label the namespace with {LABEL}: \"true\", or remove this");
        e.forbidden(Root("spec.devices.requests").index(index).field("adminAccess"), why);
    }
}
