//! The arguments of a template function, checked or converted as Go and Sprig do.

use regex::Regex;

use super::super::{
    error::{SetError, refused, unsupported},
    value::{GoValue, Parameters},
};

/// The most that one call may produce, for the functions whose result can be far larger than their arguments.
const LARGEST_RESULT: usize = 4 << 20;

/// Their count has been checked against the function's.
#[derive(Clone, Copy)]
pub struct TemplateArguments<'a>(pub &'a [GoValue]);

impl<'a> TemplateArguments<'a> {
    pub fn value(self, at: usize) -> &'a GoValue {
        self.0.get(at).unwrap_or(&GoValue::Nil)
    }

    pub fn last(self) -> &'a GoValue {
        self.0.last().unwrap_or(&GoValue::Nil)
    }

    pub fn mismatch<T>(self, at: usize, wanted: &str) -> Result<T, SetError> {
        refused(format!("argument {} must be {wanted}, and is {}", at + 1, self.value(at).describe()))
    }

    pub fn present(self, at: usize) -> Result<&'a GoValue, SetError> {
        if *self.value(at) == GoValue::Nil { self.mismatch(at, "present") } else { Ok(self.value(at)) }
    }

    pub fn text(self, at: usize) -> Result<&'a str, SetError> {
        if let GoValue::String(text) = self.value(at) { Ok(text) } else { self.mismatch(at, "a string") }
    }

    pub fn int(self, at: usize) -> Result<i64, SetError> {
        if let GoValue::Int(number) = self.value(at) { Ok(*number) } else { self.mismatch(at, "an integer") }
    }

    pub fn count(self, at: usize) -> Result<usize, SetError> {
        usize::try_from(self.int(at)?).or_else(|_| self.mismatch(at, "zero or more"))
    }

    pub fn flag(self, at: usize) -> Result<bool, SetError> {
        if let GoValue::Bool(value) = self.value(at) { Ok(*value) } else { self.mismatch(at, "a boolean") }
    }

    pub fn list(self, at: usize) -> Result<&'a [GoValue], SetError> {
        if let GoValue::List(items) = self.value(at) { Ok(items) } else { self.mismatch(at, "a list") }
    }

    /// A missing value is an empty map. A map of strings is of another type, which Sprig does not take.
    pub fn map(self, at: usize) -> Result<&'a Parameters, SetError> {
        match self.value(at) {
            GoValue::Map(map) => Ok(map),
            GoValue::Nil => Ok(const { &Parameters::new() }),
            _ => self.mismatch(at, "a map of any values"),
        }
    }

    pub fn regex(self, at: usize) -> Result<Regex, SetError> {
        Regex::new(self.text(at)?).or_else(|_| unsupported("the regular expression cannot be read"))
    }

    /// Every argument as an integer, which is 0 for what is no number.
    pub fn numbers(self) -> impl Iterator<Item = i64> {
        self.0.iter().map(|value| match value {
            GoValue::Int(number) => *number,
            GoValue::Float(number) => *number as i64,
            GoValue::Bool(value) => i64::from(*value),
            GoValue::String(text) => {
                let whole = text.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|digit| digit == b'0'));
                let digits = whole.map_or(&**text, |(digits, _)| digits);
                i64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).unwrap_or(0)
            }
            _ => 0,
        })
    }

    /// Every argument that is not missing, as text.
    pub fn texts(self) -> impl Iterator<Item = String> {
        self.0.iter().filter(|value| **value != GoValue::Nil).map(GoValue::to_string)
    }
}

/// To be called before `count` pieces of `bytes` each are allocated.
pub fn check_size(count: usize, bytes: usize) -> Result<(), SetError> {
    match count.saturating_mul(bytes) > LARGEST_RESULT {
        true => unsupported(&format!("the result is larger than {} MiB", LARGEST_RESULT >> 20)),
        false => Ok(()),
    }
}
