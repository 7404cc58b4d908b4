use crate::{
    field::Format,
    model::discovery_v1::{Endpoint, EndpointHints, EndpointPort, EndpointSlice},
    rules::{
        allocation::Family,
        core::{address, port},
        prelude::*,
    },
};

const ENDPOINTS: Path = Root("endpoints");
const MAX_ENDPOINTS: usize = 1000;
const MAX_ADDRESSES: usize = 100;
const MAX_PORTS: usize = 20_000;
const MAX_HINTS: usize = 8;
const HOSTNAME_LABEL: &str = "kubernetes.io/hostname";
/// Their addresses get no warnings.
const CONTROLLERS: &[&str] = &["endpointslice-controller.k8s.io", "endpointslicemirroring-controller.k8s.io"];

const FULL_DOMAIN: Format = Format {
    max_len: usize::MAX,
    matches: |text| {
        let name = text.strip_suffix('.').unwrap_or(text);
        name.contains('.') && DNS_SUBDOMAIN.accepts(name) && name.split('.').all(|label| DNS_LABEL.accepts(label))
    },
    hint: "use a lower-case domain such as \"db.example.com\": two or more labels of up to 63 characters, 253 in all",
};

impl Kind for EndpointSlice {
    const COUNTS_GENERATIONS: bool = true;

    fn set_defaults(&mut self, _cx: &Context) {
        for port in &mut self.ports {
            port.name.get_or_insert_default();
            port.protocol.get_or_insert_with(|| "TCP".into());
        }
    }

    /// `deprecatedTopology` cannot be written through this version, so its rules never apply.
    fn prepare_create(&mut self, _: &Context) {
        self.endpoints.iter_mut().for_each(|endpoint| endpoint.deprecated_topology.clear());
    }

    /// A node that the old topology named moves to `nodeName`, so that dropping the topology does not lose it.
    fn prepare_update(&mut self, old: &Self, _: &Context) {
        if self.endpoints == old.endpoints {
            return;
        }
        let nodes: Seen<_> =
            old.endpoints.iter().filter_map(|old| old.deprecated_topology.get(HOSTNAME_LABEL)).collect();
        for endpoint in &mut self.endpoints {
            let node = std::mem::take(&mut endpoint.deprecated_topology).remove(HOSTNAME_LABEL);
            if endpoint.node_name.is_none() {
                endpoint.node_name = node.filter(|node| nodes.contains(&node) && DNS_SUBDOMAIN.accepts(node));
            }
        }
    }

    /// A change of labels starts a generation too.
    fn canonicalize(&mut self, old: Option<&Self>) {
        if let Some(old) = old.filter(|old| self.metadata.labels != old.metadata.labels) {
            self.metadata.generation = old.metadata.generation.saturating_add(1);
        }
    }

    fn validate(&self, e: &mut Errors, _: &Context) {
        all_but_endpoints(e, self);
        endpoints(e, self);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, _: &Context) {
        all_but_endpoints(e, self);
        if self.endpoints != old.endpoints || !e.has(Feature::KeptEndpointsUnchecked) {
            endpoints(e, self);
        }
        e.immutable(Root("addressType"), &self.address_type, &old.address_type);
    }

    fn warnings(&self, w: &mut Warnings) {
        if self.address_type == "FQDN" {
            w.add(
                Root("addressType"),
                "deprecated-value",
                "FQDN is deprecated; use IP addresses, or an ExternalName Service",
            );
        }
        address_warnings(w, self);
    }

    fn update_warnings(&self, _: &Self, w: &mut Warnings) {
        address_warnings(w, self);
    }
}

fn all_but_endpoints(e: &mut Errors, slice: &EndpointSlice) {
    meta::identity(e, &slice.metadata, &DNS_SUBDOMAIN);
    e.required_one_of(Root("addressType"), &slice.address_type, &["IPv4", "IPv6", "FQDN"]);
    ports(e, Root("ports"), &slice.ports);
}

fn ports(e: &mut Errors, at: Path, ports: &[EndpointPort]) {
    if !e.at_most(at, ports, MAX_PORTS) {
        return;
    }
    let mut names = Seen::default();
    for (at, entry) in at.each(ports) {
        let name = entry.name.as_deref().unwrap_or_default();
        e.optional_format(at.field("name"), name, &DNS_LABEL);
        e.unique(at.field("name"), name, &mut names);
        port::protocols(e, at, entry.protocol.as_deref().unwrap_or_default(), entry.app_protocol.as_deref());
    }
}

fn endpoints(e: &mut Errors, slice: &EndpointSlice) {
    if e.at_most(ENDPOINTS, &slice.endpoints, MAX_ENDPOINTS) {
        ENDPOINTS.each(&slice.endpoints).for_each(|(at, entry)| endpoint(e, at, entry, &slice.address_type));
    }
}

fn endpoint(e: &mut Errors, at: Path, endpoint: &Endpoint, address_type: &str) {
    addresses(e, at.field("addresses"), &endpoint.addresses, address_type);
    if let Some(node) = &endpoint.node_name {
        e.format(at.field("nodeName"), node, &DNS_SUBDOMAIN);
    }
    if let Some(hostname) = &endpoint.hostname {
        e.format(at.field("hostname"), hostname, &DNS_LABEL);
    }
    if let Some(given) = &endpoint.hints {
        hints(e, at.field("hints"), given);
    }
}

fn addresses(e: &mut Errors, list: Path, addresses: &[String], address_type: &str) {
    e.not_empty(list, addresses);
    e.at_most(list, addresses, MAX_ADDRESSES);
    let is_canonical = e.has(Feature::CanonicalEndpointAddresses);
    for (at, text) in list.each(addresses) {
        let address = match address_type {
            "IPv6" if is_canonical => e.strict_ip(at, text),
            "IPv4" | "IPv6" => e.ip(at, text),
            "FQDN" => {
                e.required_format(at, text, &FULL_DOMAIN);
                None
            }
            _ => None,
        };
        let Some(address) = address else { continue };
        if Family::of(address).name() != address_type {
            e.invalid(
                if is_canonical { list } else { at },
                text,
                format_args!("addressType is {address_type}; move this to a slice of its own family"),
            );
        }
        address::not_special(e, at, text, address);
    }
}

fn hints(e: &mut Errors, at: Path, hints: &EndpointHints) {
    if hint_list(e, at.field("forZones"), &hints.for_zones, |zone| &zone.name, &LABEL_VALUE) {
        hint_list(e, at.field("forNodes"), &hints.for_nodes, |node| &node.name, &DNS_SUBDOMAIN);
    }
}

/// Tells whether the list was short enough to be checked.
fn hint_list<T>(e: &mut Errors, at: Path, hints: &[T], name: fn(&T) -> &String, format: &Format) -> bool {
    if !e.at_most(at, hints, MAX_HINTS) {
        return false;
    }
    let mut names = Seen::default();
    for (at, hint) in at.each(hints) {
        e.unique(at.field("name"), name(hint), &mut names);
        e.format(at.field("name"), name(hint), format);
    }
    true
}

fn address_warnings(w: &mut Warnings, slice: &EndpointSlice) {
    let manager = slice.metadata.labels.get("endpointslice.kubernetes.io/managed-by");
    if manager.is_some_and(|manager| CONTROLLERS.contains(&manager.as_str())) {
        return;
    }
    for (at, endpoint) in ENDPOINTS.each(&slice.endpoints) {
        at.field("addresses").each(&endpoint.addresses).for_each(|(at, address)| w.ip(at, address));
    }
}
