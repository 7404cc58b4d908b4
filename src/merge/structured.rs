//! The structured merge of server-side apply: a partial object is laid over a whole one, member by member and item
//! by item, as far as the schema takes values apart.

use foldhash::{HashMap, HashSet};

use super::{
    Layout,
    nodes::{Members, is_list, is_map, list_of},
};
use crate::{
    field::{ErrorType, Errors, Path},
    manifest::{Entry, Node, Value},
};

/// Refuses what the server cannot merge: above all, lists whose items cannot be told apart.
pub fn check_keys(e: &mut Errors, at: Path, layout: Layout, applied: &Node) {
    if let Some(wanted) = layout.missed_type(applied) {
        e.type_invalid(at, applied, applied.type_mismatch(wanted.in_words()));
    }
    // A scalar of a built-in kind has nothing to check.
    let is_custom = matches!(layout, Layout::Custom(_));
    for entry in applied.entries().iter().filter(|it| is_custom || is_map(&it.node) || is_list(&it.node)) {
        check_keys(e, at.member(&entry.key), layout.member(&entry.key), &entry.node);
    }
    if applied.items().is_empty() {
        return;
    }
    let mut seen = HashSet::default();
    for (at, item) in at.each(applied.items()) {
        check_keys(e, at, layout.item(), item);
        if !layout.has_keyed_items() {
            continue;
        }
        let keys = layout.key_names();
        match layout.identity(item).map(|identity| seen.insert(identity)) {
            Some(true) => {}
            Some(false) => {
                let why = format_args!(
                    "an earlier item has the same {keys}, and server-side apply tells items apart by that; keep one"
                );
                e.add(at, ErrorType::Duplicate, None, &why);
            }
            None => e.required(at, format_args!("give this item its {keys}, by which server-side apply finds it")),
        }
    }
}

/// `applied` over `live`. A null replaces only what is not taken apart, so it leaves a filled struct as it is.
pub fn merge<'a>(layout: Layout, live: &Node<'a>, applied: &Node<'a>) -> Node<'a> {
    let merged = match (&live.value, &applied.value) {
        _ if !layout.takes_apart(live) => return applied.clone(),
        (Value::Map(_), Value::Map(_) | Value::Null) => members(layout, live, applied),
        (Value::List(_), Value::List(_) | Value::Null) => items(layout, live.items(), applied.items()),
        _ => return applied.clone(),
    };
    Node { place: applied.place, ..merged }
}

fn members<'a>(layout: Layout, live: &Node<'a>, applied: &Node<'a>) -> Node<'a> {
    let (old, new) = (Members::of(live), Members::of(applied));
    let written = applied.entries().iter().map(|entry| match old.get(&entry.key) {
        Some(old) if is_map(old) || is_list(old) => {
            Entry::new(entry.key.clone(), merge(layout.member(&entry.key), old, &entry.node))
        }
        _ => entry.clone(),
    });
    let mut merged = Vec::with_capacity(live.entries().len().max(applied.entries().len()));
    merged.extend(written.chain(live.entries().iter().filter(|entry| !new.has(&entry.key)).cloned()));
    Value::Map(merged).into()
}

/// The applied items keep their order, and each other item stays ahead of the shared item that followed it.
fn items<'a>(layout: Layout, live: &[Node<'a>], applied: &[Node<'a>]) -> Node<'a> {
    let new: Vec<_> = applied.iter().map(|item| (layout.identity(item), item)).collect();
    // Most lists keep their items and their order. No two applied items share an identity, as that is refused.
    let is_same =
        |(old, (identity, _)): (&Node, &(Option<_>, _))| identity.is_some() && layout.identity(old) == *identity;
    if live.len() == new.len() && live.iter().zip(&new).all(is_same) {
        return list_of(live.iter().zip(applied).map(|(old, item)| merge(layout.item(), old, item)));
    }
    let old = Items::of(layout, live);
    let is_applied: HashSet<_> = new.iter().filter_map(|(identity, _)| identity.as_deref()).collect();
    let mut shared = new.iter().enumerate().filter(|(_, (identity, _))| old.has(identity.as_deref())).peekable();
    let mut pending = new.iter().map(|(identity, item)| match old.only(identity.as_deref()) {
        Some(old) => merge(layout.item(), old, item),
        None => (*item).clone(),
    });

    let (mut merged, mut taken) = (Vec::with_capacity(live.len().max(applied.len())), 0);
    for item in live {
        let identity = layout.identity(item);
        if !identity.as_deref().is_some_and(|identity| is_applied.contains(identity)) {
            merged.push(item.clone());
        } else if let Some((index, _)) = shared.next_if(|(_, (next, _))| *next == identity) {
            merged.extend(pending.by_ref().take(index + 1 - taken));
            taken = index + 1;
        }
    }
    list_of(merged.into_iter().chain(pending))
}

/// The items of a list by identity. Items that share one count as a whole, which can only be replaced.
pub(super) struct Items<'n, 'a>(HashMap<String, Option<&'n Node<'a>>>);

impl<'n, 'a> Items<'n, 'a> {
    pub fn of(layout: Layout, items: &'n [Node<'a>]) -> Self {
        let mut found = HashMap::default();
        for (identity, item) in items.iter().filter_map(|item| Some((layout.identity(item)?, item))) {
            found.entry(identity).and_modify(|only| *only = None).or_insert(Some(item));
        }
        Self(found)
    }

    fn has(&self, identity: Option<&str>) -> bool {
        identity.is_some_and(|identity| self.0.contains_key(identity))
    }

    pub fn only(&self, identity: Option<&str>) -> Option<&'n Node<'a>> {
        *self.0.get(identity?)?
    }
}

/// The path of a list, map or struct in `applied` that a merge could only replace as a whole.
pub fn first_atomic(at: Path, layout: Layout, applied: &Node) -> Option<crate::field::FieldPath> {
    match &applied.value {
        Value::Map(entries) if !layout.is_atomic_map() => {
            entries.iter().find_map(|entry| first_atomic(at.member(&entry.key), layout.member(&entry.key), &entry.node))
        }
        Value::List(items) if layout.has_keyed_items() => {
            at.each(items).find_map(|(at, item)| first_atomic(at, layout.item(), item))
        }
        Value::Map(_) | Value::List(_) => Some(at.into()),
        _ => None,
    }
}
