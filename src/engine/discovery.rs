//! The kinds that one release of one cluster serves, and what an object is called among them.

use super::{
    definitions::Catalog,
    document::{Document, Form, name_and_namespace, or},
    registry::{CUSTOM, Entry, Registry},
    validator::Reading,
    verdict::ObjectReference,
};
use crate::{
    admission::{AdmissionRequest, User},
    budget::WorkBudget,
    cluster::{ClusterState, KindLookup, Layers, ObjectKey, Resource, Store, is_kyverno_kind_namespaced},
    field::Findings,
    manifest::{FieldValidation, Node},
    model::group_of,
    release::Target,
    rules::{Context, Subresource},
};

/// Longer than any valid name, kind or version, and short enough to repeat in an answer.
const MAX_IDENTITY_BYTES: usize = 512;

#[derive(Clone, Copy)]
pub struct Discovery<'a> {
    pub(super) registry: &'a Registry,
    pub(super) catalog: &'a Catalog,
    pub target: Target,
    /// For objects that name none. Empty unless the caller has given one.
    pub(super) namespace: &'a str,
}

impl<'a> Discovery<'a> {
    pub fn default_namespace(&self) -> &'a str {
        or(self.namespace, "default")
    }

    /// `None` for an unknown kind.
    pub fn is_namespaced(&self, group: &str, kind: &str) -> Option<bool> {
        self.registry.named(group, kind).next().map(|entry| entry.info.namespaced)
    }

    /// Whether kubectl would take a list of this apiVersion apart. A plain `List` has no `item_kind`.
    pub fn serves_list(&self, api_version: &str, item_kind: &str) -> bool {
        let mut of_version =
            self.registry.of_group(group_of(api_version)).filter(|entry| entry.info.api_version == api_version);
        match item_kind {
            "" => of_version.any(|entry| self.entry(api_version, &entry.info.kind).is_some()),
            kind => self.entry(api_version, kind).is_some(),
        }
    }

    /// Every version of every kind.
    #[cfg(feature = "cli")]
    pub fn resources(&self) -> impl Iterator<Item = Resource<'a>> + use<'a> {
        let target = self.target;
        let is_served = move |entry: &&Entry| entry.is_in(target) && entry.info.release != super::registry::OPENSHIFT;
        self.registry.entries().filter(is_served).map(Entry::resource)
    }

    /// The identity of a document as it would be judged.
    pub fn reference(&self, document: &Document) -> Option<ObjectReference> {
        let mut object = self.reference_as_written(document.object()?, &document.form);
        if self.is_namespaced(object.group(), &object.kind) == Some(false) {
            object.namespace.clear();
        } else if object.namespace.is_empty() {
            self.default_namespace().clone_into(&mut object.namespace);
        }
        Some(object)
    }

    /// Where an object stands in the state. Only an unknown kind, such as a kustomization, can do without a name.
    pub fn key<'n>(&self, object: &'n Node) -> Option<ObjectKey<'n>>
    where
        'a: 'n,
    {
        let (group, kind) = (group_of(object.text_of("apiVersion")), object.text_of("kind"));
        let (name, written) = name_and_namespace(object);
        let is_namespaced = self.is_namespaced(group, kind).or_else(|| is_kyverno_kind_namespaced(group, kind));
        let namespace = match is_namespaced {
            Some(true) => or(written, self.default_namespace()),
            Some(false) => "",
            None => written,
        };
        let is_named = !kind.is_empty() && (!name.is_empty() || is_namespaced.is_none());
        is_named.then_some(ObjectKey { group, kind, namespace, name })
    }

    /// The identity as written, with the kind and version that a typed object may leave out.
    pub(super) fn reference_as_written(&self, node: &Node, form: &Form) -> ObjectReference {
        let short = |text: &str| text[..text.floor_char_boundary(MAX_IDENTITY_BYTES)].to_owned();
        let ((api_version, kind), (name, namespace)) = (self.type_of(node, form), name_and_namespace(node));
        ObjectReference {
            api_version: short(api_version),
            kind: short(kind),
            namespace: short(namespace),
            name: short(name),
        }
    }

    pub(super) fn type_of<'n>(&'n self, node: &'n Node, form: &Form) -> (&'n str, &'n str) {
        let (api_version, kind) = (node.text_of("apiVersion"), node.text_of("kind"));
        if let Form::Typed(member) = form
            && (api_version.is_empty() || kind.is_empty())
            && let Some(usual) = self.registry.of_member(member, self.target)
        {
            return (or(api_version, &usual.info.api_version), or(kind, &usual.info.kind));
        }
        (api_version, kind)
    }

    pub(super) fn entry(&self, api_version: &str, kind: &str) -> Option<&'a Entry> {
        self.registry.find(self.target, api_version, kind)
    }

    /// Decodes and defaults an object of the state, which is not judged. Only a value that is lost is an error.
    pub(super) fn decode_stored<T>(
        &self,
        object: &Node,
        findings: &mut Findings,
        take: impl FnOnce(Node) -> T,
    ) -> Option<T> {
        let entry = self.entry(object.text_of("apiVersion"), object.text_of("kind"))?;
        let namespace = if entry.info.namespaced { self.default_namespace() } else { "" };
        let (context, user, budget) = (&Context::new(self.target), &User::default(), &WorkBudget::default());
        let cluster = ClusterState {
            kinds: self,
            layers: Layers::of_operator(Store::empty()),
            is_declared_complete: false,
            target: self.target,
            budget,
            source: "",
            judged: ObjectKey::default(),
            not_yet: &[],
        };
        let request = AdmissionRequest {
            resource: entry.resource(),
            name: name_and_namespace(object).0,
            namespace,
            object,
            old: None,
            subresource: Subresource::None,
            is_merged: false,
            is_delete: false,
            user,
            verbs: &[],
            context,
            cluster,
        };
        let decoded = entry.validator.decode(&request, Reading::new(FieldValidation::Ignore, namespace), findings)?;
        Some(take(decoded.tree()))
    }
}

impl KindLookup for Discovery<'_> {
    fn versions(&self, group: &str, kind: &str) -> Vec<Resource<'_>> {
        let is_served = |entry: &&Entry| entry.is_served && self.entry(&entry.info.api_version, kind).is_some();
        self.registry.named(group, kind).filter(is_served).map(Entry::resource).collect()
    }

    fn version(&self, api_version: &str, kind: &str) -> Option<Resource<'_>> {
        self.entry(api_version, kind).filter(|entry| entry.is_served).map(Entry::resource)
    }

    fn resource(&self, api_version: &str, plural: &str) -> Option<Resource<'_>> {
        let namesakes = self.registry.of_group(group_of(api_version)).map(Entry::resource);
        namesakes
            .filter(|resource| resource.plural == plural)
            .find_map(|resource| self.version(api_version, resource.kind))
    }

    fn is_built_in(&self, group: &str) -> bool {
        let is_reserved = !group.contains('.') || group.ends_with(".k8s.io");
        is_reserved && self.registry.of_group(group).any(|entry| entry.info.release != CUSTOM)
    }

    fn with_defaults(&self, object: &Node) -> Option<Node<'static>> {
        self.decode_stored(object, &mut Findings::new(self.target), |tree| tree.into_owned())
    }
}
