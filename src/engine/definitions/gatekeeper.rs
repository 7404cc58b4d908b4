//! Gatekeeper's kinds: a ConstraintTemplate defines that of its constraints, and its own are known without definitions.

use std::sync::LazyLock;

use super::stored;
use crate::{
    admission::gatekeeper::{self, TEMPLATE},
    engine::registry::{Entry, Registry},
    manifest::Node,
    model::{Json, group_of},
};

static OWN_KINDS: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let definitions = gatekeeper::own_definitions().into_iter();
    definitions.filter_map(|json| stored::entries(json.to_string().into()).ok()).flatten().collect()
});

/// The definition that Gatekeeper makes of an object, if that is a template.
pub fn definition_of(object: &Node) -> Option<Json> {
    let is_template = (group_of(object.text_of("apiVersion")), object.text_of("kind")) == TEMPLATE;
    is_template.then(|| gatekeeper::constraint_definition(object))?
}

/// An entry for one of Gatekeeper's own kinds, of which the registry knows no version.
pub(in crate::engine) fn own_entry(registry: &Registry, api_version: &str, kind: &str) -> Option<Entry> {
    let group = Some(group_of(api_version)).filter(|group| group.ends_with(".gatekeeper.sh"))?;
    let entry = OWN_KINDS.iter().find(|entry| entry.info.api_version == api_version && entry.info.kind == kind)?;
    registry.named(group, kind).next().is_none().then(|| entry.clone())
}
