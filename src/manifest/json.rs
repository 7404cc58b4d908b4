//! JSON text to a tree, through serde_json.

use std::{borrow::Cow, cell::Cell, fmt};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::{
    limits::{Limits, TreeBudget},
    tree::{Entry, Node, Place, Unreadable, Value},
};

/// Reads the value that starts at `start` of `text`, and tells where it ends.
pub fn read(text: &str, start: usize, limits: Limits) -> Result<(Node<'_>, usize), Unreadable> {
    let rest = &text[start..];
    let mut reader = Reader { text, budget: TreeBudget::new(limits), refusal: Cell::new(None) };
    let mut parser = serde_json::Deserializer::from_str(rest);
    let mut node = Node::default();
    match (Seed { reader: &mut reader, node: &mut node, depth: 0 }).deserialize(&mut parser) {
        Ok(()) => {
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
    budget: TreeBudget,
    /// serde's errors are only text, so a limit's refusal waits here.
    refusal: Cell<Option<Unreadable>>,
}

impl Reader<'_> {
    #[inline]
    fn charge<E: de::Error>(
        &mut self,
        charge: impl FnOnce(&mut TreeBudget) -> Result<(), Unreadable>,
    ) -> Result<(), E> {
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

/// Fills a node where it will stay. That is quicker than handing it up through the parser's frames.
struct Seed<'r, 'a> {
    reader: &'r mut Reader<'a>,
    node: &'r mut Node<'a>,
    depth: usize,
}

impl<'a> Seed<'_, 'a> {
    fn inner<'r>(&'r mut self, node: &'r mut Node<'a>) -> Seed<'r, 'a> {
        Seed { reader: self.reader, node, depth: self.depth + 1 }
    }

    fn scalar<E: de::Error>(self, value: Value<'a>) -> Result<(), E> {
        self.node.value = value;
        self.reader.charge(TreeBudget::value)
    }
}

impl<'a> DeserializeSeed<'a> for Seed<'_, 'a> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'a>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Seed<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.scalar(Value::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.scalar(Value::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.scalar(Value::Int(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.scalar(value.try_into().map_or(Value::Float(value as f64), Value::Int))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        self.scalar(Value::number(value))
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'a str) -> Result<(), E> {
        *self.node = Node { value: Value::String(text.into()), place: self.reader.place_of(text) };
        self.reader.charge(|budget| budget.string(text.len()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.reader.charge(|budget| budget.string(text.len()))?;
        self.node.value = Value::String(text.to_owned().into());
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<(), A::Error> {
        self.reader.charge(|budget| budget.collection(self.depth))?;
        let (mut items, mut item) = (Vec::new(), Node::default());
        while list.next_element_seed(self.inner(&mut item))?.is_some() {
            items.push(std::mem::take(&mut item));
        }
        self.reader.budget.trim(&mut items);
        self.node.value = Value::List(items);
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
        self.reader.charge(|budget| budget.collection(self.depth))?;
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(Key)? {
            self.reader.charge(|budget| budget.key(key.len()))?;
            let Entry { key, node, .. } = entries.push_mut(Entry::new(key, Node::default()));
            map.next_value_seed(self.inner(node))?;
            if let Cow::Borrowed(key) = key {
                node.place = self.reader.place_of(key);
            }
        }
        self.reader.budget.trim(&mut entries);
        self.node.place = entries.first().map_or(Place::Unknown, |entry| entry.node.place);
        self.node.value = Value::map(entries);
        Ok(())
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
