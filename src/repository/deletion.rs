//! Deletes, and the data that they destroy.

use std::sync::Arc;

use crate::{
    engine::{Action, Document, Sender, Step},
    field::{Path::Root, Warning},
    manifest::Node,
};

/// `has_objects` says of a definition that some objects of its kind are known to exist.
pub fn step<'a>(document: Arc<Document<'a>>, sender: Sender<'a>, source: &'a str, has_objects: bool) -> Step<'a> {
    let warnings = document.object().and_then(|object| destroyed_data(object, has_objects)).into_iter().collect();
    Step { warnings, ..Step::new(document, Action::Delete, sender, source) }
}

pub fn destroyed_data(object: &Node, has_objects: bool) -> Option<Warning> {
    let lost = match (object.text_of("apiVersion"), object.text_of("kind")) {
        ("v1", "PersistentVolumeClaim") => "the data on its volume, unless that volume is retained",
        ("v1", "Namespace") => "every object in it, claims too",
        ("apiextensions.k8s.io/v1", "CustomResourceDefinition") if has_objects => "every object of its kind",
        _ => return None,
    };
    let detail =
        format!("this change deletes the object, and with it {lost}; keep it, or tell its tool not to prune it");
    Some(Warning::new("destroys-data", detail, None).at(Root("metadata.name")))
}
