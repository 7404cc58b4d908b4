//! What is put into the pipeline.

use std::cell::RefCell;

use crate::{
    cluster::ObjectKey,
    engine::{
        document::{Document, Form},
        error::RequestError,
        options::PatchType,
        sender::{Method, Sender},
    },
    manifest::{Node, Value, sorted},
    rules::{Subresource, allocation::ServiceAllocations},
};

/// One document, and what is asked of the server about it.
#[derive(Clone, Copy)]
pub struct Submission<'a> {
    pub document: &'a Document<'a>,
    pub old: Option<Old<'a>>,
    pub is_delete: bool,
    pub sender: Sender<'a>,
    /// Whether the admission plugins run.
    pub admits: bool,
    /// The name of its source, by which it finds the nearest of several inputs.
    pub source: &'a str,
    /// The inputs that are not there yet when it is sent.
    pub not_yet: &'a [ObjectKey<'a>],
    /// The addresses and node ports that its cluster has given out. Without a pool, none are.
    pub pool: Option<&'a RefCell<ServiceAllocations>>,
}

/// The old side of an update.
#[derive(Clone, Copy)]
pub struct Old<'a> {
    pub node: &'a Node<'a>,
    pub form: &'a Form<'a>,
    pub subresource: Subresource,
    /// What is sent in place of a new object.
    pub patch: Option<(PatchType, &'a Document<'a>)>,
}

impl<'a> Submission<'a> {
    /// A create without admission.
    pub fn new(document: &'a Document<'a>, sender: Sender<'a>) -> Self {
        Self { document, old: None, is_delete: false, sender, admits: false, source: "", not_yet: &[], pool: None }
    }

    /// What the sender must be allowed to do. Tools read an object before they apply it, but for kubectl on the
    /// server's side.
    pub(super) fn verbs(&self) -> &'static [&'static str] {
        let is_unchanged = |old: Old| self.document.object().is_some_and(|new| sorted::equal(old.node, new));
        match (self.sender.method, self.old) {
            _ if !self.sender.is_authorized => &[],
            _ if self.is_delete => &["delete"],
            (_, Some(Old { patch: Some(_), .. })) => &["patch"],
            (Method::Replace, None) => &["create"],
            (Method::Replace, Some(_)) => &["update"],
            (Method::ServerSideApply, None) if self.sender.manager == "kubectl" => &["patch", "create"],
            (Method::ServerSideApply, Some(_)) if self.sender.manager == "kubectl" => &["patch"],
            (Method::ServerSideApply, None) => &["get", "patch", "create"],
            (_, None) => &["get", "create"],
            (method, Some(old)) if method != Method::ServerSideApply && is_unchanged(old) => &["get"],
            (_, Some(_)) => &["get", "patch"],
        }
    }
}

impl<'a> Old<'a> {
    pub fn new(document: &'a Document<'a>, subresource: &str) -> Result<Self, RequestError> {
        let subresource = Subresource::named(subresource).ok_or_else(|| {
            RequestError::invalid("subresource: use status, scale, resize or ephemeralcontainers, or none")
        })?;
        match &document.tree {
            Ok(node @ Node { value: Value::Map(_), .. }) => {
                Ok(Self { node, form: &document.form, subresource, patch: None })
            }
            Ok(node) => {
                Err(RequestError::invalid(format_args!("old_resource is {}, not an object", node.value.describe())))
            }
            Err(unreadable) => Err(RequestError::invalid(format_args!("old_resource: {}", unreadable.detail))),
        }
    }
}
