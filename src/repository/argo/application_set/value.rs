//! Parameters as the controller holds them. Their Go types show in templates: a number from YAML is a float, a number
//! in a template is an integer, and labels are a map of strings, in which `index` finds `""` for a missing key.

use std::{collections::BTreeMap, fmt, rc::Rc};

use serde_json::Value;

use super::error::{STEP_BYTES, SetError, WorkLeft, check_depth};

pub type Parameters = BTreeMap<String, GoValue>;

#[derive(Clone, PartialEq)]
pub enum GoValue {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(Rc<str>),
    List(Rc<[GoValue]>),
    Map(Rc<Parameters>),
    StringMap(Rc<Parameters>),
}

impl GoValue {
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    pub fn string_map(map: &BTreeMap<String, String>) -> Self {
        Self::StringMap(Rc::new(map.iter().map(|(key, value)| (key.clone(), value.as_str().into())).collect()))
    }

    pub fn entries(&self) -> Option<&Parameters> {
        match self {
            Self::Map(map) | Self::StringMap(map) => Some(map),
            _ => None,
        }
    }

    /// Whether `if` takes it as false.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Nil => true,
            Self::Bool(value) => !value,
            Self::Int(number) => *number == 0,
            Self::Float(number) => *number == 0.0,
            Self::String(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Map(map) | Self::StringMap(map) => map.is_empty(),
        }
    }

    /// For messages.
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Nil => "a missing value",
            Self::Bool(_) => "a boolean",
            Self::Int(_) => "an integer",
            Self::Float(_) => "a float (as every number in parameters is)",
            Self::String(_) => "a string",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
            Self::StringMap(_) => "a map of strings",
        }
    }

    /// Charges its size when written out, which sharing can make far larger than its size in memory.
    pub fn charge(&self, work: &mut WorkLeft, depth: usize) -> Result<(), SetError> {
        check_depth(depth)?;
        work.charge(STEP_BYTES)?;
        match self {
            Self::String(text) => work.charge(text.len()),
            Self::List(items) => items.iter().try_for_each(|item| item.charge(work, depth + 1)),
            Self::Map(map) | Self::StringMap(map) => charge_entries(map, work, depth),
            _ => Ok(()),
        }
    }

    pub fn to_json(&self) -> Value {
        match self {
            Self::Nil => Value::Null,
            Self::Bool(value) => (*value).into(),
            Self::Int(number) => (*number).into(),
            Self::Float(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => (*number as i64).into(),
            Self::Float(number) => (*number).into(),
            Self::String(text) => (**text).into(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Map(map) | Self::StringMap(map) => map.iter().map(|(key, value)| (key, value.to_json())).collect(),
        }
    }
}

pub fn charge_entries(map: &Parameters, work: &mut WorkLeft, depth: usize) -> Result<(), SetError> {
    map.iter().try_for_each(|(key, value)| work.charge(key.len()).and_then(|()| value.charge(work, depth + 1)))
}

/// The entries of a JSON object. Anything else has none.
pub fn parameters_of(object: &Value) -> Parameters {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value.into())).collect()
}

/// The items of a JSON array. Anything else has none.
pub fn items_of(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

pub fn text_of(string: &Value) -> &str {
    string.as_str().unwrap_or("")
}

/// Merges maps at every depth. Of two other values, that of `over` wins if `replaces` says so of the one in `base`.
pub fn merge_maps(base: &mut Parameters, over: &Parameters, replaces: fn(&GoValue) -> bool) {
    for (key, value) in over {
        match (base.get_mut(key), value.entries()) {
            (Some(GoValue::Map(inner) | GoValue::StringMap(inner)), Some(entries)) => {
                merge_maps(Rc::make_mut(inner), entries, replaces);
            }
            (Some(present), _) if !replaces(present) => {}
            _ => drop(base.insert(key.clone(), value.clone())),
        }
    }
}

/// Every scalar as a string, under its dotted path: `a.b.0`.
pub fn flatten(parameters: &Parameters, work: &mut WorkLeft) -> Result<BTreeMap<String, String>, SetError> {
    let mut flat = BTreeMap::new();
    let mut pending: Vec<_> = parameters.iter().map(|(key, value)| (key.clone(), value)).collect();
    while let Some((path, value)) = pending.pop() {
        let mut descend = |key: &str, child| {
            work.charge(STEP_BYTES + path.len() + key.len()).map(|()| pending.push((format!("{path}.{key}"), child)))
        };
        match value {
            GoValue::List(items) => (0..).zip(&**items).try_for_each(|(at, item)| descend(&at.to_string(), item))?,
            GoValue::Map(map) | GoValue::StringMap(map) => map.iter().try_for_each(|(key, item)| descend(key, item))?,
            scalar => drop(flat.insert(path, scalar.to_string())),
        }
    }
    Ok(flat)
}

/// As Go's `%v` prints it.
impl fmt::Display for GoValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(" ");
        match self {
            Self::Nil => out.write_str("<nil>"),
            Self::Bool(value) => write!(out, "{value}"),
            Self::Int(number) => write!(out, "{number}"),
            Self::Float(number) => {
                let scientific = format!("{number:e}");
                match scientific.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
                    Some((digits, Ok(exponent))) if !(-4..6).contains(&exponent) => {
                        write!(out, "{digits}e{exponent:+03}")
                    }
                    _ => write!(out, "{number}"),
                }
            }
            Self::String(text) => out.write_str(text),
            Self::List(items) => write!(out, "[{}]", joined(items.iter().map(Self::to_string).collect())),
            Self::Map(map) | Self::StringMap(map) => {
                write!(out, "map[{}]", joined(map.iter().map(|(key, value)| format!("{key}:{value}")).collect()))
            }
        }
    }
}

impl From<&Value> for GoValue {
    fn from(json: &Value) -> Self {
        match json {
            Value::Null => Self::Nil,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Float(number.as_f64().unwrap_or(0.0)),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => Self::list(items),
            Value::Object(_) => parameters_of(json).into(),
        }
    }
}

impl From<&str> for GoValue {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for GoValue {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl From<bool> for GoValue {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for GoValue {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<Parameters> for GoValue {
    fn from(map: Parameters) -> Self {
        Self::Map(Rc::new(map))
    }
}
