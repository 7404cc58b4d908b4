//! The list library of Kubernetes, and CEL's functions of sets.

use std::cmp::Ordering;

use super::{operators, prelude::*};
use crate::cel::run::{List, all};

/// The types whose values have an order.
pub const ORDERED: [Type; 8] = [Int, Uint, Double, Bool, Duration, Timestamp, Str, Bytes];

pub fn overloads() -> Vec<Overload> {
    let of_list = |name, item: &Type<'static>, result| method(name, [list(item.clone())], result).costs(Cost::Traverse);
    let search = |name| method(name, [list(A), A], Int).costs(Cost::Traverse);
    let sets = |name, times| function(name, [list(A), list(A)], Bool).costs(Cost::Pairs(times));
    let mut overloads = vec![
        search("indexOf").runs(|call| position(0..call.list(0)?.len(), call)),
        search("lastIndexOf").runs(|call| position((0..call.list(0)?.len()).rev(), call)),
        sets("sets.contains", 1).runs(|call| Ok(covers(call.list(0)?, call.list(1)?, call.meter)?.into())),
        sets("sets.equivalent", 2).runs(equivalent),
        sets("sets.intersects", 1).runs(intersects),
        method("includes", [Dyn, Dyn], Bool).needs(Need::Library(Feature::CelIncludes)).runs(includes),
    ];
    for item in ORDERED {
        overloads.extend([
            of_list("isSorted", &item, Bool).runs(is_sorted),
            of_list("min", &item, item.clone()).runs(|call| extreme(Ordering::Less, call)),
            of_list("max", &item, item.clone()).runs(|call| extreme(Ordering::Greater, call)),
        ]);
    }
    let zeros =
        [(Int, Value::Int(0)), (Uint, Value::Uint(0)), (Double, Value::Double(0.0)), (Duration, Value::Duration(0))];
    overloads.extend(zeros.map(|(item, zero)| of_list("sum", &item, item.clone()).runs(move |call| sum(&zero, call))));
    overloads
}

fn position<'a>(indexes: impl Iterator<Item = usize>, call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    Ok(call.list(0)?.position(call.value(1)?, indexes, call.meter)?.map_or(Value::Int(-1), Value::from))
}

/// A value that is no list counts as a list of itself.
fn includes<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    match call.value(0)? {
        Value::List(list) => list.contains(call.value(1)?, call.meter),
        single => single.equals(call.value(1)?, call.meter),
    }
    .map(Value::from)
}

/// The items, paid for as if each were read to its end.
fn scanned<'a>(call: Arguments<'_, 'a>) -> Outcome<Vec<Value<'a>>> {
    let items = call.list(0)?.items(call.meter)?;
    call.meter.scan(items.iter().map(Value::text_len).sum()).map(|()| items)
}

fn is_sorted<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    Ok(scanned(call)?.is_sorted_by(|one, next| one.order(next) != Some(Ordering::Greater)).into())
}

fn extreme<'a>(wanted: Ordering, call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let best =
        scanned(call)?.into_iter().reduce(|best, item| if item.order(&best) == Some(wanted) { item } else { best });
    best.ok_or(Failure::error("it asks for the least or greatest item of an empty list"))
}

fn sum<'a>(zero: &Value<'static>, call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    match scanned(call)?.split_first() {
        Some((first, rest)) => rest.iter().try_fold(first.clone(), |sum, item| operators::sum(&sum, item)),
        None => Ok(zero.clone()),
    }
}

fn covers<'a>(whole: &List<'a>, part: &List<'a>, meter: &mut Meter) -> Outcome<bool> {
    all(0..part.len(), |index| whole.contains(&part.get(index, meter)?, meter))
}

fn equivalent<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let (one, other) = (call.list(0)?, call.list(1)?);
    Ok((covers(one, other, call.meter)? && covers(other, one, call.meter)?).into())
}

fn intersects<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let (one, other, meter) = (call.list(0)?, call.list(1)?, call.meter);
    Ok((!all(0..one.len(), |index| Ok(!other.contains(&one.get(index, meter)?, meter)?))?).into())
}
