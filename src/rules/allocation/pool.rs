use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::{self, Display},
    net::IpAddr,
    ops::RangeInclusive,
    rc::Rc,
};

use super::{Family, Network, STOCKS, Slot, Stock, network::Supply};

/// What the Services of one cluster hold. They take turns, and each turn is kept or undone as a whole.
#[derive(Default)]
pub struct ServiceAllocations {
    shelves: [Shelf; STOCKS],
    turn: Turn,
}

#[derive(Default)]
struct Turn {
    /// How to name the Service in an error. One that is judged alone needs no name.
    holder: Option<Rc<str>>,
    /// What it took, each with the lease that this replaced.
    taken: Vec<(Slot, Option<Lease>)>,
    dropped: Vec<Slot>,
}

struct Lease {
    holder: Option<Rc<str>>,
    /// A chosen value only stands in for the cluster's own choice, so it yields to a request.
    was_requested: bool,
}

/// The state of one stock.
#[derive(Default)]
struct Shelf {
    leases: BTreeMap<u128, Lease>,
    /// What an update dropped, and so is free even if the cluster's list has it.
    released: BTreeSet<u128>,
    /// What some Service requests, and so is chosen last.
    wanted: BTreeSet<u128>,
    /// How far the supply has been read. It only grows, which keeps a pool's work linear.
    cursor: u128,
    /// What was read or given back and may be free, in the order of choosing: `(is wanted, number)`.
    candidates: BTreeSet<(bool, u128)>,
}

impl ServiceAllocations {
    pub fn begin_turn(&mut self, holder: Rc<str>) {
        self.turn = Turn { holder: Some(holder), ..Turn::default() };
    }

    /// The Service keeps what it took, and releases what it dropped.
    pub fn commit(&mut self) {
        let Turn { holder, dropped, .. } = std::mem::take(&mut self.turn);
        for Slot { stock, number } in dropped {
            let shelf = self.shelf(stock);
            if shelf.leases.get(&number).is_some_and(|lease| lease.holder == holder) {
                shelf.released.insert(number);
                shelf.give_back(number);
            }
        }
    }

    pub fn roll_back(&mut self) {
        for (Slot { stock, number }, earlier) in std::mem::take(&mut self.turn).taken {
            match earlier {
                Some(lease) => drop(self.shelf(stock).leases.insert(number, lease)),
                None => self.shelf(stock).give_back(number),
            }
        }
    }

    /// Notes that a Service is going to request this.
    pub fn expect(&mut self, slot: Slot) {
        self.shelf(slot.stock).wanted.insert(slot.number);
    }

    /// Notes that the Service had this before its update, unless another one did.
    pub fn hold(&mut self, slot: Slot) {
        let lease = Lease { holder: self.turn.holder.clone(), was_requested: true };
        self.shelf(slot.stock).leases.entry(slot.number).or_insert(lease);
    }

    pub fn release_on_commit(&mut self, slots: impl Iterator<Item = Slot>) {
        self.turn.dropped.extend(slots);
    }

    fn take(&mut self, slot: Slot, was_requested: bool) {
        let lease = Lease { holder: self.turn.holder.clone(), was_requested };
        let earlier = self.shelf(slot.stock).leases.insert(slot.number, lease);
        self.turn.taken.push((slot, earlier));
    }

    fn shelf(&mut self, stock: Stock) -> &mut Shelf {
        &mut self.shelves[stock as usize]
    }
}

impl Shelf {
    fn give_back(&mut self, number: u128) {
        self.leases.remove(&number);
        self.consider(number);
    }

    fn consider(&mut self, number: u128) {
        self.candidates.insert((self.wanted.contains(&number), number));
    }

    fn lowest_free(&mut self, supply: &Supply) -> Option<u128> {
        loop {
            let is_better = |fresh: &u128| self.candidates.first().is_none_or(|best| (false, *fresh) < *best);
            if let Some(fresh) = supply.lowest_free_above(self.cursor).filter(is_better) {
                self.cursor = fresh;
                self.consider(fresh);
                continue;
            }
            let (_, best) = self.candidates.pop_first()?;
            if supply.usable.contains(&best) && !self.leases.contains_key(&best) {
                return Some(best);
            }
        }
    }
}

/// Gives out a network's values from a pool, to the Service whose turn it is.
pub struct Allocator<'a> {
    pub network: &'a Network,
    pub pool: &'a mut ServiceAllocations,
}

impl Allocator<'_> {
    /// A Service may request again what it holds.
    pub fn request(&mut self, slot: Slot) -> Result<(), Unavailable> {
        let Slot { stock, number } = slot;
        let (supply, shelf) = (self.network.supply(stock), &self.pool.shelves[stock as usize]);
        let is_outside = !supply.usable.contains(&number);
        match shelf.leases.get(&number) {
            Some(lease) if lease.holder == self.pool.turn.holder => return Ok(()),
            Some(lease) if lease.was_requested => return Err(Unavailable::Taken(lease.holder.clone())),
            _ if supply.used.contains(&number) && !shelf.released.contains(&number) => {
                return Err(Unavailable::Taken(None));
            }
            _ if !is_outside => {}
            _ if stock == Stock::NodePorts => return Err(Unavailable::NoNodePort(self.network.node_ports().clone())),
            _ if self.network.default_family().is_some() => return Err(Unavailable::NoServiceAddress),
            _ => {}
        }
        self.pool.take(slot, true);
        Ok(())
    }

    pub fn choose_node_port(&mut self) -> Option<i32> {
        self.choose(Stock::NodePorts)?.try_into().ok()
    }

    pub fn choose_address(&mut self, family: Family) -> Option<IpAddr> {
        family.address(self.choose(family.into())?)
    }

    fn choose(&mut self, stock: Stock) -> Option<u128> {
        let number = self.pool.shelf(stock).lowest_free(self.network.supply(stock))?;
        self.pool.take(Slot { stock, number }, false);
        Some(number)
    }
}

/// Why a requested value cannot be had. It displays as an error's detail.
pub enum Unavailable {
    Taken(Option<Rc<str>>),
    NoNodePort(RangeInclusive<u16>),
    NoServiceAddress,
}

impl Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Taken(Some(holder)) => write!(f, "is taken by {holder}; use another"),
            Self::Taken(None) => f.write_str("is in use in the cluster; use another"),
            Self::NoNodePort(range) => write!(f, "use a port from {} to {}", range.start(), range.end()),
            Self::NoServiceAddress => f.write_str("use an address that the cluster's Service ranges give out"),
        }?;
        f.write_str(", or leave it out to have one chosen")
    }
}
