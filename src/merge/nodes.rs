//! Small readings of trees, whose maps may be in any order and of any size.

use foldhash::HashMap;
use serde::{Serialize, Serializer};

use crate::{
    manifest::{Entry, FEW_ENTRIES, Node, Value, sorted},
    model::Viewed,
};

const USUAL_KEY_BYTES: usize = 64;

/// The members of a map by key. Anything else has none.
pub(super) enum Members<'n, 'a> {
    Few(&'n [Entry<'a>]),
    Many(HashMap<&'n str, &'n Node<'a>>),
}

impl<'n, 'a> Members<'n, 'a> {
    pub fn of(node: impl Into<Option<&'n Node<'a>>>) -> Self {
        match node.into().map_or(&[][..], Node::entries) {
            few if few.len() <= FEW_ENTRIES => Self::Few(few),
            many => Self::Many(many.iter().map(|entry| (&*entry.key, &entry.node)).collect()),
        }
    }

    pub fn get(&self, key: &str) -> Option<&'n Node<'a>> {
        match self {
            Self::Few(entries) => entries.iter().rfind(|entry| entry.key == key).map(|entry| &entry.node),
            Self::Many(nodes) => nodes.get(key).copied(),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }
}

pub(super) fn map_of<'a>(entries: impl IntoIterator<Item = Entry<'a>>) -> Node<'a> {
    Value::Map(entries.into_iter().collect()).into()
}

pub(super) fn list_of<'a>(items: impl IntoIterator<Item = Node<'a>>) -> Node<'a> {
    Value::List(items.into_iter().collect()).into()
}

pub(super) fn is_map(node: &Node) -> bool {
    matches!(node.value, Value::Map(_))
}

pub(super) fn is_list(node: &Node) -> bool {
    matches!(node.value, Value::List(_))
}

pub(super) fn into_entries(node: Node<'_>) -> Vec<Entry<'_>> {
    match node.value {
        Value::Map(entries) => entries,
        _ => Vec::new(),
    }
}

pub(super) fn into_items(node: Node<'_>) -> Vec<Node<'_>> {
    match node.value {
        Value::List(items) => items,
        _ => Vec::new(),
    }
}

/// Sets a member of a map, or removes it. A null becomes a map first.
pub fn set_member<'a>(node: &mut Node<'a>, key: &'a str, member: Option<Node<'a>>) {
    if node.is_null() {
        node.value = Value::Map(Vec::new());
    }
    if let Value::Map(entries) = &mut node.value {
        entries.retain(|entry| entry.key != key);
        entries.extend(member.map(|member| Entry::new(key, member)));
    }
}

/// Removes the members that are null, at any depth.
pub(super) fn drop_nulls(node: &mut Node) {
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(drop_nulls),
        Value::Map(entries) => {
            entries.retain(|entry| !entry.node.is_null());
            entries.iter_mut().for_each(|entry| drop_nulls(&mut entry.node));
        }
        _ => {}
    }
}

/// JSON text that equal values share.
pub(super) fn canonical(node: &Node) -> String {
    serde_json::to_string(&Canonical(node)).unwrap_or_default()
}

/// The same for a map of these members.
pub(super) fn canonical_map<'n>(members: impl Iterator<Item = (&'n str, &'n Node<'n>)>) -> String {
    let mut text = serde_json::Serializer::new(Vec::with_capacity(USUAL_KEY_BYTES));
    write_sorted(members, &mut text).ok();
    String::from_utf8(text.into_inner()).unwrap_or_default()
}

struct Canonical<'n>(&'n Node<'n>);

impl Serialize for Canonical<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.0.value {
            Value::List(items) => out.collect_seq(items.iter().map(Self)),
            Value::Map(entries) => write_sorted(entries.iter().map(|entry| (&*entry.key, &entry.node)), out),
            _ => self.0.view().serialize(out),
        }
    }
}

fn write_sorted<'n, S: Serializer>(
    members: impl Iterator<Item = (&'n str, &'n Node<'n>)>,
    out: S,
) -> Result<S::Ok, S::Error> {
    let mut members: Vec<_> = members.collect();
    members.sort_unstable_by_key(|(key, _)| *key);
    out.collect_map(members.into_iter().map(|(key, node)| (key, Canonical(node))))
}

pub(super) fn equal(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b)),
        (Value::Map(ours), Value::Map(theirs)) => {
            let members = Members::of(b);
            ours.len() == theirs.len()
                && ours.iter().all(|entry| members.get(&entry.key).is_some_and(|theirs| equal(&entry.node, theirs)))
        }
        _ => sorted::equal(a, b),
    }
}
