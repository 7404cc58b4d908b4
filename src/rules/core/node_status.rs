//! The status that a kubelet registers together with its Node.

use super::resources;
use crate::{field::Format, model::core_v1::NodeStatus, rules::prelude::*};

const FEATURES: Path = Root("status.declaredFeatures");

const FEATURE_NAME: Format = Format {
    max_len: 253,
    matches: |text| {
        let is_word = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_alphabetic())
                && word.bytes().all(|it| it.is_ascii_alphanumeric())
        };
        text.starts_with(|first: char| first.is_ascii_uppercase()) && text.split('/').all(is_word)
    },
    hint: "use letters and digits, starting with a capital, as in \"FeatureName\" or \"FeatureName/detail\"",
};

pub(super) fn drop_gated(status: &mut NodeStatus, cx: &Context) {
    if !cx.has(Feature::NodeDeclaredFeatures) {
        status.declared_features.clear();
    }
    if !cx.has(Feature::RecursiveReadOnlyMounts) && !cx.has(Feature::UserNamespacesSupport) {
        status.runtime_handlers.clear();
    }
    if !cx.has(Feature::CgroupNamespacesSupport) {
        let features = status.runtime_handlers.iter_mut().flat_map(|handler| &mut handler.features);
        features.for_each(|features| features.cgroup_namespaces = None);
    }
    if !cx.has(Feature::SupplementalGroupsPolicy) {
        status.features = None;
    }
}

pub(super) fn validate(e: &mut Errors, status: &NodeStatus) {
    capacities(e, status);
    let features = &status.declared_features;
    FEATURES.each(features).for_each(|(at, name)| _ = e.format(at, name, &FEATURE_NAME));
    for ((at, name), before) in FEATURES.each(features).skip(1).zip(features) {
        if name == before {
            e.duplicate(at, name);
        } else if name < before {
            e.invalid(at, name, "list the features in alphabetical order");
        }
    }
}

fn capacities(e: &mut Errors, status: &NodeStatus) {
    for (at, list) in
        [(Root("status.capacity"), &status.capacity), (Root("status.allocatable"), &status.allocatable.items)]
    {
        for (name, amount) in list {
            resources::quantity(e, at.field(name), name, amount);
        }
    }
    // The server's path for `status.nodeInfo.swap.capacity`.
    e.at_least(
        Root("metadata.nodeSwapStatus.capacity"),
        status.node_info.swap.as_ref().and_then(|swap| swap.capacity),
        1,
    );
}
