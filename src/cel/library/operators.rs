//! Arithmetic, comparison, indexing and `size`.

use std::cmp::Ordering;

use cel::common::ast::operators::*;

use super::{prelude::*, time};

pub fn overloads() -> Vec<Overload> {
    let mut overloads = vec![
        function(LOGICAL_NOT, [Bool], Bool).runs(|call| Ok((!call.bool(0)?).into())),
        function(NEGATE, [Int], Int).runs(negate),
        function(NEGATE, [Double], Double).runs(negate),
        function(EQUALS, [A, A], Bool).costs(Cost::Equals).runs(|call| Ok(equals(call)?.into())),
        function(NOT_EQUALS, [A, A], Bool).costs(Cost::Compare).runs(|call| match equals(call) {
            // What cannot be compared is not equal.
            Err(Failure::Error(_)) => Ok(true.into()),
            outcome => outcome.map(|is_equal| (!is_equal).into()),
        }),
        function(IN, [A, list(A)], Bool)
            .costs(Cost::Membership)
            .runs(|call| Ok(call.list(1)?.contains(call.value(0)?, call.meter)?.into())),
        function(IN, [A, map(A, B)], Bool)
            .runs(|call| Ok(call.map(1)?.get(call.value(0)?, call.meter)?.is_some().into())),
    ];
    overloads.extend(arithmetic().into_iter().chain(orderings()).chain(indexing()).chain(sizes()));
    overloads
}

fn arithmetic() -> Vec<Overload> {
    let mut overloads = vec![
        function(ADD, [Str, Str], Str).costs(Cost::Concat).runs(add),
        function(ADD, [Bytes, Bytes], Bytes).costs(Cost::Concat).runs(add),
        function(ADD, [list(A), list(A)], list(A)).costs(Cost::Append).runs(add),
        function(ADD, [Timestamp, Duration], Timestamp).runs(add),
        function(ADD, [Duration, Timestamp], Timestamp).runs(add),
        function(SUBSTRACT, [Timestamp, Duration], Timestamp).runs(subtract),
        function(SUBSTRACT, [Timestamp, Timestamp], Duration).runs(subtract),
    ];
    let closed = |name, ty: Type<'static>| function(name, [ty.clone(), ty.clone()], ty);
    overloads.extend([Int, Uint, Double, Duration].map(|ty| closed(ADD, ty).runs(add)));
    overloads.extend([Int, Uint, Double, Duration].map(|ty| closed(SUBSTRACT, ty).runs(subtract)));
    overloads.extend([Int, Uint, Double].map(|ty| closed(MULTIPLY, ty).runs(multiply)));
    overloads.extend([Int, Uint, Double].map(|ty| closed(DIVIDE, ty).runs(divide)));
    overloads.extend([Int, Uint].map(|ty| closed(MODULO, ty).runs(remainder)));
    overloads
}

fn orderings() -> Vec<Overload> {
    let tests: [(_, fn(_) -> _); 4] = [
        (LESS, Ordering::is_lt),
        (LESS_EQUALS, Ordering::is_le),
        (GREATER, Ordering::is_gt),
        (GREATER_EQUALS, Ordering::is_ge),
    ];
    let numbers = [Int, Uint, Double].map(|one| [Int, Uint, Double].map(|other| [one.clone(), other]));
    let others = [Bool, Str, Bytes, Duration, Timestamp].map(|ty| [ty.clone(), ty]);
    let pairs = numbers.as_flattened().iter().chain(&others);
    let overload = |pair: &[Type<'static>; 2], (name, test): (_, fn(Ordering) -> bool)| {
        let cost = if matches!(pair[0], Str | Bytes) { Cost::Compare } else { Cost::Unit };
        function(name, pair.clone(), Bool)
            .costs(cost)
            .runs(move |call| Ok(test(call.value(0)?.order(call.value(1)?).ok_or(Failure::MISMATCH)?).into()))
    };
    pairs.flat_map(|pair| tests.map(|test| overload(pair, test))).collect()
}

fn indexing() -> Vec<Overload> {
    let optionally = |name, holder, key, item| {
        function(name, [holder, key], optional(item)).last_resort().runs(move |call| index_optionally(call, name))
    };
    vec![
        function(INDEX, [list(A), Int], A).costs(Cost::Index).runs(index),
        function(INDEX, [map(A, B), A], B).costs(Cost::Index).runs(index),
        optionally(INDEX, optional(list(A)), Int, A),
        optionally(INDEX, optional(map(A, B)), A, B),
        optionally(OPT_INDEX, list(A), Int, A),
        optionally(OPT_INDEX, map(A, B), A, B),
        optionally(OPT_INDEX, Type::Null, A, B),
        optionally(OPT_INDEX, optional(list(A)), Int, A),
        optionally(OPT_INDEX, optional(map(A, B)), A, B),
    ]
}

fn sizes() -> impl Iterator<Item = Overload> {
    let both_ways = |ty: Type<'static>| [function("size", [ty.clone()], Int), method("size", [ty], Int)];
    [Str, Bytes, list(A), map(A, B)].into_iter().flat_map(both_ways).map(|overload| {
        overload.runs(|call| match call.value(0)? {
            value @ (Value::String(_) | Value::Bytes(_) | Value::List(_) | Value::Map(_)) => Ok(value.size().into()),
            _ => Err(Failure::MISMATCH),
        })
    })
}

fn equals(call: Arguments) -> Outcome<bool> {
    call.value(0)?.equals(call.value(1)?, call.meter)
}

fn negate<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    match call.value(0)? {
        Value::Double(number) => Ok(Value::Double(-number)),
        _ => call.int(0)?.checked_neg().map(Value::Int).ok_or(Failure::OVERFLOW),
    }
}

/// Applies an operator to two numbers of one type, or two durations.
fn calculate<'a>(
    operands: [&Value; 2],
    whole: fn(i128, i128) -> Option<i128>,
    double: fn(f64, f64) -> f64,
) -> Outcome<Value<'a>> {
    fn narrow<T: TryFrom<i128>>(number: Option<i128>) -> Outcome<T> {
        number.and_then(|number| number.try_into().ok()).ok_or(Failure::error("it overflows or divides by zero"))
    }
    match operands {
        [&Value::Int(one), &Value::Int(other)] => narrow(whole(one.into(), other.into())).map(Value::Int),
        [&Value::Uint(one), &Value::Uint(other)] => narrow(whole(one.into(), other.into())).map(Value::Uint),
        [&Value::Duration(one), &Value::Duration(other)] => {
            narrow(whole(one.into(), other.into())).map(Value::Duration)
        }
        [&Value::Double(one), &Value::Double(other)] => Ok(Value::Double(double(one, other))),
        _ => Err(Failure::MISMATCH),
    }
}

pub fn sum<'a>(one: &Value, other: &Value) -> Outcome<Value<'a>> {
    calculate([one, other], i128::checked_add, |one, other| one + other)
}

fn add<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    match (call.value(0)?, call.value(1)?) {
        (Value::String(one), Value::String(other)) => call.meter.text([&**one, other].concat()),
        (Value::Bytes(one), Value::Bytes(other)) => call.meter.bytes([&**one, other].concat()),
        (Value::List(one), Value::List(other)) => one.concat(other, call.meter).map(Value::List),
        (Value::Timestamp(time), Value::Duration(nanos)) | (Value::Duration(nanos), Value::Timestamp(time)) => {
            time::shifted(*time, *nanos)
        }
        (one, other) => sum(one, other),
    }
}

fn subtract<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    match (call.value(0)?, call.value(1)?) {
        (Value::Timestamp(time), Value::Duration(nanos)) => {
            time::shifted(*time, nanos.checked_neg().ok_or(Failure::OVERFLOW)?)
        }
        (Value::Timestamp(one), Value::Timestamp(other)) => {
            one.nanos_since(*other).map(Value::Duration).ok_or(Failure::OVERFLOW)
        }
        (one, other) => calculate([one, other], i128::checked_sub, |one, other| one - other),
    }
}

fn multiply<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    calculate([call.value(0)?, call.value(1)?], i128::checked_mul, |one, other| one * other)
}

fn divide<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    calculate([call.value(0)?, call.value(1)?], i128::checked_div, |one, other| one / other)
}

fn remainder<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    calculate([call.value(0)?, call.value(1)?], i128::checked_rem, |one, other| one % other)
}

fn element<'a>(holder: &Value<'a>, key: &Value<'a>, meter: &mut Meter) -> Outcome<Option<Value<'a>>> {
    match holder {
        Value::Map(map) => map.get(key, meter),
        Value::List(list) => {
            let index = usize::try_from(key.as_whole().ok_or(Failure::MISMATCH)?).ok();
            index.filter(|index| *index < list.len()).map(|index| list.get(index, meter)).transpose()
        }
        _ => Err(Failure::MISMATCH),
    }
}

fn index<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    element(call.value(0)?, call.value(1)?, call.meter)?
        .ok_or(Failure::error("it reads a key or index that is missing"))
}

fn index_optionally<'a>(call: Arguments<'_, 'a>, operator: &str) -> Outcome<Value<'a>> {
    let holder = match call.value(0)? {
        Value::Optional(holder) => holder.as_deref(),
        holder if operator == OPT_INDEX => Some(holder),
        _ => return Err(Failure::MISMATCH),
    };
    let key = call.value(1)?;
    let item = match (holder, key) {
        (Some(_), Value::Null | Value::List(_) | Value::Map(_) | Value::Optional(_)) => return Err(Failure::MISMATCH),
        (Some(holder @ (Value::List(_) | Value::Map(_))), _) => element(holder, key, call.meter)?,
        // A scalar has no items, as it has no fields for `.?`.
        _ => None,
    };
    Ok(Value::optional(item))
}
