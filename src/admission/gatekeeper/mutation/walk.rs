//! Takes one mutator along its location, and adds what is missing on the way.

use super::{
    location::{KeyValue, LocationStep},
    mutator::{Mutator, MutatorEdit, has_key},
};
use crate::{
    budget::WorkBudget,
    manifest::{Entry, Node, Value, sorted},
};

/// Why a mutator has no result.
pub enum MutatorFault {
    /// What its location leads through, and what the mutator takes that for.
    Mismatch(&'static str, &'static str),
    NeedsProvider,
}

/// Whether the location was reached.
type Walked = Result<bool, MutatorFault>;

pub struct LocationWalk<'a> {
    pub mutator: &'a Mutator,
    pub name: &'a str,
    pub namespace: &'a str,
    pub budget: &'a WorkBudget,
}

impl LocationWalk<'_> {
    /// The maps of the tree are sorted, and stay so.
    pub fn enter(&self, holder: &mut Node<'static>, depth: usize) -> Walked {
        let Some(step) = self.mutator.location.get(depth).filter(|_| self.budget.spend(1, 1)) else { return Ok(false) };
        match (step, &mut holder.value) {
            (LocationStep::Field(key), Value::Map(entries)) => {
                let place = sorted::find(entries, key);
                let made = self.visit(place.ok().map(|place| &mut entries[place].node), depth, Vec::new)?;
                let Visit::Made(member) = made else { return Ok(matches!(made, Visit::Changed)) };
                // Pruning a list that is missing makes the maps on the way to it, but not the list.
                if depth + 1 == self.mutator.location.len() && matches!(self.mutator.edit, MutatorEdit::Prune(_)) {
                    return Ok(true);
                }
                entries.insert(place.unwrap_or_else(|place| place), Entry::new(key.clone(), member));
                Ok(true)
            }
            (LocationStep::Items { key, value }, Value::List(items)) => {
                let (mut is_found, mut is_reached) = (false, false);
                self.budget.spend(items.len(), 1);
                for item in items.iter_mut().filter(|item| has_key(item, key, value)) {
                    is_found = true;
                    is_reached |= matches!(self.visit(Some(item), depth, Vec::new)?, Visit::Changed);
                }
                let value = match value {
                    KeyValue::Text(text) if !is_found => Value::String(text.clone().into()),
                    KeyValue::Number(number) if !is_found => Value::Int(*number),
                    _ => return Ok(is_reached),
                };
                let made = self.visit(None, depth, || vec![Entry::new(key.clone(), value.into())])?;
                let Visit::Made(item) = made else { return Ok(false) };
                items.push(item);
                Ok(true)
            }
            (LocationStep::Field(_), other) => Err(MutatorFault::Mismatch(other.describe(), "a map")),
            (LocationStep::Items { .. }, other) => Err(MutatorFault::Mismatch(other.describe(), "a list")),
        }
    }

    /// Goes on from what one step has found. A map that is missing starts with `members`.
    fn visit(
        &self,
        found: Option<&mut Node<'static>>,
        depth: usize,
        members: impl FnOnce() -> Vec<Entry<'static>>,
    ) -> Result<Visit, MutatorFault> {
        if self.mutator.must_exist[depth] == Some(found.is_none()) {
            return Ok(Visit::Untouched);
        }
        Ok(match (found, self.mutator.location.get(depth + 1)) {
            (Some(found), None) => self.edited(Some(found))?.map_or(Visit::Untouched, |value| {
                *found = value;
                Visit::Changed
            }),
            (None, None) => self.edited(None)?.map_or(Visit::Untouched, Visit::Made),
            (Some(found), Some(_)) => {
                if self.enter(found, depth + 1)? {
                    Visit::Changed
                } else {
                    Visit::Untouched
                }
            }
            (None, Some(next)) => {
                let is_map = matches!(next, LocationStep::Field(_));
                let mut made = Node::from(if is_map { Value::Map(members()) } else { Value::List(Vec::new()) });
                let is_paid = self.budget.spend(1, size_of::<Entry>() + made.weight());
                if is_paid && self.enter(&mut made, depth + 1)? { Visit::Made(made) } else { Visit::Untouched }
            }
        })
    }

    /// The new value at the location. `None` leaves it as it is.
    fn edited(&self, old: Option<&Node<'static>>) -> Result<Option<Node<'static>>, MutatorFault> {
        let edit = &self.mutator.edit;
        if let Some((old, wanted)) = old.zip(edit.wanted_type()).filter(|(old, wanted)| old.value.describe() != *wanted)
        {
            return Err(MutatorFault::Mismatch(old.value.describe(), wanted));
        }
        let (text, items) = (|text: String| Value::String(text.into()), old.map_or(&[][..], Node::items));
        let is_among = |list: &[Node], value: &Node| {
            !self.budget.spend(list.len(), 1 + value.weight()) || list.iter().any(|item| sorted::equal(item, value))
        };
        let new = Node::from(match edit {
            MutatorEdit::Assign(value) => value.value.clone(),
            MutatorEdit::FromMetadata(field) => text(if field == "name" { self.name } else { self.namespace }.into()),
            MutatorEdit::FromProvider => return Err(MutatorFault::NeedsProvider),
            MutatorEdit::Image(parts) => text(parts.applied_to(old.and_then(Node::as_str).unwrap_or_default())),
            MutatorEdit::Merge(values) if old.is_none() => Value::List(values.clone()),
            MutatorEdit::Merge(values) => Value::List(values.iter().fold(items.to_vec(), |mut all, value| {
                all.extend((!is_among(&all, value)).then(|| value.clone()));
                all
            })),
            MutatorEdit::Prune(values) => {
                Value::List(items.iter().filter(|it| !is_among(values, it)).cloned().collect())
            }
        });
        Ok(self.budget.spend(1, size_of::<Entry>() + new.weight()).then_some(new))
    }
}

/// What has become of the value that one step leads to.
enum Visit {
    Untouched,
    Changed,
    /// It was missing.
    Made(Node<'static>),
}
