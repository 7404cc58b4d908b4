//! What a policy's expressions see beyond what those of the API server do.

use std::{cell::OnceCell, sync::LazyLock};

use super::lookups::Lookups;
use crate::{
    admission::policy::activation::EngineGlobals,
    cel::{LookupCall, Meter, Outcome, Value},
    manifest::Node,
};

static NOTHING_ALLOWED: LazyLock<Node> =
    LazyLock::new(|| Node::from(&serde_json::json!({"allowedImages": [], "allowedValues": []})).into_owned());
/// What the API server's policies see as null: the old object of a create, and the object of a delete.
static NO_OBJECT: LazyLock<Node> = LazyLock::new(|| Node::from(&serde_json::json!({})).into_owned());

pub struct KyvernoGlobals<'r> {
    pub lookups: Lookups<'r>,
    /// What exceptions allow.
    pub allowed: Option<Node<'static>>,
    /// The object after each mutation. A variable that has been read keeps its value, so all of them must stay.
    pub patched: Vec<OnceCell<Node<'static>>>,
}

impl<'r> KyvernoGlobals<'r> {
    pub fn new(lookups: Lookups<'r>) -> Self {
        Self { lookups, allowed: None, patched: Vec::new() }
    }

    pub fn last_patched(&self) -> Option<&Node<'static>> {
        self.patched.iter().rev().find_map(OnceCell::get)
    }
}

impl EngineGlobals for KyvernoGlobals<'_> {
    fn get<'a>(&'a self, name: &str) -> Option<&'a Node<'a>> {
        match name {
            "oldObject" if self.lookups.request.is_create() => Some(&NO_OBJECT),
            "object" if self.lookups.request.is_delete => Some(&NO_OBJECT),
            "object" => self.last_patched(),
            "exceptions" => Some(self.allowed.as_ref().unwrap_or(&NOTHING_ALLOWED)),
            _ => None,
        }
    }

    fn look_up<'a>(&'a self, call: LookupCall<'_, 'a>, meter: &mut Meter) -> Outcome<Value<'a>> {
        self.lookups.answer(call, meter)
    }

    fn check_absence(&self, holder: &Node, name: &str) -> Outcome<()> {
        self.lookups.check_absence(holder, name)
    }
}
