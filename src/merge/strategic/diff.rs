//! The patch that `kubectl apply` builds: it removes what the last manifest had and this one lacks, and sets what
//! the live object has otherwise.

use foldhash::{HashMap, HashSet};

use super::{ACTION, ORDER, REMOVED, RETAINED, key_of, lists::first_places};
use crate::{
    field::{ErrorType, Errors, Path},
    manifest::{Entry, Node, Value},
    merge::{
        Layout,
        nodes::{Members, canonical, equal, into_entries, into_items, list_of, map_of},
    },
};

/// `None` after an error.
pub fn three_way_patch<'a>(e: &mut Errors, layout: Layout, [last, manifest, live]: [&Node<'a>; 3]) -> Option<Node<'a>> {
    let at = Path::Root("");
    let changes = Differ { e, wanted: Wanted::Changes }.map(at, layout, live, manifest, false)?;
    let removals = Differ { e, wanted: Wanted::Removals }.map(at, layout, last, manifest, false)?;
    let patch = combine(layout, map_of(removals), map_of(changes));
    e.passes(|e| check_order(e, at, layout, &patch)).then_some(patch)
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Changes,
    Removals,
}

struct Differ<'e> {
    e: &'e mut Errors,
    wanted: Wanted,
}

impl Differ<'_> {
    /// The entries of the patch for a map. A map that `retains` keeps only the members that the manifest has.
    fn map<'a>(
        &mut self,
        at: Path,
        layout: Layout,
        old: &Node<'a>,
        new: &Node<'a>,
        retains: bool,
    ) -> Option<Vec<Entry<'a>>> {
        let (old_members, new_members, mut patch) = (Members::of(old), Members::of(new), Vec::new());
        for entry @ Entry { key, node, .. } in new.entries() {
            let (at, layout) = (at.member(key), layout.member(key));
            let strategy = layout.strategy();
            let is_changed = match (old_members.get(key), &node.value) {
                (Some(Node { value: Value::Map(_), .. }), Value::Map(_)) if strategy.replaces => true,
                (Some(old @ Node { value: Value::Map(_), .. }), Value::Map(_)) => {
                    let inner = self.map(at, layout, old, node, strategy.retains_keys)?;
                    patch.extend((!inner.is_empty()).then(|| Entry::new(key.clone(), map_of(inner))));
                    false
                }
                (Some(Node { value: Value::List(old), .. }), Value::List(new))
                    if strategy.merges && !old.is_empty() =>
                {
                    let lists = match strategy.key {
                        Some(merge_key) => self.keyed_list(at, layout, merge_key, old, new)?,
                        None => self.scalar_list(old, new),
                    };
                    let named = lists.into_iter().filter(|(_, items)| !items.is_empty());
                    patch.extend(named.map(|(prefix, items)| Entry::new(format!("{prefix}{key}"), list_of(items))));
                    false
                }
                (old, _) => !old.is_some_and(|old| equal(old, node)),
            };
            if is_changed && self.wanted == Wanted::Changes {
                patch.push(entry.clone());
            }
        }

        let gone = || old.entries().iter().filter(|entry| !new_members.has(&entry.key));
        if self.wanted == Wanted::Removals {
            patch.extend(gone().map(|entry| Entry::new(entry.key.clone(), Node::default())));
        }
        if retains && (!patch.is_empty() || gone().any(|entry| !entry.node.is_null())) {
            let set = new.entries().iter().filter(|entry| !entry.node.is_null());
            let keys = list_of(set.map(|entry| Value::String(entry.key.clone()).into()));
            patch.extend((!keys.items().is_empty()).then(|| Entry::new(RETAINED, keys)));
        }
        Some(patch)
    }

    /// The lists that the patch needs, each with the prefix of its name.
    fn keyed_list<'a>(
        &mut self,
        at: Path,
        layout: Layout,
        merge_key: &'static str,
        old: &[Node<'a>],
        new: &[Node<'a>],
    ) -> Option<[(&'static str, Vec<Node<'a>>); 2]> {
        let keys = |items: &[Node]| items.iter().map(|item| key_of(Some(merge_key), item)).collect::<Option<Vec<_>>>();
        let (Some(old_keys), Some(new_keys)) = (keys(old), keys(new)) else {
            let whose = if keys(new).is_some() {
                "the old object has an item without; delete and create it"
            } else {
                "give each one"
            };
            self.e.required(at, format_args!("kubectl finds the items of this list by their {merge_key}; {whose}"));
            return None;
        };
        let only_key = |item: &Node<'a>| Entry::new(merge_key, item.get(merge_key).cloned().unwrap_or_default());
        let mut unpaired: HashMap<&str, Vec<&Node>> = HashMap::default();
        for (key, item) in old_keys.iter().zip(old) {
            unpaired.entry(key).or_default().push(item);
        }

        // Items that share a key are paired, and sent, from the last to the first.
        let mut changed = Vec::new();
        for (index, (key, item)) in new_keys.iter().zip(new).enumerate().rev() {
            if let Some(old) = unpaired.get_mut(&**key).and_then(Vec::pop) {
                let mut inner = self.map(at.index(index), layout.item(), old, item, layout.strategy().retains_keys)?;
                if !inner.is_empty() {
                    inner.push(only_key(item));
                    changed.push((key, map_of(inner)));
                }
            } else if self.wanted == Wanted::Changes {
                changed.push((key, item.clone()));
            }
        }
        let places = first_places(new_keys.iter().cloned());
        changed.sort_by_cached_key(|(key, _)| places.get(*key));
        let mut items: Vec<_> = changed.into_iter().map(|(_, item)| item).collect();
        if self.wanted == Wanted::Removals {
            let delete = |item| map_of([only_key(item), Entry::new(ACTION, Value::String("delete".into()).into())]);
            items.extend(old_keys.iter().filter_map(|key| unpaired.get_mut(&**key)?.pop()).map(delete));
        }
        let is_ordered = !items.is_empty() || self.wanted == Wanted::Changes && old_keys != new_keys;
        let order = new.iter().filter(|_| is_ordered).map(|item| map_of([only_key(item)])).collect();
        Some([("", items), (ORDER, order)])
    }

    fn scalar_list<'a>(&self, old: &[Node<'a>], new: &[Node<'a>]) -> [(&'static str, Vec<Node<'a>>); 2] {
        let (prefix, from, without) = if self.wanted == Wanted::Changes { ("", new, old) } else { (REMOVED, old, new) };
        let mut known: HashSet<_> = without.iter().map(canonical).collect();
        let items: Vec<_> = from.iter().filter(|item| known.insert(canonical(item))).cloned().collect();
        let is_ordered = self.wanted == Wanted::Changes || !items.is_empty();
        [(prefix, items), (ORDER, if is_ordered { new.to_vec() } else { Vec::new() })]
    }
}

/// One patch that does what both do.
fn combine<'a>(layout: Layout, removals: Node<'a>, changes: Node<'a>) -> Node<'a> {
    match (&removals.value, &changes.value, layout.strategy().key) {
        (Value::Map(_), Value::Map(_), _) => {
            let mut entries = into_entries(removals);
            let places = first_places(entries.iter().map(|entry| entry.key.to_string()));
            for change in into_entries(changes) {
                match places.get(&*change.key).and_then(|place| entries.get_mut(*place)) {
                    Some(Entry { key, node, .. }) => {
                        *node = combine(layout.member(key), std::mem::take(node), change.node)
                    }
                    None => entries.push(change),
                }
            }
            sort_by_order(layout, &mut entries);
            map_of(entries)
        }
        (Value::List(_), Value::List(_), merge_key @ Some(_)) => {
            let mut items = into_items(removals);
            let mut places = first_places(items.iter().map(|item| key_of(merge_key, item).unwrap_or_default()));
            for change in into_items(changes) {
                match key_of(merge_key, &change).and_then(|key| items.get_mut(places.remove(&key)?)) {
                    Some(item) => *item = combine(layout.item(), std::mem::take(item), change),
                    None => items.push(change),
                }
            }
            list_of(items)
        }
        _ => changes,
    }
}

/// Puts the items of each list of a patch's map back into the order that the patch gives for it.
fn sort_by_order(layout: Layout, entries: &mut [Entry]) {
    let order_of = |entry: &Entry| {
        let name = entry.key.strip_prefix(ORDER)?;
        let merge_key = layout.member(name).strategy().key?;
        let keys = entry.node.items().iter().filter_map(|item| key_of(Some(merge_key), item));
        Some((name.to_owned(), (merge_key, first_places(keys))))
    };
    let orders: HashMap<_, _> = entries.iter().filter_map(order_of).collect();
    for entry in entries {
        if let (Some((merge_key, places)), Value::List(items)) = (orders.get(&*entry.key), &mut entry.node.value) {
            items.sort_by_cached_key(|item| places.get(&key_of(Some(merge_key), item)?));
        }
    }
}

/// Items that share a key are sent side by side, which contradicts the manifest's order if others lie between them.
fn check_order(e: &mut Errors, at: Path, layout: Layout, patch: &Node) {
    let members = Members::of(patch);
    for Entry { key, node, .. } in patch.entries() {
        let (at, layout) = (at.member(key), layout.member(key));
        let Some(merge_key) = layout.strategy().key else {
            check_order(e, at, layout, node);
            continue;
        };
        let Some(order) = members.get(&format!("{ORDER}{key}")) else { continue };
        let mut rest = at.each(order.items());
        for item in node.items().iter().filter(|item| item.get(ACTION).is_none()) {
            let key = key_of(Some(merge_key), item);
            let Some((at, _)) = rest.find(|(_, next)| key_of(Some(merge_key), next) == key) else {
                let why = format_args!(
                    "kubectl cannot order a patch for items that share a {merge_key}; keep one of them, or put them side by side"
                );
                return e.add(at, ErrorType::Duplicate, None, &why);
            };
            check_order(e, at, layout.item(), item);
        }
    }
}
