//! Tells a watch which kinds it must list again when the needs of its cluster change.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{
    Needs,
    kinds::{KeptKind, KeptPart, RBAC},
};
use crate::snapshot::served::ServedKind;

impl Needs {
    /// A digest of all that `keep` and `keep_name` read of these needs for one kind.
    pub fn bearing_on(&self, kind: &ServedKind) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.wants_names(kind), self.wants_all(kind), self.wants_fields(kind)).hash(&mut hasher);
        self.parameters.hash_choices(kind, &mut hasher);
        self.inventory.of_kind(kind).hash(&mut hasher);
        if keeps_annotations(kind) {
            self.annotations.text_if_any_is_read().hash(&mut hasher);
        }
        if kind.is(RBAC, "ClusterRole") {
            self.aggregation_labels.hash(&mut hasher);
        }
        if kind.is("", "PersistentVolumeClaim") {
            self.has_policy_on_deleting_claims.hash(&mut hasher);
        }
        hasher.finish()
    }
}

fn keeps_annotations(kind: &ServedKind) -> bool {
    match KeptKind::of(kind).map(|kept| kept.part) {
        Some(KeptPart::Fields(rows)) => rows.iter().any(|(_, fields)| fields.contains("annotations")),
        _ => false,
    }
}
