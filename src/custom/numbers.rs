//! The limits of a number.

use std::cmp::Ordering;

use super::{Schema, format::Numbers, schema::Limit, values::ValueChecker};
use crate::{
    field::{ErrorType, Path},
    manifest::{Node, Value},
    release::Feature,
};

impl ValueChecker<'_> {
    /// For a whole number, the server drops the fraction of each bound and of `multipleOf`, unless it refuses them.
    pub fn check_number(&mut self, at: Path, schema: &Schema, node: &Node) {
        let numbers = schema.formats.numbers;
        if let Some(numbers) = numbers.filter(|numbers| !numbers.include(&node.value)) {
            self.unplaced_fault(at, format_args!("is out of range; use {}", numbers.name()));
        }
        let ends = [
            ("minimum", schema.minimum, Ordering::Less, "more"),
            ("maximum", schema.maximum, Ordering::Greater, "less"),
        ];
        for (keyword, limit, outside, mend) in ends {
            let Some(Limit { value: limit, is_exclusive }) = limit else { continue };
            let side = match self.operand(at, (keyword, limit), numbers, node) {
                Value::Int(number) => Some(number.cmp(&truncate(limit))),
                Value::Float(number) => number.partial_cmp(&limit),
                _ => None,
            };
            if is_exclusive && side.is_some_and(|side| side == outside || side.is_eq()) {
                self.fault(at, ErrorType::Invalid, Some(node), format_args!("use {mend} than {limit}"));
            } else if side == Some(outside) {
                self.fault(at, ErrorType::Invalid, Some(node), format_args!("use {limit} or {mend}"));
            }
        }
        let Some(factor) = schema.multiple_of else { return };
        let operand = self.operand(at, ("multipleOf", factor), numbers, node);
        let is_multiple = match operand {
            Value::Int(number) => truncate(factor) > 0 && number % truncate(factor) == 0,
            // The server rounds differently for a factor below 1.
            Value::Float(number) if factor < 1.0 => factor > 0.0 && self.is_nearly_whole(1.0 / factor * number),
            Value::Float(number) => self.is_nearly_whole(number / factor),
            _ => true,
        };
        if !is_multiple {
            let odd = match operand {
                _ if factor.fract() == 0.0 => "",
                Value::Int(_) => ", less its fraction for a whole number",
                _ => "; the server divides in binary, and so refuses some true multiples",
            };
            self.fault(at, ErrorType::Invalid, Some(node), format_args!("use a multiple of {factor}{odd}"));
        }
    }

    /// Up to the largest whole number that a double holds exactly. At first the server allowed for rounding only just
    /// above a positive one.
    pub fn is_nearly_whole(&self, number: f64) -> bool {
        const LARGEST: f64 = ((1_u64 << 53) - 1) as f64;
        let is_near = match self.warnings.has(Feature::RoundingBothWays) {
            true => (number - number.round()).abs() < 1e-9 * number.round().abs(),
            false => number > 1.0 && number.fract() < 2e-9 * number,
        };
        number.abs() <= LARGEST && (number.fract() == 0.0 || is_near)
    }

    /// The number as it is held against a keyword. One that does not fit the schema's own type refuses every number.
    fn operand<'n>(
        &mut self,
        at: Path,
        (keyword, limit): (&str, f64),
        numbers: Option<Numbers>,
        node: &Node<'n>,
    ) -> Value<'n> {
        let Some(numbers) = numbers.filter(|numbers| !numbers.include(&Value::number(limit))) else {
            return node.value.clone();
        };
        self.unplaced_fault(
            at,
            format_args!("can take no number until the `{keyword}` in its schema is {}", numbers.name()),
        );
        match node.value {
            Value::Int(number) => Value::Float(number as f64),
            _ => node.value.clone(),
        }
    }
}

impl Numbers {
    fn include(self, value: &Value) -> bool {
        match (self, value) {
            (Self::Int32, Value::Int(number)) => i32::try_from(*number).is_ok(),
            (Self::Float, Value::Float(number)) => (*number as f32).is_finite(),
            (_, value) => matches!(value, Value::Int(_)),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Int32 => "a whole number of 32 bits",
            Self::Int64 => "a whole number of 64 bits",
            Self::Float => "a number that a float of 32 bits can hold",
        }
    }
}

/// As Go converts on x86-64, where a number out of range becomes the least one.
pub(super) fn truncate(number: f64) -> i64 {
    if number >= i64::MAX as f64 { i64::MIN } else { number as i64 }
}
