//! The macros that go through a list or a map.

use super::{Entries, Failure, Key, List, Machine, Outcome, Scope, Spot, Trail, Value, decide};
use crate::cel::{
    cost::Cost,
    library,
    tree::{Gives, Loop},
};

/// What a loop goes through.
struct Range<'a> {
    whole: Value<'a>,
    /// Of a map.
    keys: Vec<Value<'a>>,
}

impl<'a> Machine<'_, 'a> {
    pub(super) fn r#loop(&mut self, r#loop: &'a Loop, scope: Scope<'_, 'a>) -> Outcome<Value<'a>> {
        let Some(trail) = self.trail else {
            return match (self.value(&r#loop.range, scope)?, r#loop) {
                (
                    Value::List(list),
                    Loop { gives: Gives::All | Gives::Exists, has_two_variables: false, filter: None, .. },
                ) => self.quantify(r#loop, &list, scope).map(Value::Bool),
                (whole, _) => self.go_through(r#loop, whole, scope, &mut None),
            };
        };
        let (whole, range) = Trail::follow(self.trail, || self.value(&r#loop.range, scope));
        let Some(range) = range else { return self.go_through(r#loop, whole?, scope, &mut None) };
        // An item is of note only if it decides the loop, fails in it, or is the first to pass its filter.
        let mut first_kept = None;
        let value = self.go_through(r#loop, whole?, scope, &mut first_kept)?;
        if !matches!((r#loop.gives, &value), (Gives::All, Value::Bool(false)) | (Gives::Exists, Value::Bool(true))) {
            trail.return_to(first_kept.unwrap_or(range));
        }
        Ok(value)
    }

    /// `all` or `exists` of a list, which most loops are.
    fn quantify(&mut self, r#loop: &'a Loop, list: &List<'a>, scope: Scope<'_, 'a>) -> Outcome<bool> {
        let turn = |index| {
            let item = list.get(index, self.meter)?;
            self.meter.charge(r#loop.gives.cost_per_turn())?;
            self.test(&r#loop.body, scope.with(&item))
        };
        decide(r#loop.gives == Gives::Exists, None, (0..list.len()).map(turn))
    }

    fn go_through(
        &mut self,
        r#loop: &'a Loop,
        whole: Value<'a>,
        scope: Scope<'_, 'a>,
        first_kept: &mut Option<Spot>,
    ) -> Outcome<Value<'a>> {
        let (len, keys) = match &whole {
            Value::List(list) => (list.len(), Vec::new()),
            Value::Map(map) => map.keys(self.meter).map(|keys| (keys.len(), keys))?,
            _ => return Err(Failure::MISMATCH),
        };
        let (range, trail) = (Range { whole, keys }, self.trail);
        let turns = (0..len).filter_map(|index| self.turn(r#loop, &range, index, scope, first_kept).transpose());
        let holds = |turn: Outcome<(Value, Value)>| match turn?.1 {
            Value::Bool(holds) => Ok(holds),
            _ => Err(Failure::MISMATCH),
        };
        match r#loop.gives {
            Gives::All => decide(false, trail, turns.map(holds)).map(Value::Bool),
            Gives::Exists => decide(true, trail, turns.map(holds)).map(Value::Bool),
            Gives::ExistsOne => {
                Ok((turns.map(|turn| holds(turn).map(usize::from)).sum::<Outcome<usize>>()? == 1).into())
            }
            Gives::List => turns.map(|turn| Ok(turn?.1)).collect::<Outcome<Vec<_>>>().map(Value::from),
            Gives::Sorted if matches!(range.whole, Value::List(_)) => {
                let keyed = turns.collect::<Outcome<_>>()?;
                self.meter.charge(Cost::Sort { of_text: false }.of_sizes(|| len as u64, || 0))?;
                library::sorted_by_key(keyed, self.meter)
            }
            Gives::Sorted => Err(Failure::MISMATCH),
            Gives::Map | Gives::Entries => {
                let turns = turns.collect::<Outcome<_>>()?;
                self.merge(r#loop.gives, turns)
            }
        }
    }

    /// The first variable and the value of the body, unless the filter passes over them.
    fn turn(
        &mut self,
        r#loop: &'a Loop,
        range: &Range<'a>,
        index: usize,
        scope: Scope<'_, 'a>,
        first_kept: &mut Option<Spot>,
    ) -> Outcome<Option<(Value<'a>, Value<'a>)>> {
        let (first, second) = match (&range.whole, range.keys.get(index), r#loop.has_two_variables) {
            (Value::List(list), _, false) => (list.get(index, self.meter)?, None),
            (Value::List(list), _, true) => (index.into(), Some(list.get(index, self.meter)?)),
            (Value::Map(map), Some(key), true) => (key.clone(), Some(map.value_of(key, self.meter)?)),
            (_, key, _) => (key.ok_or(Failure::MISMATCH)?.clone(), None),
        };
        self.passes(second.as_ref().unwrap_or(&first));
        let outer = scope.with(&first);
        let scope = second.as_ref().map_or(outer, |second| outer.with(second));
        if let Some(filter) = &r#loop.filter {
            if !self.test(filter, scope)? {
                return Ok(None);
            }
            *first_kept = first_kept.take().or_else(|| self.trail.and_then(Trail::spot));
        }
        // The server skips the count of a turn of `exists_one` that finds nothing.
        self.meter.charge(if r#loop.gives == Gives::ExistsOne { 0 } else { r#loop.gives.cost_per_turn() })?;
        if matches!(r#loop.gives, Gives::List | Gives::Sorted | Gives::Map) {
            self.meter.allocate_values(1)?;
        }
        let value = self.value(&r#loop.body, scope)?;
        Ok(Some((first, value)))
    }

    fn merge(&mut self, gives: Gives, turns: Vec<(Value<'a>, Value<'a>)>) -> Outcome<Value<'a>> {
        let mut entries = Entries::new();
        for (first, value) in turns {
            let added = match value {
                _ if gives == Gives::Map => vec![(first, value)],
                Value::Map(map) => {
                    let keys = map.keys(self.meter)?.into_iter();
                    keys.map(|key| Ok((key.clone(), map.value_of(&key, self.meter)?))).collect::<Outcome<_>>()?
                }
                _ => return Err(Failure::MISMATCH),
            };
            self.meter.allocate_values(added.len())?;
            for (key, value) in added {
                self.meter.scan(key.text_len())?;
                if entries.insert(Key::new(key)?, value).is_some() {
                    return Err(Failure::error("it puts one key into a map twice"));
                }
            }
        }
        Ok(entries.into())
    }
}
