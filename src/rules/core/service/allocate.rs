//! The steps that give a Service its IP families, addresses and node ports. The first that fails is the last.

use std::collections::HashMap;

use super::{NO_ADDRESS, SPEC, families, node_ports};
use crate::{
    field::ip,
    model::core_v1::ServiceSpec,
    rules::{
        allocation::{Allocator, Family, ServiceAllocations, Slot},
        prelude::*,
    },
};

impl ServiceSpec {
    /// Tells the pool what this Service is going to request, and what it held before.
    pub fn announce(&self, old: Option<&Self>, pool: &mut ServiceAllocations) {
        self.slots().for_each(|slot| pool.expect(slot));
        old.into_iter().flat_map(Self::slots).for_each(|slot| pool.hold(slot));
    }

    fn list_single_address(&mut self) {
        if self.cluster_ips.is_empty() && !self.cluster_ip.is_empty() {
            self.cluster_ips.push(self.cluster_ip.clone());
        }
    }
}

pub(super) fn create(e: &mut Errors, spec: &mut ServiceSpec, allocator: &mut Allocator) {
    spec.list_single_address();
    let _ = families::settle(e, spec, None, allocator.network)
        && addresses(e, spec, &[], allocator)
        && node_ports::allocate(e, spec, None, allocator);
}

pub(super) fn update(e: &mut Errors, spec: &mut ServiceSpec, old: &mut ServiceSpec, allocator: &mut Allocator) {
    spec.announce(Some(old), allocator.pool);
    complete_old(&mut e.scratch(), old, allocator);
    inherit(spec, old);
    follow_cluster_ip(spec, old);

    // An address that was set and changed is refused later, with the other errors.
    let held = if old.is_alias() { &[][..] } else { old.cluster_ips.as_slice() };
    let _ = families::settle(e, spec, Some(old), allocator.network)
        && (old.is_headless() || addresses(e, spec, held, allocator))
        && node_ports::allocate(e, spec, Some(old), allocator);

    let kept: Seen<_> = spec.slots().collect();
    allocator.pool.release_on_commit(old.slots().filter(|slot| !kept.contains(slot)));
}

/// When the new object comes from the cluster, it shows what the cluster chose for an old one that is a manifest.
pub(super) fn learn_from_stored(old: &mut ServiceSpec, stored: &ServiceSpec) {
    if !old.is_alias() && old.cluster_ip.is_empty() && old.cluster_ips.is_empty() && stored.cluster_ip != NO_ADDRESS {
        old.cluster_ip.clone_from(&stored.cluster_ip);
    }
    if old.has_health_check() && old.health_check_node_port == 0 {
        old.health_check_node_port = stored.health_check_node_port;
    }
}

/// Fills in what creation would have, so far as it can be done: the old object is not judged.
fn complete_old(unheard: &mut Errors, old: &mut ServiceSpec, allocator: &mut Allocator) {
    old.list_single_address();
    if old.ip_family_policy.is_none() || old.ip_families.is_empty() || old.cluster_ips.is_empty() {
        families::settle(unheard, old, None, allocator.network);
    }
    addresses(unheard, old, &[], allocator);
    node_ports::allocate(unheard, old, None, allocator);
}

/// Takes over the addresses and node ports that the update leaves out.
fn inherit(spec: &mut ServiceSpec, old: &ServiceSpec) {
    if !spec.is_alias() && !old.is_alias() {
        if spec.cluster_ip.is_empty() {
            spec.cluster_ip.clone_from(&old.cluster_ip);
        }
        if spec.cluster_ips.is_empty() {
            spec.cluster_ips.clone_from(&old.cluster_ips);
        }
    }
    if spec.has_node_ports() && old.has_node_ports() && spec.ports.iter().any(|port| port.node_port == 0) {
        let requested: Seen<_> = spec.node_ports().collect();
        let by_name: HashMap<_, _> = old.ports.iter().map(|port| (&port.name, port.node_port)).collect();
        for port in spec.ports.iter_mut().filter(|port| port.node_port == 0) {
            port.node_port = by_name.get(&port.name).copied().filter(|old| !requested.contains(old)).unwrap_or(0);
        }
    }
    if spec.has_health_check() && old.has_health_check() && spec.health_check_node_port == 0 {
        spec.health_check_node_port = old.health_check_node_port;
    }
}

/// A client that knows only `clusterIP` need not keep `clusterIPs` in step.
fn follow_cluster_ip(spec: &mut ServiceSpec, old: &ServiceSpec) {
    if spec.cluster_ip == old.cluster_ip && spec.cluster_ips.is_empty() {
        spec.cluster_ips.clone_from(&old.cluster_ips);
    } else if spec.cluster_ip != old.cluster_ip && spec.cluster_ips == old.cluster_ips {
        spec.cluster_ips.clear();
        spec.list_single_address();
    }
}

/// Reserves the requested addresses, but for those that replace a `held` one, and chooses one for each other family.
fn addresses(e: &mut Errors, spec: &mut ServiceSpec, held: &[String], allocator: &mut Allocator) -> bool {
    let at = SPEC.field("clusterIPs");
    if spec.is_alias() || spec.is_headless() {
        return true;
    }
    for (index, text) in spec.cluster_ips.iter().enumerate() {
        if held.get(index).is_none_or(|held| held == text)
            && let Some(address) = ip::parse(text)
            && let Err(refusal) = allocator.request(Slot::address(address))
        {
            e.invalid(at, text, refusal);
            return false;
        }
    }
    let unserved = spec.ip_families.iter().skip(spec.cluster_ips.len()).map_while(|name| Family::named(name));
    for family in unserved.take_while(|family| allocator.network.has(*family)) {
        let Some(address) = allocator.choose_address(family) else {
            let why = format_args!("no {} address is left in the cluster's Service ranges; free one", family.name());
            e.invalid(at, &spec.cluster_ips, why);
            return false;
        };
        spec.cluster_ips.push(address.to_string());
    }
    if let Some(first) = spec.cluster_ips.first().filter(|_| spec.cluster_ip.is_empty()) {
        spec.cluster_ip.clone_from(first);
    }
    true
}
