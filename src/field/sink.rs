//! Where errors and warnings are collected, up to a limit.

use std::fmt::Display;

use super::{Choices, DidYouMean, ErrorType, FieldError, Path, Refusal, Warning, wording::cut_short};
use crate::{
    model::{View, Viewed},
    release::{Feature, Target},
};

const MAX_FINDINGS: usize = 100;
const MAX_VALUE_BYTES: usize = 256;
/// For paths and details, which can hold a key of any length.
const MAX_TEXT_BYTES: usize = 2048;

/// The errors of one object. Saying the same thing twice keeps it once.
pub struct Errors {
    target: Target,
    kept: Vec<FieldError>,
    omitted: usize,
    reported: usize,
}

impl Errors {
    pub fn new(target: Target) -> Self {
        Self { target, kept: Vec::new(), omitted: 0, reported: 0 }
    }

    pub fn target(&self) -> Target {
        self.target
    }

    /// Whether the cluster that the object is judged for has this feature.
    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.target.has(feature)
    }

    /// An empty sink for the same target.
    pub fn scratch(&self) -> Self {
        Self::new(self.target)
    }

    pub fn required(&mut self, at: Path, why: impl Display) {
        self.add(at, ErrorType::Required, None, &why);
    }

    pub fn forbidden(&mut self, at: Path, why: impl Display) {
        self.add(at, ErrorType::Forbidden, None, &why);
    }

    pub fn invalid(&mut self, at: Path, value: impl Viewed, why: impl Display) {
        self.add(at, ErrorType::Invalid, Some(&value), &why);
    }

    pub fn type_invalid(&mut self, at: Path, value: impl Viewed, why: impl Display) {
        self.add(at, ErrorType::TypeInvalid, Some(&value), &why);
    }

    pub fn not_found(&mut self, at: Path, value: impl Viewed, why: impl Display) {
        self.add(at, ErrorType::NotFound, Some(&value), &why);
    }

    pub fn duplicate(&mut self, at: Path, value: impl Viewed) {
        self.add(at, ErrorType::Duplicate, Some(&value), &"an earlier entry already has this; change or remove one");
    }

    pub fn not_supported(&mut self, at: Path, value: &str, choices: &[&str]) {
        let why = format_args!("use {}{}", Choices(choices), DidYouMean(value, choices));
        self.add(at, ErrorType::NotSupported, Some(&value), &why);
    }

    pub fn too_long(&mut self, at: Path, len: usize, max: usize) {
        self.add(at, ErrorType::TooLong, None, &format_args!("is {len} bytes long; shorten it to {max} or fewer"));
    }

    pub fn too_many(&mut self, at: Path, len: usize, max: usize) {
        self.add(at, ErrorType::TooMany, None, &format_args!("has {len} items; keep {max} or fewer"));
    }

    /// The general form, for an error whose type has no method with the wording wanted.
    #[cold]
    pub fn add(&mut self, at: Path, error_type: ErrorType, value: Option<&dyn Viewed>, why: &dyn Display) {
        self.reported += 1;
        if self.kept.len() == MAX_FINDINGS {
            self.omitted += 1;
            return;
        }
        self.keep(FieldError {
            field: cut_short(&at, MAX_TEXT_BYTES),
            path: at.into(),
            bad_value: value.map_or_else(String::new, quoted),
            ..FieldError::new(error_type, cut_short(why, MAX_TEXT_BYTES), None)
        });
    }

    /// Runs some checks whose errors the server answers in this way.
    pub fn refusing(&mut self, refusal: Refusal, checks: impl FnOnce(&mut Self)) {
        let earlier = self.kept.len();
        checks(self);
        self.attribute(earlier, "", refusal);
    }

    /// Runs the checks of one policy or quota, whose errors name it.
    pub fn by_rule(&mut self, rule: &str, checks: impl FnOnce(&mut Self)) {
        let earlier = self.kept.len();
        checks(self);
        self.kept.iter_mut().skip(earlier).for_each(|error| name_rule(&mut error.rule, rule));
    }

    /// Runs a report whose field, as the server spells it, is not the very value. That one is `at`.
    pub fn about(&mut self, at: Path, report: impl FnOnce(&mut Self)) {
        let earlier = self.kept.len();
        report(self);
        self.kept.iter_mut().skip(earlier).for_each(|error| error.path = at.into());
    }

    /// Runs a report of a value that is wrong whatever else the object holds.
    pub fn of_value(&mut self, report: impl FnOnce(&mut Self)) {
        let earlier = self.kept.len();
        report(self);
        self.kept.iter_mut().skip(earlier).for_each(|error| error.is_of_value = true);
    }

    /// Gives the errors after the `earlier` ones a plugin and a refusal, where they have none.
    pub(super) fn attribute(&mut self, earlier: usize, plugin: &'static str, refusal: Refusal) {
        for error in self.kept.iter_mut().skip(earlier) {
            error.refusal.get_or_insert(refusal);
            if error.plugin.is_empty() {
                error.plugin = plugin;
            }
        }
    }

    /// To reword errors once their cause is known.
    pub fn kept_mut(&mut self) -> &mut [FieldError] {
        &mut self.kept
    }

    /// How the server answers the first error.
    pub fn refusal(&self) -> Option<Refusal> {
        self.kept.first().map(|error| error.refusal.unwrap_or_default())
    }

    /// Adds an error that was made elsewhere.
    pub fn push(&mut self, error: FieldError) {
        self.reported += 1;
        self.keep(error);
    }

    fn keep(&mut self, error: FieldError) {
        // An earlier error may have been given its plugin and its rule since.
        let is_same = |kept: &FieldError| {
            (&kept.field, kept.error_type, &kept.bad_value, &kept.detail)
                == (&error.field, error.error_type, &error.bad_value, &error.detail)
        };
        if self.kept.len() == MAX_FINDINGS {
            self.omitted += 1;
        } else if !self.kept.iter().any(is_same) {
            self.kept.push(error);
        }
    }

    /// Runs some checks, and tells whether they found nothing.
    pub fn passes(&mut self, checks: impl FnOnce(&mut Self)) -> bool {
        let before = self.reported;
        checks(self);
        self.reported == before
    }

    /// The same as `passes`, with no sink at hand. Only for checks that ask for no feature.
    pub fn passes_in_any_release(checks: impl FnOnce(&mut Self)) -> bool {
        Self::new(Target::default()).passes(checks)
    }

    /// Takes over the errors of a sink that some checks ran into on their own.
    pub fn append(&mut self, other: Self) {
        self.reported += other.reported;
        self.omitted += other.omitted;
        other.kept.into_iter().for_each(|error| self.keep(error));
    }

    /// Whether an error of one of these types was kept.
    pub fn has_any(&self, types: &[ErrorType]) -> bool {
        self.kept.iter().any(|error| types.contains(&error.error_type))
    }

    /// Of all that were reported, kept or not.
    pub fn count(&self) -> usize {
        self.reported
    }

    pub fn is_empty(&self) -> bool {
        self.reported == 0
    }

    pub fn kept(&self) -> &[FieldError] {
        &self.kept
    }

    /// Those past the limit cannot be asked about, and go too.
    pub fn retain(&mut self, counts: impl FnMut(&FieldError) -> bool) {
        self.kept.retain(counts);
        (self.reported, self.omitted) = (self.kept.len(), 0);
    }

    /// The errors that were kept, and the count of the rest.
    pub fn finish(self) -> (Vec<FieldError>, usize) {
        (self.kept, self.omitted)
    }
}

/// The innermost rule holds. A name comes from a user's object, and so may be of any length.
pub(super) fn name_rule(name: &mut String, rule: &str) {
    if name.is_empty() {
        *name = cut_short(&rule, MAX_VALUE_BYTES);
    }
}

/// A map or a list is never quoted: a Secret may be anywhere in it.
fn quoted(value: &dyn Viewed) -> String {
    match value.view() {
        View::List(_) | View::Map(_) | View::Record(_) => String::new(),
        scalar => cut_short(&scalar.to_json(), MAX_VALUE_BYTES),
    }
}

/// The warnings of one object.
pub struct Warnings {
    target: Target,
    kept: Vec<Warning>,
}

impl Warnings {
    pub fn new(target: Target) -> Self {
        Self { target, kept: Vec::new() }
    }

    pub fn target(&self) -> Target {
        self.target
    }

    /// Whether the cluster that the object is judged for has this feature.
    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.target.has(feature)
    }

    /// An empty sink for the same target.
    pub fn scratch(&self) -> Self {
        Self::new(self.target)
    }

    /// `code` is part of the API: lower-case words joined by `-`, never changed, and listed in the docs.
    pub fn add(&mut self, at: Path, code: &'static str, why: impl Display) {
        self.add_dyn(at, code, &why);
    }

    #[cold]
    fn add_dyn(&mut self, at: Path, code: &'static str, why: &dyn Display) {
        if self.kept.len() < MAX_FINDINGS {
            let (field, detail) = (cut_short(&at, MAX_TEXT_BYTES), cut_short(why, MAX_TEXT_BYTES));
            self.kept.push(Warning { field, path: at.into(), ..Warning::new(code, detail, None) });
        }
    }

    /// Runs some checks whose warnings keep a Pod from starting, if there `is_pod`.
    pub fn stopping_pod(&mut self, is_pod: bool, checks: impl FnOnce(&mut Self)) {
        let earlier = self.kept.len();
        checks(self);
        self.kept.iter_mut().skip(earlier).for_each(|warning| warning.stops_pod = is_pod);
    }

    /// Adds a warning that was made elsewhere.
    pub fn push(&mut self, warning: Warning) {
        if self.kept.len() < MAX_FINDINGS {
            self.kept.push(warning);
        }
    }

    pub fn kept(&self) -> &[Warning] {
        &self.kept
    }

    pub(super) fn kept_mut(&mut self) -> &mut [Warning] {
        &mut self.kept
    }

    /// Takes over the warnings of another sink.
    pub fn append(&mut self, other: Self) {
        self.kept.extend(other.kept);
        self.kept.truncate(MAX_FINDINGS);
    }

    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    pub fn retain(&mut self, counts: impl FnMut(&Warning) -> bool) {
        self.kept.retain(counts);
    }

    pub fn finish(self) -> Vec<Warning> {
        self.kept
    }
}
