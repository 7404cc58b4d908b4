//! A request from protobuf's JSON form to its binary form.
//!
//! prost-reflect can do this too. But it takes a kilobyte for each message, and time that grows with the square of the
//! depth, and its errors quote the value, which may be a Secret's.

use std::borrow::Cow;

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use prost::{
    Message,
    encoding::{WireType, encode_key, encode_varint},
};
use prost_reflect::{FieldDescriptor, Kind, MessageDescriptor, prost_types::Timestamp};
use tonic::Status;

use crate::{
    ErrorType, Limits,
    manifest::{Entry, Origin, Text, Value},
    server::failure::{invalid_field, invalid_request, over_limit},
};

/// Of a whole request, with room for two objects at the default of `--max-values`.
const LIMITS: Limits = Limits { object_bytes: usize::MAX, depth: Limits::DEEPEST, values: 1_000_000 };

const ANY_JSON: &str = "google.protobuf.Value";

/// An unknown key is refused, since a misspelt field that was passed over would make for a false pass.
pub fn to_binary(descriptor: &MessageDescriptor, json: &[u8]) -> Result<Vec<u8>, Status> {
    let json = str::from_utf8(json).map_err(|_| invalid_request("the body is not UTF-8"))?;
    let tree = Text::new(json).json(LIMITS).map_err(|unreadable| match unreadable.error_type {
        ErrorType::Syntax => invalid_request(unreadable.detail),
        _ => over_limit(format!("a request in JSON may hold {} values in {} levels", LIMITS.values, LIMITS.depth)),
    })?;
    let mut wire = Wire(Vec::with_capacity(json.len()));
    wire.message(descriptor, &tree.value).map_err(|Misfit { path, why }| match path.strip_prefix('.') {
        Some(path) => invalid_field(path, format!("{path}: {why}")),
        None => invalid_request(format!("the body: {why}")),
    })?;
    Ok(wire.0)
}

/// A value that its field cannot take. The path is put together on the way out.
struct Misfit {
    path: String,
    why: &'static str,
}

impl Misfit {
    fn under(self, key: &str) -> Self {
        Self { path: format!(".{key:.63}{}", self.path), ..self }
    }

    fn at(self, index: usize) -> Self {
        Self { path: format!("[{index}]{}", self.path), ..self }
    }
}

impl From<&'static str> for Misfit {
    fn from(why: &'static str) -> Self {
        Self { path: String::new(), why }
    }
}

type Written = Result<(), Misfit>;

fn each_entry(map: &Value, mut write: impl FnMut(&str, &Value) -> Written) -> Written {
    let Value::Map(entries) = map else { return Err("use an object".into()) };
    entries.iter().try_for_each(|Entry { key, node, origin, .. }| {
        let written =
            if *origin == Origin::Repeated { Err("the key is repeated".into()) } else { write(key, &node.value) };
        written.map_err(|misfit| misfit.under(key))
    })
}

fn each_item(list: &Value, mut write: impl FnMut(&Value) -> Written) -> Written {
    let Value::List(items) = list else { return Err("use a list".into()) };
    items.iter().enumerate().try_for_each(|(index, item)| write(&item.value).map_err(|misfit| misfit.at(index)))
}

struct Wire(Vec<u8>);

impl Wire {
    fn message(&mut self, descriptor: &MessageDescriptor, value: &Value) -> Written {
        match descriptor.full_name() {
            ANY_JSON => self.any_json(value),
            "google.protobuf.ListValue" => self.json_list(value),
            "google.protobuf.Struct" => self.json_object(value),
            "google.protobuf.Timestamp" => {
                let time = text(value)?.parse::<Timestamp>().map_err(|_| "use a time such as 2030-01-31T12:00:00Z")?;
                self.0.extend(time.encode_to_vec());
                Ok(())
            }
            _ => self.fields(descriptor, value),
        }
    }

    fn fields(&mut self, descriptor: &MessageDescriptor, object: &Value) -> Written {
        let mut set: Vec<FieldDescriptor> = Vec::new();
        each_entry(object, |key, value| {
            let field = descriptor.get_field_by_json_name(key).or_else(|| descriptor.get_field_by_name(key));
            let field = field.ok_or("there is no such field")?;
            let takes_null =
                || !field.is_list() && field.kind().as_message().is_some_and(|it| it.full_name() == ANY_JSON);
            if matches!(value, Value::Null) && !takes_null() {
                return Ok(());
            }
            let oneof = field.containing_oneof();
            if set.iter().any(|other| *other == field || (oneof.is_some() && other.containing_oneof() == oneof)) {
                return Err("it is set already, or so is a field that excludes it".into());
            }
            self.field(set.push_mut(field), value)
        })
    }

    fn field(&mut self, field: &FieldDescriptor, value: &Value) -> Written {
        let number = field.number();
        match field.kind() {
            Kind::Message(entry) if field.is_map() => each_entry(value, |key, value| {
                self.nested(number, |wire| {
                    wire.item(1, &entry.map_entry_key_field().kind(), &Value::String(key.into()))?;
                    wire.item(2, &entry.map_entry_value_field().kind(), value)
                })
            }),
            kind if field.is_list() => each_item(value, |item| self.item(number, &kind, item)),
            // Protobuf leaves out a zero, unless the field tells it from unset.
            kind if !field.supports_presence() => {
                let scalar = Scalar::new(&kind, value)?;
                if scalar.is_zero() { Ok(()) } else { self.scalar(number, &scalar) }
            }
            kind => self.item(number, &kind, value),
        }
    }

    fn item(&mut self, number: u32, kind: &Kind, value: &Value) -> Written {
        match kind {
            Kind::Message(descriptor) => self.nested(number, |wire| wire.message(descriptor, value)),
            _ => self.scalar(number, &Scalar::new(kind, value)?),
        }
    }

    fn any_json(&mut self, value: &Value) -> Written {
        match value {
            Value::Null => self.scalar(1, &Scalar::Varint(0)),
            Value::String(_) => self.item(3, &Kind::String, value),
            Value::Bool(_) => self.item(4, &Kind::Bool, value),
            Value::Map(_) => self.nested(5, |wire| wire.json_object(value)),
            Value::List(_) => self.nested(6, |wire| wire.json_list(value)),
            number => self.item(2, &Kind::Double, number),
        }
    }

    fn json_object(&mut self, object: &Value) -> Written {
        each_entry(object, |key, value| {
            self.nested(1, |wire| {
                wire.scalar(1, &Scalar::Bytes(key.as_bytes().into()))?;
                wire.nested(2, |wire| wire.any_json(value))
            })
        })
    }

    fn json_list(&mut self, list: &Value) -> Written {
        each_item(list, |item| self.nested(1, |wire| wire.any_json(item)))
    }

    fn scalar(&mut self, number: u32, scalar: &Scalar) -> Written {
        match scalar {
            Scalar::Varint(value) => prost::encoding::int64::encode(number, value, &mut self.0),
            Scalar::Double(value) => prost::encoding::double::encode(number, value, &mut self.0),
            Scalar::Bytes(bytes) => {
                encode_key(number, WireType::LengthDelimited, &mut self.0);
                encode_varint(bytes.len() as u64, &mut self.0);
                self.0.extend_from_slice(bytes);
            }
        }
        Ok(())
    }

    /// The length comes first but is known last. A varint may be padded, so it gets a fixed room and nothing is moved.
    fn nested(&mut self, number: u32, write: impl FnOnce(&mut Self) -> Written) -> Written {
        const PADDED_ZERO: [u8; 5] = [0x80, 0x80, 0x80, 0x80, 0];
        encode_key(number, WireType::LengthDelimited, &mut self.0);
        self.0.extend(PADDED_ZERO);
        let start = self.0.len();
        write(self)?;
        let len = self.0.len() - start;
        for (index, byte) in self.0[start - PADDED_ZERO.len()..start].iter_mut().enumerate() {
            *byte |= (len >> (7 * index)) as u8 & 0x7f;
        }
        Ok(())
    }
}

enum Scalar<'a> {
    Varint(i64),
    Double(f64),
    Bytes(Cow<'a, [u8]>),
}

impl<'a> Scalar<'a> {
    fn new(kind: &Kind, value: &'a Value) -> Result<Self, &'static str> {
        let whole = || match value {
            Value::Int(number) => Some(*number),
            Value::String(digits) => digits.parse().ok(),
            _ => None,
        };
        let within = |low: i64, high: i64| whole().filter(|number| (low..=high).contains(number)).map(Self::Varint);
        let int32 = || within(i32::MIN.into(), i32::MAX.into());
        match (kind, value) {
            (Kind::String, _) => Ok(Self::Bytes(text(value)?.as_bytes().into())),
            (Kind::Bytes, _) => {
                // Either alphabet will do, with or without padding.
                let standard = text(value)?.trim_end_matches('=').replace('-', "+").replace('_', "/");
                BASE64_STANDARD_NO_PAD.decode(standard).map(|bytes| Self::Bytes(bytes.into())).or(Err("use base64"))
            }
            (Kind::Bool, Value::Bool(flag)) => Ok(Self::Varint((*flag).into())),
            (Kind::Bool, _) => Err("use true or false"),
            (Kind::Int32, _) => int32().ok_or("use a whole number of 32 bits"),
            (Kind::Uint32, _) => within(0, u32::MAX.into()).ok_or("use a whole number from 0 to 4294967295"),
            (Kind::Int64, _) => whole().map(Self::Varint).ok_or("use a whole number of 64 bits"),
            (Kind::Uint64, _) => within(0, i64::MAX).ok_or("use a whole number of 0 or more"),
            (Kind::Double, Value::Int(number)) => Ok(Self::Double(*number as f64)),
            (Kind::Double, Value::Float(number)) => Ok(Self::Double(*number)),
            (Kind::Double, _) => {
                text(value).ok().and_then(|it| it.parse().ok()).map(Self::Double).ok_or("use a number")
            }
            (Kind::Enum(choices), _) => {
                let named = text(value).ok().and_then(|name| choices.get_value_by_name(name));
                let number = named.map(|choice| Self::Varint(choice.number().into())).or_else(int32);
                number.ok_or("use one of the names that /openapi.json lists for it")
            }
            _ => Err("its type cannot be sent as JSON"),
        }
    }

    fn is_zero(&self) -> bool {
        match self {
            Self::Varint(value) => *value == 0,
            Self::Double(value) => value.to_bits() == 0,
            Self::Bytes(bytes) => bytes.is_empty(),
        }
    }
}

fn text<'a>(value: &'a Value) -> Result<&'a str, &'static str> {
    if let Value::String(text) = value { Ok(text) } else { Err("use a string") }
}

#[cfg(test)]
mod tests {
    use prost_reflect::DynamicMessage;
    use serde_json::{Map, json};

    use super::*;
    use crate::server::http::protos;

    fn sample(kind: Kind) -> serde_json::Value {
        match kind {
            Kind::String => json!("é"),
            Kind::Bytes => json!("-_8"),
            Kind::Bool => json!(true),
            Kind::Double => json!(0.5),
            Kind::Int64 => json!("-9007199254740993"),
            Kind::Int32 => json!(-7),
            Kind::Enum(choices) => json!(choices.values().last().unwrap().name()),
            Kind::Message(message) => match message.full_name() {
                ANY_JSON => json!({"": [null, 1, 0.5, false, "", {}, "x".repeat(20_000)]}),
                "google.protobuf.ListValue" => json!(["a"]),
                "google.protobuf.Timestamp" => json!("1969-01-31T12:00:00.25+02:00"),
                _ => json!({}),
            },
            _ => json!(7),
        }
    }

    /// A field of a type that is not handled fails here.
    #[test]
    fn every_field_of_the_api_reads_as_prost_reflect_reads_it() {
        let messages = protos::service().unwrap().parent_pool().all_messages();
        for message in messages.filter(|it| it.full_name().starts_with("kubeverdict.") && !it.is_map_entry()) {
            for field in message.fields() {
                let value = match field.kind() {
                    Kind::Message(entry) if field.is_map() => {
                        json!({"a": sample(entry.map_entry_value_field().kind())})
                    }
                    kind if field.is_list() => json!([sample(kind.clone()), sample(kind)]),
                    kind => sample(kind),
                };
                let nothing = if field.is_list() { json!([]) } else { json!(null) };
                for (key, value) in [(field.json_name(), value), (field.name(), nothing)] {
                    let json = serde_json::Value::from(Map::from_iter([(key.to_owned(), value)]));
                    let ours = to_binary(&message, json.to_string().as_bytes()).unwrap();
                    let ours = DynamicMessage::decode(message.clone(), &ours[..]).unwrap();
                    let theirs = DynamicMessage::deserialize(message.clone(), json).unwrap();
                    assert_eq!(json!(ours), json!(theirs), "{}", field.full_name());
                }
            }
        }
    }
}
