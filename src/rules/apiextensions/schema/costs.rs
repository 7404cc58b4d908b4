//! The limits on what the rules of a schema may cost, at the worst, for one object.

use std::cmp::Reverse;

use super::Props;
use crate::{custom::Schema, rules::prelude::*};

const MAX_EXPRESSION_COST: u64 = 10_000_000;
const MAX_SCHEMA_COST: u64 = 100_000_000;
/// When the total is too high, the server names the few costliest of those that take a hundredth of it.
const NAMED_EXPRESSIONS: usize = 4;
const ADVICE: &str = "set maxItems, maxProperties and maxLength on and around the values that are read";

/// How often a value can occur in one object.
#[derive(Clone, Copy, Default)]
pub enum Occurrences {
    AtMost(u64),
    #[default]
    Unbounded,
}

impl Occurrences {
    /// Of the values right inside such a value.
    pub fn inside(self, outer: &Props) -> Self {
        let members = match outer.r#type.as_str() {
            "array" => outer.max_items,
            "object" if outer.additional_properties.is_some() => outer.max_properties,
            _ => Some(1),
        };
        match (self, members) {
            (Self::AtMost(count), Some(members)) => Self::AtMost(count.saturating_mul(members.try_into().unwrap_or(0))),
            _ => Self::Unbounded,
        }
    }

    pub fn of(self, schema: &Schema) -> u64 {
        match self {
            Self::AtMost(count) => count,
            Self::Unbounded => schema.extent.max_count(),
        }
    }
}

pub struct Costs {
    /// An update is excused from the limit on each expression, but not on the total, if the schema stays the same.
    limits_each: bool,
    total: u64,
    costliest: Vec<(u64, String)>,
}

impl Costs {
    pub fn new(limits_each: bool) -> Self {
        Self { limits_each, total: 0, costliest: Vec::new() }
    }

    pub fn add(&mut self, e: &mut Errors, at: Path, cost: u64) {
        if self.limits_each && cost > MAX_EXPRESSION_COST {
            e.forbidden(at, excess(cost, MAX_EXPRESSION_COST));
        }
        self.total = self.total.saturating_add(cost);
        if cost >= MAX_SCHEMA_COST / 100 {
            self.costliest.push((cost, at.to_string()));
            self.costliest.sort_by_key(|(cost, _)| Reverse(*cost));
            self.costliest.truncate(NAMED_EXPRESSIONS);
        }
    }

    pub fn check_total(&self, e: &mut Errors, root: Path) {
        if self.total > MAX_SCHEMA_COST {
            e.forbidden(root, format_args!("its rules {}", excess(self.total, MAX_SCHEMA_COST)));
            for (_, path) in self.costliest.iter().filter(|(cost, _)| !self.limits_each || *cost <= MAX_EXPRESSION_COST)
            {
                e.forbidden(Root(path), "is among the costliest of a schema whose rules cost too much in all");
            }
        }
    }
}

fn excess(cost: u64, limit: u64) -> String {
    if cost == u64::MAX {
        format!("may cost without bound; {ADVICE}, and loop over or compare only values whose size those bound")
    } else {
        format!("may cost {cost}, where {limit} is the limit; {ADVICE}")
    }
}
