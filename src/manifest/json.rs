//! JSON text to a tree, through serde_json.

use std::{borrow::Cow, cell::Cell, fmt};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::{
    limits::{Budget, Limits},
    tree::{Entry, Node, Place, Unreadable, Value},
};

/// Reads the value that starts at `start` of `text`, and tells where it ends.
pub fn read(text: &str, start: usize, limits: Limits) -> Result<(Node<'_>, usize), Unreadable> {
    let rest = &text[start..];
    let mut reader = Reader { text, budget: Budget::new(limits), refusal: Cell::new(None) };
    let mut parser = serde_json::Deserializer::from_str(rest);
    match (Seed { reader: &mut reader, depth: 0 }).deserialize(&mut parser) {
        Ok(node) => {
            let end = start + parser.into_iter::<de::IgnoredAny>().byte_offset();
            Ok((Node { place: Place::Offset(start), ..node }, end))
        }
        Err(error) => Err(match reader.refusal.take() {
            Some(refusal) => Unreadable { place: Place::Offset(start), ..refusal },
            None => {
                let lines: usize = rest.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
                let message = error.to_string();
                let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
                let offset = start + lines + error.column().saturating_sub(1);
                Unreadable::syntax(format_args!("this is not valid JSON: {cause}"), Place::Offset(offset))
            }
        }),
    }
}

struct Reader<'a> {
    text: &'a str,
    budget: Budget,
    /// serde's errors are only text, so a limit's refusal waits here.
    refusal: Cell<Option<Unreadable>>,
}

impl Reader<'_> {
    #[inline]
    fn charge<E: de::Error>(&mut self, charge: impl FnOnce(&mut Budget) -> Result<(), Unreadable>) -> Result<(), E> {
        charge(&mut self.budget).map_err(|refusal| {
            self.refusal.set(Some(refusal));
            E::custom("over a limit")
        })
    }

    /// serde_json tells no positions, but a string without escapes is a slice of the text, which does.
    fn place_of(&self, slice: &str) -> Place {
        Place::Offset(slice.as_ptr().addr() - self.text.as_ptr().addr() - 1)
    }
}

struct Seed<'r, 'a> {
    reader: &'r mut Reader<'a>,
    depth: usize,
}

impl<'a> Seed<'_, 'a> {
    fn inner(&mut self) -> Seed<'_, 'a> {
        Seed { reader: self.reader, depth: self.depth + 1 }
    }

    fn scalar<E: de::Error>(self, value: Value<'a>) -> Result<Node<'a>, E> {
        self.reader.charge(Budget::value).map(|()| value.into())
    }
}

impl<'a> DeserializeSeed<'a> for Seed<'_, 'a> {
    type Value = Node<'a>;

    fn deserialize<D: de::Deserializer<'a>>(self, parser: D) -> Result<Node<'a>, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Seed<'_, 'a> {
    type Value = Node<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node<'a>, E> {
        self.scalar(Value::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node<'a>, E> {
        self.scalar(Value::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node<'a>, E> {
        self.scalar(Value::Int(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node<'a>, E> {
        self.scalar(value.try_into().map_or(Value::Float(value as f64), Value::Int))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node<'a>, E> {
        self.scalar(Value::number(value))
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'a str) -> Result<Node<'a>, E> {
        self.reader.charge(|budget| budget.string(text.len()))?;
        Ok(Node { value: Value::String(text.into()), place: self.reader.place_of(text) })
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node<'a>, E> {
        self.reader.charge(|budget| budget.string(text.len()))?;
        Ok(Value::String(text.to_owned().into()).into())
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<Node<'a>, A::Error> {
        self.reader.charge(|budget| budget.collection(self.depth))?;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self.inner())? {
            items.push(item);
        }
        Ok(Value::List(items).into())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Node<'a>, A::Error> {
        self.reader.charge(|budget| budget.collection(self.depth))?;
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(Key)? {
            self.reader.charge(|budget| budget.key(key.len()))?;
            let mut node = map.next_value_seed(self.inner())?;
            if let Cow::Borrowed(key) = key {
                node.place = self.reader.place_of(key);
            }
            entries.push(Entry::new(key, node));
        }
        let place = entries.first().map_or(Place::Unknown, |entry| entry.node.place);
        Ok(Node { value: Value::map(entries), place })
    }
}

struct Key;

impl<'a> DeserializeSeed<'a> for Key {
    type Value = Cow<'a, str>;

    fn deserialize<D: de::Deserializer<'a>>(self, parser: D) -> Result<Self::Value, D::Error> {
        parser.deserialize_str(self)
    }
}

impl<'a> Visitor<'a> for Key {
    type Value = Cow<'a, str>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_borrowed_str<E: de::Error>(self, key: &'a str) -> Result<Self::Value, E> {
        Ok(key.into())
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Self::Value, E> {
        Ok(key.to_owned().into())
    }
}
