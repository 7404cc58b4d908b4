//! Amounts of pods, written as a number or as a percentage.

use super::{Errors, Path};
use crate::model::IntOrString;

impl Errors {
    /// Invalid unless the value is a number that is not negative, or a percentage.
    pub fn amount(&mut self, at: Path, value: &IntOrString) -> bool {
        match value {
            IntOrString::Int(number) => self.not_negative(at, *number),
            IntOrString::String(_) if value.percent().is_some() => true,
            IntOrString::String(text) => {
                self.invalid(at, text, "use a whole number without quotes, or a percentage such as \"25%\"");
                false
            }
        }
    }

    /// The same as `amount`, for a part of a whole: a percentage may not pass 100.
    pub fn portion(&mut self, at: Path, value: &IntOrString) -> bool {
        if value.percent().is_some_and(|percent| percent > 100) {
            self.invalid(at, value, "use a percentage of at most 100");
            return false;
        }
        self.amount(at, value)
    }
}
