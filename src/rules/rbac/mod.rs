//! `rbac.authorization.k8s.io`: roles and their bindings.

mod binding;
mod role;

use crate::{model::meta_v1::ObjectMeta, rules::prelude::*};

/// Whether the object lives in a namespace.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Namespace,
    Cluster,
}

/// Names such as `system:node` are allowed. A `generateName` is held to the rules of a whole name.
fn identity(e: &mut Errors, metadata: &ObjectMeta) {
    e.format(Root("metadata.generateName"), &metadata.generate_name, &PATH_SEGMENT);
    e.format(Root("metadata.name"), &metadata.name, &PATH_SEGMENT);
    meta::standard_finalizers(e, metadata);
}
