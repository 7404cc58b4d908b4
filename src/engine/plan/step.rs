//! What is sent to one cluster, and in which order.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    cluster::{ObjectKey, Store},
    engine::{document::Document, sender::Sender},
    field::{FieldError, Warning},
};

#[derive(Default)]
pub struct Plan<'a> {
    pub steps: Vec<Step<'a>>,
    /// The objects before the change. Those that no step replaces or deletes stay in the cluster.
    pub base: Vec<Arc<Document<'a>>>,
    /// What the call says that the cluster holds, beside the engine's state.
    pub stated: Store<'static>,
    /// The namespaces that get objects which could not be rendered. An empty name stands for any.
    pub unrendered_namespaces: BTreeSet<String>,
    /// A refused step is tried again, so it can use the quota and the ports that a later one frees.
    pub is_retried: bool,
}

#[derive(Clone)]
pub struct Step<'a> {
    pub document: Arc<Document<'a>>,
    pub action: Action<'a>,
    pub sender: Sender<'a>,
    /// The name of the text or the file that it comes from.
    pub source: &'a str,
    /// Steps in a row with one number share quotas, addresses and node ports.
    pub cluster: usize,
    /// What other steps apply, but not before this one is tried.
    pub not_yet: Vec<ObjectKey<'a>>,
    /// It deploys other objects, and the plan has all of those.
    pub is_rendered: bool,
    /// What its tool says of it, whatever the server would.
    pub errors: Vec<FieldError>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone)]
pub enum Action<'a> {
    Create,
    /// With the old object.
    Update(Arc<Document<'a>>),
    Delete,
    /// It is applied, but the user does not want it judged.
    #[cfg(feature = "cli")]
    Unjudged,
    /// Its tool does not send it.
    NotSent,
}

impl<'a> Step<'a> {
    pub fn new(document: Arc<Document<'a>>, action: Action<'a>, sender: Sender<'a>, source: &'a str) -> Self {
        let (not_yet, errors, warnings) = Default::default();
        Self { document, action, sender, source, cluster: 0, not_yet, is_rendered: false, errors, warnings }
    }

    pub fn old(&self) -> Option<&Document<'a>> {
        if let Action::Update(old) = &self.action { Some(old) } else { None }
    }

    pub(super) fn is_judged(&self) -> bool {
        matches!(self.action, Action::Create | Action::Update(_) | Action::Delete)
    }
}
