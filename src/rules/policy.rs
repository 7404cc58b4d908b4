//! `policy`: the PodDisruptionBudget.

use crate::{
    model::policy_v1::{PodDisruptionBudget, PodDisruptionBudgetSpec},
    rules::{MetadataRules, meta::SelectorValues, prelude::*},
};

const SPEC: Path = Root("spec");

impl Kind for PodDisruptionBudget {
    const METADATA: MetadataRules = MetadataRules::OnceValid;
    const COUNTS_GENERATIONS: bool = true;

    fn validate(&self, e: &mut Errors, _: &Context) {
        spec(e, &self.spec, SelectorValues::LabelValues);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, _: &Context) {
        spec(e, &self.spec, SelectorValues::tolerated_after(old.spec.selector.as_deref()));
    }
}

fn spec(e: &mut Errors, spec: &PodDisruptionBudgetSpec, values: SelectorValues) {
    if spec.min_available.is_some() && spec.max_unavailable.is_some() {
        e.invalid(SPEC, spec, "set either minAvailable or maxUnavailable, not both");
    }
    for (field, pods) in [("minAvailable", &spec.min_available), ("maxUnavailable", &spec.max_unavailable)] {
        if let Some(pods) = pods {
            e.portion(SPEC.field(field), pods);
        }
    }
    if let Some(selector) = &spec.selector {
        meta::selector_with(e, SPEC.field("selector"), selector, values);
    }
    if let Some(policy) = &spec.unhealthy_pod_eviction_policy {
        e.one_of(SPEC.field("unhealthyPodEvictionPolicy"), policy, &["AlwaysAllow", "IfHealthyBudget"]);
    }
}
