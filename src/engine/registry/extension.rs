//! The kinds that extend the API server itself.

use super::{Entry, cluster_scoped};
use crate::model::{admissionregistration_v1 as admission, apiextensions_v1, apiregistration_v1};

const ADMISSION: &str = "admissionregistration.k8s.io/v1";

pub fn kinds() -> Vec<Entry> {
    vec![
        cluster_scoped::<apiextensions_v1::CustomResourceDefinition>(
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
        ),
        cluster_scoped::<apiregistration_v1::APIService>("apiregistration.k8s.io/v1", "APIService"),
        cluster_scoped::<admission::MutatingWebhookConfiguration>(ADMISSION, "MutatingWebhookConfiguration"),
        cluster_scoped::<admission::ValidatingWebhookConfiguration>(ADMISSION, "ValidatingWebhookConfiguration"),
        cluster_scoped::<admission::ValidatingAdmissionPolicy>(ADMISSION, "ValidatingAdmissionPolicy"),
        cluster_scoped::<admission::ValidatingAdmissionPolicyBinding>(ADMISSION, "ValidatingAdmissionPolicyBinding"),
        cluster_scoped::<admission::MutatingAdmissionPolicy>(ADMISSION, "MutatingAdmissionPolicy").since("1.36"),
        cluster_scoped::<admission::MutatingAdmissionPolicyBinding>(ADMISSION, "MutatingAdmissionPolicyBinding")
            .since("1.36"),
    ]
}
