//! Reserves the node ports that a Service requests, then chooses the rest.

use std::collections::HashMap;

use crate::{
    model::core_v1::{ServicePort, ServiceSpec},
    rules::{
        allocation::{Allocator, Slot},
        prelude::*,
    },
};

const PORTS: Path = Root("spec.ports");
const HEALTH_CHECK: Path = Root("spec.healthCheckNodePort");

pub(super) fn allocate(
    e: &mut Errors,
    spec: &mut ServiceSpec,
    old: Option<&ServiceSpec>,
    allocator: &mut Allocator,
) -> bool {
    !spec.has_node_ports() || Allocation { e, allocator, reserved: Seen::default() }.run(spec, old).is_some()
}

/// Each step gives `None` once it has reported an error.
struct Allocation<'a, 'pool> {
    e: &'a mut Errors,
    allocator: &'a mut Allocator<'pool>,
    /// What this Service has put to some use, and so cannot put to another.
    reserved: Seen<i32>,
}

impl Allocation<'_, '_> {
    fn run(&mut self, spec: &mut ServiceSpec, old: Option<&ServiceSpec>) -> Option<()> {
        let fills_blanks = !spec.is_load_balancer() || spec.allocate_load_balancer_node_ports != Some(false);
        let old_health_check = old.filter(|old| old.has_health_check()).map(|old| old.health_check_node_port);
        match old {
            None => self.reserve_on_create(&mut spec.ports, fills_blanks)?,
            Some(old) => self.reserve_on_update(&spec.ports, old, old_health_check)?,
        }
        // A port that replaces the old one is refused later, with the other errors.
        let health_check = spec.health_check_node_port;
        match old_health_check {
            _ if !spec.has_health_check() || health_check == 0 => {}
            None => self.reserve(HEALTH_CHECK, health_check)?,
            Some(old) if old == health_check => self.request(HEALTH_CHECK, health_check)?,
            Some(_) => {}
        }

        if fills_blanks {
            self.fill_blanks(&mut spec.ports, old.is_none())?;
        }
        if spec.has_health_check() && health_check == 0 {
            spec.health_check_node_port = self.choose(HEALTH_CHECK)?;
        }
        Some(())
    }

    /// Entries with one `port` share the first node port that any of them requests.
    fn reserve_on_create(&mut self, ports: &mut [ServicePort], fills_blanks: bool) -> Option<()> {
        let requests = ports.iter().rev().filter(|port| port.node_port != 0);
        let first_requests: HashMap<_, _> = requests.map(|port| (port.port, port.node_port)).collect();
        let mut served = Seen::default();
        for (index, port) in ports.iter_mut().enumerate().filter(|(_, port)| fills_blanks || port.node_port != 0) {
            let Some(&shared) = first_requests.get(&port.port) else { continue };
            if port.node_port == 0 {
                port.node_port = shared;
            }
            if served.insert(port.port) || port.node_port != shared {
                self.reserve(PORTS.index(index).field("nodePort"), port.node_port)?;
            }
        }
        Some(())
    }

    /// Any entries may share a node port. What the update drops is not free for another use until it is over.
    fn reserve_on_update(&mut self, ports: &[ServicePort], old: &ServiceSpec, health_check: Option<i32>) -> Option<()> {
        self.reserved = health_check.into_iter().collect();
        let mut served = Seen::default();
        for (at, port) in PORTS.each(ports) {
            if port.node_port != 0 && served.insert(port.node_port) {
                self.reserve(at.field("nodePort"), port.node_port)?;
            }
        }
        for port in old.node_ports().filter(|_| old.has_node_ports()) {
            self.reserved.insert(port);
        }
        Some(())
    }

    fn fill_blanks(&mut self, ports: &mut [ServicePort], share_by_port: bool) -> Option<()> {
        let mut chosen = HashMap::new();
        for (index, port) in ports.iter_mut().enumerate().filter(|(_, port)| port.node_port == 0) {
            port.node_port = match chosen.get(&port.port).filter(|_| share_by_port) {
                Some(shared) => *shared,
                None => self.choose(PORTS.index(index).field("nodePort"))?,
            };
            chosen.insert(port.port, port.node_port);
        }
        Some(())
    }

    fn reserve(&mut self, at: Path, port: i32) -> Option<()> {
        if !self.reserved.insert(port) {
            self.e.invalid(at, port, "this Service has another use for this node port; pick a different one");
            return None;
        }
        self.request(at, port)
    }

    fn request(&mut self, at: Path, port: i32) -> Option<()> {
        self.allocator.request(Slot::node_port(port)).map_err(|refusal| self.e.invalid(at, port, refusal)).ok()
    }

    fn choose(&mut self, at: Path) -> Option<i32> {
        let port = self.allocator.choose_node_port();
        if port.is_none() {
            self.e.invalid(at, 0, "no node port is left in the cluster's range; free one, or widen the range");
        }
        port
    }
}
