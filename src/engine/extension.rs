//! What a call brings to the engine beside its objects: definitions of kinds, and state.

use super::{
    definitions::{self, Definition, gatekeeper, stored},
    discovery::Discovery,
    document::Source,
    error::RequestError,
    plan::Allowance,
    registry::Entry,
    setup::Engine,
    state,
};
use crate::{
    cluster::{Resource, Store},
    manifest::{FieldValidation, Node},
    release::Target,
};

impl Definition {
    /// One that is yet to be created counts only if it is valid.
    pub fn of_input(object: &Node, field_validation: FieldValidation, target: Target) -> Option<Self> {
        match gatekeeper::definition_of(object) {
            Some(json) => definitions::compile(&Node::from(&json), FieldValidation::Ignore, target).ok(),
            None => definitions::compile(object, field_validation, target).ok(),
        }
    }

    /// One that a cluster holds is not judged. The error is a detail.
    pub fn of_state(object: &Node, target: Target) -> Result<Self, String> {
        if object.text_of("kind") == definitions::KIND {
            return stored::compiled(object, target);
        }
        // A cluster can hold a template of which Gatekeeper has made nothing.
        let made = gatekeeper::definition_of(object).and_then(|json| stored::compiled(&Node::from(&json), target).ok());
        Ok(made.unwrap_or(Self { entries: Vec::new(), bytes: 0 }))
    }

    /// The same, with schemas that are compiled once an object needs them.
    #[cfg(feature = "cli")]
    pub fn lazy(object: &Node) -> Option<Self> {
        let entries = match gatekeeper::definition_of(object) {
            Some(json) => stored::entries(json.to_string().into()),
            None => stored::entries_of(object),
        };
        entries.ok().map(|entries| Self { entries, bytes: 0 })
    }
}

impl Engine {
    /// This engine with more custom kinds, and without those of the `deleted` groups and names. `None` if that changes
    /// nothing. Of two definitions of one kind the later holds.
    pub(crate) fn extended(&self, definitions: Vec<Definition>, deleted: &[(&str, &str)]) -> Option<Self> {
        let is_barred = |entry: &Entry| {
            let Resource { api_version, group, kind, .. } = entry.resource();
            let is_defined = || self.registry.named(group, kind).next().is_some();
            self.is_state_fixed && (is_defined() || self.catalog.entry(&self.registry, api_version, kind).is_some())
        };
        let kinds = definitions.into_iter().map(|definition| definition.entries);
        let kinds: Vec<_> = kinds.filter(|versions| !versions.iter().any(is_barred)).collect();
        match if self.is_state_fixed { &[] } else { deleted } {
            [] => (!kinds.is_empty()).then(|| self.with_registry(self.registry.with_custom(kinds))),
            deleted => Some(self.with_registry(self.registry.with_custom(kinds).without_custom(deleted))),
        }
    }

    /// Reads what a call says that the cluster holds.
    pub(crate) fn read_stated(
        &self,
        discovery: &Discovery,
        sources: &[Source],
        allowance: &Allowance,
    ) -> Result<Store<'static>, RequestError> {
        let mut store = Store::default();
        for source in sources {
            state::read(discovery, (source, self.limits), &mut store, |object| {
                if !object.is_name_only() {
                    allowance.admit_document()?;
                }
                allowance.hold(size_of_val(&object) + object.tree().weight())?;
                Ok::<_, RequestError>(object.brought_by_request(""))
            })?;
        }
        Ok(store)
    }
}
