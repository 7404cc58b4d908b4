//! The definitions in a text that an engine is set up with.

use super::{
    compile::check_in_any_release,
    gatekeeper, stored,
    versions::{Definition, KIND},
};
use crate::{
    cluster::is_live,
    engine::{
        document::{Document, Form, Source},
        error::CrdError,
        registry::Entry,
        snapshot,
    },
    field::Path::Root,
    manifest::{Limits, Piece, Text},
    release::Release,
};

/// The versions of each definition in a source, for requests of any release. Unknown fields are dropped, as a server
/// would without kubectl. What a cluster holds is not judged; of any other, `judged_by` names the first fault.
pub fn load(source: &Source, limits: Limits, judged_by: Option<Release>) -> Result<Vec<Vec<Entry>>, CrdError> {
    let (form, mut definitions) = (Form::of_text(source.text), Vec::new());
    let may_hold_one = |piece: &Piece| judged_by.is_some() || Definition::may_be_in(piece.as_str());
    let is_snapshot = snapshot::header(source)?.is_some();
    let judged_by = judged_by.filter(|_| !is_snapshot);
    for piece in Text::new(source.text).pieces(0).filter(may_hold_one) {
        // What goes wrong on this short way is met again on the long one, which knows the line.
        let line = snapshot::definition_in(piece).filter(|_| is_snapshot);
        if let Some(Ok(versions)) = line.map(|json| stored::entries(snapshot::without_metadata(json))) {
            definitions.push(versions);
            continue;
        }
        for tree in piece.all_objects(limits) {
            definitions.extend(read(source, &Document::new(tree, form.clone()), judged_by)?);
        }
    }
    Ok(definitions)
}

/// `None` for a document of another kind.
fn read(source: &Source, document: &Document, judged_by: Option<Release>) -> Result<Option<Vec<Entry>>, CrdError> {
    let node = document.tree.as_ref().map_err(|unreadable| document.fault(source, Root(""), &unreadable.detail))?;
    if node.text_of("kind") != KIND {
        return Ok(gatekeeper::definition_of(node).and_then(|json| stored::entries(json.to_string().into()).ok()));
    }
    if let Some(release) = judged_by.filter(|_| !is_live(node)) {
        check_in_any_release(node, release).map_err(|error| document.fault(source, error.path, &error.detail))?;
    }
    stored::entries_of(node).map(Some).map_err(|why| document.fault(source, Root(""), &why))
}
