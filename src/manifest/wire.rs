//! A `Resource` message to the tree that its JSON form would give.

use std::borrow::Cow;

use base64::{Engine, prelude::BASE64_STANDARD};
use prost::encoding::{WireType, decode_key, decode_varint};

use super::{
    limits::{Limits, TreeBudget},
    tree::{Entry, Node, Unreadable, Value},
};
use crate::model::shape::{Form, Item, Member, RESOURCE, Shape};

/// What a `Resource` message holds.
pub enum WireResource<'a> {
    Manifest(&'a str),
    /// The JSON name of the member that is set, and the object unless it is over a limit.
    Typed(&'static str, Result<Node<'a>, Unreadable>),
}

/// Reads an encoded `Resource`. The error says why the bytes are none.
pub fn read_resource(bytes: &[u8], limits: Limits) -> Result<WireResource<'_>, &'static str> {
    let mut member = None;
    for record in Records(bytes) {
        let (number, payload) = record?;
        member = field(&RESOURCE, number).map(|field| (field, payload)).or(member);
    }
    let (field, payload) = member.ok_or("it is empty; set `manifest` or a typed member")?;
    if matches!(field.item, Item::String) {
        return Ok(WireResource::Manifest(payload.text()?));
    }
    match Reader(TreeBudget::new(limits)).item(field.item, payload, 0) {
        Ok(value) => Ok(WireResource::Typed(field.key, Ok(value.into()))),
        Err(Failure::OverLimit(refusal)) => Ok(WireResource::Typed(field.key, Err(refusal))),
        Err(Failure::Malformed(why)) => Err(why),
    }
}

fn field(shape: &Shape, number: u32) -> Option<&'static Member> {
    shape.members.binary_search_by_key(&number, |member| member.number).ok().map(|index| &shape.members[index])
}

enum Failure {
    Malformed(&'static str),
    OverLimit(Unreadable),
}

impl From<&'static str> for Failure {
    fn from(why: &'static str) -> Self {
        Self::Malformed(why)
    }
}

impl From<Unreadable> for Failure {
    fn from(refusal: Unreadable) -> Self {
        Self::OverLimit(refusal)
    }
}

const NOT_PROTOBUF: &str = "its bytes are not the protobuf message that the API defines";

/// A field's value as it stands on the wire.
#[derive(Clone, Copy)]
enum Payload<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

impl<'a> Payload<'a> {
    fn number(self) -> Result<u64, &'static str> {
        if let Self::Number(number) = self { Ok(number) } else { Err(NOT_PROTOBUF) }
    }

    fn bytes(self) -> Result<&'a [u8], &'static str> {
        if let Self::Bytes(bytes) = self { Ok(bytes) } else { Err(NOT_PROTOBUF) }
    }

    fn text(self) -> Result<&'a str, &'static str> {
        str::from_utf8(self.bytes()?).map_err(|_| "it holds a string that is not UTF-8")
    }

    /// The last values of fields 1 and 2: those of a map's entry, or of a timestamp.
    fn pair(self) -> Result<[Option<Self>; 2], &'static str> {
        let mut pair = [None; 2];
        for record in Records(self.bytes()?) {
            if let (number @ 1..=2, payload) = record? {
                pair[number as usize - 1] = Some(payload);
            }
        }
        Ok(pair)
    }
}

/// The fields of a message, each with its number.
struct Records<'a>(&'a [u8]);

impl<'a> Records<'a> {
    fn read(&mut self) -> Option<(u32, Payload<'a>)> {
        let (number, wire_type) = decode_key(&mut self.0).ok()?;
        let payload = match wire_type {
            WireType::Varint => Payload::Number(decode_varint(&mut self.0).ok()?),
            WireType::SixtyFourBit => Payload::Number(u64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?)),
            WireType::ThirtyTwoBit => {
                Payload::Number(u32::from_le_bytes(self.0.split_off(..4)?.try_into().ok()?).into())
            }
            WireType::LengthDelimited => {
                let len = decode_varint(&mut self.0).ok()?.try_into().ok()?;
                Payload::Bytes(self.0.split_off(..len)?)
            }
            WireType::StartGroup | WireType::EndGroup => return None,
        };
        Some((number, payload))
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<(u32, Payload<'a>), &'static str>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.0.is_empty()).then(|| self.read().ok_or(NOT_PROTOBUF))
    }
}

struct Reader(TreeBudget);

impl Reader {
    fn item<'a>(&mut self, item: Item, payload: Payload<'a>, depth: usize) -> Result<Value<'a>, Failure> {
        let value = match item {
            Item::Message(shape) => {
                let mut entries = Vec::new();
                self.0.collection(depth)?;
                self.members(&mut entries, shape, payload, depth + 1)?;
                return Ok(Value::Map(entries));
            }
            Item::Json | Item::Quantity | Item::IntOrString | Item::SchemaOrList | Item::SchemaOrBool => {
                return self.json(payload, depth);
            }
            Item::Strings => return self.json_list(payload, depth),
            Item::String => Value::String(payload.text()?.into()),
            Item::Bytes => Value::String(BASE64_STANDARD.encode(payload.bytes()?).into()),
            Item::Bool => Value::Bool(payload.number()? != 0),
            Item::Int32 => Value::Int((payload.number()? as i32).into()),
            Item::Int64 => Value::Int(payload.number()? as i64),
            Item::Double => match f64::from_bits(payload.number()?) {
                number if number.is_finite() => Value::number(number),
                _ => return Err("it holds an infinity or NaN, which JSON cannot".into()),
            },
            Item::Time => time(payload, 9)?,
            Item::MicroTime => time(payload, 6)?,
        };
        match &value {
            Value::String(text) => self.0.string(text.len())?,
            _ => self.0.value()?,
        }
        Ok(value)
    }

    /// Adds a message's fields to `entries`. As protobuf demands, a field may come in several pieces, in any order.
    fn members<'a>(
        &mut self,
        entries: &mut Vec<Entry<'a>>,
        shape: &Shape,
        message: Payload<'a>,
        depth: usize,
    ) -> Result<(), Failure> {
        for record in Records(message.bytes()?) {
            let (number, payload) = record?;
            let Some(field) = field(shape, number) else { continue };
            let index = match entries.iter().rposition(|entry| entry.key == field.key) {
                Some(index) => index,
                None => {
                    self.0.key(field.key.len())?;
                    let empty = self.start(field.form, depth)?;
                    entries.push(Entry::new(field.key, empty.into()));
                    entries.len() - 1
                }
            };
            match (field.form, field.item, &mut entries[index].node.value) {
                (Form::List, item, Value::List(items)) => self.extend(items, item, payload, depth + 1)?,
                (Form::Map, item, Value::Map(map)) => map.push(self.entry(item, payload, depth + 1)?),
                (_, Item::Message(shape), Value::Map(earlier)) => {
                    self.members(earlier, shape, payload, depth + 1)?;
                }
                (_, item, value) => *value = self.item(item, payload, depth)?,
            }
        }
        Ok(())
    }

    fn start<'a>(&mut self, form: Form, depth: usize) -> Result<Value<'a>, Unreadable> {
        match form {
            Form::One | Form::Optional => Ok(Value::Null),
            Form::List => self.0.collection(depth).map(|()| Value::List(Vec::new())),
            Form::Map => self.0.collection(depth).map(|()| Value::Map(Vec::new())),
        }
    }

    fn extend<'a>(
        &mut self,
        items: &mut Vec<Node<'a>>,
        item: Item,
        more: Payload<'a>,
        depth: usize,
    ) -> Result<(), Failure> {
        if let (Item::Bool | Item::Int32 | Item::Int64, Payload::Bytes(mut packed)) = (item, more) {
            while !packed.is_empty() {
                let number = decode_varint(&mut packed).map_err(|_| NOT_PROTOBUF)?;
                items.push(self.item(item, Payload::Number(number), depth)?.into());
            }
        } else {
            items.push(self.item(item, more, depth)?.into());
        }
        Ok(())
    }

    fn entry<'a>(&mut self, item: Item, entry: Payload<'a>, depth: usize) -> Result<Entry<'a>, Failure> {
        let [key, value] = entry.pair()?.map(|half| half.unwrap_or(Payload::Bytes(&[])));
        let key = key.text()?;
        self.0.key(key.len())?;
        Ok(Entry::new(key, self.item(item, value, depth)?.into()))
    }

    /// A `google.protobuf.Value`.
    fn json<'a>(&mut self, message: Payload<'a>, depth: usize) -> Result<Value<'a>, Failure> {
        let last = Records(message.bytes()?).try_fold(None, |_, record| record.map(Some))?;
        match last {
            Some((2, number)) => self.item(Item::Double, number, depth),
            Some((3, text)) => self.item(Item::String, text, depth),
            Some((4, boolean)) => self.item(Item::Bool, boolean, depth),
            Some((5, map)) => {
                self.0.collection(depth)?;
                let entries = Records(map.bytes()?).map(|record| self.entry(Item::Json, record?.1, depth + 1));
                Ok(Value::Map(entries.collect::<Result<_, _>>()?))
            }
            Some((6, list)) => self.json_list(list, depth),
            _ => Ok(self.0.value().map(|()| Value::Null)?),
        }
    }

    fn json_list<'a>(&mut self, list: Payload<'a>, depth: usize) -> Result<Value<'a>, Failure> {
        self.0.collection(depth)?;
        let items = Records(list.bytes()?).map(|record| self.json(record?.1, depth + 1).map(Node::from));
        Ok(Value::List(items.collect::<Result<_, _>>()?))
    }
}

fn time(timestamp: Payload, decimals: usize) -> Result<Value<'static>, &'static str> {
    let [seconds, nanos] = timestamp.pair()?.map(|part| part.map_or(Ok(0), Payload::number));
    let time = crate::model::Moment::from_unix(seconds? as i64, (nanos? as i32).into())
        .ok_or("it holds a time that is out of range")?;
    Ok(Value::String(Cow::Owned(format!("{time:.decimals$}"))))
}
