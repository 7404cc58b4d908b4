//! The estimate of a call: its price, and the size of what it gives.

use super::{Estimate, Estimator, Place, Size};
use crate::{
    cel::{
        cost::{Cost, built_list, scan},
        library::{FORMAT_NAME, Overload, URL_NAME},
        run::Value,
        tree::{Expr, Op, Sort},
        types::Type,
    },
    release::Feature,
};

const MAX_FORMAT_BYTES: u64 = 64;

impl<'s> Estimator<'s> {
    pub(super) fn call(&mut self, overloads: &[&Overload], arguments: &[Expr]) -> Estimate<'s> {
        let operands: Vec<_> = arguments.iter().map(|argument| self.estimate(argument)).collect();
        let calls = overloads.iter().map(|overload| self.overload(overload, arguments, &operands));
        let call = calls.reduce(|one, other| Estimate {
            cost: one.cost.max(other.cost),
            size: one.size.into_iter().chain(other.size).reduce(Size::union),
            ..one
        });
        let call = call.unwrap_or_default();
        Estimate { cost: operands.iter().fold(call.cost, |sum, operand| sum.saturating_add(operand.cost)), ..call }
    }

    fn overload(&self, overload: &Overload, arguments: &[Expr], operands: &[Estimate<'s>]) -> Estimate<'s> {
        let operand = |index: usize| operands.get(index).copied().unwrap_or_default();
        let (first, second) = (operand(0), operand(1));
        let (size, second_size) = (first.size(), second.size());
        let sort = arguments.first().map_or(Sort::Other, |first| first.sort);
        let item_bytes = || match first.place {
            Place::Nowhere => u64::MAX,
            place => self.element(place).size().unwrap_or(Size::UNKNOWN).max,
        };
        let priced = Estimate::costing([overload.cost.of_sizes(|| size.max, || second_size.max)]);
        let sized = |size| Estimate { size: Some(size), ..priced };
        let list_of = |length| Estimate { cost: built_list(length), ..sized(Size::up_to(length)) };
        let count = |index: usize| match arguments.get(index)?.op {
            Op::Literal(Value::Int(count)) => Some(count.try_into().unwrap_or(0)),
            _ => None,
        };
        match (overload.cost, sort) {
            (Cost::Identity, _) if self.follows_sizes() => {
                Estimate { size: first.size, item_size: first.item_size, ..priced }
            }
            (Cost::Index, _) => Estimate { size: first.item_size, place: self.element(first.place), ..priced },
            (Cost::Append | Cost::Concat, _) => Estimate {
                item_size: first.shared_item_size(&second),
                ..sized(Size {
                    min: size.min.saturating_add(second_size.min),
                    max: size.max.saturating_add(second_size.max),
                })
            },
            (Cost::Rewrite, _) => sized(size),
            (Cost::Url, _) if self.target.has(Feature::CelLibraryEqualityCost) => sized(size),
            (Cost::UrlPart(growth), _) if self.target.has(Feature::CelUrlPartSizes) => {
                sized(Size { max: size.max.saturating_mul(growth), ..size })
            }
            (Cost::Find, _) => sized(Size::up_to(size.max)),
            (Cost::Encode, _) => sized(Size { max: size.max.wrapping_mul(4), ..size }),
            (Cost::Quote, _) => sized(Size::up_to(size.max.wrapping_mul(2).wrapping_add(2))),
            (Cost::Replace, _) => sized(Size::up_to(replaced(size.max, second_size.min, operand(2).size().max))),
            (Cost::Split, _) => match arguments.get(2).map(|limit| &limit.op) {
                Some(Op::Literal(Value::Int(limit))) => sized(Size::up_to(limit.cast_unsigned())),
                _ => sized(Size::up_to(size.max)),
            },
            (Cost::Join, _) => {
                let items = if sort == Sort::Other { 0 } else { size.max.saturating_mul(item_bytes()) };
                let separators =
                    operands.get(1).map_or(0, |_| second_size.max.saturating_mul(size.max.saturating_sub(1)));
                let joined = items.saturating_add(separators);
                Estimate { cost: scan(joined), ..sized(Size::up_to(joined)) }
            }
            (Cost::Affix, _) => Estimate::costing([scan(second_size.max)]),
            (Cost::Equals, Sort::Opaque(name)) if self.target.has(Feature::CelLibraryEqualityCost) => {
                Estimate::costing([match name {
                    URL_NAME => scan(second.size.map_or(1, |size| size.max)),
                    FORMAT_NAME => scan(MAX_FORMAT_BYTES),
                    _ => 1,
                }])
            }
            (Cost::Range(base), _) if matches!(overload.parameters.last(), Some(Type::String)) => {
                Estimate::costing([base, scan(second_size.max)])
            }
            (Cost::Traverse, Sort::List { of_text }) => {
                Estimate::costing([size.max.saturating_mul(if of_text { 1 + scan(item_bytes()) } else { 1 })])
            }
            (Cost::GlobalMatch, _) if self.target.has(Feature::CelGlobalMatchesCost) => {
                Estimate::costing([Cost::Match.of_sizes(|| size.max, || second_size.max)])
            }
            (Cost::Sort { .. }, _) => sized(size.squared()),
            (Cost::Reverse, _) => sized(size),
            (Cost::Slice, _) => list_of(count(2).unwrap_or(size.max).wrapping_sub(count(1).unwrap_or(0))),
            (Cost::Count, _) => list_of(count(0).unwrap_or(u64::MAX)),
            (Cost::Flatten, _) => {
                let depth = if arguments.len() == 1 { 1 } else { count(1).unwrap_or(u64::MAX) };
                Estimate { cost: built_list(size.max.saturating_mul(depth)), ..sized(size) }
            }
            _ => priced,
        }
    }
}

/// The longest that a text can become by `replace`.
fn replaced(text: u64, shortest_old: u64, longest_new: u64) -> u64 {
    match shortest_old {
        0 => text.saturating_add(1).saturating_mul(longest_new).saturating_add(text),
        _ if longest_new <= shortest_old => text,
        _ => text.div_ceil(shortest_old).saturating_mul(longest_new),
    }
}
