//! The `match` of a constraint or a mutator.

use super::objects::fits;
use crate::{
    admission::{AdmissionRequest, policy::versions},
    cluster::Resource,
    field::Path::Root,
    manifest::{
        Decoder, FieldValidation, Node,
        dotted::{at, items_at, text_at, texts_at},
    },
    model::{
        Map,
        core_v1::Namespace,
        meta_v1::{LabelSelector, ObjectMeta},
    },
    release::Target,
};

pub const UNKNOWN_LABELS: &str = "it depends on the labels of the Namespace, which the state lacks";

#[derive(Default)]
pub struct MatchCriteria {
    /// Pairs of groups and kinds.
    kinds: Vec<[Vec<String>; 2]>,
    scope: String,
    namespaces: Vec<String>,
    excluded_namespaces: Vec<String>,
    name: String,
    source: String,
    pub label_selector: LabelSelector,
    pub namespace_selector: LabelSelector,
}

/// What is known of an object beside its own metadata.
#[derive(Clone, Copy)]
pub struct Whereabouts<'r> {
    pub resource: Resource<'r>,
    namespace: &'r str,
    /// `None` for a Namespace that the state lacks.
    namespace_labels: Option<&'r Map<String>>,
    /// An expansion has made it.
    is_generated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Selected {
    No,
    /// Unless the Namespace has opted out.
    Perhaps,
    Yes,
}

impl<'r> Whereabouts<'r> {
    pub fn of(request: &AdmissionRequest<'r>, is_generated: bool) -> Self {
        let namespace_labels = request.cluster.find::<Namespace>("", request.namespace).map(|it| &it.metadata.labels);
        let resource = versions::type_of(request, request.resource);
        Self { resource, namespace: request.namespace, namespace_labels, is_generated }
    }

    /// Whether an entry of `applyTo` names its group, version and kind.
    pub fn is_named_by(&self, entry: &Node) -> bool {
        let Resource { group, version, kind, .. } = self.resource;
        let parts = [("kinds", kind), ("groups", group), ("versions", version)];
        parts.into_iter().all(|(key, part)| texts_at(entry, key).any(|named| named == part))
    }
}

impl MatchCriteria {
    pub fn of(object: &Node) -> Self {
        let Some(written) = at(object, "spec.match") else { return Self::default() };
        let texts = |node: &Node, key| texts_at(node, key).map(str::to_owned).collect();
        let selector = |key| {
            let read = |node| Decoder::new(FieldValidation::Ignore, Target::default()).read(node, Root(""));
            written.get(key).map(read).unwrap_or_default()
        };
        Self {
            kinds: items_at(written, "kinds").iter().map(|it| [texts(it, "apiGroups"), texts(it, "kinds")]).collect(),
            scope: text_at(written, "scope").to_owned(),
            namespaces: texts(written, "namespaces"),
            excluded_namespaces: texts(written, "excludedNamespaces"),
            name: text_at(written, "name").to_owned(),
            source: text_at(written, "source").to_owned(),
            label_selector: selector("labelSelector"),
            namespace_selector: selector("namespaceSelector"),
        }
    }

    pub fn selects(&self, place: &Whereabouts, metadata: &ObjectMeta) -> Selected {
        self.selects_by(place, metadata, |key| metadata.labels.get(key).map(String::as_str))
    }

    /// The same, with labels that are no longer those of the metadata.
    pub fn selects_by<'a>(
        &self,
        place: &Whereabouts,
        ObjectMeta { name, generate_name, .. }: &ObjectMeta,
        label: impl Fn(&str) -> Option<&'a str>,
    ) -> Selected {
        let Resource { group, kind, .. } = place.resource;
        let lists = |listed: &[String], value| listed.is_empty() || listed.iter().any(|it| it == "*" || it == value);
        let is_namespace = (group, kind) == ("", "Namespace");
        let namespace = if is_namespace { name } else { place.namespace };
        let is_among = |patterns: &[String]| patterns.iter().any(|pattern| fits(pattern, namespace));
        let is_in_namespaces =
            || (self.namespaces.is_empty() || is_among(&self.namespaces)) && !is_among(&self.excluded_namespaces);
        let is_met = (self.kinds.is_empty()
            || self.kinds.iter().any(|[groups, kinds]| lists(kinds, kind) && lists(groups, group)))
            && self.scope != if place.namespace.is_empty() { "Namespaced" } else { "Cluster" }
            && self.source != if place.is_generated { "Original" } else { "Generated" }
            && (namespace.is_empty() || is_in_namespaces())
            && (self.name.is_empty()
                || fits(&self.name, name)
                || self.name.ends_with('*') && fits(&self.name, generate_name))
            && self.label_selector.selects_by(&label);
        let (selector, name_label) = (&self.namespace_selector, Namespace::NAME_LABEL);
        let is_selected = is_met
            && match place.namespace_labels {
                _ if is_namespace => selector.selects_by(&label),
                _ if namespace.is_empty() => true,
                Some(labels) => selector.selects(labels),
                // An unknown Namespace opts in to nothing, but it may have opted out.
                None if !selector.selects_by(|key| (key == name_label).then_some(namespace)) => false,
                None if selector.match_expressions.iter().any(|it| it.key != name_label) => return Selected::Perhaps,
                None => true,
            };
        if is_selected { Selected::Yes } else { Selected::No }
    }
}
