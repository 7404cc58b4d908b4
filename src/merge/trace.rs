//! From a merged object back to the manifest: where each value was written, and what stayed from the old object.

use foldhash::HashMap;

use super::{
    Layout,
    nodes::{Members, canonical, equal, list_of, map_of},
};
use crate::{
    field::{FieldPath, Path, PathStep},
    manifest::{Entry, Node, Place, Value},
};

/// Gives each value of `merged` the place of its counterpart in `written`, wherever the merge has moved it.
pub fn adopt_places(layout: Layout, merged: &mut Node, written: Option<&Node>) {
    merged.place = written.map_or(Place::Unknown, |written| written.place);
    match &mut merged.value {
        Value::Map(entries) => {
            let members = Members::of(written);
            for entry in entries {
                adopt_places(layout.member(&entry.key), &mut entry.node, members.get(&entry.key));
            }
        }
        Value::List(items) => {
            for (written, item) in counterparts(layout, items, written).into_iter().zip(items) {
                adopt_places(layout.item(), item, written);
            }
        }
        _ => {}
    }
}

/// For each of `items`, the same item in another version of its list.
fn counterparts<'n, 'a>(layout: Layout, items: &[Node], other: Option<&'n Node<'a>>) -> Vec<Option<&'n Node<'a>>> {
    let key = |item: &Node| match layout.strategy().key {
        _ if layout.has_keyed_items() => layout.identity(item),
        merge_key => item.get(merge_key?).map(canonical),
    };
    let mut unpaired: HashMap<_, Vec<_>> = HashMap::default();
    for item in other.iter().flat_map(|other| other.items()).rev() {
        unpaired.entry(key(item)).or_default().push(item);
    }
    items.iter().map(|item| unpaired.get_mut(&key(item))?.pop()).collect()
}

/// A value of the old object that the manifest does not mention, and that the merge has kept.
pub struct Leftover {
    pub path: FieldPath,
    /// Whether server-side apply leaves it as it is when the manifest has a null there.
    pub outlasts_null: bool,
    /// The change next to it in the manifest, or else the nearest value that the manifest has.
    pub cause: Place,
}

impl Leftover {
    /// The merged object without this value.
    pub fn removed_from<'a>(&self, merged: &Node<'a>) -> Option<Node<'a>> {
        let mut object = merged.clone();
        let mut way = self.path.steps();
        let last = way.next_back()?;
        let parent = object.descend_mut(way)?;
        match (last, &mut parent.value) {
            (PathStep::Key(key), Value::Map(entries)) => entries.retain(|entry| entry.key != key),
            (PathStep::Index(index), Value::List(items)) if index < items.len() => drop(items.remove(index)),
            _ => return None,
        }
        Some(object)
    }
}

/// The first `most` leftovers.
pub fn leftovers(layout: Layout, merged: &Node, written: &Node, live: &Node, most: usize) -> Vec<Leftover> {
    let mut search = Search { found: Vec::new(), most };
    search.value(Path::Root(""), layout, merged, Some(written), Some(live), written.place);
    search.found
}

struct Search {
    found: Vec<Leftover>,
    most: usize,
}

impl Search {
    fn value(
        &mut self,
        at: Path,
        layout: Layout,
        merged: &Node,
        written: Option<&Node>,
        live: Option<&Node>,
        cause: Place,
    ) {
        if self.found.len() == self.most || live.is_none() || merged.is_null() {
            return;
        }
        let Some(written) = written.filter(|written| !written.is_null()) else {
            return self.found.push(Leftover { path: at.into(), outlasts_null: layout.takes_apart(merged), cause });
        };
        let (members, old_members) = (Members::of(written), Members::of(live));
        // Only scalars are compared, as a struct differs from its live form by defaults alone.
        let changed = written.entries().iter().find(|entry| {
            let is_scalar = entry.node.entries().is_empty() && entry.node.items().is_empty();
            !entry.node.is_null() && old_members.get(&entry.key).is_none_or(|old| is_scalar && !equal(old, &entry.node))
        });
        let cause = changed.map_or(written.place, |entry| entry.node.place);
        for entry in merged.entries() {
            let key = &*entry.key;
            self.value(
                layout.step(&at, key),
                layout.member(key),
                &entry.node,
                members.get(key),
                old_members.get(key),
                cause,
            );
        }
        let [written, live] = [Some(written), live].map(|list| counterparts(layout, merged.items(), list));
        for (index, (item, (written, live))) in merged.items().iter().zip(written.into_iter().zip(live)).enumerate() {
            self.value(at.index(index), layout.item(), item, written, live, cause);
        }
    }
}

/// `live` without the values that `written` does not mention; or, given `defaults`, without those of them that are
/// the same there.
pub fn only_written<'a>(layout: Layout, live: &Node<'a>, written: &Node, defaults: Option<&Node>) -> Node<'a> {
    let kept = |layout, live: &Node<'a>, written: Option<&Node>, default: Option<&Node>| match written {
        Some(written) if !written.is_null() => {
            Some(only_written(layout, live, written, defaults.map(|_| default.unwrap_or(&NOTHING))))
        }
        _ => (defaults.is_some() && default.is_none_or(|default| !equal(live, default))).then(|| live.clone()),
    };
    match &live.value {
        Value::Map(entries) => {
            let (written, defaults) = (Members::of(written), Members::of(defaults));
            map_of(entries.iter().filter_map(|Entry { key, node, .. }| {
                Some(Entry::new(key.clone(), kept(layout.member(key), node, written.get(key), defaults.get(key))?))
            }))
        }
        Value::List(items) => {
            let [written, defaults] = [Some(written), defaults].map(|list| counterparts(layout, items, list));
            let items = items.iter().zip(written.into_iter().zip(defaults));
            list_of(items.filter_map(|(item, (written, default))| kept(layout.item(), item, written, default)))
        }
        _ => live.clone(),
    }
}

static NOTHING: Node = Node { value: Value::Null, place: Place::Unknown };
