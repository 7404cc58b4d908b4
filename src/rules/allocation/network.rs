use std::{ops::RangeInclusive, sync::LazyLock};

use ipnet::IpNet;
use rangemap::RangeInclusiveSet;

use super::{Family, STOCKS, Slot, Stock};

/// What a cluster has to give to Services. One request's pools all share it.
#[derive(Clone)]
pub struct Network {
    node_ports: RangeInclusive<u16>,
    /// The default family comes first. Empty when the ranges are not known.
    families: Vec<Family>,
    supplies: [Supply; STOCKS],
}

#[derive(Clone, Default)]
pub(super) struct Supply {
    pub usable: RangeInclusiveSet<u128>,
    pub used: RangeInclusiveSet<u128>,
    free: RangeInclusiveSet<u128>,
}

impl Network {
    pub const DEFAULT_NODE_PORTS: RangeInclusive<u16> = 30000..=32767;

    pub fn new(node_ports: RangeInclusive<u16>, ranges: &[IpNet], used: impl Iterator<Item = Slot>) -> Self {
        let mut supplies: [Supply; STOCKS] = Default::default();
        supplies[Stock::NodePorts as usize].offer((*node_ports.start()).into(), (*node_ports.end()).into());
        let mut families = Vec::new();
        for range in ranges {
            let family = Family::of(range.addr());
            if !families.contains(&family) {
                families.push(family);
            }
            // Neither the address of the network nor IPv4's broadcast address is given out.
            let (first, last) = (Slot::address(range.network()), Slot::address(range.broadcast()));
            if first != last {
                supplies[first.stock as usize].offer(first.number + 1, last.number - u128::from(family == Family::V4));
            }
        }
        for Slot { stock, number } in used {
            supplies[stock as usize].used.insert(number..=number);
            supplies[stock as usize].free.remove(number..=number);
        }
        Self { node_ports, families, supplies }
    }

    /// The default node ports, and no knowledge of addresses.
    pub fn unspecified() -> &'static Self {
        static NETWORK: LazyLock<Network> =
            LazyLock::new(|| Network::new(Network::DEFAULT_NODE_PORTS, &[], std::iter::empty()));
        &NETWORK
    }

    pub fn default_family(&self) -> Option<Family> {
        self.families.first().copied()
    }

    /// Whether the cluster is known to have a range of this family.
    pub fn has(&self, family: Family) -> bool {
        self.families.contains(&family)
    }

    /// Whether the cluster is known to have no range of this family.
    pub fn lacks(&self, family: Family) -> bool {
        !self.families.is_empty() && !self.has(family)
    }

    pub(super) fn node_ports(&self) -> &RangeInclusive<u16> {
        &self.node_ports
    }

    pub(super) fn supply(&self, stock: Stock) -> &Supply {
        &self.supplies[stock as usize]
    }
}

impl Supply {
    fn offer(&mut self, first: u128, last: u128) {
        if first <= last {
            self.usable.insert(first..=last);
            self.free.insert(first..=last);
        }
    }

    pub fn lowest_free_above(&self, number: u128) -> Option<u128> {
        let next = number.checked_add(1)?;
        self.free.overlapping(next..=u128::MAX).next().map(|range| next.max(*range.start()))
    }
}
