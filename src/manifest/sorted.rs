//! Trees whose maps are sorted by key, as schemas and CEL need them. That keeps look-ups and comparisons cheap in
//! maps of any size.

use std::hash::{Hash, Hasher};

use super::{Entry, FEW_ENTRIES, Node, Value};

/// The tree with all its maps sorted.
pub fn sort<'a>(node: impl Into<Node<'a>>) -> Node<'a> {
    let mut node = node.into();
    sort_in_place(&mut node);
    node
}

fn sort_in_place(node: &mut Node) {
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(sort_in_place),
        Value::Map(entries) => {
            sort_entries(entries);
            entries.iter_mut().for_each(|entry| sort_in_place(&mut entry.node));
        }
        _ => {}
    }
}

pub fn sort_entries(entries: &mut [Entry]) {
    // Most keys differ in their first byte, which is quicker to compare than the whole.
    entries.sort_unstable_by(|a, b| a.key.bytes().next().cmp(&b.key.bytes().next()).then_with(|| a.key.cmp(&b.key)));
}

pub fn find(entries: &[Entry], key: &str) -> Result<usize, usize> {
    entries.binary_search_by(|entry| (*entry.key).cmp(key))
}

#[inline]
pub fn member<'n, 'a>(node: &'n Node<'a>, key: &str) -> Option<&'n Node<'a>> {
    if node.entries().len() <= FEW_ENTRIES {
        return node.get(key);
    }
    node.entries().get(find(node.entries(), key).ok()?).map(|entry| &entry.node)
}

/// Sets or removes a member of a map.
pub fn set_member<'a>(node: &mut Node<'a>, key: &'a str, member: Option<Node<'a>>) {
    let Value::Map(entries) = &mut node.value else { return };
    let place = find(entries, key).map_or_else(|place| place..place, |place| place..place + 1);
    entries.splice(place, member.map(|member| Entry::new(key, member)));
}

pub fn equal(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Value::Null, Value::Null) => true,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Float(a), Value::Float(b)) => a == b,
        (Value::String(a), Value::String(b)) => a == b,
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b)),
        (Value::Map(a), Value::Map(b)) => equal_entries(a.iter(), b.iter()),
        _ => false,
    }
}

pub fn equal_entries<'a>(
    mut a: impl Iterator<Item = &'a Entry<'a>>,
    mut b: impl Iterator<Item = &'a Entry<'a>>,
) -> bool {
    a.all(|a| b.next().is_some_and(|b| a.key == b.key && equal(&a.node, &b.node))) && b.next().is_none()
}

/// What tells an item of a list from the others: the members that `keys` names, or without any the whole item.
#[derive(Clone, Copy)]
pub struct ItemIdentity<'a> {
    pub item: &'a Node<'a>,
    /// Sorted.
    pub keys: &'a [String],
}

impl<'a> ItemIdentity<'a> {
    pub fn members(self) -> impl Iterator<Item = &'a Entry<'a>> {
        let is_key = move |entry: &&Entry| self.keys.binary_search_by(|key| key.as_str().cmp(&entry.key)).is_ok();
        self.item.entries().iter().filter(is_key)
    }
}

impl PartialEq for ItemIdentity<'_> {
    fn eq(&self, other: &Self) -> bool {
        if self.keys.is_empty() { equal(self.item, other.item) } else { equal_entries(self.members(), other.members()) }
    }
}

impl Eq for ItemIdentity<'_> {}

impl Hash for ItemIdentity<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if self.keys.is_empty() { hash(self.item, state) } else { hash_entries(self.members(), state) }
    }
}

fn hash(node: &Node, state: &mut impl Hasher) {
    std::mem::discriminant(&node.value).hash(state);
    match &node.value {
        Value::Null => {}
        Value::Bool(value) => value.hash(state),
        Value::Int(number) => number.hash(state),
        Value::Float(number) => number.to_bits().hash(state),
        Value::String(text) => text.hash(state),
        Value::List(items) => {
            items.len().hash(state);
            items.iter().for_each(|item| hash(item, state));
        }
        Value::Map(entries) => {
            entries.len().hash(state);
            hash_entries(entries.iter(), state);
        }
    }
}

fn hash_entries<'a>(entries: impl Iterator<Item = &'a Entry<'a>>, state: &mut impl Hasher) {
    for entry in entries {
        entry.key.hash(state);
        hash(&entry.node, state);
    }
}
