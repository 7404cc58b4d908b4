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

fn destroyed_data(object: &Node, has_objects: bool) -> Option<Warning> {
    let lost = data_in(object, has_objects)?;
    Some(warning(format!(
        "this change deletes the object, and with it {lost}; keep it, or tell its tool not to prune it"
    )))
}

/// For an object that moves between two deliveries which run in no set order.
#[cfg(feature = "cli")]
pub fn risk_of_move(object: &Node) -> Option<Warning> {
    let (lost, mend) = (data_in(object, true)?, "turn pruning off for it first, and move it in a later change");
    Some(warning(format!("it may be pruned where it was before it is adopted here, and with it {lost}; {mend}")))
}

fn warning(detail: String) -> Warning {
    Warning::new("destroys-data", detail, None).at(Root("metadata.name"))
}

fn data_in(object: &Node, has_objects: bool) -> Option<&'static str> {
    match (object.text_of("apiVersion"), object.text_of("kind")) {
        ("v1", "PersistentVolumeClaim") => Some("the data on its volume, unless that volume is retained"),
        ("v1", "Namespace") => Some("every object in it, claims too"),
        ("apiextensions.k8s.io/v1", "CustomResourceDefinition") if has_objects => Some("every object of its kind"),
        _ => None,
    }
}
