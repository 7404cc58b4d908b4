//! Functions that are named after the type they give.

use super::{
    network::{CIDR, IP},
    prelude::*,
    time,
};
use crate::{field, model::Moment};

const NOT_CONVERTIBLE: Failure = Failure::error("a value cannot be converted to the type asked for");

type Convert = fn(&Value) -> Option<Value<'static>>;

pub fn overloads() -> Vec<Overload> {
    let mut overloads = vec![
        function("dyn", [A], Dyn).costs(Cost::Identity).runs(|call| call.value(0).cloned()),
        function("type", [A], Type::Meta).runs(|call| Ok(Value::Type(call.value(0)?.type_name()))),
        function("string", [Bytes], Str).costs(Cost::Rewrite).runs(string),
        function("bytes", [Bytes], Bytes).runs(|call| call.value(0).cloned()),
        function("bytes", [Str], Bytes).costs(Cost::Encode).runs(|call| call.meter.bytes(call.text(0)?.into())),
    ];
    let printable = [Str, Bool, Int, Uint, Double, Duration, Timestamp, IP, CIDR];
    overloads.extend(printable.map(|source| conversion("string", source, Str, string)));
    let others: [(_, &[Type], _, Convert); _] = [
        ("int", &[Int, Uint, Double, Str, Duration, Timestamp], Int, |value| int(value).map(Value::Int)),
        ("uint", &[Int, Uint, Double, Str], Uint, |value| uint(value).map(Value::Uint)),
        ("double", &[Int, Uint, Double, Str], Double, |value| double(value).map(Value::Double)),
        ("bool", &[Bool, Str], Bool, |value| bool(value).map(Value::Bool)),
        ("duration", &[Duration, Str], Duration, duration),
        ("timestamp", &[Timestamp, Int, Str], Timestamp, timestamp),
    ];
    for (name, sources, result, convert) in others {
        overloads.extend(sources.iter().map(|source| {
            conversion(name, source.clone(), result.clone(), move |call| convert(call.value(0)?).ok_or(NOT_CONVERTIBLE))
        }));
    }
    overloads.into_iter().map(|overload| overload.prepared(Preparation::Conversion)).collect()
}

/// A value may differ from the type that chose the overload: `dynamic.orValue('')` counts as a string, whatever it is.
fn conversion(
    name: &'static str,
    source: Type<'static>,
    result: Type<'static>,
    convert: impl for<'c, 'a> Fn(Arguments<'c, 'a>) -> Outcome<Value<'a>> + Send + Sync + 'static,
) -> Overload {
    function(name, [source.clone()], result)
        .runs(move |call| if call.value(0)?.fits(&source) { convert(call) } else { Err(Failure::MISMATCH) })
}

fn int(value: &Value) -> Option<i64> {
    match value {
        Value::String(text) => text.parse().ok(),
        Value::Double(number) => (number.abs() < i64::MAX as f64).then_some(*number as i64),
        Value::Duration(nanos) => Some(*nanos),
        Value::Timestamp(time) => Some(time.unix().0),
        _ => value.as_whole()?.try_into().ok(),
    }
}

fn uint(value: &Value) -> Option<u64> {
    match value {
        Value::String(text) => text.parse().ok().filter(|_| !text.starts_with('+')),
        Value::Double(number) => (0.0..u64::MAX as f64).contains(number).then_some(*number as u64),
        _ => value.as_whole()?.try_into().ok(),
    }
}

fn double(value: &Value) -> Option<f64> {
    match value {
        // "Inf" is a number, but digits that reach it are not.
        Value::String(text) => text.parse().ok().filter(|number: &f64| number.is_finite() || text.contains(['n', 'N'])),
        _ => value.as_double(),
    }
}

fn bool(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(value) => Some(*value),
        Value::String(text) if ["1", "t", "T", "true", "True", "TRUE"].contains(&&**text) => Some(true),
        Value::String(text) if ["0", "f", "F", "false", "False", "FALSE"].contains(&&**text) => Some(false),
        _ => None,
    }
}

fn duration(value: &Value) -> Option<Value<'static>> {
    match value {
        Value::Duration(nanos) => Some(Value::Duration(*nanos)),
        Value::String(text) => field::duration(text).map(Value::Duration),
        _ => None,
    }
}

fn timestamp(value: &Value) -> Option<Value<'static>> {
    time::in_range(match value {
        Value::Timestamp(time) => *time,
        Value::Int(seconds) => Moment::from_unix(*seconds, 0)?,
        Value::String(text) => Moment::parse(text)?,
        _ => return None,
    })
}

fn string<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    call.meter.text(text_of(call.value(0)?)?)
}

pub fn text_of(value: &Value) -> Outcome<String> {
    Ok(match value {
        Value::String(text) => text.to_string(),
        Value::Bytes(bytes) => str::from_utf8(bytes).or(Err(NOT_CONVERTIBLE))?.to_owned(),
        Value::Bool(value) => value.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Uint(number) => number.to_string(),
        Value::Double(number) => shortest(*number),
        Value::Duration(nanos) => format!("{}s", time::seconds(*nanos)),
        Value::Timestamp(time) => time.to_string(),
        Value::Ip(address) => address.to_string(),
        Value::Cidr(range) => range.to_string(),
        _ => return Err(Failure::MISMATCH),
    })
}

/// Go's `%g`.
fn shortest(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if !(-4..6).contains(&power) => format!("{digits}e{power:+03}"),
        None if number.is_infinite() => if number > 0.0 { "+Inf" } else { "-Inf" }.to_owned(),
        _ => number.to_string(),
    }
}
