//! From texts to the objects that a cluster holds.

use std::borrow::Cow;

use super::{
    definitions,
    discovery::Discovery,
    document::{Document, Form, Source},
    error::StateError,
    registry::CUSTOM,
    snapshot,
};
use crate::{
    cluster::{Presence, Store, StoredObject},
    field::{FieldError, Findings, Path::Root},
    manifest::{Limits, Node, Text},
};

/// Reads the objects of a source into a store. `keep` is given each, and may stop the reading.
pub(super) fn read<E: From<StateError>>(
    discovery: &Discovery,
    (source, limits): (&Source, Limits),
    store: &mut Store<'static>,
    mut keep: impl FnMut(StoredObject<'static>) -> Result<StoredObject<'static>, E>,
) -> Result<(), E> {
    let (form, header) = (Form::of_text(source.text), snapshot::header(source)?);
    let is_snapshot = header.is_some();
    store.snapshot = header.or(store.snapshot.take());
    let mut insert = |object: &Node, presence| {
        let mut kept = keep(StoredObject::new(Cow::Owned(object.clone().into_owned()), presence))?;
        kept.is_trimmed = is_snapshot;
        discovery.key(object).into_iter().zip([kept]).for_each(|(key, kept)| store.insert(key, kept));
        Ok::<_, E>(())
    };
    let pieces = Text::new(source.text).pieces(0);
    let pieces = pieces.filter(|piece| !is_snapshot || snapshot::definition_in(*piece).is_none());
    for tree in pieces.flat_map(|piece| piece.all_objects(limits)).skip(is_snapshot.into()) {
        let document = Document::new(tree, form.clone());
        let fault = |why: &str| document.fault(source, Root(""), why);
        let object = document.tree.as_ref().map_err(|unreadable| fault(&unreadable.detail))?;
        if object.text_of("apiVersion").is_empty() || object.text_of("kind").is_empty() {
            return Err(fault("an object of the state needs an apiVersion and a kind").into());
        }
        if snapshot::is_own(object) {
            let misplaced = || fault("this part of a snapshot is malformed or out of place; take the snapshot again");
            for named in snapshot::named_objects(object).filter(|_| is_snapshot).ok_or_else(misplaced)? {
                insert(&named.ok_or_else(misplaced)?, Presence::NameOnly)?;
            }
        } else if object.text_of("kind") == definitions::KIND {
            insert(&without_schemas(object), Presence::Held)?;
        } else if let Some(error) = lost_value(discovery, object) {
            return Err(document.fault(source, error.path, &error.detail).into());
        } else {
            insert(object, Presence::Held)?;
        }
    }
    Ok(())
}

/// The state is not judged, but a value that is lost would change verdicts in silence.
fn lost_value(discovery: &Discovery, object: &Node) -> Option<FieldError> {
    let entry = discovery.entry(object.text_of("apiVersion"), object.text_of("kind"));
    entry.filter(|entry| entry.info.release != CUSTOM)?;
    let mut findings = Findings::new(discovery.target);
    discovery.decode_stored(object, &mut findings, |_| ());
    findings.errors.finish().0.into_iter().next()
}

/// The registry keeps a definition's `spec`, which is most of it.
pub(super) fn without_schemas<'n>(definition: &Node<'n>) -> Node<'n> {
    let kept = definition.entries().iter().filter(|entry| entry.key != "spec");
    crate::manifest::Value::Map(kept.cloned().collect()).into()
}
