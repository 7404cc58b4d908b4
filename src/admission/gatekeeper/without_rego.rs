//! Takes the place of `rego` in a build without that feature.

use super::{
    review::{ObjectReview, Violation},
    template::RegoSource,
};
use crate::{cluster::StoredObject, field::Errors, manifest::Node};

#[derive(Default)]
pub struct RegoRuns(());

pub fn check(_: &mut Errors, _: &RegoSource) {}

#[cfg(feature = "snapshot")]
pub fn keys_read_by_kind(_: &Node, _: &[Node]) -> Vec<(String, std::collections::BTreeSet<String>)> {
    Vec::new()
}

impl RegoRuns {
    pub fn begin_object(&mut self) {}

    pub fn objections(
        &mut self,
        _: &ObjectReview,
        _: (&StoredObject, &RegoSource),
        _: Option<&Node>,
    ) -> Vec<Violation> {
        vec![Violation::unknown("this build has no Rego")]
    }
}
