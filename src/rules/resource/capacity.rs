//! The amounts of a shared device's capacity that a claim may ask for.

use super::devices;
use crate::{
    model::resource_v1::{CapacityRequestPolicy, CapacityRequestPolicyRange, DeviceCapacity},
    rules::prelude::*,
};

const MAX_VALID_VALUES: usize = 10;
/// In billionths.
const UNIT: i128 = 1_000_000_000;

pub fn policy(e: &mut Errors, at: Path, capacity: &DeviceCapacity, is_shared: bool) {
    let Some(CapacityRequestPolicy { default, valid_values, valid_range }) = capacity.request_policy.as_deref() else {
        return;
    };
    let (at, whole) = (at.field("requestPolicy"), &capacity.value);
    match (default, valid_values.as_slice(), valid_range) {
        _ if !is_shared => {
            e.forbidden(at, "applies only to a shared device; set allowMultipleAllocations, or remove it")
        }
        (_, [], None) => {}
        (_, [_, ..], Some(_)) => e.forbidden(at, "use validValues or validRange, not both"),
        (None, ..) => e.required(at.field("default"), "give the amount for a claim that names none"),
        (Some(default), _, None) => values(e, at.field("validValues"), valid_values, default, whole),
        (Some(default), _, Some(bounds)) => range(e, at.field("validRange"), bounds, default, whole),
    }
}

fn values(e: &mut Errors, list: Path, values: &[Quantity], default: &Quantity, whole: &Quantity) {
    for ((at, value), _) in list.each(values).skip(1).zip(values).filter(|((_, value), before)| value < before) {
        e.invalid(at, value, "list the values in ascending order");
    }
    let (values, mut seen) = (devices::within(e, list, values, MAX_VALID_VALUES), Seen::default());
    for (at, value) in list.each(values) {
        fits(e, at, value, whole);
        // Without the gate the server rounds each up to a whole number first.
        if !seen.insert(if e.has(Feature::DRAFractionalCapacityRange) { value.nanos() } else { value.units() }) {
            e.duplicate(at, value);
        }
    }
    if !values.contains(default) {
        e.invalid(list, default, format_args!("list up to {MAX_VALID_VALUES} values, with the default among them"));
    }
}

fn range(e: &mut Errors, at: Path, range: &CapacityRequestPolicyRange, default: &Quantity, whole: &Quantity) {
    let CapacityRequestPolicyRange { min, max, step } = range;
    let Some(min) = min else { return e.required(at.field("min"), "give the least that a claim may ask for") };
    let has_newer_rules = e.has(Feature::CapacityRangeRules);
    let beside = |bound| at.field(if has_newer_rules { "default" } else { bound });
    fits(e, at.field("min"), min, whole);
    if default < min {
        e.invalid(beside("min"), default, format_args!("use a default of at least min, which is {min}"));
    }
    if let Some(max) = max {
        fits(e, at.field("max"), max, whole);
        if max < min {
            e.invalid(at.field("max"), max, format_args!("use at least min, which is {min}"));
        }
        if default > max {
            e.invalid(beside("max"), default, format_args!("use a default of at most max, which is {max}"));
        }
    }
    let marks = [("min", Some(min)), ("default", Some(default)), ("max", max.as_ref())];
    let parts = || marks.into_iter().chain([("step", step.as_ref())]).filter_map(|(field, it)| Some((field, it?)));
    // A range with a fraction anywhere is counted in thousandths.
    let has_fraction = e.has(Feature::DRAFractionalCapacityRange) && parts().any(|(_, it)| it.nanos() % UNIT != 0);
    if has_fraction && !e.passes(|e| parts().for_each(|(field, amount)| in_thousandths(e, at.field(field), amount))) {
        return;
    }
    let (at_step, Some(step)) = (at.field("step"), step) else { return };
    // An older server fails on a step of 0, and takes a negative one.
    if step.units() == 0 || (has_newer_rules && step.is_negative()) {
        return e.invalid(at_step, step, "use more than 0");
    }
    if min.nanos().saturating_add(step.nanos()) > whole.nanos() {
        e.invalid(at_step, step, format_args!("one step from min passes the capacity of {whole}; use a smaller one"));
    }
    if has_newer_rules
        && !has_fraction
        && !e.passes(|e| parts().for_each(|(field, it)| countable(e, at.field(field), it)))
    {
        return;
    }
    let count = if has_fraction { Quantity::millis } else { Quantity::units };
    for amount in [default].into_iter().chain(max) {
        if count(amount).saturating_sub(count(min)).checked_rem(count(step)).is_some_and(|rest| rest != 0) {
            e.invalid(at_step, step, format_args!("no number of steps leads from min to {amount}; change one of them"));
        }
    }
}

fn in_thousandths(e: &mut Errors, at: Path, amount: &Quantity) {
    if amount.nanos() % (UNIT / 1000) != 0 || i64::try_from(amount.millis()).is_err() {
        e.invalid(
            at,
            amount,
            "a range with fractions counts thousandths in 64 bits; use three decimals at most, and less than 9P",
        );
    }
}

fn countable(e: &mut Errors, at: Path, amount: &Quantity) {
    if amount.is_negative() || amount.units() > i128::from(i64::MAX) {
        e.invalid(at, amount, format_args!("use an amount from 0 to {}", i64::MAX));
    }
}

fn fits(e: &mut Errors, at: Path, amount: &Quantity, whole: &Quantity) {
    if amount > whole {
        e.invalid(at, amount, format_args!("use at most the capacity, which is {whole}"));
    }
}
