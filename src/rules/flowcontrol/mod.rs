//! `flowcontrol.apiserver.k8s.io`: how the API server shares itself among its clients.

mod flow_schema;
mod priority_level;

use crate::{field::changed_field, model::Viewed, rules::prelude::*};

/// It shares the structs of `v1`.
pub const BETA: &str = "flowcontrol.apiserver.k8s.io/v1beta3";
const SPEC: Path = Root("spec");

/// Every cluster has a schema and a level of each of these names.
const EXEMPT: &str = "exempt";
const CATCH_ALL: &str = "catch-all";

/// Invalid unless the spec is the one that the server fixes for the object's name.
fn as_built_in<T: PartialEq + Viewed>(e: &mut Errors, spec: &T, fixed: Option<T>) {
    if let Some(fixed) = fixed.filter(|fixed| fixed != spec) {
        let changed = changed_field(SPEC, spec, &fixed);
        let why = format_args!("{changed} is fixed in this built-in object; restore it, or use another name");
        e.about(changed.at(), |e| e.invalid(SPEC, spec, why));
    }
}

fn warn_if_beta(w: &mut Warnings, api_version: &str) {
    if api_version == BETA {
        let why = "is deprecated, and Kubernetes 1.32 removes it; use \"flowcontrol.apiserver.k8s.io/v1\"";
        w.add(Root("apiVersion"), "deprecated-api", why);
    }
}
