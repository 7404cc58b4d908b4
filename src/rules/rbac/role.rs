use super::{Reach, identity};
use crate::{
    model::rbac_v1::{ClusterRole, PolicyRule, Role},
    rules::prelude::*,
};

impl Kind for Role {
    fn validate(&self, e: &mut Errors, _: &Context) {
        identity(e, &self.metadata);
        rules(e, &self.rules, Reach::Namespace);
    }
}

impl Kind for ClusterRole {
    fn validate(&self, e: &mut Errors, _: &Context) {
        identity(e, &self.metadata);
        rules(e, &self.rules, Reach::Cluster);
        let Some(aggregation) = &self.aggregation_rule else { return };
        let at = Root("aggregationRule.clusterRoleSelectors");
        e.not_empty(at, &aggregation.cluster_role_selectors);
        for (at, selector) in at.each(&aggregation.cluster_role_selectors) {
            if !e.passes(|e| meta::selector(e, at, selector)) {
                e.invalid(at, selector, "cannot select roles until its own errors are mended");
            }
        }
    }
}

fn rules(e: &mut Errors, rules: &[PolicyRule], reach: Reach) {
    for (at, rule) in Root("rules").each(rules) {
        let PolicyRule { verbs, api_groups, resources, resource_names, non_resource_urls: urls } = rule;
        e.not_empty(at.field("verbs"), verbs);
        if urls.is_empty() {
            if api_groups.is_empty() {
                e.required(at.field("apiGroups"), "list the API groups of the resources; the core group is \"\"");
            }
            e.not_empty(at.field("resources"), resources);
        } else if reach == Reach::Namespace {
            e.invalid(at.field("nonResourceURLs"), urls, "only a ClusterRole can grant URLs; move this rule to one");
        } else if [api_groups, resources, resource_names].iter().any(|list| !list.is_empty()) {
            e.invalid(at.field("nonResourceURLs"), urls, "a rule grants either URLs or resources; split it in two");
        }
    }
}
