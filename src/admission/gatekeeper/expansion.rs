//! ExpansionTemplates: constraints also judge what a part of an object would become, such as a workload's Pod.

use serde_json::json;

use super::{
    matching::Whereabouts,
    mutation,
    objects::{self, EXPANSION},
};
use crate::{
    admission::{AdmissionRequest, Subject},
    cluster::Resource,
    field::{Errors, FieldPath, Findings, Path::Root},
    manifest::{
        Decoder, FieldValidation, Node, Value,
        dotted::{at, items_at, text_at},
        sorted,
    },
    merge::Layout,
    model::{Viewed, meta_v1::ObjectMeta},
    rules::Subresource,
};

/// Templates that expand each other would never end.
const MAX_EXPANDED: usize = 16;

/// An object that Gatekeeper makes only to judge it. It has no defaults but those of its source.
pub struct ExpandedObject<'r> {
    resource: Resource<'r>,
    tree: Node<'static>,
    metadata: ObjectMeta,
    /// Its place in the object of the request.
    pub origin: FieldPath,
    /// Unless it is empty, it holds in place of each constraint's.
    pub enforcement_action: &'r str,
}

pub fn expand<'r>(
    request: &AdmissionRequest<'r>,
    subject: &dyn Subject,
    findings: &mut Findings,
) -> Vec<ExpandedObject<'r>> {
    let templates = objects::all(request.cluster.of_policies(), EXPANSION);
    let of = |parent: &AdmissionRequest, subject: &dyn Subject, origin: &FieldPath, findings: &mut Findings| {
        let place = Whereabouts::of(parent, false);
        let applies =
            |template: &&Node| items_at(template, "spec.applyTo").iter().any(|entry| place.is_named_by(entry));
        let applying = templates.iter().map(|stored| stored.tree()).filter(applies).take(MAX_EXPANDED);
        Vec::from_iter(
            applying.filter_map(|template| ExpandedObject::new(request, template, (&subject.tree(), origin), findings)),
        )
    };
    if templates.is_empty() || request.is_delete {
        return Vec::new();
    }
    let (mut all, mut next) = (of(request, subject, &FieldPath::default(), findings), 0);
    while let Some(parent) = all.get(next).filter(|_| all.len() < MAX_EXPANDED) {
        let children = of(&parent.request(request), parent, &parent.origin, findings);
        all.extend(children);
        next += 1;
    }
    all
}

impl<'r> ExpandedObject<'r> {
    fn new(
        request: &AdmissionRequest<'r>,
        template: &'r Node,
        (parent, origin): (&Node, &FieldPath),
        findings: &mut Findings,
    ) -> Option<Self> {
        let part = |key| at(template, "spec.generatedGVK").map_or("", |it| it.text_of(key));
        let (source, kind) = (text_at(template, "spec.templateSource"), part("kind"));
        let resource =
            request.cluster.kinds.versions(part("group"), kind).into_iter().find(|it| it.version == part("version"))?;
        let written = at(parent, source).filter(|it| request.cluster.budget.spend(1, it.weight()))?;
        let mut object = serde_json::to_value(written.view()).ok().filter(|it| it.is_object())?;
        if !object["metadata"].is_object() {
            object["metadata"] = json!({});
        }
        (object["apiVersion"], object["kind"]) = (resource.api_version.into(), kind.into());
        let metadata = &mut object["metadata"];
        metadata["name"] = format!("{}-{kind}", parent.name()).to_lowercase().into();
        metadata["namespace"] = request.namespace.into();
        metadata["ownerReferences"] = json!([{"apiVersion": parent.text_of("apiVersion"), "kind": parent.text_of("kind"), "name": parent.name(), "uid": ""}]);

        let mut expanded = Self {
            resource,
            tree: Value::Null.into(),
            metadata: ObjectMeta::default(),
            origin: origin.clone().join(&Root(source).into()),
            enforcement_action: text_at(template, "spec.enforcementAction"),
        };
        expanded.replace(&Node::from(&object), FieldValidation::Ignore, &mut findings.errors);
        if let Some(mutated) = mutation::mutated(&expanded.request(request), &expanded, true, findings) {
            expanded.replace(&mutated, FieldValidation::Ignore, &mut findings.errors);
        }
        Some(expanded)
    }

    /// It has the operation of its parent.
    pub fn request<'a>(&'a self, parent: &AdmissionRequest<'a>) -> AdmissionRequest<'a> {
        let (resource, name, object) = (self.resource, &self.metadata.name, &self.tree);
        AdmissionRequest { resource, name, object, subresource: Subresource::None, ..*parent }
    }
}

impl Subject for ExpandedObject<'_> {
    fn metadata(&self) -> Option<&ObjectMeta> {
        Some(&self.metadata)
    }

    fn metadata_mut(&mut self) -> Option<&mut ObjectMeta> {
        Some(&mut self.metadata)
    }

    fn old_metadata(&self) -> Option<&ObjectMeta> {
        None
    }

    fn tree(&self) -> Node<'_> {
        self.tree.clone()
    }

    fn old_tree(&self) -> Option<Node<'_>> {
        None
    }

    fn layout(&self) -> Layout<'_> {
        Layout::Any
    }

    fn replace(&mut self, tree: &Node, unknown_fields: FieldValidation, e: &mut Errors) {
        let read = |metadata| Decoder::new(unknown_fields, e.target()).read(metadata, Root("metadata"));
        self.metadata = tree.get("metadata").map(read).unwrap_or_default();
        self.tree = sorted::sort(tree.clone().into_owned());
    }
}
