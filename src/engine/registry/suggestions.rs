//! The known kind that an object was most likely meant to be.

use std::fmt::{self, Display};

use super::{
    entry::{CUSTOM, Entry},
    index::Registry,
};
use crate::{
    engine::verdict::ObjectReference,
    field::{formats::LETTER_LABEL, nearest, typos},
    model::group_of,
    release::Target,
};

/// How many typos a group may have and still be taken for a known one.
const MAX_GROUP_TYPOS: usize = 2;
/// How many custom kinds are searched for the one that was meant, so that the cost does not grow with their number.
const MAX_CUSTOM_CANDIDATES: usize = 64;

pub(super) struct Suggestions<'a> {
    pub registry: &'a Registry,
    pub target: Target,
}

impl Suggestions<'_> {
    /// A definition needs a dot in its group, and cannot add to a version that is built in.
    pub fn could_be_custom(&self, object: &ObjectReference) -> bool {
        object.group().contains('.')
            && LETTER_LABEL.accepts_in_any_case(&object.kind)
            && !self.built_in().any(|entry| entry.info.api_version == object.api_version)
    }

    pub fn or_misspelt(&self, object: &ObjectReference, otherwise: &str) -> impl Display {
        fmt::from_fn(move |f| {
            let group = object.group();
            let built_in = self.built_in().filter(|entry| may_be_slip_for(group, entry));
            let custom = self
                .registry
                .of_group(group)
                .filter(|entry| entry.is_served && entry.is_in(self.target))
                .take(MAX_CUSTOM_CANDIDATES);
            match nearest(&object.kind, built_in.chain(custom).map(|entry| entry.info.kind.as_str())) {
                Some(meant) => write!(f, "there is no such kind; did you mean {meant:?}?"),
                None => f.write_str(otherwise),
            }
        })
    }

    fn built_in(&self) -> impl Iterator<Item = &Entry> {
        self.registry
            .entries()
            .take_while(|entry| entry.info.release != CUSTOM)
            .filter(|entry| entry.is_in(self.target))
    }

    /// The known kind of this name that the object is most likely meant to be.
    pub fn namesake(&self, object: &ObjectReference) -> Option<&Entry> {
        let group = object.group();
        let namesakes = self.registry.of_kind(&object.kind).filter(|entry| entry.is_served && entry.is_in(self.target));
        let meant = namesakes.filter(|entry| may_be_slip_for(group, entry));
        meant.min_by_key(|entry| group_of(&entry.info.api_version) != group)
    }
}

/// A group of someone else's has only its own kinds: Knative's Service is not a misspelt `v1` one, and the groups of
/// one vendor differ by a letter or two.
fn may_be_slip_for(group: &str, entry: &Entry) -> bool {
    let known = group_of(&entry.info.api_version);
    let is_near = || typos(known, group, MAX_GROUP_TYPOS).is_some();
    // Kubernetes' own side projects have groups like `networking.x-k8s.io`.
    let may_be_built_in = entry.info.release != CUSTOM && !group.ends_with(".x-k8s.io");
    !group.contains('.') || group == known || (may_be_built_in && is_near())
}
