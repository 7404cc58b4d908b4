//! Strategic merge patches: merge patches in which some lists merge by a key, and keys that start with `$` direct.

mod diff;
mod lists;

use std::{borrow::Cow, collections::BTreeMap, fmt::Display};

use foldhash::HashSet;

pub(super) use diff::three_way_patch;

use super::{
    Layout,
    nodes::{Members, canonical, drop_nulls, into_entries, into_items, is_list, is_map, list_of, map_of},
};
use crate::{
    field::{ErrorType, Errors, Path},
    manifest::{Entry, Limits, Node, Value},
};

/// `delete` or `replace`, for the map that holds it or for the list that holds that map.
const ACTION: &str = "$patch";
/// The only members that a map keeps.
const RETAINED: &str = "$retainKeys";
/// Before the name of a list: the order of its items.
const ORDER: &str = "$setElementOrder/";
/// Before the name of a list of scalars: the items to remove.
const REMOVED: &str = "$deleteFromPrimitiveList/";

/// Items with one key merge into the same item again and again, so the work is bounded: in bytes of keys, with this
/// much more for each key, and this many times the limit on an object's size in all.
const WORK_FACTOR: usize = 16;

/// `object` after `patch`, or `None` after an error.
pub fn strategic_patch<'a>(
    e: &mut Errors,
    layout: Layout,
    object: Node<'a>,
    patch: &Node<'a>,
    limits: Limits,
) -> Option<Node<'a>> {
    Patcher { e, work: limits.object_bytes.saturating_mul(WORK_FACTOR) }.map(Path::Root(""), layout, object, patch)
}

struct Patcher<'e> {
    e: &'e mut Errors,
    work: usize,
}

type Held<'a> = BTreeMap<Cow<'a, str>, Node<'a>>;

impl Patcher<'_> {
    fn refuse<T>(&mut self, at: Path, why: impl Display) -> Option<T> {
        self.e.add(at, ErrorType::Invalid, None, &why);
        None
    }

    fn charge(&mut self, at: Path, key: &str) -> Option<()> {
        let Some(left) = self.work.checked_sub(key.len() + WORK_FACTOR) else {
            self.e.add(at, ErrorType::TooMany, None, &"merging this takes too long; name each item once");
            return None;
        };
        self.work = left;
        Some(())
    }

    fn map<'a>(&mut self, at: Path, layout: Layout, old: Node<'a>, patch: &Node<'a>) -> Option<Node<'a>> {
        match patch.get(ACTION).map(Node::as_str) {
            None => {}
            Some(Some("delete")) => return Some(map_of([])),
            Some(Some("replace")) => {
                return Some(map_of(patch.entries().iter().filter(|it| it.key != ACTION).cloned()));
            }
            Some(_) => return self.refuse(at.field(ACTION), UNKNOWN_ACTION),
        }
        old.entries().iter().try_for_each(|entry| self.charge(at, &entry.key))?;
        let mut held: Held = into_entries(old).into_iter().map(|entry| (entry.key, entry.node)).collect();
        if let Some(retained) = patch.get(RETAINED) {
            self.retain(at, &mut held, retained, patch)?;
        }

        let written = Members::of(patch);
        let mut ordered = HashSet::default();
        for entry in patch.entries() {
            let Some(key) = entry.key.strip_prefix(ORDER) else { continue };
            ordered.insert(key);
            let (old, patch) = (held.remove(key), written.get(key));
            if old.is_some() || patch.is_some() {
                let list = self.ordered_list(at.member(key), layout.member(key), old, patch, &entry.node)?;
                held.insert(key.to_owned().into(), list);
            }
        }
        for Entry { key, node, .. } in patch.entries() {
            if let Some(key) = key.strip_prefix(REMOVED) {
                self.remove_scalars(at.member(key), held.get_mut(key), node)?;
            } else if key != RETAINED && !key.starts_with(ORDER) && !ordered.contains(&**key) {
                let merged = match held.remove(key) {
                    Some(old) => self.member(layout.step(&at, key), layout.member(key), old, node)?,
                    None => added(node),
                };
                held.extend(merged.map(|merged| (key.clone(), merged)));
            }
        }
        Some(map_of(held.into_iter().map(|(key, node)| Entry::new(key, node))))
    }

    /// `Some(None)` for a member that goes.
    fn member<'a>(&mut self, at: Path, layout: Layout, old: Node<'a>, patch: &Node<'a>) -> Option<Option<Node<'a>>> {
        let strategy = layout.strategy();
        Some(match (&old.value, &patch.value) {
            (Value::Map(_), Value::Map(_)) if !strategy.replaces => Some(self.map(at, layout, old, patch)?),
            (Value::List(_), Value::List(items)) if strategy.merges => {
                Some(self.list(at, layout, into_items(old), items, None)?)
            }
            (Value::Map(_), Value::Map(_)) | (Value::List(_), Value::List(_)) => Some(patch.clone()),
            _ => added(patch),
        })
    }

    fn retain(&mut self, at: Path, held: &mut Held, retained: &Node, patch: &Node) -> Option<()> {
        if !is_list(retained) {
            return self.refuse(at.field(RETAINED), "make this a list of the keys to keep");
        }
        let retained: HashSet<_> = retained.items().iter().filter_map(Node::as_str).collect();
        let is_directive = |key: &str| key == RETAINED || key.starts_with(ORDER) || key.starts_with(REMOVED);
        let is_stray = |it: &&Entry| !it.node.is_null() && !is_directive(&it.key) && !retained.contains(&*it.key);
        if let Some(stray) = patch.entries().iter().find(is_stray) {
            return self.refuse(at.member(&stray.key), "the patch sets this, so list it in $retainKeys too");
        }
        held.retain(|key, _| retained.contains(&**key));
        Some(())
    }

    fn remove_scalars(&mut self, at: Path, list: Option<&mut Node>, removed: &Node) -> Option<()> {
        let Some(Node { value: Value::List(items), .. }) = list else { return Some(()) };
        let removed: HashSet<_> = removed.items().iter().map(canonical).collect();
        let mut keys = self.keys(at, None, items)?.into_iter();
        items.retain(|_| keys.next().is_some_and(|key| !removed.contains(&key)));
        Some(())
    }
}

const UNKNOWN_ACTION: &str = "use \"delete\" or \"replace\"";

/// A value of the patch that has nothing to merge with.
fn added<'a>(patch: &Node<'a>) -> Option<Node<'a>> {
    let mut node = without_actions(patch).filter(|node| !node.is_null())?;
    drop_nulls(&mut node);
    Some(node)
}

/// Leaves out each map that holds an action. Other directives stay, and are unknown fields to the decoder.
fn without_actions<'a>(node: &Node<'a>) -> Option<Node<'a>> {
    if is_list(node) {
        Some(list_of(node.items().iter().filter_map(without_actions)))
    } else if is_map(node) {
        let kept = |entry: &Entry<'a>| Some(Entry::new(entry.key.clone(), without_actions(&entry.node)?));
        node.get(ACTION).is_none().then(|| map_of(node.entries().iter().filter_map(kept)))
    } else {
        Some(node.clone())
    }
}

/// What a patch knows an item by: the value under the list's merge key, or all of a scalar.
fn key_of(merge_key: Option<&str>, item: &Node) -> Option<String> {
    merge_key.map_or(Some(item).filter(|item| !is_map(item)), |key| item.get(key)).map(canonical)
}
