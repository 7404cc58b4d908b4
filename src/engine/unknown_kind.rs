//! What to say about an object whose kind the chosen release lacks.

use super::{ObjectReference, Release, input::Form, registry::Registry};
use crate::field::{ErrorType, Errors, Path::Root, nearest};

pub(super) struct Lookup<'a> {
    pub registry: &'a Registry,
    pub release: Release,
}

impl Lookup<'_> {
    /// Adds the error, unless the kind is plainly unknown and `may_skip` is set.
    pub fn explain(&self, e: &mut Errors, object: &ObjectReference, form: &Form, may_skip: bool) {
        let ObjectReference { api_version, kind, .. } = object;
        if api_version.is_empty() {
            e.required(Root("apiVersion"), "give the object's API version, such as \"v1\" or \"apps/v1\"");
        }
        if kind.is_empty() {
            e.required(Root("kind"), "give the object's kind, such as \"Deployment\"");
        }
        if !e.is_empty() {
            return;
        }
        let mut refuse = |field, value: &String, why: &dyn std::fmt::Display| {
            e.add(Root(field), ErrorType::NotSupported, Some(value), why);
        };
        let current = self.registry.of_kind(kind).find(|entry| entry.is_in(self.release));
        if let Form::Typed(member) = form
            && self.registry.find(self.release, api_version, kind).is_some()
        {
            refuse("kind", kind, &format_args!("this apiVersion and kind do not belong in the member {member}"));
        } else if let Some(other) = self.registry.of_kind(kind).find(|entry| entry.info.api_version == *api_version) {
            let why = format_args!("choose Kubernetes version {} to have it judged", other.info.release);
            refuse("apiVersion", api_version, &why);
        } else if may_skip {
        } else if let Some(current) = current {
            refuse("apiVersion", api_version, &format_args!("use {:?} for a {kind}", current.info.api_version));
        } else if let Some(meant) = nearest(kind, self.registry.entries().map(|entry| entry.info.kind.as_str())) {
            refuse("kind", kind, &format_args!("there is no such kind; did you mean {meant:?}?"));
        } else {
            refuse("kind", kind, &"there is no such kind; for a custom resource, pass its definition with --crds");
        }
    }
}
