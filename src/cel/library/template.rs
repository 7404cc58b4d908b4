//! `format`, which fills the clauses of a template, such as `%s` and `%.2f`.

use super::{conversions::text_of, prelude::*, strings::quote};

const DEFAULT_PRECISION: u8 = 6;

enum Piece<'t> {
    Text(&'t str),
    Clause { verb: char, precision: u8 },
    Malformed,
}

fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let Some(clause) = rest.strip_prefix('%') else {
            let text;
            (text, rest) = rest.split_at(rest.find('%').unwrap_or(rest.len()));
            return (!text.is_empty()).then_some(Piece::Text(text));
        };
        let end =
            clause.strip_prefix('.').map_or(clause, |digits| digits.trim_start_matches(|it: char| it.is_ascii_digit()));
        let digits = clause[..clause.len() - end.len()].strip_prefix('.');
        let mut letters = end.chars();
        let verb = letters.next();
        rest = letters.as_str();
        Some(match (verb, digits) {
            (Some('%'), None) => Piece::Text("%"),
            (Some(verb), _) if "sdfebxXo".contains(verb) && digits != Some("") => {
                Piece::Clause { verb, precision: digits.map_or(DEFAULT_PRECISION, |it| it.parse().unwrap_or(u8::MAX)) }
            }
            _ => Piece::Malformed,
        })
    })
}

/// Checks a template against the types of a list that is written out. The error is a detail.
pub fn check(template: &str, types: &[Type]) -> Result<(), String> {
    let mut types = types.iter();
    for piece in pieces(template) {
        let verb = match piece {
            Piece::Text(_) => continue,
            Piece::Clause { verb, .. } => verb,
            Piece::Malformed => {
                return Err("has a clause that format() does not know; write %% for a percent sign".into());
            }
        };
        match (verb, types.next().ok_or("gives format() fewer values than it has clauses")?) {
            (_, ty) if ty.is_dynamic() => {}
            ('s', ty) if !matches!(ty, Type::Object(_) | Type::Record(_) | Type::Opaque(_) | Type::Optional(_)) => {}
            ('d' | 'b' | 'o' | 'x' | 'X', Int | Uint)
            | ('b', Bool)
            | ('x' | 'X', Str | Bytes)
            | ('f' | 'e', Double | Str) => {}
            (_, ty) => return Err(format!("formats {ty} with %{verb}; use another clause, or convert it")),
        }
    }
    types.next().map_or(Ok(()), |_| Err("gives format() more values than it has clauses".into()))
}

pub(super) fn fill<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let (template, values) = (call.text(0)?, call.list(1)?);
    let (mut filled, mut used) = (String::new(), 0);
    for piece in pieces(template) {
        let text = match piece {
            Piece::Text(text) => text.to_owned(),
            Piece::Clause { verb, precision } => {
                used += 1;
                clause(verb, precision, &values.get(used - 1, call.meter)?, call.meter)?
            }
            Piece::Malformed => return Err(Failure::error("a clause of a template is malformed")),
        };
        call.meter.allocate(text.len())?;
        filled += &text;
    }
    Ok(filled.into())
}

fn clause(verb: char, precision: u8, value: &Value, meter: &mut Meter) -> Outcome<String> {
    let whole = value.as_whole().filter(|_| !matches!(value, Value::Double(_)));
    let signed = |digits: String| if whole < Some(0) { format!("-{digits}") } else { digits };
    let hexadecimal = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(match (verb, value, whole.map(i128::unsigned_abs)) {
        ('s', Value::List(_) | Value::Map(_) | Value::Null | Value::Type(_), _) => literal(value, meter)?,
        ('s', ..) | ('d', _, Some(_)) => text_of(value)?,
        ('b', _, Some(number)) => signed(format!("{number:b}")),
        ('b', Value::Bool(value), _) => u8::from(*value).to_string(),
        ('o', _, Some(number)) => signed(format!("{number:o}")),
        ('x', _, Some(number)) => signed(format!("{number:x}")),
        ('x', Value::String(text), _) => meter.work(text.len()).map(|()| hexadecimal(text.as_bytes()))?,
        ('x', Value::Bytes(bytes), _) => meter.work(bytes.len()).map(|()| hexadecimal(bytes))?,
        ('X', ..) => clause('x', precision, value, meter)?.to_ascii_uppercase(),
        ('f', Value::Double(number), _) if number.is_finite() => grouped(&format!("{number:.*}", precision.into())),
        ('f' | 'e', Value::Double(_) | Value::String(_), _) => {
            return Err(Failure::Unsupported("it formats a number with %e, or one that is not finite"));
        }
        _ => return Err(Failure::MISMATCH),
    })
}

/// With a comma after the thousands.
fn grouped(number: &str) -> String {
    let digits = number.starts_with('-').into()..number.find('.').unwrap_or(number.len());
    let mut text = number.to_owned();
    digits.skip(1).rev().skip(2).step_by(3).for_each(|place| text.insert(place, ','));
    text
}

/// A value as it appears within a list or a map.
fn literal(value: &Value, meter: &mut Meter) -> Outcome<String> {
    let text = match value {
        Value::Null => "null".to_owned(),
        Value::Type(name) => (*name).to_owned(),
        Value::String(text) => quote(text),
        Value::Bytes(_) => format!("b{}", quote(&text_of(value)?)),
        Value::Double(number) => format!("{number:.6}"),
        Value::Duration(_) => format!("duration(\"{}\")", text_of(value)?),
        Value::Timestamp(_) => format!("timestamp(\"{}\")", text_of(value)?),
        Value::List(list) => {
            let items = (0..list.len()).map(|index| literal(&list.get(index, meter)?, meter));
            format!("[{}]", items.collect::<Outcome<Vec<_>>>()?.join(", "))
        }
        Value::Map(map) => {
            let keys = map.keys(meter)?;
            let entry = |key| Ok(format!("{}:{}", literal(key, meter)?, literal(&map.value_of(key, meter)?, meter)?));
            let mut entries = keys.iter().map(entry).collect::<Outcome<Vec<_>>>()?;
            entries.sort();
            format!("{{{}}}", entries.join(", "))
        }
        _ => text_of(value)?,
    };
    meter.allocate(text.len() + size_of::<String>()).map(|()| text)
}
