//! The most that a rule may cost, as the server estimates it to accept or refuse a definition.
//!
//! The figure must be the server's and not a sound bound, so its blind spots are kept.

mod calls;

use super::{
    Form, Shape,
    cost::{Cost, LIST_COST, MAP_COST},
    properties::{self, Property},
    run::Value,
    tree::{Access, Binding, Expr, Gives, Loop, Op, Sort},
};
use crate::release::{Feature, Target};

pub fn max_cost(expr: &Expr, root: &Shape, target: Target) -> u64 {
    Estimator { root, target, locals: Vec::new() }.estimate(expr).cost
}

#[derive(Clone, Copy)]
struct Size {
    min: u64,
    max: u64,
}

/// Where in the data an expression's value lies.
#[derive(Clone, Copy, Default)]
enum Place<'s> {
    /// It is computed.
    #[default]
    Nowhere,
    At(&'s Shape),
    /// With the most that it can hold.
    Key(u64),
    /// A step was taken that the shape cannot follow.
    Lost,
}

#[derive(Clone, Copy, Default)]
struct Estimate<'s> {
    cost: u64,
    size: Option<Size>,
    /// Of the items of a list or the values of a map that the expression builds.
    item_size: Option<Size>,
    place: Place<'s>,
}

struct Estimator<'s> {
    root: &'s Shape,
    target: Target,
    locals: Vec<Estimate<'s>>,
}

impl Size {
    const UNKNOWN: Self = Self::up_to(u64::MAX);

    const fn up_to(max: u64) -> Self {
        Self { min: 0, max }
    }

    fn exactly(size: usize) -> Self {
        Self { min: size as u64, max: size as u64 }
    }

    /// The server gives a sorted list as many items as it has pairs.
    fn squared(self) -> Self {
        Self::up_to(self.max.saturating_mul(self.max))
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

impl Place<'_> {
    fn size(self) -> Option<Size> {
        match self {
            Self::At(shape) => Some(Size::up_to(shape.max_size)),
            Self::Key(max) => Some(Size::up_to(max)),
            Self::Nowhere | Self::Lost => None,
        }
    }
}

impl<'s> From<Place<'s>> for Estimate<'s> {
    fn from(place: Place<'s>) -> Self {
        Self { place, ..Self::default() }
    }
}

impl Estimate<'_> {
    fn costing(costs: impl IntoIterator<Item = u64>) -> Self {
        Self { cost: costs.into_iter().fold(0, u64::saturating_add), ..Self::default() }
    }

    fn size(&self) -> Size {
        self.size.unwrap_or(Size::UNKNOWN)
    }

    fn shared_item_size(&self, other: &Self) -> Option<Size> {
        Some(self.item_size?.union(other.item_size?))
    }
}

impl<'s> Estimator<'s> {
    fn estimate(&mut self, expr: &Expr) -> Estimate<'s> {
        let read = |variable| Estimate { cost: 1, ..variable };
        let estimate = match &expr.op {
            Op::Global(_) | Op::Literal(Value::Type(_)) => read(Place::At(self.root).into()),
            Op::Local(depth) => read(self.locals.iter().nth_back(*depth).copied().unwrap_or_default()),
            Op::Literal(value) => Estimate { size: Some(Size::exactly(value.size())), ..Estimate::default() },
            Op::Folded(_, expr) | Op::Pattern(_, expr) => self.estimate(expr),
            Op::Shared(part) => self.estimate(&part.expr),
            Op::Select(operand, property, access) => self.select(operand, property, *access),
            Op::Call(overloads, arguments) => self.call(overloads, arguments),
            Op::Logic { terms, .. } => Estimate::costing(terms.iter().map(|term| self.estimate(term).cost)),
            Op::Lookup(_, arguments) => Estimate::costing(arguments.iter().map(|it| self.estimate(it).cost)),
            Op::Conditional(operands) => self.conditional(operands),
            Op::Fallback { options, .. } => {
                Estimate::costing(options.iter().map(|it| self.estimate(it).cost).chain([1]))
            }
            Op::List(items) => self.literal(LIST_COST, items.iter().map(|item| (None, &item.value))),
            Op::Map(entries) => self.literal(MAP_COST, entries.iter().map(|(key, item)| (Some(key), &item.value))),
            Op::Struct(_, fields) => self.literal(MAP_COST, fields.iter().map(|(_, item)| (None, &item.value))),
            Op::Loop(r#loop) => self.r#loop(r#loop),
            Op::Bind(binding, operands) => self.bind(*binding, operands),
        };
        let is_fixed = expr.sort == Sort::Scalar || expr.sort == Sort::OptionalScalar && self.follows_sizes();
        let size = estimate.size.or(estimate.place.size()).or(is_fixed.then(|| Size::exactly(1)));
        Estimate { size, item_size: estimate.item_size.filter(|_| self.follows_sizes()), ..estimate }
    }

    fn follows_sizes(&self) -> bool {
        self.target.has(Feature::CelEstimateFollowsSizes)
    }

    /// The server takes the first step from a computed value for the name of the root.
    fn step(&self, from: Place<'s>, step: impl FnOnce(&'s Shape) -> Option<Place<'s>>) -> Place<'s> {
        match from {
            Place::Nowhere => Place::At(self.root),
            Place::At(shape) => step(shape).unwrap_or(Place::Lost),
            Place::Key(_) | Place::Lost => Place::Lost,
        }
    }

    fn element(&self, from: Place<'s>) -> Place<'s> {
        self.step(from, |shape| shape.items().or(shape.values()).map(Place::At))
    }

    fn select(&mut self, operand: &Expr, property: &Property, access: Access) -> Estimate<'s> {
        let Estimate { cost, place, .. } = self.estimate(operand);
        let name = property.name().filter(|name| properties::escape(name) == property.written());
        match access {
            Access::Presence => Estimate::costing([cost]),
            Access::Optional => Estimate::costing([cost, 1]),
            Access::Value => Estimate {
                place: self.step(place, |shape| match &shape.form {
                    // Of all maps, the server follows a field only into these.
                    Form::Map { values, .. } if matches!(values.form, Form::Untyped) => Some(Place::At(values)),
                    _ => shape.property(name?).map(Place::At),
                }),
                ..Estimate::costing([cost, (operand.sort == Sort::Keyed).into()])
            },
        }
    }

    fn conditional(&mut self, operands: &[Expr; 3]) -> Estimate<'s> {
        let [condition, then, otherwise] = operands.each_ref().map(|operand| self.estimate(operand));
        Estimate {
            size: Some(then.size().union(otherwise.size())),
            item_size: then.shared_item_size(&otherwise),
            ..Estimate::costing([condition.cost, then.cost.max(otherwise.cost)])
        }
    }

    fn literal<'e>(
        &mut self,
        base: u64,
        entries: impl ExactSizeIterator<Item = (Option<&'e Expr>, &'e Expr)>,
    ) -> Estimate<'s> {
        let (size, mut cost, mut item_size) = (Size::exactly(entries.len()), base, None::<Size>);
        for (key, value) in entries {
            let value = self.estimate(value);
            cost = cost.saturating_add(value.cost).saturating_add(key.map_or(0, |key| self.estimate(key).cost));
            item_size = Some(item_size.map_or(value.size(), |so_far| so_far.union(value.size())));
        }
        Estimate { cost, size: Some(size), item_size: item_size.or(Some(Size::up_to(0))), place: Place::Nowhere }
    }

    fn r#loop(&mut self, r#loop: &Loop) -> Estimate<'s> {
        let (range, outside) = (self.estimate(&r#loop.range), self.locals.len());
        let key = self.step(range.place, |shape| match shape.form {
            Form::Map { max_key_size, .. } => Some(Place::Key(max_key_size)),
            _ => None,
        });
        let is_list = matches!(r#loop.range.sort, Sort::List { .. });
        self.locals.extend((r#loop.has_two_variables || !is_list).then(|| Estimate::from(key)));
        self.locals.extend((r#loop.has_two_variables || is_list).then_some(Estimate::from(self.element(range.place))));
        let filter = r#loop.filter.as_ref().map_or(0, |filter| self.estimate(filter).cost);
        let body = self.estimate(&r#loop.body);
        self.locals.truncate(outside);

        let turn = Estimate::costing([filter, body.cost, r#loop.gives.cost_per_turn()]).cost;
        let (frame, size, item_size) = match r#loop.gives {
            Gives::All | Gives::Exists => (1, None, None),
            Gives::ExistsOne => (2, None, None),
            Gives::List => (LIST_COST + 1, Some(range.size()), Some(Size::up_to(body.size().max))),
            // It stands for a binding of the list, a `map` of it, and a call.
            Gives::Sorted => {
                let sorting =
                    Cost::Sort { of_text: r#loop.body.sort != Sort::Scalar }.of_sizes(|| range.size().max, || 0);
                (sorting.saturating_add(2 * LIST_COST + 3), Some(range.size().squared()), None)
            }
            Gives::Map | Gives::Entries => (MAP_COST + 1, Some(range.size()), None),
        };
        Estimate { size, item_size, ..Estimate::costing([range.cost, frame, range.size().max.saturating_mul(turn)]) }
    }

    /// `optMap` stands for a conditional that evaluates its receiver twice.
    fn bind(&mut self, binding: Binding, [bound, body]: &[Expr; 2]) -> Estimate<'s> {
        let bound = self.estimate(bound);
        let (variable, frame) = match binding {
            Binding::Plain => (bound, 0),
            _ => {
                let place = if self.follows_sizes() { Place::Nowhere } else { Place::At(self.root) };
                (place.into(), bound.cost.saturating_add(2 + u64::from(binding == Binding::OptMap)))
            }
        };
        self.locals.push(variable);
        let body = self.estimate(body).cost;
        self.locals.pop();
        Estimate::costing([bound.cost, frame, LIST_COST, body])
    }
}
