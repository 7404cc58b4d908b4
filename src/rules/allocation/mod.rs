//! The addresses and node ports that Services take: what a cluster offers, and who holds what.
//!
//! Ranges are kept as their ends and never walked, so their size costs nothing.

mod network;
mod pool;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

pub use network::Network;
pub use pool::{Allocator, ServiceAllocations};

/// The IP version of an address.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    V4,
    V6,
}

impl Family {
    pub const NAMES: &[&str] = &["IPv4", "IPv6"];

    pub fn of(address: IpAddr) -> Self {
        if address.is_ipv4() { Self::V4 } else { Self::V6 }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::V4, Self::V6].into_iter().find(|family| family.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn other(self) -> Self {
        if self == Self::V4 { Self::V6 } else { Self::V4 }
    }

    fn address(self, number: u128) -> Option<IpAddr> {
        match self {
            Self::V4 => u32::try_from(number).ok().map(|bits| Ipv4Addr::from_bits(bits).into()),
            Self::V6 => Some(Ipv6Addr::from_bits(number).into()),
        }
    }
}

/// A series of numbers that are given out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stock {
    NodePorts,
    Ipv4,
    Ipv6,
}

const STOCKS: usize = 3;

impl From<Family> for Stock {
    fn from(family: Family) -> Self {
        if family == Family::V4 { Self::Ipv4 } else { Self::Ipv6 }
    }
}

/// A node port or an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot {
    stock: Stock,
    number: u128,
}

impl Slot {
    /// A negative port becomes a number past every range.
    pub fn node_port(port: i32) -> Self {
        Self { stock: Stock::NodePorts, number: port.cast_unsigned().into() }
    }

    pub fn address(address: IpAddr) -> Self {
        match address {
            IpAddr::V4(address) => Self { stock: Stock::Ipv4, number: address.to_bits().into() },
            IpAddr::V6(address) => Self { stock: Stock::Ipv6, number: address.to_bits() },
        }
    }
}
