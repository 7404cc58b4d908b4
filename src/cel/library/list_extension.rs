//! CEL's own extension for lists. Its `sortBy` is a macro.

use std::cmp::Ordering;

use super::{lists::ORDERED, prelude::*};
use crate::cel::run::List;

pub fn overloads() -> Vec<Overload> {
    let mut overloads = vec![
        method("distinct", [list(A)], list(A)).costs(Cost::Sort { of_text: false }).runs(distinct),
        method("reverse", [list(A)], list(A))
            .costs(Cost::Reverse)
            .runs(|call| picked(call.list(0)?, (0..call.list(0)?.len()).rev(), call.meter)),
        method("slice", [list(A), Int, Int], list(A)).costs(Cost::Slice).runs(slice),
        method("flatten", [list(list(A))], list(A)).costs(Cost::Flatten).runs(flatten),
        method("flatten", [list(Dyn), Int], list(Dyn)).costs(Cost::Flatten).runs(flatten),
        function("lists.range", [Int], list(Int)).costs(Cost::Count).runs(range),
    ];
    overloads.extend(ORDERED.map(|item| {
        let cost = Cost::Sort { of_text: matches!(item, Str | Bytes) };
        method("sort", [list(item.clone())], list(item)).costs(cost).runs(sort)
    }));
    overloads
}

fn picked<'a>(list: &List<'a>, indexes: impl ExactSizeIterator<Item = usize>, meter: &mut Meter) -> Outcome<Value<'a>> {
    meter.allocate_values(indexes.len())?;
    indexes.map(|index| list.get(index, meter)).collect::<Outcome<Vec<_>>>().map(Value::from)
}

fn slice<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let list = call.list(0)?;
    match (usize::try_from(*call.int(1)?), usize::try_from(*call.int(2)?)) {
        (Ok(start), Ok(end)) if start <= end && end <= list.len() => picked(list, start..end, call.meter),
        _ => Err(Failure::error("a slice is outside its list, or runs backwards")),
    }
}

fn distinct<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let (list, mut firsts) = (call.list(0)?, Vec::new());
    for index in 0..list.len() {
        if list.position(&list.get(index, call.meter)?, firsts.iter().copied(), call.meter)?.is_none() {
            firsts.push(index);
        }
    }
    picked(list, firsts.into_iter(), call.meter)
}

fn flatten<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    fn add<'a>(flat: &mut Vec<Value<'a>>, list: &List<'a>, depth: u64, meter: &mut Meter) -> Outcome<()> {
        meter.allocate_values(list.len())?;
        for item in list.items(meter)? {
            match item {
                Value::List(inner) if depth > 0 => add(flat, &inner, depth - 1, meter)?,
                other => flat.push(other),
            }
        }
        Ok(())
    }
    let depth = call.int_if_given(1)?.unwrap_or(1).try_into().or(Err(Failure::error("a depth is negative")))?;
    let mut flat = Vec::new();
    add(&mut flat, call.list(0)?, depth, call.meter).map(|()| flat.into())
}

fn range<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let length = match usize::try_from(*call.int(0)?) {
        Err(_) if call.meter.has(Feature::CelRangeChecksLength) => return Err(Failure::error("a length is negative")),
        length => length.unwrap_or(0),
    };
    call.meter.allocate_values(length)?;
    Ok(Vec::from_iter((0..length).map(Value::from)).into())
}

fn sort<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    call.meter.allocate_values(call.list(0)?.len())?;
    sorted_by_key(call.list(0)?.items(call.meter)?.into_iter().map(|item| (item.clone(), item)).collect(), call.meter)
}

/// The items of pairs of an item and its key. The keys must be of one type that has an order.
pub fn sorted_by_key<'a>(mut keyed: Vec<(Value<'a>, Value<'a>)>, meter: &mut Meter) -> Outcome<Value<'a>> {
    let ty = keyed.first().and_then(|(_, first)| ORDERED.into_iter().find(|ty| first.fits(ty)));
    if !keyed.iter().all(|(_, key)| ty.as_ref().is_some_and(|ty| key.fits(ty))) {
        return Err(Failure::error("it sorts values that have no order among them"));
    }
    let rounds = keyed.len().checked_ilog2().unwrap_or(0) as usize;
    meter.work(rounds * keyed.len())?;
    meter.scan(keyed.iter().map(|(_, key)| key.text_len()).sum::<usize>().saturating_mul(rounds))?;
    keyed.sort_by(|(_, one), (_, other)| match (one, other) {
        (Value::Double(one), Value::Double(other)) => one.total_cmp(other),
        _ => one.order(other).unwrap_or(Ordering::Equal),
    });
    Ok(Vec::from_iter(keyed.into_iter().map(|(item, _)| item)).into())
}
