//! What an update of a Service drops by itself, and what it may not change.

use super::{NO_ADDRESS, SPEC};
use crate::{model::core_v1::ServiceSpec, rules::prelude::*};

/// A change of type clears the fields that only the old type had, unless the update changes them too.
pub(super) fn drop_fields_of_old_type(spec: &mut ServiceSpec, old: &ServiceSpec) {
    if spec.is_alias() && !old.is_alias() {
        if spec.cluster_ip == old.cluster_ip && spec.cluster_ips == old.cluster_ips {
            spec.cluster_ip.clear();
            spec.cluster_ips.clear();
        }
        clear_if_same(&mut spec.ip_families, &old.ip_families);
        clear_if_same(&mut spec.ip_family_policy, &old.ip_family_policy);
    }
    if old.has_node_ports() && !spec.has_node_ports() {
        let held: Seen<_> = old.node_ports().collect();
        if spec.node_ports().all(|port| held.contains(&port)) {
            spec.ports.iter_mut().for_each(|port| port.node_port = 0);
        }
    }
    if old.has_health_check() && !spec.has_health_check() {
        clear_if_same(&mut spec.health_check_node_port, &old.health_check_node_port);
    }
    if old.is_load_balancer() && !spec.is_load_balancer() {
        clear_if_same(&mut spec.allocate_load_balancer_node_ports, &old.allocate_load_balancer_node_ports);
        clear_if_same(&mut spec.load_balancer_class, &old.load_balancer_class);
    }
    if old.is_exposed() && !spec.is_exposed() {
        clear_if_same(&mut spec.external_traffic_policy, &old.external_traffic_policy);
    }
}

fn clear_if_same<T: PartialEq + Default>(new: &mut T, old: &T) {
    if new == old {
        *new = T::default();
    }
}

pub(super) fn validate(e: &mut Errors, spec: &ServiceSpec, old: &ServiceSpec) {
    if !spec.is_alias() && !old.is_alias() {
        addresses(e, spec, old);
    }
    if spec.is_load_balancer() && old.is_load_balancer() {
        e.immutable(SPEC.field("loadBalancerClass"), &spec.load_balancer_class, &old.load_balancer_class);
    }
    if spec.has_health_check() && old.has_health_check() {
        e.frozen(SPEC.field("healthCheckNodePort"), &spec.health_check_node_port, &old.health_check_node_port);
    }
}

/// A second address and family may come and go, but none may change.
fn addresses(e: &mut Errors, spec: &ServiceSpec, old: &ServiceSpec) {
    let at = SPEC.field("clusterIPs");
    for ((at, address), old) in at.each(&spec.cluster_ips).zip(&old.cluster_ips) {
        e.immutable(at, address, old);
    }
    // Without the cluster's ranges the old object has no stand-in for its address, but it had one all the same.
    if let Some(address) = spec.cluster_ips.first().filter(|_| old.cluster_ips.is_empty()) {
        let mend = if address == NO_ADDRESS { "to make it headless" } else { "to pick another" };
        let why = format_args!("the Service keeps the address that it was given; delete and recreate it {mend}");
        e.invalid(at.index(0), address, why);
    }
    let is_changed = spec.ip_families.iter().zip(&old.ip_families).any(|(family, old)| family != old);
    if is_changed && !spec.is_headless() && !old.is_headless() {
        let why = "the first family cannot change once the Service exists; keep it, or delete and recreate the Service";
        e.invalid(SPEC.field("ipFamilies").index(0), &spec.ip_families, why);
    }
}
