//! Values that may be absent.

use super::prelude::*;
use crate::cel::run::List;

pub fn overloads() -> Vec<Overload> {
    let of_items = [
        method("first", [list(A)], optional(A)).runs(|call| item(call, |list| (0..list.len()).next())),
        method("last", [list(A)], optional(A)).runs(|call| item(call, |list| (0..list.len()).next_back())),
        function("optional.unwrap", [list(optional(A))], list(A)).runs(unwrap),
        method("unwrapOpt", [list(optional(A))], list(A)).runs(unwrap),
    ];
    let mut overloads = vec![
        function("optional.none", [], optional(A)).runs(|_| Ok(Value::Optional(None))),
        function("optional.of", [A], optional(A)).runs(|call| Ok(Value::optional(Some(call.value(0)?.clone())))),
        function("optional.ofNonZeroValue", [A], optional(A))
            .runs(|call| Ok(Value::optional(Some(call.value(0)?).filter(|value| !is_zero(value)).cloned()))),
        method("hasValue", [optional(A)], Bool).runs(|call| Ok(call.optional(0)?.is_some().into())),
        method("value", [optional(A)], A).runs(|call| {
            call.optional(0)?.as_deref().cloned().ok_or(Failure::error("it takes the value of an empty optional"))
        }),
        method("or", [optional(A), optional(A)], optional(A)).prepared(Preparation::Fallback { unwraps: false }),
        method("orValue", [optional(A), A], A).prepared(Preparation::Fallback { unwraps: true }),
    ];
    overloads.extend(of_items.map(|overload| overload.needs(Need::Feature(Feature::CelOptionalItems))));
    overloads
}

fn is_zero(value: &Value) -> bool {
    const START_OF_YEAR_ONE: i64 = -62_135_596_800;
    match value {
        Value::Null | Value::Bool(false) | Value::Duration(0) => true,
        Value::Timestamp(time) => time.unix() == (START_OF_YEAR_ONE, 0),
        Value::Optional(_) => false,
        _ => value.as_whole() == Some(0) || value.size() == 0,
    }
}

fn item<'a>(call: Arguments<'_, 'a>, index: fn(&List) -> Option<usize>) -> Outcome<Value<'a>> {
    let list = call.list(0)?;
    index(list).map(|index| list.get(index, call.meter)).transpose().map(Value::optional)
}

fn unwrap<'a>(call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let list = call.list(0)?;
    call.meter.allocate_values(list.len())?;
    let present = list.items(call.meter)?.into_iter().filter_map(|item| match item {
        Value::Optional(value) => value.as_deref().cloned().map(Ok),
        _ => Some(Err(Failure::MISMATCH)),
    });
    present.collect::<Outcome<Vec<_>>>().map(Value::from)
}
