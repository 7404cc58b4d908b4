//! Faults that older releases let in. An update may keep a class of fault that the old object has.

use super::{affinity, annotations, dns, oci_profile, restart, sysctl};
use crate::{
    model::{
        core_v1::PodSpec,
        meta_v1::{LabelSelector, ObjectMeta},
    },
    rules::{
        core::{node_selector, resources},
        meta::SelectorValues,
        prelude::*,
    },
};

pub struct Tolerated<'a> {
    /// The rules of volumes and of variables work out their own tolerance from this.
    pub old: Option<&'a PodSpec>,
    pub node_affinity_values: SelectorValues,
    pub pod_affinity_values: SelectorValues,
    pub bad_spread_selectors: bool,
    pub bad_deletion_cost: bool,
    pub split_pages: bool,
    pub host_sysctls: bool,
    pub devices_in_user_namespace: bool,
    /// `MountOption` is behind a closed gate, but open to a pod that has any policy.
    pub any_se_linux_change_policy: bool,
    pub odd_search_domains: bool,
    pub zero_sleep: bool,
    pub restart_of_all: bool,
    pub init_restart_on_resize: bool,
    pub oci_profiles: bool,
}

/// Nothing, as for a create.
impl Default for Tolerated<'_> {
    fn default() -> Self {
        Self {
            old: None,
            node_affinity_values: SelectorValues::LabelValues,
            pod_affinity_values: SelectorValues::LabelValues,
            bad_spread_selectors: false,
            bad_deletion_cost: false,
            split_pages: false,
            host_sysctls: false,
            devices_in_user_namespace: false,
            any_se_linux_change_policy: false,
            odd_search_domains: false,
            zero_sleep: false,
            restart_of_all: false,
            init_restart_on_resize: false,
            oci_profiles: false,
        }
    }
}

impl<'a> Tolerated<'a> {
    pub fn after(metadata: &ObjectMeta, old: &'a PodSpec) -> Self {
        let is_bad = |selector: &Option<Box<LabelSelector>>| selector.as_ref().is_some_and(|it| !it.is_usable());
        let bad_affinity =
            affinity::pod_terms(old).any(|term| is_bad(&term.label_selector) || is_bad(&term.namespace_selector));
        let splits = |list: &Map<Quantity>| list.iter().any(|(name, amount)| resources::splits_a_page(name, amount));
        let security = old.security_context.as_deref();
        let mut sysctls = security.into_iter().flat_map(|security| &security.sysctls);
        Self {
            old: Some(old),
            node_affinity_values: node_selector::tolerated_values(affinity::required_nodes(old)),
            pod_affinity_values: if bad_affinity { SelectorValues::Any } else { SelectorValues::LabelValues },
            bad_spread_selectors: old.topology_spread_constraints.iter().any(|it| is_bad(&it.label_selector)),
            bad_deletion_cost: annotations::bad_deletion_cost(&metadata.annotations).is_some(),
            split_pages: splits(&old.overhead)
                || old.any_container(|it| splits(&it.resources.limits) || splits(&it.resources.requests)),
            host_sysctls: sysctls.any(|sysctl| sysctl::shared_namespace(&sysctl.name, old).is_some()),
            devices_in_user_namespace: old.has_user_namespace()
                && old.any_container(|it| !it.volume_devices.is_empty()),
            any_se_linux_change_policy: security.is_some_and(|security| security.se_linux_change_policy.is_some()),
            odd_search_domains: dns::has_odd_search_domain(old),
            zero_sleep: old.any_container(|it| it.sleeps().any(|seconds| seconds == 0)),
            restart_of_all: restart::restarts_all(old),
            init_restart_on_resize: (old.init_containers.iter().filter(|init| !init.is_sidecar()))
                .any(|init| init.resize_policy.iter().any(|policy| policy.restart_policy == "RestartContainer")),
            oci_profiles: oci_profile::is_used_by(old),
        }
    }
}
