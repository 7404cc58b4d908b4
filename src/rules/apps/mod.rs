//! The `apps/v1` group.

mod controller_revision;
mod daemon_set;
mod deployment;
mod replica_set;
pub mod rollout;
mod stateful_set;

use crate::{model::meta_v1::ObjectMeta, rules::prelude::*};

/// The number in an annotation that stands for a field of a removed apiVersion.
///
/// The server cannot decode the object when it is no number, and names no field.
fn numeric_annotation(e: &mut Errors, metadata: &ObjectMeta, key: &str) -> Option<i64> {
    let text = metadata.annotations.get(key)?;
    let number = text.parse().ok();
    if number.is_none() {
        e.invalid(Root("metadata.annotations").key(key), text, "use a whole number, or remove this annotation");
    }
    number
}
