//! `==`, and `+` of lists. Both heed `x-kubernetes-list-type` of the list on the left.

use std::{cmp::Ordering, collections::BTreeMap};

use super::{Failure, Key, List, Map, Meter, Outcome, Value};
use crate::{
    cel::{Form, ListType, Shape, properties},
    manifest::{Node, sorted},
    release::Feature,
};

impl<'a> Value<'a> {
    #[inline]
    pub fn equals(&self, other: &Self, meter: &mut Meter) -> Outcome<bool> {
        match (self, other) {
            (Self::String(one), Self::String(other)) | (Self::Url(one), Self::Url(other)) => {
                meter.scan(one.len().min(other.len())).map(|()| **one == **other)
            }
            _ => self.equals_besides_text(other, meter),
        }
    }

    fn equals_besides_text(&self, other: &Self, meter: &mut Meter) -> Outcome<bool> {
        meter.scan(self.text_len().min(other.text_len()))?;
        Ok(match (self, other) {
            (Self::List(one), Self::List(other)) => one.len() == other.len() && one.has_items_of(other, meter)?,
            (Self::Map(one), Self::Map(other)) => one.len() == other.len() && one.is_part_of(other, meter)?,
            (Self::Optional(Some(one)), Self::Optional(Some(other))) => one.equals(other, meter)?,
            (Self::Null, Self::Null) | (Self::Optional(None), Self::Optional(None)) => true,
            (Self::Type(one), Self::Type(other)) => one == other,
            (Self::Image(one), Self::Image(other)) => **one == **other,
            (Self::Ip(one), Self::Ip(other)) => one == other,
            (Self::Cidr(one), Self::Cidr(other)) => one == other,
            (Self::Quantity(_), Self::Quantity(other)) if other.is_sum => {
                return Err(Failure::error("== takes no sum of quantities on its right; use compareTo"));
            }
            (Self::Quantity(one), Self::Quantity(other)) => one.quantity == other.quantity,
            (Self::Semver(one), Self::Semver(other)) => one.cmp_precedence(other).is_eq(),
            (Self::Format(one), Self::Format(other)) => one.name == other.name,
            _ => self.order(other) == Some(Ordering::Equal),
        })
    }
}

impl<'a> List<'a> {
    /// A set gains the items that it lacks, and a map list's items give way to later ones with their keys.
    pub fn concat(&self, other: &Self, meter: &mut Meter) -> Outcome<Self> {
        meter.allocate_values(self.len() + other.len())?;
        let (mut items, added) = (self.items(meter)?, other.items(meter)?);
        if *self.list_type() == ListType::Atomic {
            items.extend(added);
        } else {
            let mut index = Index::of(&items, self.list_type(), meter)?;
            for item in added {
                match index.find(&item, &items, meter)? {
                    Some(place) => items[place] = item,
                    None => {
                        if *self.list_type() == ListType::Set {
                            index.add(&item, items.len(), meter)?;
                        }
                        items.push(item);
                    }
                }
            }
        }
        Ok(Self::Built(items.into(), self.list_type()))
    }

    fn has_items_of(&self, other: &Self, meter: &mut Meter) -> Outcome<bool> {
        if *self.list_type() == ListType::Atomic {
            return all(0..self.len(), |index| self.get(index, meter)?.equals(&other.get(index, meter)?, meter));
        }
        let items = self.items(meter)?;
        let index = Index::of(&items, self.list_type(), meter)?;
        all(other.items(meter)?, |item| match index.find(&item, &items, meter)? {
            Some(place) => items[place].equals(&item, meter),
            None => Ok(false),
        })
    }
}

/// The places of the items of a set or map list, by what identifies them.
struct Index<'a> {
    list_type: &'a ListType,
    places: BTreeMap<Vec<Option<Key<'a>>>, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn of(items: &[Value<'a>], list_type: &'a ListType, meter: &mut Meter) -> Outcome<Self> {
        let mut index = Self { list_type, places: BTreeMap::new() };
        items.iter().enumerate().try_for_each(|(place, item)| index.add(item, place, meter))?;
        Ok(index)
    }

    fn add(&mut self, item: &Value<'a>, place: usize, meter: &mut Meter) -> Outcome<()> {
        self.places.entry(self.identity(item, meter)?).or_default().push(place);
        Ok(())
    }

    fn find(&self, wanted: &Value<'a>, items: &[Value<'a>], meter: &mut Meter) -> Outcome<Option<usize>> {
        for &place in self.places.get(&self.identity(wanted, meter)?).into_iter().flatten().rev() {
            if *self.list_type != ListType::Set || items[place].equals(wanted, meter)? {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    fn identity(&self, item: &Value<'a>, meter: &mut Meter) -> Outcome<Vec<Option<Key<'a>>>> {
        const LOOKUP_STEPS: usize = 8;
        let parts = match (self.list_type, item) {
            (ListType::Map(names), Value::Map(item)) => {
                meter.work(names.iter().map(String::len).sum::<usize>() / 4)?;
                // The server looks for the escaped name in the data, and so misses a key such as `namespace`.
                let found = names.iter().filter(|name| properties::escape(name) == **name);
                found.map(|name| item.get(&name.as_str().into(), meter)).collect::<Outcome<_>>()?
            }
            _ => vec![Some(item.clone())],
        };
        meter.work(LOOKUP_STEPS)?;
        meter.scan(parts.iter().flatten().map(Value::text_len).sum())?;
        Ok(parts.into_iter().map(|part| Key::new(part?).ok()).collect())
    }
}

impl<'a> Map<'a> {
    fn is_part_of(&self, other: &Self, meter: &mut Meter) -> Outcome<bool> {
        if let (Self::Data(node, shape), Self::Data(other, other_shape)) = (self, other) {
            return has_same_members((node, shape), (other, other_shape), meter);
        }
        all(self.keys(meter)?, |key| match (self.get(&key, meter)?, other.get(&key, meter)?) {
            (Some(one), Some(other)) => one.equals(&other, meter),
            (one, other) => Ok(one.is_none() && other.is_none()),
        })
    }
}

fn has_same_members(one: (&Node, &Shape), other: (&Node, &Shape), meter: &mut Meter) -> Outcome<bool> {
    all(one.0.entries(), |entry| {
        meter.scan(entry.key.len())?;
        let counterpart = sorted::member(other.0, &entry.key);
        match (one.1.member(&entry.key), counterpart) {
            // The server compares a member that the shape lacks only if both objects have it.
            (None, None) => Ok(true),
            (Some(_), _)
                if entry.node.is_null() && one.1.is_object() && !meter.has(Feature::CelNullPropertiesCompare) =>
            {
                Ok(false)
            }
            (Some(_), None) => Ok(entry.node.is_null() && one.1.is_object()),
            (Some(shape), Some(counterpart)) if !matches!(shape.form, Form::Hidden) => {
                let Some(other_shape) = other.1.member(&entry.key) else { return Ok(false) };
                Value::read(&entry.node, shape, meter)?.equals(&Value::read(counterpart, other_shape, meter)?, meter)
            }
            (_, Some(counterpart)) => meter.scan(entry.node.weight()).map(|()| sorted::equal(&entry.node, counterpart)),
        }
    })
}

/// `Iterator::all` for a test that can fail.
pub fn all<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> Outcome<bool>) -> Outcome<bool> {
    items.into_iter().map(&mut test).find(|outcome| !matches!(outcome, Ok(true))).unwrap_or(Ok(true))
}
