//! What a YAML scalar means to kubectl, which follows YAML 1.1 without its times and base-60 numbers.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::tree::Value;

pub fn resolve(text: String, is_plain: bool, tag: Option<&str>) -> Result<Value<'static>, &'static str> {
    let value = match tag.map(|tag| tag.strip_prefix("tag:yaml.org,2002:").unwrap_or("")) {
        None if is_plain => meaning(&text),
        Some("binary") => {
            let bytes = BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).map_err(|_| "!!binary needs base64")?;
            Some(Value::String(String::from_utf8_lossy(&bytes).into_owned().into()))
        }
        Some(tag @ ("null" | "bool" | "int" | "float")) => match (tag, meaning(&text)) {
            ("null", value @ Some(Value::Null))
            | ("bool", value @ Some(Value::Bool(_)))
            | ("int" | "float", value @ Some(Value::Int(_)))
            | ("float", value @ Some(Value::Float(_))) => value,
            _ => return Err("the value is not of the type that its tag names"),
        },
        _ => None,
    };
    match value {
        Some(Value::Float(number)) if !number.is_finite() => {
            Err("JSON has no infinity or NaN; put the value in quotes")
        }
        Some(Value::Float(number)) => Ok(Value::number(number)),
        Some(value) => Ok(value),
        None => Ok(Value::String(text.into())),
    }
}

/// The key that a plain scalar becomes, if it is written as a fraction or with an exponent.
pub fn float_key(text: &str) -> Option<String> {
    match meaning(text)? {
        Value::Float(number) => Some(float_text(number)),
        _ => None,
    }
}

/// As kubectl writes a key: in 32 bits, and with an exponent from a million up, so that `1e7` is `1e+07`.
pub fn float_text(number: f64) -> String {
    let number = number as f32;
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if !(-4..6).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        _ => number.to_string(),
    }
}

/// Whether this text, written without quotes, is read back as a string.
#[cfg(feature = "cli")]
pub fn reads_as_text(plain: &str) -> bool {
    plain != "<<" && meaning(plain).is_none()
}

/// `None` for a string.
fn meaning(text: &str) -> Option<Value<'static>> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Some(Value::Bool(false))
        }
        ".nan" | ".NaN" | ".NAN" => Some(Value::Float(f64::NAN)),
        _ if !text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '+' | '-' | '.')) => None,
        _ if matches!(unsigned(text), ".inf" | ".Inf" | ".INF") => Some(Value::Float(f64::INFINITY)),
        _ if text.contains('_') && !text.starts_with('.') => number(&text.replace('_', "")),
        _ => number(text),
    }
}

fn number(text: &str) -> Option<Value<'static>> {
    let digits = unsigned(text);
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'o' | b'O', ..] => (8, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    if !digits.starts_with('+')
        && let Ok(size) = u64::from_str_radix(digits, radix)
    {
        let whole = if text.starts_with('-') { -i128::from(size) } else { size.into() };
        return Some(whole.try_into().map_or(Value::Float(whole as f64), Value::Int));
    }
    // Rust also reads "inf" and "nan", and takes a number too large for infinity: all of these stay strings.
    text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float)
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}
