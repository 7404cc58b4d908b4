//! Server-side apply: the structured merge, less what the manager gives up, and the conflicts with other managers.

use super::{
    Layout,
    field_set::FieldSet,
    nodes::{Members, equal},
    structured::{Items, merge},
};
use crate::{
    field::Path,
    manifest::{Node, Value},
};

/// Who owns the fields of a live object, as one manager sees it.
#[derive(Default)]
pub struct Ownership<'n> {
    /// What the manager applied last.
    own: FieldSet<'n>,
    others: FieldSet<'n>,
}

/// A value that an apply would change, and that another manager owns.
pub struct Conflict<'c> {
    pub at: Path<'c>,
    pub owner: &'c str,
}

impl<'n> Ownership<'n> {
    /// The manager applied this manifest, and nobody has written since.
    pub fn after(layout: Layout, manifest: &'n Node) -> Self {
        Self { own: FieldSet::applied(layout, manifest, ""), others: FieldSet::default() }
    }

    /// The same, where the manifest has nothing but its identity. The server then records no manager, and at the next
    /// apply gives all that it has filled in to one of its own making.
    pub fn after_bare(layout: Layout, live: &'n Node) -> Self {
        let mut others = FieldSet::applied(layout, live, "before-first-apply");
        others.forget_empty(live);
        Self { own: FieldSet::default(), others }
    }

    /// As `managedFields` records it. What the same name wrote by other means counts as another manager's.
    pub fn recorded(managed_fields: &'n [Node], manager: &str, subresource: &str) -> Self {
        let mut ownership = Self::default();
        for entry in managed_fields {
            let name = entry.text_of("manager");
            let is_own =
                name == manager && entry.text_of("operation") == "Apply" && entry.text_of("subresource") == subresource;
            if let Some(fields) = entry.get("fieldsV1") {
                if is_own { &mut ownership.own } else { &mut ownership.others }.add_recorded(fields, name);
            }
        }
        ownership
    }

    /// Forgets the members of the object that this request cannot write, which are neither given up nor fought over.
    pub fn retain(&mut self, is_written: impl Fn(&str) -> bool) {
        self.own.members.retain(|key, _| is_written(key));
        self.others.members.retain(|key, _| is_written(key));
    }

    /// The object after `applied`, before any default.
    pub fn apply<'a>(&self, layout: Layout, live: &Node<'a>, applied: &Node<'a>) -> Node<'a> {
        let mut merged = merge(layout, live, applied);
        give_up(layout, &mut merged, &self.own, [Some(&FieldSet::applied(layout, applied, "")), Some(&self.others)]);
        merged
    }

    /// Reports each conflict. Values that `live` still has from `excused` are taken over without one.
    pub fn conflicts(
        &self,
        layout: Layout,
        [live, merged]: [&Node; 2],
        excused: Option<&Node>,
        report: &mut dyn FnMut(Conflict),
    ) {
        Change { old: Some(live), new: merged, excused }.conflicts(Path::Root(""), layout, &self.others, report);
    }
}

/// Removes what was applied `last`, and what none of `kept` holds.
fn give_up(layout: Layout, node: &mut Node, last: &FieldSet, kept: [Option<&FieldSet>; 2]) {
    if !layout.takes_apart(node) {
        return;
    }
    match &mut node.value {
        Value::Map(entries) => entries.retain_mut(|entry| {
            let key = &*entry.key;
            let Some(last) = last.members.get(key) else { return true };
            let kept = kept.map(|set| set?.members.get(key));
            let (of_member, is_declared) = layout.declared_member(key);
            stays(of_member, is_declared, &mut entry.node, last, kept)
        }),
        Value::List(items) => items.retain_mut(|item| {
            let Some((identity, last)) = layout.identity(item).and_then(|it| last.items.get_key_value(&it)) else {
                return true;
            };
            stays(layout.item(), false, item, last, kept.map(|set| set?.items.get(identity)))
        }),
        _ => {}
    }
    if !layout.takes_apart(node) {
        node.value = Value::Null;
    }
}

/// Whoever owns a part of a declared field holds the field, so its defaults go with its last owned part. An item of a
/// list or an entry of a map is held only by those who own it as such.
fn stays(layout: Layout, is_declared: bool, node: &mut Node, last: &FieldSet, kept: [Option<&FieldSet>; 2]) -> bool {
    let holds = |set: &FieldSet| is_declared || set.owner.is_some();
    let stays = !holds(last) || kept.into_iter().flatten().any(holds);
    if stays {
        give_up(layout, node, last, kept);
    }
    stays
}

/// One value before and after the merge.
struct Change<'c> {
    old: Option<&'c Node<'c>>,
    new: &'c Node<'c>,
    excused: Option<&'c Node<'c>>,
}

impl Change<'_> {
    fn conflicts(&self, at: Path, layout: Layout, owned: &FieldSet, report: &mut dyn FnMut(Conflict)) {
        let Self { old, new, excused } = *self;
        let owner = match old {
            None => owned.owner,
            Some(old) if layout.takes_apart(old) || layout.takes_apart(new) => None,
            Some(old) if equal(old, new) || excused.is_some_and(|excused| equal(old, excused)) => None,
            Some(_) => owned.any_owner(),
        };
        if let Some(owner) = owner {
            return report(Conflict { at, owner });
        }
        if !layout.takes_apart(new) {
            return;
        }

        let (old_members, excused_members) = (Members::of(old), Members::of(excused));
        for entry in new.entries() {
            let key = &*entry.key;
            let Some(owned) = owned.members.get(key) else { continue };
            let change = Change { old: old_members.get(key), new: &entry.node, excused: excused_members.get(key) };
            change.conflicts(layout.step(&at, key), layout.member(key), owned, report);
        }

        if owned.items.is_empty() {
            return;
        }
        let [old_items, new_items, excused_items] =
            [old, Some(new), excused].map(|list| Items::of(layout, list.map_or(&[], Node::items)));
        for (at, item) in at.each(new.items()) {
            let identity = layout.identity(item);
            let identity = identity.as_deref();
            // Items that still share an identity were not applied.
            if let (Some(owned), Some(new)) = (identity.and_then(|it| owned.items.get(it)), new_items.only(identity)) {
                let change = Change { old: old_items.only(identity), new, excused: excused_items.only(identity) };
                change.conflicts(at, layout.item(), owned, report);
            }
        }
    }
}
