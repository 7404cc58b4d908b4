//! CertificateSubjectRestriction: nobody may ask for a client certificate that passes every check of permissions.

use super::{AdmissionRequest, Subject};
use crate::{
    field::{Findings, Path::Root},
    model::certificates_v1::CertificateSigningRequest,
    rules::pem,
};

pub fn check(_: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    if let Some((CertificateSigningRequest { spec, .. }, None)) = subject.typed()
        && spec.signer_name == "kubernetes.io/kube-apiserver-client"
        && pem::requests_organization(&spec.request.0, "system:masters")
    {
        let why = "this signer issues nothing for the group system:masters; ask for another organization";
        findings.errors.forbidden(Root("spec.request"), why);
    }
}
