//! Deliveries that go to one cluster.

use crate::{engine::Engine, repository::delivery::Delivery};

pub struct Group<'e> {
    /// The same before and after a change.
    pub key: String,
    /// Empty for what is judged alone.
    pub name: String,
    pub standing: Standing,
    pub engine: &'e Engine,
    /// Each comes after the one that holds its deployer.
    pub deliveries: Vec<Delivery>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// A bootstrap, the settings or the state say that these are a cluster's roots.
    Certain,
    /// Nothing deploys these roots, so they are taken for a cluster's.
    Likely,
    /// It shares addresses and quota with no other group, but each sees the objects of all.
    Loose,
}

impl Group<'_> {
    pub fn is_in_scope(&self) -> bool {
        self.deliveries.iter().any(|delivery| delivery.is_in_scope)
    }

    /// A delivery, and those that lead to it, from the nearest.
    pub fn way_to(&self, index: usize) -> impl Iterator<Item = &Delivery> {
        std::iter::successors(self.deliveries.get(index), |delivery| self.deliveries.get(delivery.parent?))
    }
}
