//! RBAC: the sender must be allowed to write the object, and may grant only what it holds itself.
//!
//! A request is refused only when `grants` knows all that the sender holds.

mod built_in_roles;
mod escalation;
mod grants;
mod permission;
mod verbs;

pub use built_in_roles::is_built_in as is_built_in_role;

use super::request::{AdmissionRequest, Subject};
use crate::field::Errors;

pub fn check(request: &AdmissionRequest, subject: &dyn Subject, e: &mut Errors) {
    let is_write = !request.is_delete && request.verbs.iter().any(|verb| *verb != "get");
    if !request.verbs.is_empty() && grants::are_all_known(request) && e.passes(|e| verbs::check(request, e)) && is_write
    {
        escalation::check(request, subject, e);
    }
}
