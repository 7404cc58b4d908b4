//! Evaluates a checked expression.
#![allow(clippy::mutable_key_type, reason = "a value can hold a lazily compiled pattern, but a key never does")]

mod collections;
mod equality;
mod fields;
mod globals;
mod loops;
mod memo;
mod meter;
mod trail;
mod value;

use std::sync::Arc;

pub use collections::{Entries, Key, List, Map};
pub use equality::all;
pub use globals::{Globals, LookupCall};
pub use memo::Memo;
use meter::Charge;
pub use meter::{Budget, Failure, Meter, Outcome};
pub use trail::{Spot, Trail};
pub use value::Value;

use super::{
    cost::{LIST_COST, MAP_COST},
    library::{self, Lookup, Overload},
    tree::{Access, Binding, Expr, Item, Op},
};
use crate::release::Feature;

/// The variables of the macros around an expression, the innermost first.
#[derive(Clone, Copy, Default)]
struct Scope<'s, 'a>(Option<(&'s Value<'a>, &'s Self)>);

struct Machine<'m, 'a> {
    globals: &'m dyn Globals<'a>,
    trail: Option<&'m Trail>,
    meter: &'m mut Meter,
    /// What the fields of `variables` have taken, and how often one was read.
    of_variables: Charge,
    variable_reads: usize,
}

pub fn evaluate<'a>(expr: &'a Expr, globals: &dyn Globals<'a>, meter: &mut Meter) -> Outcome<Value<'a>> {
    let (of_variables, variable_reads) = Default::default();
    Machine { globals, trail: globals.trail(), meter, of_variables, variable_reads }.value(expr, Scope::default())
}

/// The value of a literal or a conversion whose operands are constants. No release gives another.
pub fn constant(expr: &Expr) -> Option<Value<'static>> {
    let item = |item: &Item| item.value.constant().filter(|_| !item.is_optional).cloned();
    match &expr.op {
        Op::List(items) => items.iter().map(item).collect::<Option<Vec<_>>>().map(Value::from),
        Op::Map(entries) => {
            let entry = |(key, value): &(Expr, Item)| Some((Key::new(key.constant()?.clone()).ok()?, item(value)?));
            entries.iter().map(entry).collect::<Option<Entries>>().map(Value::from)
        }
        Op::Call(overloads, arguments) => {
            let arguments =
                arguments.iter().map(|argument| argument.constant().cloned()).collect::<Option<Vec<_>>>()?;
            Budget::new(Default::default()).spend(|meter| library::call(overloads, &arguments, meter)).ok()
        }
        _ => None,
    }
}

impl<'s, 'a> Scope<'s, 'a> {
    fn with(&'s self, value: &'s Value<'a>) -> Self {
        Self(Some((value, self)))
    }

    fn get(self, depth: usize) -> Option<&'s Value<'a>> {
        std::iter::successors(self.0, |(_, outer)| outer.0).nth(depth).map(|(value, _)| value)
    }
}

impl<'a> Machine<'_, 'a> {
    fn value(&mut self, expr: &'a Expr, scope: Scope<'_, 'a>) -> Outcome<Value<'a>> {
        self.meter.work(1)?;
        match &expr.op {
            Op::Literal(value) | Op::Folded(value, _) => Ok(value.borrowed()),
            Op::Pattern(pattern, source) => Ok(Value::Pattern(pattern, source.constant().map_or(0, Value::size))),
            Op::Global(name) => self.meter.charge(1).and_then(|()| self.globals.get(name, self.meter)),
            Op::Local(depth) => self.local(*depth, scope).cloned(),
            Op::Select(operand, property, access) => self.select(operand, property, *access, scope),
            Op::Call(overloads, arguments) => self.call(overloads, arguments, scope).inspect(|it| self.passes(it)),
            Op::Lookup(lookup, arguments) => self.ask(*lookup, arguments, scope),
            Op::Logic { decisive, terms } => self.logic(*decisive, terms, scope).map(Value::Bool),
            Op::Conditional(operands) => self.conditional(operands, scope),
            Op::Fallback { unwraps, options } => self.fallback(*unwraps, options, scope),
            Op::List(items) => self.list(items, scope),
            Op::Map(entries) => self.map(entries, scope),
            Op::Struct(name, fields) => self.r#struct(name, fields, scope),
            Op::Loop(r#loop) => self.r#loop(r#loop, scope),
            Op::Bind(binding, operands) => self.bind(*binding, operands, scope),
            Op::Shared(part) => self.shared(part, scope),
        }
    }

    fn passes(&self, value: &Value) {
        if let Some(trail) = self.trail {
            trail.passes(value);
        }
    }

    fn local<'s>(&mut self, depth: usize, scope: Scope<'s, 'a>) -> Outcome<&'s Value<'a>> {
        self.meter.charge(1)?;
        scope.get(depth).ok_or(Failure::MISMATCH)
    }

    fn test(&mut self, expr: &'a Expr, scope: Scope<'_, 'a>) -> Outcome<bool> {
        // Most nodes of a policy are these, and a condition is lighter to pass around than a value.
        match &expr.op {
            Op::Logic { decisive, terms } => self.meter.work(1).and_then(|()| self.logic(*decisive, terms, scope)),
            Op::Call(overloads, arguments)
                if let ([overload], [operand]) = (&overloads[..], &arguments[..])
                    && overload.is_negation() =>
            {
                self.meter.work(2)?;
                let holds = self.test(operand, scope)?;
                self.meter.charge(1).map(|()| !holds)
            }
            Op::Select(operand, name, Access::Presence) if let Some(holder) = self.plain_holder(operand, scope) => {
                self.has(holder, name)
            }
            _ => match self.value(expr, scope)? {
                Value::Bool(holds) => Ok(holds),
                _ => Err(Failure::MISMATCH),
            },
        }
    }

    fn logic(&mut self, decisive: bool, terms: &'a [Expr], scope: Scope<'_, 'a>) -> Outcome<bool> {
        decide(decisive, self.trail, terms.iter().map(|term| self.test(term, scope)))
    }

    fn call(&mut self, overloads: &[&Overload], arguments: &'a [Expr], scope: Scope<'_, 'a>) -> Outcome<Value<'a>> {
        let mut value = |argument| self.value(argument, scope);
        match arguments {
            [only] => library::call(overloads, &[value(only)?], self.meter),
            [first, second] => library::call(overloads, &[value(first)?, value(second)?], self.meter),
            _ => library::call(overloads, &arguments.iter().map(value).collect::<Outcome<Vec<_>>>()?, self.meter),
        }
    }

    fn ask(&mut self, lookup: Lookup, arguments: &'a [Expr], scope: Scope<'_, 'a>) -> Outcome<Value<'a>> {
        let is_of_literal_kind = arguments.iter().take(2).all(|argument| matches!(argument.op, Op::Literal(_)));
        let arguments = &arguments.iter().map(|argument| self.value(argument, scope)).collect::<Outcome<Vec<_>>>()?;
        self.meter.scan(arguments.iter().map(Value::text_len).sum())?;
        self.globals.look_up(LookupCall { lookup, arguments, is_of_literal_kind }, self.meter)
    }

    fn conditional(&mut self, [condition, then, otherwise]: &'a [Expr; 3], scope: Scope<'_, 'a>) -> Outcome<Value<'a>> {
        let chosen = if self.test(condition, scope)? { then } else { otherwise };
        self.value(chosen, scope)
    }

    fn optional(&mut self, expr: &'a Expr, scope: Scope<'_, 'a>) -> Outcome<Option<Value<'a>>> {
        // The common case, without an allocation.
        if let Op::Select(operand, name, Access::Optional) = &expr.op {
            self.meter.work(1)?;
            return Ok(self.look_up(operand, name, Access::Optional, scope)?.0);
        }
        match self.value(expr, scope)? {
            Value::Optional(value) => Ok(value.map(Arc::unwrap_or_clone)),
            _ => Err(Failure::MISMATCH),
        }
    }

    fn fallback(&mut self, unwraps: bool, [first, second]: &'a [Expr; 2], scope: Scope<'_, 'a>) -> Outcome<Value<'a>> {
        let first = match &first.op {
            Op::Select(.., Access::Optional) => self.optional(first, scope)?,
            _ => match self.value(first, scope)? {
                Value::Optional(value) => value.map(Arc::unwrap_or_clone),
                _ if self.meter.has(Feature::CelFallbackNeedsOptional) => return Err(Failure::MISMATCH),
                plain => return Ok(plain),
            },
        };
        match first {
            Some(value) if unwraps => Ok(value),
            None => self.value(second, scope),
            present => Ok(Value::optional(present)),
        }
    }

    fn bind(&mut self, binding: Binding, [bound, body]: &'a [Expr; 2], scope: Scope<'_, 'a>) -> Outcome<Value<'a>> {
        let bound =
            if binding == Binding::Plain { Some(self.value(bound, scope)?) } else { self.optional(bound, scope)? };
        match bound.map(|bound| self.value(body, scope.with(&bound))).transpose()? {
            Some(value) if binding != Binding::OptMap => Ok(value),
            value => Ok(Value::optional(value)),
        }
    }

    fn item(&mut self, item: &'a Item, scope: Scope<'_, 'a>) -> Outcome<Option<Value<'a>>> {
        self.meter.allocate_values(1)?;
        if item.is_optional { self.optional(&item.value, scope) } else { self.value(&item.value, scope).map(Some) }
    }

    fn list(&mut self, items: &'a [Item], scope: Scope<'_, 'a>) -> Outcome<Value<'a>> {
        self.meter.charge(LIST_COST)?;
        items.iter().filter_map(|item| self.item(item, scope).transpose()).collect::<Outcome<Vec<_>>>().map(Value::from)
    }

    fn map(&mut self, written: &'a [(Expr, Item)], scope: Scope<'_, 'a>) -> Outcome<Value<'a>> {
        self.meter.charge(MAP_COST)?;
        let mut entries = Entries::new();
        for (key, item) in written {
            let key = self.value(key, scope)?;
            self.meter.scan(key.text_len())?;
            entries.extend(Some(Key::new(key)?).zip(self.item(item, scope)?));
        }
        Ok(entries.into())
    }
}

/// `&&` or `||` of any number of terms. A decisive one wins even over an error before it.
fn decide(decisive: bool, trail: Option<&Trail>, terms: impl Iterator<Item = Outcome<bool>>) -> Outcome<bool> {
    let (mut outcome, mut failed_at) = (Ok(!decisive), None);
    for term in terms {
        match term {
            Ok(value) if value == decisive => return Ok(decisive),
            Err(Failure::TooCostly) => return Err(Failure::TooCostly),
            // The server may find such a term decisive, so it outranks an error.
            Err(failure @ Failure::Unsupported(_)) => outcome = Err(failure),
            Err(failure) if outcome.is_ok() => (outcome, failed_at) = (Err(failure), trail.and_then(Trail::spot)),
            _ => {}
        }
    }
    if let Some((trail, spot)) = trail.zip(failed_at) {
        trail.return_to(spot);
    }
    outcome
}
