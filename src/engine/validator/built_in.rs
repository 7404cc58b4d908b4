//! How a built-in kind takes the steps of the pipeline: by the rules of its struct.

use std::{any::Any, marker::PhantomData};

use super::{
    metadata,
    steps::{Candidate, Decoded, Reading, Validator},
};
use crate::{
    admission::{AdmissionRequest, Subject},
    field::{ErrorType, Errors, Findings, Path::Root, Warnings},
    manifest::{Decoder, FieldValidation, Node, server_tree},
    merge::Layout,
    model::{
        View,
        meta_v1::ObjectMeta,
        shape::{Form, Item, Shape},
    },
    release::Target,
    rules::Subresource,
    rules::{Context, Kind, MetadataRules, gated, meta, retired},
};

pub struct BuiltIn<T>(pub PhantomData<fn() -> T>);

struct TypedObjects<T> {
    new: T,
    old: Option<T>,
    target: Target,
}

impl<T: Kind + 'static> Validator for BuiltIn<T> {
    fn decode<'a>(
        &'a self,
        request: &AdmissionRequest<'a>,
        reading: Reading<'a>,
        findings: &mut Findings,
    ) -> Decoded<'a> {
        let mut objects = Box::new(TypedObjects::<T> { new: T::default(), old: None, target: request.target() });
        let mut decoder = Decoder::new(reading.field_validation, request.target());
        objects.new.decode(request.object, Root(""), &mut decoder);
        findings.errors.append(decoder.errors);
        findings.warnings.append(decoder.warnings);
        if decoder.lost_values {
            return None;
        }
        if let Some(metadata) = objects.new.metadata_mut() {
            meta::drop_repeated_owners(metadata, &mut findings.warnings);
        }
        Self::complete(&mut objects.new, request.object, request, reading);
        if let Some(node) = request.old {
            let mut lenient = Decoder::new(FieldValidation::Ignore, request.target());
            let old = objects.old.insert(lenient.read(node, Root("")));
            if lenient.is_out_of_room() {
                let why = "the old object unfolds past the limit on memory";
                findings.errors.add(Root(""), ErrorType::TooMany, None, &why);
                return None;
            }
            Self::complete(old, node, request, reading);
            Self::assume_stored(old, &objects.new, request.context);
        }
        Some(objects)
    }

    fn layout(&self, _: crate::release::Release) -> Layout<'_> {
        Layout::Struct(T::SHAPE)
    }

    fn keeps_status_apart(&self) -> bool {
        !T::WRITES_STATUS
    }
}

impl<T: Kind + 'static> BuiltIn<T> {
    fn complete(object: &mut T, written: &Node, request: &AdmissionRequest, reading: Reading) {
        // A typed message may leave these to its member of `Resource`.
        if written.text_of("apiVersion").is_empty() || written.text_of("kind").is_empty() {
            object.set_type(request.resource.api_version, request.resource.kind);
        }
        if let Some(metadata) = object.metadata_mut() {
            metadata::settle_namespace(metadata, reading.namespace);
        } else if let Some(namespace) = retired::bare_namespace(object).filter(|namespace| namespace.is_empty()) {
            reading.namespace.clone_into(namespace);
        }
        object.set_defaults(request.context);
    }

    /// Makes an old object that is a manifest what a cluster would hold. It is not judged.
    fn assume_stored(old: &mut T, new: &T, cx: &Context) {
        if let (Some(metadata), Some(new)) = (old.metadata_mut(), new.metadata())
            && metadata.uid.is_empty()
        {
            metadata::assume_stored(metadata, new);
            metadata.generation = metadata.generation.max(T::counts_generations(cx).into());
            let written_status = old.status().filter(|status| **status != T::Status::default()).cloned();
            gated::drop_closed(old, None, &mut Warnings::new(cx.target));
            old.prepare_create(cx);
            old.assume_stored(cx);
            if let Some(status) = written_status {
                old.set_status(status);
            }
        }
    }
}

impl<T: Kind + 'static> Subject for TypedObjects<T> {
    fn metadata(&self) -> Option<&ObjectMeta> {
        self.new.metadata()
    }

    fn metadata_mut(&mut self) -> Option<&mut ObjectMeta> {
        self.new.metadata_mut()
    }

    fn old_metadata(&self) -> Option<&ObjectMeta> {
        self.old.as_ref()?.metadata()
    }

    fn structs(&self) -> Option<(&dyn Any, Option<&dyn Any>)> {
        Some((&self.new, self.old.as_ref().map(|old| old as &dyn Any)))
    }

    fn structs_mut(&mut self) -> Option<(&mut dyn Any, Option<&mut dyn Any>)> {
        Some((&mut self.new, self.old.as_mut().map(|old| old as &mut dyn Any)))
    }

    fn tree(&self) -> Node<'_> {
        server_tree(&self.new, self.target)
    }

    fn old_tree(&self) -> Option<Node<'_>> {
        Some(server_tree(self.old.as_ref()?, self.target))
    }

    fn layout(&self) -> Layout<'_> {
        Layout::Struct(T::SHAPE)
    }

    fn replace(&mut self, tree: &Node, unknown_fields: FieldValidation, e: &mut Errors) {
        let mut decoder = Decoder::new(unknown_fields, e.target());
        let object = decoder.read(tree, Root(""));
        let is_whole = decoder.errors.is_empty();
        e.append(decoder.errors);
        if is_whole {
            self.new = object;
            self.new.set_defaults(&Context::new(e.target()));
        }
    }
}

impl<T: Kind + 'static> Candidate for TypedObjects<T> {
    fn prepare(&mut self, request: &AdmissionRequest, w: &mut Warnings) {
        let Self { new, old, .. } = self;
        let Some(old) = old else {
            if let Some(metadata) = new.metadata_mut().filter(|_| T::METADATA != MetadataRules::Never) {
                metadata::prepare_create(metadata);
                if T::counts_generations(request.context) {
                    metadata.generation = 1;
                }
            }
            if !T::WRITES_STATUS {
                new.set_status(T::Status::default());
            }
            gated::tell(&gated::drop_closed(new, None, w), request.context, w);
            new.warnings_as_written(w);
            return new.prepare_create(request.context);
        };
        if let (Some(new), Some(old)) = (new.metadata_mut(), old.metadata()) {
            metadata::prepare_update(new, old);
        }
        if request.subresource == Subresource::Status {
            return Self::keep_only_status(new, old);
        }
        if let Some(status) = old.status().filter(|_| !T::WRITES_STATUS) {
            new.set_status(status.clone());
        }
        if request.subresource != Subresource::None {
            new.keep_only(request.subresource, old, request.context);
        } else if !request.is_merged && new.metadata().is_none_or(|metadata| metadata.resource_version.is_empty()) {
            new.inherit(old, request.old_is_live(), request.context);
        }
        gated::drop_closed(new, Some(old), w);
        new.prepare_update(old, request.context);
    }

    fn validate(&mut self, request: &AdmissionRequest, findings: &mut Findings) {
        let Findings { errors, warnings, .. } = findings;
        match &self.old {
            None => Self::validate_create(&self.new, request.context, errors, warnings),
            Some(old) => Self::validate_update(&self.new, old, request, errors, warnings),
        }
    }

    fn settle(&mut self, request: &AdmissionRequest) {
        if let Some(old) = &self.old
            && T::counts_generations(request.context)
            && request.subresource != Subresource::Status
            && content(self.new.view()) != content(old.view())
            && let Some(metadata) = self.new.metadata_mut()
        {
            metadata.generation = metadata.generation.saturating_add(1);
        }
        self.new.canonicalize(self.old.as_ref());
    }

    fn to_json(&self, sent: &Node) -> String {
        let mut view = self.new.view();
        keep_emptied(&mut view, T::SHAPE, sent);
        view.to_json()
    }
}

impl<T: Kind + 'static> TypedObjects<T> {
    fn keep_only_status(object: &mut T, old: &T) {
        let mut sent = std::mem::replace(object, old.clone());
        if let (Some(kept), Some(sent)) = (object.metadata_mut(), sent.metadata_mut()) {
            std::mem::swap(kept, sent);
        }
        object.set_status(sent.status().cloned().unwrap_or_default());
    }

    fn validate_create(object: &T, cx: &Context, e: &mut Errors, w: &mut Warnings) {
        let metadata = object.metadata().filter(|_| T::METADATA != MetadataRules::Never);
        if let Some(metadata) = metadata.filter(|_| T::METADATA == MetadataRules::Always) {
            meta::common(e, metadata);
        }
        object.validate(e, cx);
        if let Some(metadata) = metadata.filter(|_| e.is_empty()) {
            metadata::check_addressable(e, metadata);
            if T::METADATA == MetadataRules::OnceValid {
                meta::common(e, metadata);
            }
        }
        if e.is_empty() {
            object.warnings(w);
        }
    }

    fn validate_update(object: &T, old: &T, request: &AdmissionRequest, e: &mut Errors, w: &mut Warnings) {
        if let (Some(new), Some(old), true) = (object.metadata(), old.metadata(), T::METADATA != MetadataRules::Never) {
            meta::common(e, new);
            meta::common_update(e, new, old);
            metadata::check_addressable(e, new);
        }
        if request.subresource == Subresource::Status {
            object.validate_status(old, e, request.context);
            if e.is_empty() {
                object.status_warnings(w);
            }
            return;
        }
        if request.subresource != Subresource::None {
            return object.validate_part(request.subresource, old, e, request.context);
        }
        object.validate_update(old, e, request.context);
        if e.is_empty() {
            object.update_warnings(old, w);
        }
    }
}

/// The members whose change starts a new generation.
fn content(object: View<'_>) -> Vec<(&str, View<'_>)> {
    let View::Record(mut members) = object else { return Vec::new() };
    members.retain(|(key, _)| !matches!(*key, "apiVersion" | "kind" | "metadata" | "status"));
    members
}

/// The server writes a struct that it holds by value even when it is empty, so one that a gate has emptied must not
/// look dropped itself.
fn keep_emptied(view: &mut View, shape: &Shape, sent: &Node) {
    let View::Record(members) = view else { return };
    for member in shape.members {
        let (Item::Message(shape), Some(sent)) = (member.item, sent.get(member.key)) else { continue };
        match members.iter_mut().find(|(key, _)| *key == member.key) {
            Some((_, View::List(items))) => {
                items.iter_mut().zip(sent.items()).for_each(|(item, sent)| keep_emptied(item, shape, sent));
            }
            Some((_, value)) => keep_emptied(value, shape, sent),
            None if member.form == Form::One && member.key != "status" && !sent.is_null() => {
                let mut emptied = View::Record(Vec::new());
                keep_emptied(&mut emptied, shape, sent);
                members.push((member.key, emptied));
            }
            None => {}
        }
    }
}
