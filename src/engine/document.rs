//! One object as a caller sends it, read into a document.

use std::sync::Arc;

use super::{
    error::{CrdError, RequestError},
    placing,
};
use crate::{
    field::{FieldPath, Position, Warning},
    manifest::{DROPPED, Limits, Lines, Node, Parsed, Place, Text, Unreadable, WireResource, read_resource},
};

/// A named text of any number of YAML documents or JSON objects.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// A name to report, such as a relative path.
    pub name: &'a str,
    /// The text. A `List` in it counts as its items.
    pub text: &'a str,
}

/// One object, in either form that the API takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Input<'a> {
    /// JSON or YAML text.
    Manifest(&'a str),
    /// An encoded `kubeverdict.v1.Resource` message.
    Resource(&'a [u8]),
}

/// An object's tree, or why it has none, and where it came from.
#[derive(Clone)]
pub struct Document<'a> {
    pub tree: Result<Node<'a>, Unreadable>,
    pub form: Form<'a>,
    /// Where text starts that follows it, and that kubectl would drop.
    pub dropped: Option<Place>,
    pub unknowns: Option<Box<Unknowns<'a>>>,
}

#[derive(Clone)]
pub enum Form<'a> {
    /// Shared by the documents of one source.
    Text(Arc<Lines<'a>>),
    /// The JSON name of the member of `Resource`.
    Typed(&'static str),
}

/// Values that only the cluster will know, such as encrypted ones. The tree holds a stand-in for each.
#[derive(Clone)]
pub struct Unknowns<'a> {
    /// The same tree with other stand-ins. The unknown values are those in which the two differ.
    pub twin: Node<'a>,
    /// Why they are unknown, for the summary.
    pub note: &'static str,
}

impl<'a> Input<'a> {
    /// `role` names the input in an error.
    pub(super) fn read(self, role: &str, limits: Limits) -> Result<Document<'a>, RequestError> {
        let resource = match self {
            Self::Manifest(text) => WireResource::Manifest(text),
            Self::Resource(bytes) => {
                read_resource(bytes, limits).map_err(|why| RequestError::invalid(format_args!("{role}: {why}")))?
            }
        };
        let text = match resource {
            WireResource::Typed(member, tree) => return Ok(Document::new(tree, Form::Typed(member))),
            WireResource::Manifest(text) => text,
        };
        let mut documents = Text::new(text).parsed(limits);
        match (documents.next(), documents.next()) {
            (None, _) => Err(RequestError::invalid(format_args!("{role}: the manifest holds no object"))),
            (Some(Parsed { tree: Ok(_), .. }), Some(Parsed { tree: Ok(_), .. })) => Err(RequestError::invalid(
                format_args!("{role}: the manifest holds several documents; send them to ValidateBundle"),
            )),
            (Some(parsed @ Parsed { tree: Err(_), .. }), _) | (Some(parsed), None) | (_, Some(parsed)) => {
                Ok(Document::new(parsed, Form::of_text(text)))
            }
        }
    }
}

impl<'a> Document<'a> {
    pub fn new(parsed: impl Into<Parsed<'a>>, form: Form<'a>) -> Self {
        let Parsed { tree, dropped } = parsed.into();
        Self { tree, form, dropped, unknowns: None }
    }

    pub(super) fn patch(text: &'a str, limits: Limits) -> Self {
        Self::new(Text::new(text).json(limits), Form::of_text(text))
    }

    pub fn object(&self) -> Option<&Node<'a>> {
        self.tree.as_ref().ok()
    }

    /// The position of the nearest node on the way to a value. An empty path is the document itself.
    pub fn position(&self, path: &FieldPath) -> Option<Position> {
        self.position_of(match &self.tree {
            Ok(node) => placing::locate(node, path).place,
            Err(unreadable) => unreadable.place,
        })
    }

    pub fn position_of(&self, place: Place) -> Option<Position> {
        let Form::Text(lines) = &self.form else { return None };
        lines.position(place)
    }

    /// The warning about text after the document that kubectl would drop.
    pub(super) fn dropped_text(&self) -> Option<Warning> {
        Some(Warning::new("dropped-text", DROPPED, self.position_of(self.dropped?)))
    }

    /// A fault in a document that an engine is set up with.
    pub(super) fn fault(&self, source: &Source, at: impl Into<FieldPath>, detail: &str) -> CrdError {
        let path = at.into();
        let (source, position) = (source.name.to_owned(), self.position(&path));
        CrdError { source, position, field: path.to_string(), detail: detail.to_owned() }
    }
}

impl<'a> Form<'a> {
    pub fn of_text(text: &'a str) -> Self {
        Self::Text(Arc::new(Lines::new(text)))
    }
}

/// Kubernetes 0.4 had no `metadata`, and a rollback has none either.
pub fn name_and_namespace<'n>(node: &'n Node) -> (&'n str, &'n str) {
    match node.get("metadata") {
        Some(metadata) => (metadata.text_of("name"), metadata.text_of("namespace")),
        None => (or(node.text_of("id"), node.text_of("name")), node.text_of("namespace")),
    }
}

pub fn or<'a>(text: &'a str, otherwise: &'a str) -> &'a str {
    if text.is_empty() { otherwise } else { text }
}
