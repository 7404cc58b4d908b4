//! Base64, hashes, JSON and YAML, as Kyverno offers them.

use std::fmt::Write;

use base64::{
    Engine,
    alphabet::STANDARD,
    engine::{DecodePaddingMode, GeneralPurpose, general_purpose::PAD},
};
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, SHA256, digest};

use super::{prelude::*, text_of};
use crate::{
    cel::run::{Entries, Key},
    manifest::{self, Limits, Node, Text},
    model::Json,
};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    PAD.with_decode_allow_trailing_bits(true).with_decode_padding_mode(DecodePaddingMode::Indifferent),
);
const STEPS_PER_PARSED_BYTE: usize = 4;

type HashFunction = fn(&[u8]) -> Vec<u8>;

pub fn overloads() -> Vec<Overload> {
    let hashes: [(_, HashFunction); 3] = [
        (["md5", "hash.md5"], |bytes| md5::compute(bytes).to_vec()),
        (["sha1", "hash.sha1"], |bytes| digest(&SHA1_FOR_LEGACY_USE_ONLY, bytes).as_ref().to_vec()),
        (["sha256", "hash.sha256"], |bytes| digest(&SHA256, bytes).as_ref().to_vec()),
    ];
    let hashes = hashes.into_iter().flat_map(|(names, hash)| {
        names.map(|name| {
            function(name, [Str], Str).runs(move |call| call.meter.text(hex(&hash(call.text(0)?.as_bytes()))))
        })
    });
    let others = [
        function("base64.encode", [Bytes], Str).runs(|call| call.meter.text(BASE64.encode(call.bytes(0)?))),
        function("base64.decode", [Str], Bytes).runs(|call| {
            let decoded = BASE64.decode(call.text(0)?.replace(['\r', '\n'], ""));
            call.meter.bytes(decoded.or(Err(Failure::error("it decodes a text that is not base64")))?)
        }),
        function("json.marshal", [Dyn], Str).runs(marshal),
        function("json.unmarshal", [Dyn], Dyn).runs(|call| parse(call, |text| text.json(Limits::default()).ok())),
        function("yaml.parse", [Str], Dyn).runs(|call| {
            parse(call, |text| text.documents(Limits::default()).next().map_or(Some(Node::default()), Result::ok))
        }),
    ];
    hashes.chain(others).collect()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        write!(text, "{byte:02x}").ok();
        text
    })
}

fn parse<'a>(call: Arguments<'_, 'a>, read: fn(Text) -> Option<Node>) -> Outcome<Value<'a>> {
    let text = call.text(0)?;
    call.meter.work(text.len().saturating_mul(STEPS_PER_PARSED_BYTE))?;
    built(&read(Text::new(text)).ok_or(Failure::error("it parses a text that is malformed"))?, call.meter)
}

/// All numbers are doubles, as in Go's JSON.
fn built<'a>(node: &Node, meter: &mut Meter) -> Outcome<Value<'a>> {
    meter.allocate_values(1)?;
    Ok(match &node.value {
        manifest::Value::Null => Value::Null,
        manifest::Value::Bool(value) => Value::Bool(*value),
        manifest::Value::Int(number) => Value::Double(*number as f64),
        manifest::Value::Float(number) => Value::Double(*number),
        manifest::Value::String(text) => meter.text(&**text)?,
        manifest::Value::List(items) => items.iter().map(|it| built(it, meter)).collect::<Outcome<Vec<_>>>()?.into(),
        manifest::Value::Map(entries) => {
            let entries = entries.iter().map(|it| Ok((Key(meter.text(&*it.key)?), built(&it.node, meter)?)));
            entries.collect::<Outcome<Entries>>()?.into()
        }
    })
}

/// Go escapes what has a meaning in HTML.
fn marshal<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let json = json_of(call.value(0)?, 0, call.meter)?.to_string();
    let escape = |text: String, letter: char| text.replace(letter, &format!("\\u{:04x}", u32::from(letter)));
    call.meter.text(['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(json, escape))
}

fn json_of(value: &Value, depth: usize, meter: &mut Meter) -> Outcome<Json> {
    meter.allocate(size_of::<Json>() + value.text_len())?;
    Ok(match value {
        _ if depth > Limits::DEEPEST => return Err(Failure::Unsupported("it writes JSON that is nested too deeply")),
        Value::Null => Json::Null,
        Value::Bool(value) => (*value).into(),
        Value::Uint(number) => (*number).into(),
        Value::Int(_) | Value::Double(_) => match value.as_whole().and_then(|whole| i64::try_from(whole).ok()) {
            Some(whole) => whole.into(),
            None => value.as_double().filter(|it| it.is_finite()).ok_or(Failure::OVERFLOW)?.into(),
        },
        Value::String(text) => (**text).into(),
        Value::Bytes(bytes) => BASE64.encode(bytes).into(),
        Value::List(list) => {
            list.items(meter)?.iter().map(|it| json_of(it, depth + 1, meter)).collect::<Outcome<_>>()?
        }
        Value::Map(map) => {
            let mut members = serde_json::Map::new();
            for key in map.keys(meter)? {
                meter.allocate(key.text_len())?;
                members.insert(text_of(&key)?.to_string(), json_of(&map.value_of(&key, meter)?, depth + 1, meter)?);
            }
            members.into()
        }
        _ => return Err(Failure::Unsupported("it writes a value as JSON that JSON has no type for")),
    })
}
