//! What the objects of one cluster have taken of its quotas so far.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    fmt::{self, Display},
};

use crate::{
    field::{Errors, FieldPath},
    model::Quantity,
};

/// One resource of one quota.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line {
    pub namespace: String,
    pub quota: String,
    pub resource: String,
}

#[derive(Clone)]
pub(super) struct Charge {
    /// Negative for what an update gives back.
    pub amount: Quantity,
    pub hard: Quantity,
    /// By the quota's status.
    pub used: Quantity,
    /// Where to ask for less.
    pub path: FieldPath,
}

/// What one object asks of the quotas of its namespace.
#[derive(Clone, Default)]
pub struct Charges(BTreeMap<Line, Charge>);

impl Charges {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn only_give_back(&self) -> bool {
        self.0.values().all(|charge| !charge.amount.is_positive())
    }

    /// The charges of `count` such objects. A negative count gives them back.
    pub fn times(mut self, count: i64) -> Self {
        self.0.values_mut().for_each(|charge| charge.amount = charge.amount.times(count));
        self
    }

    /// Adds another object's. Where both have a charge, this one's field is kept.
    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(line, charge)| self.add(line, charge));
    }

    /// Takes off what the objects that these replace use, which is no more than the quota counts as used.
    pub fn replace(&mut self, earlier: &Self) {
        for (line, charge) in &earlier.0 {
            let amount = (&charge.amount).min(&charge.used).times(-1);
            self.add(line.clone(), Charge { amount, ..charge.clone() });
        }
    }

    pub fn with_paths(mut self, moved: impl Fn(&FieldPath) -> FieldPath) -> Self {
        self.0.values_mut().for_each(|charge| charge.path = moved(&charge.path));
        self
    }

    pub(super) fn add(&mut self, line: Line, charge: Charge) {
        match self.0.entry(line) {
            Entry::Occupied(mut entry) => entry.get_mut().amount = &entry.get().amount + &charge.amount,
            Entry::Vacant(entry) => drop(entry.insert(charge)),
        }
    }
}

#[derive(Default)]
pub struct Ledger {
    booked: BTreeMap<Line, Quantity>,
}

impl Ledger {
    /// Refuses each charge that there is no room for.
    pub fn fits(&self, charges: &Charges, e: &mut Errors) -> bool {
        let mut fits = true;
        for (line, charge) in &charges.0 {
            let booked = &self.booked.get(line).cloned().unwrap_or_default();
            if charge.amount.is_positive() && &(&charge.used + booked) + &charge.amount > charge.hard {
                e.by_rule(&line.quota, |e| e.forbidden(charge.path.at(), Shortfall { line, charge, booked }));
                fits = false;
            }
        }
        fits
    }

    /// Books all of the charges, or refuses them and books none.
    pub fn commit(&mut self, charges: &Charges, e: &mut Errors) {
        let fits = self.fits(charges, e);
        for (line, charge) in charges.0.iter().filter(|_| fits) {
            let booked = self.booked.entry(line.clone()).or_default();
            // No more can be given back than is used.
            *booked = (&*booked + &charge.amount).max(charge.used.times(-1));
        }
    }
}

struct Shortfall<'a> {
    line: &'a Line,
    charge: &'a Charge,
    booked: &'a Quantity,
}

impl Display for Shortfall<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { line: Line { quota, resource, .. }, charge: Charge { amount, hard, used, .. }, booked } = self;
        write!(f, "needs {amount} of {resource}")?;
        if **booked != Quantity::ZERO {
            write!(f, ", which makes {} with the objects before it", *booked + amount)?;
        }
        let left = (hard - used).max(Quantity::ZERO);
        write!(f, ", and the quota {quota:?} has {left} of {hard} left; ask for less, or raise the quota")
    }
}
