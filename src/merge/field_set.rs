//! Which fields of an object are owned, and by whom.

use foldhash::HashMap;

use super::{
    Layout,
    nodes::{canonical, is_map},
};
use crate::{
    manifest::{Limits, Node, Text, Value},
    model::Viewed,
};

/// A tree of the ways to owned values.
#[derive(Default)]
pub(super) struct FieldSet<'n> {
    /// The first manager that was added for this very value.
    pub owner: Option<&'n str>,
    pub members: HashMap<&'n str, Self>,
    /// By [`Layout::identity`].
    pub items: HashMap<String, Self>,
}

impl<'n> FieldSet<'n> {
    /// What a manager comes to own by applying this value.
    pub fn applied(layout: Layout, node: &'n Node, manager: &'n str) -> Self {
        let mut set = Self::default();
        match &node.value {
            Value::Map(entries) if !layout.is_atomic_map() => {
                set.members.reserve(entries.len());
                for entry in entries {
                    let (of_member, is_declared) = layout.declared_member(&entry.key);
                    let mut inner = Self::applied(of_member, &entry.node, manager);
                    if !is_declared || is_map(&entry.node) && entry.node.entries().is_empty() {
                        inner.owner = Some(manager);
                    }
                    if !inner.is_empty() {
                        set.members.insert(&entry.key, inner);
                    }
                }
            }
            Value::List(items) if layout.has_keyed_items() => {
                let owned = |item| Self { owner: Some(manager), ..Self::applied(layout.item(), item, manager) };
                set.items = items.iter().filter_map(|item| Some((layout.identity(item)?, owned(item)))).collect();
            }
            _ => set.owner = Some(manager),
        }
        set
    }

    /// Adds the `fieldsV1` of an entry of `managedFields`.
    pub fn add_recorded(&mut self, fields: &'n Node, manager: &'n str) {
        if fields.entries().is_empty() || fields.get(".").is_some() {
            self.owner.get_or_insert(manager);
        }
        if fields.entries().last().is_some_and(|entry| entry.key.starts_with("f:")) {
            self.members.reserve(fields.entries().len());
        }
        for entry in fields.entries() {
            let inner = match entry.key.split_at_checked(2) {
                Some(("f:", name)) => self.members.entry(name).or_default(),
                Some(("k:" | "v:", text)) if let Ok(identity) = Text::new(text).json(Limits::default()) => {
                    self.items.entry(canonical(&identity)).or_default()
                }
                _ => continue,
            };
            inner.add_recorded(&entry.node, manager);
        }
    }

    /// Disowns the members of `node` that an object has even before any default.
    pub fn forget_empty(&mut self, node: &Node) {
        for entry in node.entries() {
            if let Some(inner) = self.members.get_mut(&*entry.key) {
                inner.forget_empty(&entry.node);
            }
        }
        if node.view_if_set().is_none() {
            self.owner = None;
        }
    }

    fn is_empty(&self) -> bool {
        self.owner.is_none() && self.members.is_empty() && self.items.is_empty()
    }

    /// An owner of the value or of a part of it, as a value that has since become atomic may have.
    pub fn any_owner(&self) -> Option<&'n str> {
        self.owner.or_else(|| self.members.values().chain(self.items.values()).filter_map(Self::any_owner).min())
    }
}
