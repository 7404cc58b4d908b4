//! Small checks of one shape: path, value, then bounds. Those that return a `bool` tell whether the value passed.

use std::hash::Hash;

use super::{Choices, DidYouMean, Errors, Format, Path, Seen, changed_field};
use crate::model::{Given, Map, Viewed};

impl Errors {
    /// Required when the text is empty.
    pub fn present(&mut self, at: Path, value: &str) -> bool {
        if value.is_empty() {
            self.required(at, "is missing or empty; give it a value");
        }
        !value.is_empty()
    }

    /// Required when the list is empty.
    pub fn not_empty<T>(&mut self, at: Path, list: &[T]) -> bool {
        if list.is_empty() {
            self.required(at, "is missing or empty; list at least one item");
        }
        !list.is_empty()
    }

    /// Required when the list is empty, and Invalid when `*` is not alone in it.
    pub fn names_or_wildcard(&mut self, at: Path, list: &[String]) {
        if self.not_empty(at, list) && list.len() > 1 && list.iter().any(|item| item == "*") {
            self.invalid(at, list, "\"*\" covers everything; list nothing beside it");
        }
    }

    /// Invalid unless the text has the format. No format but a label's value takes empty text.
    pub fn format(&mut self, at: Path, value: &str, format: &Format) -> bool {
        let accepted = format.accepts(value);
        if !accepted {
            self.of_value(|e| e.invalid(at, value, format.explain(value)));
        }
        accepted
    }

    /// Required when the text is empty, and otherwise Invalid unless it has the format.
    pub fn required_format(&mut self, at: Path, value: &str, format: &Format) -> bool {
        self.present(at, value) && self.format(at, value, format)
    }

    /// Invalid unless the text is empty or has the format.
    pub fn optional_format(&mut self, at: Path, value: &str, format: &Format) -> bool {
        value.is_empty() || self.format(at, value, format)
    }

    /// NotSupported unless the text is a choice.
    pub fn one_of(&mut self, at: Path, value: &str, choices: &[&str]) -> bool {
        let accepted = choices.contains(&value);
        if !accepted {
            self.of_value(|e| e.not_supported(at, value, choices));
        }
        accepted
    }

    /// The same as `one_of`, where the server says Invalid.
    pub fn among(&mut self, at: Path, value: &str, choices: &[&str]) -> bool {
        let accepted = choices.contains(&value);
        if !accepted {
            self.of_value(|e| {
                e.invalid(at, value, format_args!("use {}{}", Choices(choices), DidYouMean(value, choices)))
            });
        }
        accepted
    }

    /// Required when the text is empty, and otherwise NotSupported unless it is a choice.
    pub fn required_one_of(&mut self, at: Path, value: &str, choices: &[&str]) -> bool {
        if value.is_empty() {
            self.required(at, format_args!("is missing; use {}", Choices(choices)));
        }
        !value.is_empty() && self.one_of(at, value, choices)
    }

    /// Invalid outside `min..=max`. Like the other checks of numbers, it passes one that is unset.
    pub fn between(&mut self, at: Path, value: impl Number, min: i64, max: i64) -> bool {
        let Some(value) = value.get().filter(|value| !(min..=max).contains(value)) else { return true };
        self.of_value(|e| e.invalid(at, value, format_args!("use a number from {min} to {max}")));
        false
    }

    pub fn at_least(&mut self, at: Path, value: impl Number, min: i64) -> bool {
        let Some(value) = value.get().filter(|value| *value < min) else { return true };
        self.of_value(|e| e.invalid(at, value, format_args!("use {min} or more")));
        false
    }

    pub fn not_negative(&mut self, at: Path, value: impl Number) -> bool {
        self.at_least(at, value, 0)
    }

    pub fn port(&mut self, at: Path, value: impl Number) -> bool {
        self.between(at, value, 1, 65535)
    }

    /// TooLong above `max` bytes.
    pub fn max_bytes(&mut self, at: Path, value: &str, max: usize) -> bool {
        if value.len() > max {
            self.of_value(|e| e.too_long(at, value.len(), max));
        }
        value.len() <= max
    }

    /// TooMany above `max` items.
    pub fn at_most<T>(&mut self, at: Path, list: &[T], max: usize) -> bool {
        if list.len() > max {
            self.of_value(|e| e.too_many(at, list.len(), max));
        }
        list.len() <= max
    }

    /// Duplicate when the key was seen before.
    pub fn unique<K: Eq + Hash + Viewed + Copy>(&mut self, at: Path, key: K, seen: &mut Seen<K>) -> bool {
        let is_new = seen.insert(key);
        if !is_new {
            self.duplicate(at, key);
        }
        is_new
    }

    /// Invalid when the value changed. The detail names the innermost field that did.
    pub fn immutable<T: PartialEq + Viewed>(&mut self, at: Path, new: &T, old: &T) -> bool {
        self.immutable_within(at, at, new, old)
    }

    /// The same as `immutable`, where the server reports a change of `part` at `at`.
    pub fn immutable_within<T: PartialEq + Viewed>(&mut self, at: Path, part: Path, new: &T, old: &T) -> bool {
        let same = new == old;
        if !same {
            let changed = changed_field(part, new, old);
            self.about(changed.at(), |e| e.invalid(at, new, format_args!("{changed} {IMMUTABLE}")));
        }
        same
    }

    /// The same as `immutable`, where the server says Forbidden.
    pub fn frozen<T: PartialEq + Viewed>(&mut self, at: Path, new: &T, old: &T) -> bool {
        self.frozen_within(at, at, new, old)
    }

    /// Goes with `frozen`, where the server compares a map with the stored one without regard to their meaning.
    pub fn frozen_unset<T>(&mut self, at: Path, new: &Given<Map<T>>, old: &Map<T>) {
        if new.given && new.is_empty() && old.is_empty() {
            self.forbidden(at, "the server stores no empty map, and takes {} for a change; leave it out");
        }
    }

    /// The same as `frozen`, where the server reports a change of `part` at `at`.
    pub fn frozen_within<T: PartialEq + Viewed>(&mut self, at: Path, part: Path, new: &T, old: &T) -> bool {
        let same = new == old;
        if !same {
            let changed = changed_field(part, new, old);
            self.about(changed.at(), |e| e.forbidden(at, format_args!("{changed} {IMMUTABLE}")));
        }
        same
    }
}

const IMMUTABLE: &str = "cannot change once the object exists; keep the old value, or delete and recreate the object";

/// A whole number of any width, which may be unset.
pub trait Number {
    fn get(self) -> Option<i64>;
}

impl Number for i32 {
    fn get(self) -> Option<i64> {
        Some(self.into())
    }
}

impl Number for i64 {
    fn get(self) -> Option<i64> {
        Some(self)
    }
}

impl<T: Number> Number for Option<T> {
    fn get(self) -> Option<i64> {
        self?.get()
    }
}
