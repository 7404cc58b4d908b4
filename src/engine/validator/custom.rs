//! How a custom kind takes the steps of the pipeline: by its schema.

use super::{
    metadata,
    steps::{Candidate, Decoded, Reading, Validator},
};
use crate::{
    admission::{AdmissionRequest, Subject},
    custom::{Inspection, LazySchema, sorted},
    field::{ErrorType, Errors, Findings, Path::Root, Warnings},
    manifest::{FieldValidation, Node},
    merge::Layout,
    model::{Viewed, apiextensions_v1::CustomResourceSubresourceScale as Scale, meta_v1::ObjectMeta},
    release::Release,
    rules::Subresource,
    rules::{
        apiextensions::{CustomKind, CustomObject},
        meta,
    },
};

/// A version that is served.
pub struct Custom {
    pub schema: LazySchema,
    pub scale: Option<Box<Scale>>,
    /// Without the subresource, `status` is a field like any other.
    pub has_status: bool,
    pub is_converted_by_webhook: bool,
    /// The warning that each object gets.
    pub deprecation: Option<String>,
}

/// A version that is not, and the advice that each object gets.
pub struct Unserved(pub String);

struct CustomObjects<'a> {
    custom: &'a Custom,
    kind: CustomKind<'a>,
    new: Parts<'a>,
    old: Option<Parts<'a>>,
    /// Begun by decoding and ended by validation, as the two share a limit on work.
    inspection: Option<Inspection>,
}

/// An object whose metadata is kept apart, as a struct.
#[derive(Clone)]
struct Parts<'a> {
    metadata: ObjectMeta,
    content: Node<'a>,
}

impl Validator for Custom {
    fn decode<'a>(
        &'a self,
        request: &AdmissionRequest<'a>,
        reading: Reading<'a>,
        findings: &mut Findings,
    ) -> Decoded<'a> {
        let schema = self.schema.get(request.target().release()).inspect_err(|why| {
            findings.errors.add(
                Root("kind"),
                ErrorType::Internal,
                None,
                &format_args!("its schema is unusable: {why}"),
            );
        });
        let kind = CustomKind { schema: schema.ok()?, scale: self.scale.as_deref() };
        let read = |inspection: &mut Inspection, node| {
            let (mut metadata, content) = inspection.read(kind.schema, node);
            metadata::settle_namespace(&mut metadata, reading.namespace);
            Parts { metadata, content }
        };
        let mut inspection = Inspection::new(reading.field_validation, request.target());
        if reading.is_applied {
            inspection = inspection.applied();
        }
        if let Some(deprecation) = &self.deprecation {
            inspection.warnings().add(Root("apiVersion"), "deprecated-api", deprecation);
        }
        let mut new = read(&mut inspection, request.object);
        if inspection.lost_values() {
            hand_over(inspection, findings);
            return None;
        }
        meta::drop_repeated_owners(&mut new.metadata, inspection.warnings());
        let mut old = request.old.map(|old| read(&mut Inspection::new(FieldValidation::Ignore, request.target()), old));
        if let Some(old) = old.as_mut().filter(|old| old.metadata.uid.is_empty()) {
            metadata::assume_stored(&mut old.metadata, &new.metadata);
            old.metadata.generation = old.metadata.generation.max(1);
        }
        Some(Box::new(CustomObjects { custom: self, kind, new, old, inspection: Some(inspection) }))
    }

    fn layout(&self, release: Release) -> Layout<'_> {
        self.schema.get(release).map_or(Layout::Any, Layout::Custom)
    }

    fn keeps_status_apart(&self) -> bool {
        self.has_status
    }

    fn replicas_paths(&self) -> [&str; 2] {
        self.scale.as_ref().map_or([""; 2], |scale| [&scale.spec_replicas_path, &scale.status_replicas_path])
    }
}

fn hand_over(inspection: Inspection, findings: &mut Findings) {
    let (errors, warnings) = inspection.finish();
    findings.errors.append(errors);
    findings.warnings.append(warnings);
}

impl Subject for CustomObjects<'_> {
    fn metadata(&self) -> Option<&ObjectMeta> {
        Some(&self.new.metadata)
    }

    fn metadata_mut(&mut self) -> Option<&mut ObjectMeta> {
        Some(&mut self.new.metadata)
    }

    fn old_metadata(&self) -> Option<&ObjectMeta> {
        Some(&self.old.as_ref()?.metadata)
    }

    fn tree(&self) -> Node<'_> {
        self.new.tree()
    }

    fn old_tree(&self) -> Option<Node<'_>> {
        self.old.as_ref().map(Parts::tree)
    }

    fn is_converted_by_webhook(&self) -> bool {
        self.custom.is_converted_by_webhook
    }

    fn layout(&self) -> Layout<'_> {
        Layout::Custom(self.kind.schema)
    }

    fn replace(&mut self, tree: &Node, unknown_fields: FieldValidation, e: &mut Errors) {
        let mut inspection = Inspection::new(unknown_fields, e.target());
        let (metadata, content) = inspection.read(self.kind.schema, tree);
        let is_whole = e.passes(|e| e.append(inspection.finish().0));
        if is_whole {
            self.new = Parts { metadata, content: content.into_owned() };
        }
    }
}

impl Candidate for CustomObjects<'_> {
    fn prepare(&mut self, request: &AdmissionRequest, _: &mut Warnings) {
        let Self { custom, new, old, .. } = self;
        let Some(old) = old else {
            metadata::prepare_create(&mut new.metadata);
            new.metadata.generation = 1;
            if custom.has_status {
                new.set_status(None);
            }
            return;
        };
        if request.subresource == Subresource::Status {
            let sent = std::mem::replace(new, old.clone());
            return new.set_status(sent.status());
        }
        metadata::prepare_update(&mut new.metadata, &old.metadata);
        if custom.has_status {
            new.set_status(old.status());
        }
        if !sorted::equal(&new.content, &old.content) {
            new.metadata.generation = new.metadata.generation.saturating_add(1);
        }
    }

    fn validate(&mut self, request: &AdmissionRequest, findings: &mut Findings) {
        let Some(mut inspection) = self.inspection.take() else { return };
        let (new, old) = (self.new.join(), self.old.as_mut().map(Parts::join));
        let kind = &self.kind;
        match &old {
            Some(old) if request.subresource == Subresource::Status => kind.validate_status(&mut inspection, &new, old),
            old => kind.validate(&mut inspection, &new, old.as_ref()),
        }
        hand_over(inspection, findings);
        if old.is_some() || findings.errors.is_empty() {
            metadata::check_addressable(&mut findings.errors, new.metadata);
        }
    }

    fn to_json(&self, _: &Node) -> String {
        self.new.tree().view().to_json()
    }
}

impl<'a> Parts<'a> {
    fn status(&self) -> Option<Node<'a>> {
        sorted::member(&self.content, "status").cloned()
    }

    fn set_status(&mut self, status: Option<Node<'a>>) {
        sorted::set_member(&mut self.content, "status", status);
    }

    fn tree(&self) -> Node<'_> {
        let mut tree = self.content.clone();
        sorted::set_member(&mut tree, "metadata", Some(sorted::sort(self.metadata.view())));
        tree
    }

    /// The whole object, without a copy of its content.
    fn join(&mut self) -> CustomObject<'_> {
        sorted::set_member(&mut self.content, "metadata", Some(sorted::sort(self.metadata.view()).into_owned()));
        CustomObject { metadata: &self.metadata, tree: &self.content }
    }
}

impl Validator for Unserved {
    fn decode<'a>(&'a self, request: &AdmissionRequest<'a>, _: Reading<'a>, findings: &mut Findings) -> Decoded<'a> {
        findings.errors.add(Root("apiVersion"), ErrorType::NotSupported, Some(&request.resource.api_version), &self.0);
        None
    }
}
