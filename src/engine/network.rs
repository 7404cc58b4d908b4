//! Checks `options.cluster`, and turns it into the network that Services allocate from.

use std::{borrow::Cow, ops::RangeInclusive};

use super::{error::RequestError, options::Cluster};
use crate::{
    cluster::SnapshotHeader,
    field::ip,
    rules::allocation::{Network, Slot},
};

/// The ranges of a snapshot hold where the options name none.
pub(super) fn network(
    cluster: &Cluster,
    snapshot: Option<&SnapshotHeader>,
) -> Result<Cow<'static, Network>, RequestError> {
    let Cluster { service_cidrs, node_port_range, used_cluster_ips, used_node_ports, .. } = cluster;
    let service_cidrs = snapshot.filter(|_| service_cidrs.is_empty()).map_or(service_cidrs, |it| &it.service_cidrs);
    if service_cidrs.is_empty()
        && node_port_range.is_empty()
        && used_cluster_ips.is_empty()
        && used_node_ports.is_empty()
    {
        return Ok(Cow::Borrowed(Network::unspecified()));
    }
    let node_ports = port_range(node_port_range).ok_or_else(|| {
        malformed("node_port_range", node_port_range, "two ports with the lower first, such as \"30000-32767\"")
    })?;
    let ranges = read_each("service_cidrs", service_cidrs, "a range such as \"10.96.0.0/12\"", |text| {
        ip::parse_cidr(text.trim())
    })?;
    let addresses = read_each("used_cluster_ips", used_cluster_ips, "an IP address", |text| {
        ip::parse(text.trim()).map(Slot::address)
    })?;
    let ports = read_each("used_node_ports", used_node_ports, "a port from 1 to 65535", |port| {
        (1..=65535).contains(port).then(|| Slot::node_port(*port))
    })?;
    Ok(Cow::Owned(Network::new(node_ports, &ranges, addresses.into_iter().chain(ports))))
}

fn port_range(text: &str) -> Option<RangeInclusive<u16>> {
    if text.is_empty() {
        return Some(Network::DEFAULT_NODE_PORTS);
    }
    let (first, last) = text.split_once('-')?;
    let (first, last) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    (0 < first && first <= last).then_some(first..=last)
}

fn read_each<T: ToString, U>(
    option: &str,
    items: &[T],
    wanted: &str,
    read: impl Fn(&T) -> Option<U>,
) -> Result<Vec<U>, RequestError> {
    items.iter().map(|item| read(item).ok_or_else(|| malformed(option, &item.to_string(), wanted))).collect()
}

fn malformed(option: &str, value: &str, wanted: &str) -> RequestError {
    let shown = &value[..value.floor_char_boundary(64)];
    RequestError::invalid(format_args!("the option cluster.{option}: {shown:?} is not {wanted}"))
}
