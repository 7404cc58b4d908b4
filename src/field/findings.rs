//! All that is found out about one object.

use super::{Errors, Refusal, Warnings, sink::name_rule};
use crate::release::Target;

pub struct Findings {
    pub errors: Errors,
    pub warnings: Warnings,
    pub notes: Vec<Note>,
}

/// Something that a verdict leaves out. A summary says each once, however many objects have it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub text: String,
    /// What was left out may change the object, as a mutating webhook does.
    pub may_mutate: bool,
}

impl<T: Into<String>> From<T> for Note {
    fn from(text: T) -> Self {
        Self { text: text.into(), may_mutate: false }
    }
}

impl Findings {
    pub fn new(target: Target) -> Self {
        Self { errors: Errors::new(target), warnings: Warnings::new(target), notes: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.errors.is_empty() && self.warnings.is_empty()
    }

    /// Runs a step of an admission plugin. Its findings name it, and its errors are this sort of refusal unless they
    /// say otherwise.
    pub fn by_plugin(&mut self, plugin: &'static str, refusal: Refusal, step: impl FnOnce(&mut Self)) {
        let (errors, warnings) = (self.errors.kept().len(), self.warnings.kept().len());
        step(self);
        self.errors.attribute(errors, plugin, refusal);
        let added = self.warnings.kept_mut().iter_mut().skip(warnings);
        added.filter(|warning| warning.plugin.is_empty()).for_each(|warning| warning.plugin = plugin);
    }

    /// Runs one policy or check, whose findings name it.
    pub fn by_rule(&mut self, rule: &str, check: impl FnOnce(&mut Self)) {
        let (errors, warnings) = (self.errors.kept().len(), self.warnings.kept().len());
        check(self);
        let of_errors = self.errors.kept_mut().iter_mut().skip(errors).map(|error| &mut error.rule);
        let of_warnings = self.warnings.kept_mut().iter_mut().skip(warnings).map(|warning| &mut warning.rule);
        of_errors.chain(of_warnings).for_each(|name| name_rule(name, rule));
    }

    /// Runs some steps, and tells whether they found no error.
    pub fn passes(&mut self, steps: impl FnOnce(&mut Self)) -> bool {
        let earlier = self.errors.count();
        steps(self);
        self.errors.count() == earlier
    }
}
