//! A container's ports, and those that it takes on the host.

use crate::{
    model::core_v1::{Container, ContainerPort, PodSpec},
    rules::prelude::*,
};

pub const PROTOCOLS: &[&str] = &["TCP", "UDP", "SCTP"];

pub fn validate(e: &mut Errors, at: Path, ports: &[ContainerPort]) {
    let mut names = Seen::default();
    for (at, port) in at.each(ports) {
        if !port.name.is_empty() && e.format(at.field("name"), &port.name, &PORT_NAME) {
            e.unique(at.field("name"), &port.name, &mut names);
        }
        if port.container_port == 0 {
            e.required(at.field("containerPort"), "is missing or 0; use a number from 1 to 65535");
        } else {
            e.port(at.field("containerPort"), port.container_port);
        }
        if port.host_port != 0 {
            e.port(at.field("hostPort"), port.host_port);
        }
        e.one_of(at.field("protocol"), &port.protocol, PROTOCOLS);
    }
}

/// A port's number, or the name of a container's port.
pub fn port_or_name(e: &mut Errors, at: Path, port: &IntOrString) {
    match port {
        IntOrString::Int(number) => {
            e.port(at, *number);
        }
        IntOrString::String(name) if name.parse::<u16>().is_ok() => {
            e.invalid(at, name, "text is read as a port's name; write the number without quotes");
        }
        IntOrString::String(name) => {
            e.format(at, name, &PORT_NAME);
        }
    }
}

/// `at` is the path of the spec.
pub fn on_the_host(e: &mut Errors, at: Path, spec: &PodSpec, is_pod: bool) {
    let mut taken = Seen::default();
    for (at, container) in at.field("containers").each(&spec.containers) {
        take_host_ports(e, at, container, &mut taken);
        for (at, port) in at.field("ports").each(&container.ports) {
            // A template leaves `hostPort` for the Pod's default to fill.
            if spec.host_network && port.host_port != port.container_port && (is_pod || port.host_port != 0) {
                let why = "with hostNetwork it must equal containerPort; leave it out";
                e.invalid(at.field("hostPort"), port.host_port, why);
            }
        }
    }
    // Init containers run one after another, so they do not compete. The server reports each as if it were the first.
    for container in &spec.init_containers {
        take_host_ports(e, at.field("initContainers").index(0), container, &mut Seen::default());
    }
}

fn take_host_ports<'a>(e: &mut Errors, at: Path, container: &'a Container, taken: &mut Seen<(&'a str, &'a str, i32)>) {
    for (at, port) in at.field("ports").each(&container.ports) {
        if port.host_port != 0 && !taken.insert((&port.host_ip, &port.protocol, port.host_port)) {
            e.duplicate(at.field("hostPort"), port.host_port);
        }
    }
}

/// Warns of ports that get in each other's way, in any of the containers. `at` is the path of the spec.
pub fn warnings(w: &mut Warnings, at: Path, spec: &PodSpec) {
    let (mut names, mut earlier) = (Seen::default(), EarlierPorts::default());
    let lasting = spec.lasting_containers().into_iter().flat_map(|(list, containers)| {
        containers.iter().enumerate().map(move |(index, container)| (list, index, &container.ports))
    });
    let ephemeral =
        spec.ephemeral_containers.iter().enumerate().map(|(index, it)| ("ephemeralContainers", index, &*it.ports));
    for (list, index, ports) in lasting.chain(ephemeral) {
        for (at, port) in at.field(list).index(index).field("ports").each(ports) {
            if !port.host_ip.is_empty() && port.host_port == 0 {
                w.add(at, "host-ip-without-port", "hostIP does nothing without a hostPort; add one or remove it");
            }
            if let Some((code, why)) = earlier.add(port) {
                w.add(at, code, why);
            }
            if w.has(Feature::PortNameWarnings) && !port.name.is_empty() && !names.insert(&port.name) {
                w.add(at, "duplicate-port-name", "an earlier container has a port of this name, and gets its traffic");
            }
        }
    }
}

/// A port's number and protocol inside the pod.
type Inside<'a> = (i32, &'a str);

#[derive(Default)]
struct EarlierPorts<'a> {
    exact: Seen<(Inside<'a>, i32, &'a str)>,
    all: Seen<Inside<'a>>,
    unpublished: Seen<Inside<'a>>,
    /// With the host's port, and whether it is open on all of the host's addresses.
    published: Seen<(Inside<'a>, i32, bool)>,
}

impl<'a> EarlierPorts<'a> {
    /// The code and detail of the port's clash with an earlier one.
    fn add(&mut self, port: &'a ContainerPort) -> Option<(&'static str, &'static str)> {
        let inside = (port.container_port, port.protocol.as_str());
        let is_new = self.all.insert(inside);
        if port.host_port == 0 {
            self.unpublished.insert(inside);
        } else {
            self.published.insert((inside, port.host_port, port.host_ip.is_empty()));
        }
        if !self.exact.insert((inside, port.host_port, &port.host_ip)) {
            Some(("duplicate-port", "an earlier entry has the same port and protocol; remove one"))
        } else if !is_new && self.unpublished.contains(&inside) {
            Some(("overlapping-port", "this port is listed both with and without a hostPort; keep one entry"))
        } else if self.published.contains(&(inside, port.host_port, !port.host_ip.is_empty())) {
            Some(("ambiguous-port", "this hostPort is listed both with and without a hostIP; keep one entry"))
        } else {
            None
        }
    }
}
