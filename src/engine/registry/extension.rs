//! The kinds that extend the API server itself.

use super::{Entry, cluster_scoped};
use crate::model::{admissionregistration_v1 as admission, apiregistration_v1};

const ADMISSION: &str = "admissionregistration.k8s.io/v1";

pub fn kinds() -> Vec<Entry> {
    vec![
        cluster_scoped::<apiregistration_v1::APIService>("apiregistration.k8s.io/v1", "APIService"),
        cluster_scoped::<admission::MutatingWebhookConfiguration>(ADMISSION, "MutatingWebhookConfiguration"),
        cluster_scoped::<admission::ValidatingWebhookConfiguration>(ADMISSION, "ValidatingWebhookConfiguration"),
        cluster_scoped::<admission::ValidatingAdmissionPolicyBinding>(ADMISSION, "ValidatingAdmissionPolicyBinding"),
    ]
}
