//! Pairs the values of an update with their old selves, for `oldSelf` and for ratcheting: a fault in a value that did
//! not change is tolerated.

use std::collections::HashMap;

use super::{
    ListType, Schema,
    sorted::{self, ItemIdentity},
};
use crate::{
    interrupt,
    manifest::{Node, Value},
};

/// What one value was before. The default is that of a create.
#[derive(Clone, Copy, Default)]
pub struct Past<'a> {
    pub(super) old: Option<&'a Node<'a>>,
    ratchets: bool,
    /// This value is as it was, or else the nearest one around it that has an old self.
    pub(super) is_unchanged: bool,
}

/// The old items of a map list. Those of other lists cannot be paired.
pub(super) struct OldItems<'a> {
    keys: &'a [String],
    by_identity: Option<HashMap<ItemIdentity<'a>, &'a Node<'a>>>,
}

impl<'a> Past<'a> {
    /// For a whole object. The server never counts it as unchanged, since no schema declares all of `metadata`.
    pub fn of_update(old: &'a Node<'a>, ratchets: bool) -> Self {
        Self { old: Some(old), ratchets, is_unchanged: false }
    }

    /// The past of the member `key`, which is now `new`.
    pub fn member(self, key: &str, schema: &Schema, new: &Node) -> Self {
        self.step(schema, new, self.old.and_then(|old| sorted::member(old, key)))
    }

    pub(super) fn step(self, schema: &Schema, new: &Node, old: Option<&'a Node<'a>>) -> Self {
        let is_unchanged = self.is_unchanged || self.ratchets && old.is_some_and(|old| is_same(schema, new, old));
        Self { old, is_unchanged, ..self }
    }
}

impl<'a> OldItems<'a> {
    pub fn new(list_schema: &'a Schema, old: Option<&'a Node<'a>>) -> Self {
        let (ListType::Map(keys), Some(old)) = (&list_schema.list_type, old) else {
            return Self { keys: &[], by_identity: None };
        };
        // In reverse, so that the first of two items with one identity wins.
        let identities = old.items().iter().rev().map(|item| ItemIdentity { item, keys });
        let whole = identities.filter(|identity| identity.members().count() == keys.len());
        Self { keys, by_identity: Some(whole.map(|identity| (identity, identity.item)).collect()) }
    }

    pub fn of(&self, item: &'a Node<'a>) -> Option<&'a Node<'a>> {
        self.by_identity.as_ref()?.get(&ItemIdentity { item, keys: self.keys }).copied()
    }
}

/// The order of a map list does not count. A map with a member that has no schema always counts as changed.
fn is_same(schema: &Schema, new: &Node, old: &Node) -> bool {
    match (&new.value, &old.value, &schema.list_type, &schema.items) {
        (Value::Map(new), Value::Map(old), ..) => {
            !interrupt::is_due()
                && new.len() == old.len()
                && new.iter().zip(old).all(|(new, old)| {
                    new.key == old.key
                        && schema.member(&new.key).is_some_and(|schema| is_same(schema, &new.node, &old.node))
                })
        }
        (Value::List(items), Value::List(before), ListType::Map(_), Some(inner)) if items.len() == before.len() => {
            let old = OldItems::new(schema, Some(old));
            items.iter().all(|item| old.of(item).is_some_and(|old| is_same(inner, item, old)))
        }
        _ => sorted::equal(new, old),
    }
}
