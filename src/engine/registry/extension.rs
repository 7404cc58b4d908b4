//! The kinds that extend the API server itself.

use super::{Entry, cluster_scoped};
use crate::model::admissionregistration_v1 as admission;

const ADMISSION: &str = "admissionregistration.k8s.io/v1";

pub fn kinds() -> Vec<Entry> {
    vec![
        cluster_scoped::<admission::MutatingWebhookConfiguration>(ADMISSION, "MutatingWebhookConfiguration"),
        cluster_scoped::<admission::ValidatingWebhookConfiguration>(ADMISSION, "ValidatingWebhookConfiguration"),
        cluster_scoped::<admission::ValidatingAdmissionPolicyBinding>(ADMISSION, "ValidatingAdmissionPolicyBinding"),
    ]
}
