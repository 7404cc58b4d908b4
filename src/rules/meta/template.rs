use super::{annotations, labels};
use crate::{
    model::{Viewed, meta_v1::ObjectMeta},
    rules::prelude::*,
};

/// The metadata of a template for volume or resource claims, which may have only labels and annotations.
pub fn claim_template(e: &mut Errors, at: Path, metadata: &ObjectMeta) {
    // The server lowers only the first letter of Go's field name.
    claim_template_with(e, at, metadata, "uID");
}

/// `uid_step` is what a path calls `uid`.
pub fn claim_template_with(e: &mut Errors, at: Path, metadata: &ObjectMeta, uid_step: &str) {
    labels(e, at.field("labels"), &metadata.labels);
    annotations(e, at.field("annotations"), &metadata.annotations);
    for field in metadata.view().keys().into_iter().filter(|field| !matches!(*field, "labels" | "annotations")) {
        let field = if field == "uid" { uid_step } else { field };
        e.forbidden(at.field(field), "a claim template's metadata takes only labels and annotations; remove this");
    }
}
