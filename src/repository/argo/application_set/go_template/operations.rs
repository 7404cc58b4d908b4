//! The bodies of the template functions that take more than a line.

use std::{cmp::Ordering, collections::HashSet};

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{
    super::{
        error::{STEP_BYTES, SetError, refused, unsupported},
        names,
        value::{GoValue, merge_maps},
    },
    arguments::{TemplateArguments, check_size},
};
use crate::repository::yaml;

pub type Returned = Result<GoValue, SetError>;

pub fn ok(value: impl Into<GoValue>) -> Returned {
    Ok(value.into())
}

pub fn list<'v>(items: impl IntoIterator<Item = &'v GoValue>) -> Returned {
    Ok(GoValue::list(items.into_iter().cloned()))
}

pub fn or_nil(value: Option<&GoValue>) -> GoValue {
    value.cloned().unwrap_or(GoValue::Nil)
}

pub fn kind(value: &GoValue) -> &'static str {
    match value {
        GoValue::Nil => "invalid",
        GoValue::Bool(_) => "bool",
        GoValue::Int(_) => "int",
        GoValue::Float(_) => "float64",
        GoValue::String(_) => "string",
        GoValue::List(_) => "slice",
        GoValue::Map(_) | GoValue::StringMap(_) => "map",
    }
}

pub fn equals_any(a: TemplateArguments) -> Result<bool, SetError> {
    for other in &a.0[1..] {
        let is_equal = match (a.value(0), other) {
            (one @ GoValue::Nil, _) | (one, GoValue::Nil) | (one @ GoValue::Bool(_), GoValue::Bool(_)) => one == other,
            (one, _) => order(one, other)?.is_eq(),
        };
        if is_equal {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn order(one: &GoValue, other: &GoValue) -> Result<Ordering, SetError> {
    match (one, other) {
        (GoValue::Int(one), GoValue::Int(other)) => Ok(one.cmp(other)),
        (GoValue::Float(one), GoValue::Float(other)) => Ok(one.total_cmp(other)),
        (GoValue::String(one), GoValue::String(other)) => Ok(one.cmp(other)),
        _ => refused(format!("{} cannot be compared with {}", one.describe(), other.describe())),
    }
}

pub fn length(a: TemplateArguments) -> Returned {
    ok(match a.value(0) {
        GoValue::String(text) => text.len(),
        GoValue::List(items) => items.len(),
        GoValue::Map(map) | GoValue::StringMap(map) => map.len(),
        _ => return a.mismatch(0, "a string, a list or a map"),
    } as i64)
}

pub fn index(holder: GoValue, key: &GoValue) -> Returned {
    let found = match (&holder, key) {
        (GoValue::Map(map), GoValue::String(key)) => Some(or_nil(map.get(&**key))),
        (GoValue::StringMap(map), GoValue::String(key)) => Some(map.get(&**key).cloned().unwrap_or_else(|| "".into())),
        (GoValue::List(items), GoValue::Int(at)) => items.get(*at as usize).cloned(),
        (GoValue::String(text), GoValue::Int(at)) => text.bytes().nth(*at as usize).map(|byte| i64::from(byte).into()),
        _ => None,
    };
    found.map_or_else(|| refused(format!("{:.100} cannot be looked up in {}", key_text(key), holder.describe())), Ok)
}

fn key_text(key: &GoValue) -> String {
    if matches!(key, GoValue::String(_) | GoValue::Int(_)) { key.to_string() } else { key.describe().into() }
}

pub fn slugify(a: TemplateArguments) -> Returned {
    let options = a.0.len() - 1;
    let longest = if options > 0 { a.count(0)? } else { 50 };
    ok(names::slugify(a.text(options)?, longest, options < 2 || a.flag(1)?))
}

pub fn to_yaml(a: TemplateArguments) -> Returned {
    let text = yaml::from_json(&a.value(0).to_json());
    ok(text.strip_suffix('\n').unwrap_or(&text))
}

/// The result must be of the kind of `empty`.
pub fn from_yaml(text: &str, empty: GoValue) -> Returned {
    match yaml::to_json(text).map(|json| GoValue::from(&json)) {
        Ok(GoValue::Nil) => Ok(empty),
        Ok(value) if kind(&value) == kind(&empty) => Ok(value),
        Ok(_) => refused(format!("the text must hold {}", empty.describe())),
        Err(why) => refused(format!("the text is not valid YAML: {why}")),
    }
}

pub fn among(letters: &str) -> impl Fn(char) -> bool {
    let letters: HashSet<char> = letters.chars().collect();
    move |letter| letters.contains(&letter)
}

pub fn replace(a: TemplateArguments) -> Returned {
    let (old, new, text) = (a.text(0)?, a.text(1)?, a.text(2)?);
    check_size(text.matches(old).count(), new.len())?;
    ok(text.replace(old, new))
}

pub fn replace_matches(a: TemplateArguments, replacement: &str) -> Returned {
    let (regex, text) = (a.regex(0)?, a.text(1)?);
    check_size(regex.find_iter(text).count(), replacement.len())?;
    check_size(replacement.matches('$').count(), text.len())?;
    ok(&*regex.replace_all(text, replacement))
}

pub fn truncate(a: TemplateArguments) -> Returned {
    let (length, text) = (a.int(0)?, a.text(1)?);
    let bytes = length.unsigned_abs() as usize;
    if length < 0 { cut(text, text.len().saturating_sub(bytes), text.len()) } else { cut(text, 0, bytes) }
}

pub fn cut(text: &str, start: usize, end: usize) -> Returned {
    match text.as_bytes().get(start..end.min(text.len())) {
        Some(bytes) => ok(&*String::from_utf8_lossy(bytes)),
        None => refused("the start is past the end"),
    }
}

pub fn split(a: TemplateArguments) -> Result<Vec<String>, SetError> {
    let (separator, text) = (a.text(0)?, a.text(1)?);
    check_size(text.matches(separator).count(), STEP_BYTES)?;
    Ok(text.split(separator).filter(|part| !separator.is_empty() || !part.is_empty()).map(String::from).collect())
}

pub fn base(path: &str) -> &str {
    path.rsplit('/').find(|name| !name.is_empty()).unwrap_or(if path.is_empty() { "." } else { "/" })
}

pub fn extension(path: &str) -> &str {
    path.rfind('.').map(|dot| &path[dot..]).filter(|extension| !extension.contains('/')).unwrap_or("")
}

pub fn clean(path: &str) -> String {
    let (root, mut kept) = (if path.starts_with('/') { "/" } else { "" }, Vec::new());
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if !root.is_empty() || kept.last().is_some_and(|last| *last != "..") => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    if root.is_empty() && kept.is_empty() { ".".into() } else { format!("{root}{}", kept.join("/")) }
}

pub fn decode_base64(a: TemplateArguments) -> Returned {
    match BASE64_STANDARD.decode(a.text(0)?) {
        Ok(bytes) => ok(&*String::from_utf8_lossy(&bytes)),
        Err(_) => unsupported("the text is not base64, for which Sprig returns a message as the result"),
    }
}

pub fn fold(a: TemplateArguments, operation: fn(i64, i64) -> i64) -> Returned {
    ok(a.numbers().reduce(operation).unwrap_or(0))
}

pub fn divide(a: TemplateArguments, operation: fn(i64, i64) -> i64) -> Returned {
    if a.numbers().nth(1) == Some(0) { refused("the divisor is zero") } else { fold(a, operation) }
}

pub fn until(a: TemplateArguments) -> Returned {
    let end = a.int(0)?;
    check_size(end.unsigned_abs() as usize, STEP_BYTES)?;
    Ok(GoValue::list((0..end.abs()).map(|at| at * end.signum())))
}

pub fn unique(a: TemplateArguments) -> Returned {
    let mut seen = HashSet::new();
    list(a.list(0)?.iter().filter(|item| seen.insert((kind(item), item.to_json().to_string()))))
}

pub fn sort(a: TemplateArguments) -> Returned {
    let mut texts: Vec<_> =
        a.list(0).map_or(vec![a.value(0).to_string()], |items| TemplateArguments(items).texts().collect());
    texts.sort();
    Ok(GoValue::list(texts))
}

/// Sprig's, which hides Go's own and takes no string.
pub fn slice(a: TemplateArguments) -> Returned {
    let (items, mut bounds) = (a.list(0)?, a.numbers().skip(1).map(|bound| bound as usize));
    match items.get(bounds.next().unwrap_or(0)..bounds.next().unwrap_or(items.len())) {
        _ if items.is_empty() => Ok(GoValue::Nil),
        Some(part) => list(part),
        None => refused("the bounds are outside the list"),
    }
}

pub fn dict_entry(pair: &[GoValue]) -> (String, GoValue) {
    (or_nil(pair.first()).to_string(), pair.get(1).cloned().unwrap_or_else(|| "".into()))
}

pub fn pluck(a: TemplateArguments) -> Returned {
    let (key, maps) = (a.text(0)?, (1..a.0.len()).map(|at| a.map(at)).collect::<Result<Vec<_>, _>>()?);
    list(maps.into_iter().filter_map(|map| map.get(key)))
}

pub fn keep_keys(a: TemplateArguments, keeps_named: bool) -> Returned {
    let named = (1..a.0.len()).map(|at| a.text(at)).collect::<Result<HashSet<_>, _>>()?;
    let mut map = a.map(0)?.clone();
    map.retain(|key, _| named.contains(key.as_str()) == keeps_named);
    ok(map)
}

pub fn set(a: TemplateArguments) -> Returned {
    let mut map = a.map(0)?.clone();
    map.insert(a.text(1)?.into(), a.value(2).clone());
    ok(map)
}

/// The keys, then the default, then the map.
pub fn dig(a: TemplateArguments) -> Returned {
    let (default, mut found) = (a.0.len() - 2, a.last());
    for key in (0..default).map(|at| a.text(at)).collect::<Result<Vec<_>, _>>()? {
        let GoValue::Map(map) = found else {
            return refused(format!("{key:.100} is looked up in {}, which only index can read", found.describe()));
        };
        let Some(value) = map.get(key) else { return Ok(a.value(default).clone()) };
        found = value;
    }
    Ok(found.clone())
}

pub fn merge(a: TemplateArguments, replaces: fn(&GoValue) -> bool) -> Returned {
    let mut merged = a.map(0)?.clone();
    for at in 1..a.0.len() {
        merge_maps(&mut merged, a.map(at)?, replaces);
    }
    ok(merged)
}
