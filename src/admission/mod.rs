//! The API server's default admission plugins. `chain` lists them in the order in which they run.

mod admin_access;
mod certificate_subject;
mod chain;
mod claim_resize;
mod default_class;
mod default_tolerations;
pub mod gatekeeper;
mod kyverno;
mod limit_ranger;
mod mentioned_field;
mod namespace_lifecycle;
mod node_fit;
mod pod_security;
mod policy;
mod policy_engine;
mod priority;
mod quota;
mod rbac;
mod request;
mod runtime_class;
mod service_account;
mod storage_protection;
mod taint_nodes;
mod topology_labels;

pub use admin_access::check_admin_access;
pub use chain::{admit, admit_delete, mutate};
#[cfg(feature = "snapshot")]
pub use default_class::{DEFAULT_INGRESS_CLASS, DEFAULT_STORAGE_CLASS};
pub use kyverno::check_kyverno_policy;
#[cfg(feature = "snapshot")]
pub use kyverno::{KYVERNO_CONFIG_KEYS, KYVERNO_CONTROLLER, KYVERNO_FLAGS};
pub use pod_security::is_safe_sysctl;
pub use quota::{Charges, Ledger, charges};
pub use rbac::is_built_in_role;
pub use request::{AdmissionRequest, Subject, User};

use crate::{cluster::Resource, rules::Subresource};
