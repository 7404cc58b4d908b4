//! CEL's math extension, and Kyverno's rounding to some decimals.

use std::cmp::Ordering;

use super::prelude::*;

/// `math.least` and `math.greatest` take any number of arguments. More than these would be a list.
const MAX_ARGUMENTS: usize = 16;

pub fn overloads() -> Vec<Overload> {
    let rounding = |name, round: fn(f64) -> f64| {
        function(name, [Double], Double).runs(move |call| Ok(Value::Double(round(*call.double(0)?))))
    };
    let test =
        |name, test: fn(f64) -> bool| function(name, [Double], Bool).runs(move |it| Ok(test(*it.double(0)?).into()));
    let mut overloads = vec![
        rounding("math.ceil", f64::ceil),
        rounding("math.floor", f64::floor),
        rounding("math.round", f64::round),
        rounding("math.trunc", f64::trunc),
        test("math.isFinite", f64::is_finite),
        test("math.isInf", f64::is_infinite),
        test("math.isNaN", f64::is_nan),
        function("math.round", [Double, Int], Double).runs(|call| {
            let scale = 10_f64.powf(*call.int(1)? as f64);
            Ok(Value::Double((call.double(0)? * scale).round() / scale))
        }),
    ];
    for ty in [Int, Uint, Double] {
        overloads.extend([
            function("math.abs", [ty.clone()], ty.clone()).runs(absolute),
            function("math.sign", [ty.clone()], ty.clone()).runs(sign),
            function("math.sqrt", [ty], Double)
                .runs(|call| Ok(Value::Double(call.value(0)?.as_double().ok_or(Failure::MISMATCH)?.sqrt()))),
        ]);
    }
    for ty in [Int, Uint] {
        let on_bits = |name, parameters: &[Type<'static>], operate: fn(u64, u64) -> Option<u64>| {
            function(name, parameters, ty.clone()).runs(move |call| bitwise(call, operate))
        };
        let (pair, shift) = (&[ty.clone(), ty.clone()], &[ty.clone(), Int]);
        overloads.extend([
            on_bits("math.bitAnd", pair, |one, other| Some(one & other)),
            on_bits("math.bitOr", pair, |one, other| Some(one | other)),
            on_bits("math.bitXor", pair, |one, other| Some(one ^ other)),
            on_bits("math.bitNot", &pair[..1], |bits, _| Some(!bits)),
            on_bits("math.bitShiftLeft", shift, |bits, by| Some(bits.unbounded_shl(distance(by)?))),
            on_bits("math.bitShiftRight", shift, |bits, by| Some(bits.unbounded_shr(distance(by)?))),
        ]);
    }
    for (name, wanted) in [("math.least", Ordering::Less), ("math.greatest", Ordering::Greater)] {
        let of_many = (1..=MAX_ARGUMENTS).map(|count| function(name, vec![Dyn; count], Type::Free));
        overloads.extend(of_many.map(|overload| overload.runs(move |call| extreme(call, wanted))));
    }
    overloads
}

fn absolute<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    match *call.value(0)? {
        Value::Int(number) => number.checked_abs().map(Value::Int).ok_or(Failure::OVERFLOW),
        Value::Uint(number) => Ok(Value::Uint(number)),
        _ => Ok(Value::Double(call.double(0)?.abs())),
    }
}

fn sign<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    Ok(match *call.value(0)? {
        Value::Int(number) => Value::Int(number.signum()),
        Value::Uint(number) => Value::Uint(number.min(1)),
        _ => Value::Double(Some(*call.double(0)?).filter(|number| *number != 0.0).map_or(0.0, f64::signum)),
    })
}

fn bitwise<'a>(call: Arguments<'_, 'a>, operate: fn(u64, u64) -> Option<u64>) -> Outcome<Value<'a>> {
    let bits = |index: usize| match call.arguments.get(index) {
        Some(Value::Int(number)) => Ok(number.cast_unsigned()),
        Some(Value::Uint(number)) => Ok(*number),
        Some(_) => Err(Failure::MISMATCH),
        None => Ok(0),
    };
    let result = operate(bits(0)?, bits(1)?).ok_or(Failure::error("it shifts bits by a negative distance"))?;
    Ok(if call.int(0).is_ok() { Value::Int(result.cast_signed()) } else { Value::Uint(result) })
}

fn distance(bits: u64) -> Option<u32> {
    (bits.cast_signed() >= 0).then(|| bits.try_into().unwrap_or(u32::MAX))
}

fn extreme<'a>(call: Arguments<'_, 'a>, wanted: Ordering) -> Outcome<Value<'a>> {
    let numbers = match call.arguments {
        [Value::List(list)] => list.items(call.meter)?,
        numbers => numbers.to_vec(),
    };
    if numbers.iter().any(|number| number.as_double().is_none()) {
        return Err(Failure::MISMATCH);
    }
    let extreme = numbers.into_iter().reduce(|best, next| if next.order(&best) == Some(wanted) { next } else { best });
    extreme.ok_or(Failure::error("it asks for the least or greatest of no numbers"))
}
