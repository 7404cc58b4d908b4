//! How the `scale` subresource takes the steps of the pipeline: as a `Scale`, whose count then goes into its owner.

use super::{
    metadata,
    steps::{Candidate, Decoded, Reading, Validator},
};
use crate::{
    admission::{AdmissionRequest, Subject},
    cluster::is_live,
    field::{Errors, Findings, Path::Root, Refusal, Warnings},
    manifest::{Decoder, FieldValidation, Node, Value, server_tree},
    merge::{Layout, set_member},
    model::{Viewed, autoscaling_v1::Scale, meta_v1::ObjectMeta, shape::Shaped},
    release::Target,
    rules::Subresource,
    rules::validate_scale,
};

pub const SCALE_TYPE: (&str, &str) = ("autoscaling/v1", "Scale");

/// Without an owner, only the `Scale` itself is judged.
pub struct Scaling<'a>(pub Option<ScaledObject<'a>>);

/// The object that is scaled.
pub struct ScaledObject<'a> {
    pub kind: &'a dyn Validator,
    pub as_given: &'a Node<'a>,
    pub stored: Node<'static>,
}

impl ScaledObject<'_> {
    /// The `Scale` that stands for this object, or for another version of it.
    pub fn scale_of<'n>(&self, object: &Node<'n>) -> Node<'n> {
        let text = |text: &'static str| Some(Node::from(Value::String(text.into())));
        let (mut scale, mut metadata) = (Node { place: object.place, ..Node::default() }, Node::default());
        // An object that is no dump has no identity to show.
        let count = if is_live(self.as_given) { 6 } else { 2 };
        for key in
            ["name", "namespace", "uid", "resourceVersion", "creationTimestamp", "managedFields"].iter().take(count)
        {
            set_member(&mut metadata, key, object.get("metadata").and_then(|it| it.get(key)).cloned());
        }
        set_member(&mut scale, "apiVersion", text(SCALE_TYPE.0));
        set_member(&mut scale, "kind", text(SCALE_TYPE.1));
        set_member(&mut scale, "metadata", Some(metadata));
        for (key, path) in ["spec", "status"].into_iter().zip(self.kind.replicas_paths()) {
            let mut part = Node::default();
            set_member(&mut part, "replicas", steps(path).try_fold(object, Node::get).cloned());
            set_member(&mut scale, key, Some(part));
        }
        scale
    }

    /// Judges the owner with another count.
    fn judge(&self, replicas: i32, request: &AdmissionRequest, reading: Reading, findings: &mut Findings) {
        let mut object: Node = self.stored.clone();
        let count = steps(self.kind.replicas_paths()[0]).try_fold(&mut object, |node, key| {
            if node.get(key).is_none() {
                set_member(node, key, Some(Node::default()));
            }
            node.get_mut(key)
        });
        if let Some(count) = count {
            count.value = Value::Int(replicas.into());
        }
        let (old, subresource) = (Some(self.as_given), Subresource::None);
        let request = AdmissionRequest { object: &object, old, subresource, is_merged: true, ..*request };
        if let Some(mut candidate) = self.kind.decode(&request, reading, findings) {
            candidate.prepare(&request, &mut findings.warnings);
            candidate.validate(&request, findings);
        }
    }
}

fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split('.').filter(|key| !key.is_empty())
}

struct Scales<'a> {
    owner: Option<&'a ScaledObject<'a>>,
    reading: Reading<'a>,
    target: Target,
    new: Scale,
    old: Scale,
}

impl Validator for Scaling<'_> {
    fn decode<'a>(
        &'a self,
        request: &AdmissionRequest<'a>,
        reading: Reading<'a>,
        findings: &mut Findings,
    ) -> Decoded<'a> {
        let target = request.target();
        let read = |decoder: &mut Decoder, node| {
            let mut scale: Scale = decoder.read(node, Root(""));
            metadata::settle_namespace(&mut scale.metadata, reading.namespace);
            scale
        };
        let mut decoder = Decoder::new(reading.field_validation, target);
        let new = read(&mut decoder, request.object);
        let old = read(&mut Decoder::new(FieldValidation::Ignore, target), request.old?);
        findings.errors.append(decoder.errors);
        findings.warnings.append(decoder.warnings);
        if decoder.lost_values {
            return None;
        }
        Some(Box::new(Scales { owner: self.0.as_ref(), reading, target, new, old }))
    }

    fn layout(&self, _: crate::release::Release) -> Layout<'_> {
        Layout::Struct(Scale::SHAPE)
    }
}

impl Subject for Scales<'_> {
    fn metadata(&self) -> Option<&ObjectMeta> {
        Some(&self.new.metadata)
    }

    fn metadata_mut(&mut self) -> Option<&mut ObjectMeta> {
        Some(&mut self.new.metadata)
    }

    fn old_metadata(&self) -> Option<&ObjectMeta> {
        Some(&self.old.metadata)
    }

    fn tree(&self) -> Node<'_> {
        server_tree(&self.new, self.target)
    }

    fn old_tree(&self) -> Option<Node<'_>> {
        Some(server_tree(&self.old, self.target))
    }

    fn layout(&self) -> Layout<'_> {
        Layout::Struct(Scale::SHAPE)
    }

    fn replace(&mut self, tree: &Node, _: FieldValidation, e: &mut Errors) {
        let mut decoder = Decoder::new(FieldValidation::Strict, self.target);
        let scale = decoder.read(tree, Root(""));
        let is_whole = e.passes(|e| e.append(decoder.errors));
        if is_whole {
            self.new = scale;
        }
    }
}

impl Candidate for Scales<'_> {
    fn prepare(&mut self, _: &AdmissionRequest, _: &mut Warnings) {
        self.new.status.clone_from(&self.old.status);
    }

    fn validate(&mut self, request: &AdmissionRequest, findings: &mut Findings) {
        let (new, old) = (&self.new.metadata, &self.old.metadata);
        let is_valid = findings.errors.passes(|e| {
            for (field, new, old) in [("name", &new.name, &old.name), ("namespace", &new.namespace, &old.namespace)] {
                if new != old {
                    e.invalid(Root("metadata").field(field), new, "name the object that is scaled");
                }
            }
            if !new.uid.is_empty() && !old.uid.is_empty() && new.uid != old.uid {
                let why = "the object that is scaled has another uid; remove this one";
                e.refusing(Refusal::Conflict, |e| e.invalid(Root("metadata.uid"), &new.uid, why));
            }
            if self
                .owner
                .is_none_or(|owner| !matches!(owner.kind.layout(request.target().release()), Layout::Custom(_)))
            {
                validate_scale(e, &self.new);
            }
        });
        if let Some(owner) = self.owner.filter(|_| is_valid) {
            owner.judge(self.new.spec.replicas, request, self.reading, findings);
        }
    }

    /// The answer is made anew from the owner, so nothing else that was sent is in it.
    fn settle(&mut self, _: &AdmissionRequest) {
        self.new.metadata = ObjectMeta { managed_fields: Default::default(), ..self.old.metadata.clone() };
        (self.new.api_version, self.new.kind) = (SCALE_TYPE.0.into(), SCALE_TYPE.1.into());
    }

    fn to_json(&self, _: &Node) -> String {
        self.new.view().to_json()
    }
}
