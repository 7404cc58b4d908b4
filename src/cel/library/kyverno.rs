//! Kyverno's small libraries, and those that are only declared because they reach outside the cluster's objects.

use super::prelude::*;
use crate::{
    cel::{
        run::{Entries, Key},
        types::record,
    },
    model::Moment,
};

/// What `orValue` means in Kyverno. No expression can spell this name.
pub const LENIENT_OR_VALUE: &str = "@orValue";
const HTTP_CLIENT: Type = Type::Opaque("http.Context");
const CALLS_HTTP: &str = "it makes an HTTP call";
const SECOND: i128 = 1_000_000_000;
/// Go rounds a time by its distance from the start of the year 1.
const YEAR_ONE_TO_1970: i128 = 62_135_596_800 * SECOND;

pub fn overloads() -> Vec<Overload> {
    let mut overloads = vec![
        method(LENIENT_OR_VALUE, [Dyn, Dyn], Dyn).runs(|call| match call.value(0)? {
            Value::Optional(None) => call.value(1).cloned(),
            Value::Optional(Some(value)) => Ok((**value).clone()),
            plain => Ok(plain.clone()),
        }),
        function("time.truncate", [Timestamp, Duration], Timestamp).runs(truncate),
        function("time.toCron", [Timestamp], Str).runs(|call| {
            let (_, time) = call.timestamp(0)?.at_offset(0).civil();
            let weekday = time.weekday().to_sunday_zero_offset();
            call.meter.text(format!("{} {} {} {} {weekday}", time.minute(), time.hour(), time.day(), time.month()))
        }),
        function("time.now", [], Timestamp).unanswered("it reads the clock"),
        function("x509.decode", [Str], Dyn).unanswered("it decodes a certificate"),
        function("gzip.compress", [Dyn], Bytes).unanswered("it uses gzip"),
        function("gzip.decompress", [Bytes], Str).unanswered("it uses gzip"),
    ];
    let account = record("ServiceAccount", &["Name", "Namespace"], []);
    for name in ["parseServiceAccount", "user.parseServiceAccount"] {
        overloads.push(function(name, [Str], account.clone()).runs(service_account));
    }
    for name in ["listObjToMap", "transform.listObjToMap"] {
        overloads.push(function(name, [list(Dyn), list(Dyn), Str, Str], map(Dyn, Dyn)).runs(zip_to_map));
    }
    let mut outside = |names: [&'static str; 2], all: &[&[Type<'static>]], result: Type<'static>, why| {
        for (name, parameters) in names.into_iter().flat_map(|name| all.iter().map(move |it| (name, *it))) {
            let is_method = matches!(parameters, [Type::Opaque(_), ..]);
            overloads.push(Overload { is_method, ..function(name, parameters, result.clone()) }.unanswered(why));
        }
    };
    let headers = || map(Str, Str);
    outside(["random", "random.random"], &[&[], &[Str]], Str, "it makes a random text");
    outside(["image.GetMetadata", "image.getMetadata"], &[&[Str]], Dyn, "it asks an image's registry");
    outside(["globalContext.Get", "globalContext.get"], &[&[Str], &[Str, Str]], Dyn, "it reads a GlobalContextEntry");
    outside(["http.Client", "http.client"], &[&[Str]], HTTP_CLIENT, CALLS_HTTP);
    outside(["http.Get", "http.get"], &[&[Str], &[Str, headers()]], Dyn, CALLS_HTTP);
    outside(["http.Post", "http.post"], &[&[Str, Dyn], &[Str, Dyn, headers()]], Dyn, CALLS_HTTP);
    outside(["Get", "get"], &[&[HTTP_CLIENT, Str], &[HTTP_CLIENT, Str, headers()]], Dyn, CALLS_HTTP);
    outside(["Post", "post"], &[&[HTTP_CLIENT, Str, Dyn], &[HTTP_CLIENT, Str, Dyn, headers()]], Dyn, CALLS_HTTP);
    overloads
}

fn truncate<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let (time, unit): (Moment, _) = (*call.timestamp(0)?, i128::from(*call.duration(1)?).max(1));
    let (seconds, nanos) = time.unix();
    let excess = (i128::from(seconds) * SECOND + i128::from(nanos) + YEAR_ONE_TO_1970).rem_euclid(unit);
    i64::try_from(-excess).ok().and_then(|nanos| time.plus(nanos)).map(Value::Timestamp).ok_or(Failure::OVERFLOW)
}

/// Any other user has an empty name and namespace.
fn service_account<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let account = call.text(0)?.strip_prefix("system:serviceaccount:").and_then(|rest| rest.split_once(':'));
    let (namespace, name) = account.unwrap_or_default();
    let (namespace, name) = (call.meter.text(namespace)?, call.meter.text(name)?);
    Ok(Entries::from([(Key("Name".into()), name), (Key("Namespace".into()), namespace)]).into())
}

/// Takes each key from an item of one list, and its value from the item at the same place in the other.
fn zip_to_map<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let (keys, values) = (call.list(0)?.items(call.meter)?, call.list(1)?.items(call.meter)?);
    if keys.len() != values.len() {
        return Err(Failure::error("it pairs two lists of different lengths"));
    }
    call.meter.allocate_values(2 * keys.len())?;
    let mut entries = Entries::new();
    for pair in keys.into_iter().zip(values) {
        let (Value::Map(of_key), Value::Map(of_value)) = pair else { return Err(Failure::MISMATCH) };
        let Some(key @ Value::String(_)) = of_key.get(call.value(2)?, call.meter)? else {
            return Err(Failure::MISMATCH);
        };
        call.meter.scan(key.text_len())?;
        entries.insert(Key(key), of_value.get(call.value(3)?, call.meter)?.unwrap_or(Value::Null));
    }
    Ok(entries.into())
}
