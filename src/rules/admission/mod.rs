//! `admissionregistration.k8s.io`: webhooks and policies.

mod binding;
pub mod endpoint;
pub mod matching;
mod policy;
mod webhook;
