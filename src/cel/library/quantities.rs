//! The quantity library.

use std::sync::Arc;

use super::{comparisons, prelude::*};
use crate::model::Quantity;

pub const QUANTITY: Type = Type::Opaque("kubernetes.Quantity");

pub struct Amount {
    pub quantity: Quantity,
    /// This goes by the spelling of the quantity, or of the terms of a sum.
    is_integer: bool,
    /// The server cannot compare with the result of `add` or `sub` by `==`.
    pub is_sum: bool,
}

pub fn overloads() -> Vec<Overload> {
    let mut overloads = vec![
        function("isQuantity", [Str], Bool).costs(Cost::Scan).runs(|call| Ok(parse(call.text(0)?).is_some().into())),
        function("quantity", [Str], QUANTITY).costs(Cost::Scan).runs(|call| {
            Ok(Value::Quantity(Arc::new(parse(call.text(0)?).ok_or(Failure::error("a quantity is malformed"))?)))
        }),
        function("sign", [QUANTITY], Int).runs(|call| Ok(Value::Int(call.amount(0)?.quantity.nanos().signum() as i64))),
        method("isInteger", [QUANTITY], Bool).runs(|call| Ok(integer(call.amount(0)?).is_some().into())),
        method("asInteger", [QUANTITY], Int).runs(|call| {
            integer(call.amount(0)?).map(Value::Int).ok_or(Failure::error("a quantity is not written as an integer"))
        }),
        method("asApproximateFloat", [QUANTITY], Double)
            .runs(|call| Ok(Value::Double(call.amount(0)?.quantity.nanos() as f64 / 1e9))),
    ];
    for (name, sign) in [("add", 1), ("sub", -1)] {
        overloads
            .extend([QUANTITY, Int].map(|ty| method(name, [QUANTITY, ty], QUANTITY).runs(move |call| add(call, sign))));
    }
    overloads.extend(comparisons(QUANTITY, |call| Ok(call.amount(0)?.quantity.cmp(&call.amount(1)?.quantity))));
    overloads
}

fn parse(text: &str) -> Option<Amount> {
    Some(Amount { quantity: Quantity::parse(text)?, is_integer: Quantity::is_spelled_as_integer(text), is_sum: false })
}

fn integer(amount: &Amount) -> Option<i64> {
    amount.quantity.units().try_into().ok().filter(|_| amount.is_integer)
}

fn add<'a>(call: Arguments<'_, 'a>, sign: i128) -> Outcome<Value<'a>> {
    let one = call.amount(0)?;
    let other = match call.value(1)? {
        Value::Int(units) => &Amount { quantity: Quantity::from_units(*units), is_integer: true, is_sum: false },
        _ => call.amount(1)?,
    };
    let quantity = &one.quantity + &Quantity::from_nanos(other.quantity.nanos().saturating_mul(sign));
    Ok(Value::Quantity(Arc::new(Amount { quantity, is_integer: one.is_integer && other.is_integer, is_sum: true })))
}
