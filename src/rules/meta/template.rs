use super::{annotations, labels};
use crate::{
    model::{Viewed, meta_v1::ObjectMeta},
    rules::prelude::*,
};

/// The metadata of a template for volume or resource claims, which may have only labels and annotations.
pub fn claim_template(e: &mut Errors, at: Path, metadata: &ObjectMeta) {
    labels(e, at.field("labels"), &metadata.labels);
    annotations(e, at.field("annotations"), &metadata.annotations);
    for field in metadata.view().keys().into_iter().filter(|field| !matches!(*field, "labels" | "annotations")) {
        // The server lowers only the first letter of Go's field name.
        let field = if field == "uid" { "uID" } else { field };
        e.forbidden(at.field(field), "a claim template's metadata takes only labels and annotations; remove this");
    }
}
