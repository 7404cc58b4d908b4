//! The functions that a template may call, each with what it can cost. One that is not here, such as `http.send` or
//! `time.now_ns`, is never called: a run that comes to it gives no answer.

use std::{net::IpAddr, sync::LazyLock};

use ipnet::IpNet;
use regorus::{
    Engine, LimitError, Source, Value,
    unstable::{ArithOp, BUILTINS, Expr, Ref, Span, numbers, sets},
};

use super::{
    meter::{self, BYTES_PER_VALUE, RegoStop},
    sprintf::sprintf,
    values::{known, value_of},
};
use crate::{manifest::Node, model::Json, pattern::Pattern, release::Target};
use Body::{Lookup, Own, Work};

/// Before the name of each function in a rewritten program.
pub const PREFIX: &str = "builtin.";
/// Of compiling a pattern each time.
const PATTERN_BYTES: usize = 8 << 10;

/// A name with spaces stands for several functions.
#[rustfmt::skip]
const FUNCTIONS: &[(&str, u8, Body)] = &[
    ("abs ceil floor round count type_name", 1, Lookup),
    ("is_array is_boolean is_null is_number is_object is_set is_string", 1, Lookup),
    ("startswith endswith", 2, Lookup),
    ("object.get", 3, Lookup),
    ("max min sum sort union intersection array.reverse object.keys object.union_n", 1, Work(|_| 0)),
    ("lower upper trim_space strings.reverse json.marshal semver.is_valid", 1, Work(|_| 0)),
    ("base64.decode base64.encode base64.is_valid hex.decode hex.encode", 1, Work(|_| 0)),
    ("base64url.decode base64url.encode base64url.encode_no_pad", 1, Work(|_| 0)),
    ("array.concat object.filter object.remove object.union semver.compare", 2, Work(|_| 0)),
    ("contains indexof format_int trim_prefix trim_suffix", 2, Work(|_| 0)),
    ("array.slice substring", 3, Work(|_| 0)),
    ("concat indexof_n trim trim_left trim_right strings.count", 2, Work(|it| length(&it[0]) * length(&it[1]))),
    ("strings.any_prefix_match strings.any_suffix_match", 2, Work(|it| length(&it[0]) * length(&it[1]))),
    ("object.subset json.filter json.remove", 2, Work(|it| values_in(&it[0]) * values_in(&it[1]))),
    ("split", 2, Work(|it| occurrences(&it[0], &it[1]) * BYTES_PER_VALUE)),
    ("replace", 3, Work(|it| occurrences(&it[0], &it[1]) * length(&it[2]))),
    ("numbers.range", 2, Work(range_bytes)),
    ("numbers.range_step", 3, Work(range_bytes)),
    ("units.parse units.parse_bytes", 1, Work(quantity_bytes)),
    ("regex.split", 2, Work(|it| search_bytes(&it[0], &it[1]))),
    ("regex.find_n regex.find_all_string_submatch_n", 3, Work(|it| search_bytes(&it[0], &it[1]))),
    ("regex.replace", 3, Work(|it| search_bytes(&it[1], &it[0]) + length(&it[0]) * length(&it[2]))),
    ("regex.match re_match", 2, Own(|it| matches(text(&it[0])?, text(&it[1])?))),
    ("regex.is_valid", 1, Own(|it| Some(text(&it[0]).and_then(|source| matches(source, "")).is_some().into()))),
    ("glob.match", 3, Own(|it| matches(&glob_pattern(text(&it[0])?, &it[1])?, text(&it[2])?))),
    ("any", 1, Own(|it| Some(members(&it[0])?.any(|member| *member == Value::Bool(true)).into()))),
    ("all", 1, Own(|it| Some(members(&it[0])?.all(|member| *member == Value::Bool(true)).into()))),
    ("sprintf", 2, Own(|it| Some(sprintf(text(&it[0])?, scanned(&it[1]).as_array().ok()?).into()))),
    ("net.cidr_is_valid", 1, Own(|it| Some(text(&it[0]).is_some_and(|range| range.parse::<IpNet>().is_ok()).into()))),
    ("net.cidr_contains", 2, Own(|it| range_contains(text(&it[0])?, text(&it[1])?))),
    ("to_number", 1, Own(|it| to_number(&it[0]))),
    ("json.is_valid", 1, Own(|it| Some(from_json(&it[0]).is_some().into()))),
    ("json.unmarshal", 1, Own(|it| from_json(&it[0]))),
    ("walk", 1, Own(|it| Some(walk(scanned(&it[0]))))),
    ("plus", 2, Own(|it| arithmetic(&ArithOp::Add, it))),
    ("minus set_diff", 2, Own(|it| of_sets(sets::difference, it).or_else(|| arithmetic(&ArithOp::Sub, it)))),
    ("mul", 2, Own(|it| arithmetic(&ArithOp::Mul, it))),
    ("div", 2, Own(|it| arithmetic(&ArithOp::Div, it))),
    ("rem", 2, Own(|it| arithmetic(&ArithOp::Mod, it))),
    ("or", 2, Own(|it| of_sets(sets::union, it))),
    ("and", 2, Own(|it| of_sets(sets::intersection, it))),
    // What only the rewriting calls.
    ("internal.hold", 1, Own(|it| Some(meter::hold(it[0].clone())))),
    ("internal.known", 1, Own(|it| Some(known(it[0].clone())))),
    ("internal.collection", 1, Own(|it| is_collection(&it[0]).then(|| it[0].clone()))),
    ("internal.inventory", 0, Own(|_| Some(meter::inventory()))),
    ("internal.missing", 1, Own(|_| meter::stop(RegoStop::Unknown(MISSING)))),
];
const MISSING: &str = "its Rego calls a function that needs the network or the clock, or that is not covered";

#[derive(Clone, Copy)]
enum Body {
    /// The interpreter's. It builds nothing.
    Lookup,
    /// The interpreter's, with the bytes that it may need beyond a multiple of its arguments' size.
    Work(fn(&[Value]) -> usize),
    /// One that the interpreter lacks, or has otherwise than OPA. `None` is undefined.
    Own(fn(&[Value]) -> Option<Value>),
}

/// The interpreter's functions want the place of each argument, for errors that nobody reads here.
static NOWHERE: LazyLock<Vec<Ref<Expr>>> = LazyLock::new(|| {
    let source = Source::from_contents(String::new(), " ".into());
    let span = source.map(|source| Span { source, line: 1, col: 1, start: 0, end: 0 });
    let place = |span: Span| Ref::new(Expr::Null { span, value: Value::Null, eidx: 0 });
    span.map_or_else(|_| Vec::new(), |span| vec![place(span); 3])
});

fn find(name: &str) -> Option<(&'static str, u8, Body)> {
    let mut rows = FUNCTIONS.iter();
    rows.find_map(|(names, arity, body)| Some((names.split(' ').find(|known| *known == name)?, *arity, *body)))
}

pub fn arity(name: &str) -> Option<usize> {
    find(name).map(|(_, arity, _)| arity.into())
}

pub fn add_to(engine: &mut Engine, name: &str) {
    let Some((name, arity, body)) = find(name) else { return };
    let call = move |arguments: Vec<Value>| Ok(call(name, body, &arguments).unwrap_or(Value::Undefined));
    engine.add_extension(format!("{PREFIX}{name}"), arity, Box::new(call)).ok();
}

/// As in OPA, an argument of the wrong type makes a call undefined.
fn call(name: &str, body: Body, arguments: &[Value]) -> Option<Value> {
    let of_interpreter = || {
        let ((function, _), places) = (BUILTINS.get(name)?, NOWHERE.get(..arguments.len())?);
        match function(places.first()?.span(), places, arguments, false) {
            Err(error) if error.is::<LimitError>() => meter::stop(RegoStop::Unknown("a pattern of it is too large")),
            result => result.ok(),
        }
    };
    match body {
        Lookup => of_interpreter().map(known),
        Work(growth) => {
            arguments.iter().for_each(|argument| _ = meter::scan(argument));
            meter::allocate(growth(arguments));
            of_interpreter().map(meter::hold)
        }
        Own(function) => function(arguments),
    }
}

fn text(value: &Value) -> Option<&str> {
    if let Value::String(text) = value { Some(text) } else { None }
}

fn scanned(value: &Value) -> &Value {
    meter::scan(value);
    value
}

fn is_collection(value: &Value) -> bool {
    matches!(value, Value::Array(_) | Value::Set(_) | Value::Object(_))
}

fn members(value: &Value) -> Option<Box<dyn Iterator<Item = &Value> + '_>> {
    match value {
        Value::Array(items) => Some(Box::new(items.iter())),
        Value::Set(items) => Some(Box::new(items.iter())),
        _ => None,
    }
}

fn length(value: &Value) -> usize {
    text(value).map_or_else(|| members(value).map_or(0, Iterator::count), str::len)
}

fn values_in(value: &Value) -> usize {
    meter::scan(value) / BYTES_PER_VALUE
}

fn occurrences(whole: &Value, part: &Value) -> usize {
    text(whole).zip(text(part)).map_or(0, |(whole, part)| whole.matches(part).count())
}

fn range_bytes(ends: &[Value]) -> usize {
    let [from, to] = [&ends[0], &ends[1]].map(|end| end.as_i32().map(i64::from));
    match (from, to) {
        (Ok(from), Ok(to)) => (from.abs_diff(to) as usize).saturating_mul(BYTES_PER_VALUE),
        _ if ends.iter().all(|end| matches!(end, Value::Number(_))) => usize::MAX,
        _ => 0,
    }
}

fn quantity_bytes(arguments: &[Value]) -> usize {
    if text(&arguments[0]).is_some_and(is_huge_number) { usize::MAX } else { 0 }
}

/// The interpreter works out every digit of a number.
pub fn is_huge_number(text: &str) -> bool {
    let exponent = text.split_once(['e', 'E']).map_or("", |(_, exponent)| exponent);
    text.len() > 128 || exponent.bytes().filter(u8::is_ascii_digit).count() > 3
}

/// Each byte can start a match, each match has a text for each group, and a search can start over at each byte.
fn search_bytes(pattern: &Value, subject: &Value) -> usize {
    let (groups, size) = (1 + occurrences(pattern, &"(".into()), length(subject));
    (size * size / BYTES_PER_VALUE + size * BYTES_PER_VALUE).saturating_mul(groups).saturating_add(PATTERN_BYTES)
}

fn matches(pattern: &str, subject: &str) -> Option<Value> {
    meter::scan(&pattern.into());
    Some(meter::is_match(&Pattern::parse(pattern, Target::default()).ok()?, subject).into())
}

/// `*` and `?` stop at a delimiter, and `**` does not. An empty list of delimiters means a dot, and null none.
fn glob_pattern(glob: &str, delimiters: &Value) -> Option<String> {
    let delimiters: String = match delimiters {
        Value::Null => String::new(),
        Value::Array(items) if items.is_empty() => ".".into(),
        list => members(list)?.map(text).collect::<Option<_>>()?,
    };
    let other = if delimiters.is_empty() { ".".into() } else { format!("[^{}]", regex::escape(&delimiters)) };
    meter::allocate(glob.len().saturating_mul(other.len()));
    let (mut pattern, mut letters, mut open_braces) = (String::from("(?s)^"), glob.chars().peekable(), 0_usize);
    let escaped = |letter: char| regex::escape(letter.encode_utf8(&mut [0; 4]));
    while let Some(letter) = letters.next() {
        open_braces += usize::from(letter == '{');
        pattern += &match letter {
            '*' if letters.next_if_eq(&'*').is_some() => ".*".into(),
            '*' => format!("{other}*"),
            '?' => other.clone(),
            '[' => {
                let start = if letters.next_if_eq(&'!').is_some() { "[^" } else { "[" };
                let class = letters.by_ref().take_while(|it| *it != ']');
                format!(
                    "{start}{}]",
                    String::from_iter(class.map(|it| if it == '-' { it.into() } else { escaped(it) }))
                )
            }
            '{' => "(?:".into(),
            ',' if open_braces > 0 => "|".into(),
            '}' if open_braces > 0 => {
                open_braces -= 1;
                ")".into()
            }
            '\\' => escaped(letters.next()?),
            plain => escaped(plain),
        };
    }
    Some(pattern + "$")
}

fn range_contains(range: &str, part: &str) -> Option<Value> {
    let part = part.parse::<IpNet>().ok().or_else(|| part.parse::<IpAddr>().ok().map(IpNet::from))?;
    Some(range.parse::<IpNet>().ok()?.contains(&part).into())
}

fn to_number(value: &Value) -> Option<Value> {
    match value {
        Value::Null => Some(0_i64.into()),
        Value::Bool(value) => Some(i64::from(*value).into()),
        Value::Number(_) => Some(value.clone()),
        other => {
            let digits = text(other)?;
            let real = || digits.parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from);
            digits.parse::<i128>().ok().map(Value::from).or_else(real)
        }
    }
}

fn from_json(value: &Value) -> Option<Value> {
    meter::allocate(length(value) * BYTES_PER_VALUE);
    Some(value_of(&Node::from(&serde_json::from_str::<Json>(text(value)?).ok()?)))
}

/// Each part of a value with the path to it.
fn walk(value: &Value) -> Value {
    fn visit(value: &Value, path: &mut Vec<Value>, pairs: &mut Vec<Value>) {
        pairs.push(meter::hold(vec![path.clone().into(), value.clone()].into()));
        let mut enter = |key: Value, part: &Value| {
            path.push(key);
            visit(part, path, pairs);
            path.pop();
        };
        match value {
            Value::Array(items) => items.iter().enumerate().for_each(|(index, item)| enter(index.into(), item)),
            Value::Set(items) => items.iter().for_each(|item| enter(item.clone(), item)),
            Value::Object(members) => members.iter().for_each(|(key, member)| enter(key.clone(), member)),
            _ => {}
        }
    }
    let mut pairs = Vec::new();
    visit(value, &mut Vec::new(), &mut pairs);
    pairs.into()
}

fn arithmetic(operator: &ArithOp, operands: &[Value]) -> Option<Value> {
    let ([left @ Value::Number(_), right @ Value::Number(_)], at) = (operands, NOWHERE.first()?) else { return None };
    let result = numbers::arithmetic_operation(at.span(), operator, at, at, left.clone(), right.clone(), false).ok()?;
    let is_in_range = result.as_i128().is_ok() || result.as_f64().is_ok_and(f64::is_finite);
    if !is_in_range && matches!(result, Value::Number(_)) {
        meter::stop(RegoStop::Unknown("its Rego works with a number that is too large"));
    }
    Some(result)
}

fn of_sets<E>(operator: fn(&Expr, &Expr, Value, Value) -> Result<Value, E>, operands: &[Value]) -> Option<Value> {
    let ([left @ Value::Set(_), right @ Value::Set(_)], at) = (operands, NOWHERE.first()?) else { return None };
    operator(at, at, left.clone(), right.clone()).ok().map(meter::hold)
}

#[test]
fn the_interpreter_has_each_function_that_is_left_to_it() {
    for (names, arity, _) in FUNCTIONS.iter().filter(|(.., body)| !matches!(body, Own(_))) {
        for name in names.split(' ') {
            assert_eq!(BUILTINS.get(name).map(|function| function.1), Some(*arity), "{name}");
        }
    }
}
