//! What the tools delete: the objects that they no longer deliver, and those of a deployer that is deleted.

use std::collections::HashSet;

use super::holdings::{Holding, Identity, Sides};
use crate::repository::{
    delivery::Delivery,
    discover::{Group, Standing, deployer_key_of},
    render::Role,
};

#[derive(Default)]
pub struct Removals<'a> {
    /// The objects of the base, each with whether the user has asked about it.
    pub deletes: Vec<(Holding<'a>, bool)>,
    pub deleted: HashSet<Identity<'a>>,
    /// They move to another delivery, and nothing says whether that adopts them before they are pruned.
    pub raced: HashSet<Identity<'a>>,
    /// The deliveries that would rather stop than prune, with the reason.
    pub objections: Vec<(&'a Group<'a>, usize, &'static str)>,
}

struct Pruning<'a> {
    holding: Holding<'a>,
    /// The index of the delivery that prunes it, if that is still there.
    by: Option<usize>,
    /// It is deleted before anything can adopt it.
    is_certain: bool,
    is_reported: bool,
}

impl<'a> Removals<'a> {
    pub fn of(sides: &Sides<'a>) -> Self {
        let (mut removals, mut pending) = (Self::default(), Vec::new());
        for group in sides.target.base_groups().iter().filter(|_| sides.target.prunes) {
            (0..group.deliveries.len()).for_each(|index| pending.extend(removals.pruned_from(sides, group, index)));
        }
        let mut next = 0;
        while let Some(pruning @ &Pruning { holding, is_reported, .. }) = pending.get(next) {
            next += 1;
            let Some(identity) = sides.scopes.identity(&holding) else { continue };
            if !removals.is_deleted(sides, pruning, identity) || !removals.deleted.insert(identity) {
                continue;
            }
            removals.deletes.push((holding, is_reported));
            let is_certain = sides.head.anywhere(identity).next().is_some();
            let deployed =
                deployer_key_of(holding.manifest).and_then(|key| sides.base.locate(&holding.group.key, &key));
            let deployed = deployed.into_iter().flat_map(|(group, index)| Holding::all_of(group, index));
            let uninstalled =
                deployed.filter(|it| !it.delivery.is_suspended && it.delivery.tool.uninstalls(it.manifest));
            pending.extend(uninstalled.map(|holding| Pruning { holding, by: None, is_certain, is_reported }));
        }
        removals
    }

    fn pruned_from(&mut self, sides: &Sides<'a>, group: &'a Group<'a>, index: usize) -> Vec<Pruning<'a>> {
        let (before, holdings) = (&group.deliveries[index], Holding::all_of(group, index));
        let Some((now_in, by)) = sides.head.locate(&group.key, &before.key) else {
            // A deployer's objects go with it. A cluster's root is applied by hand.
            let is_pruned = |it: &Holding| {
                before.deployer.is_none() && group.standing != Standing::Certain && before.tool.prunes(it.manifest)
            };
            return holdings
                .filter(is_pruned)
                .map(|holding| Pruning { holding, by: None, is_certain: false, is_reported: holding.is_reported() })
                .collect();
        };
        let now = &now_in.deliveries[by];
        // A document that cannot be read may be any old object's new self.
        let is_read = now.objects.as_ref().is_ok_and(|all| all.iter().all(|it| !it.kind().is_empty()));
        if !is_read || now.is_suspended || now.destination != before.destination {
            return Vec::new();
        }
        let is_certain = now.is_reinstalled(before);
        let is_pruned = |holding: &Holding<'a>| match sides.scopes.identity(holding) {
            _ if is_certain => before.tool.uninstalls(holding.manifest),
            Some(identity) => {
                sides.head.in_group(identity, &group.key).iter().all(|it| it.index != by)
                    && now.tool.prunes(holding.manifest)
            }
            None => false,
        };
        let pruning = |holding: Holding<'a>| Pruning {
            holding,
            by: Some(by),
            is_certain,
            is_reported: now.is_in_scope || holding.is_reported(),
        };
        let pruned: Vec<_> = holdings.filter(is_pruned).map(pruning).collect();
        match now.tool.objection_to_emptying() {
            Some(why) if !pruned.is_empty() && now.manifests().iter().all(|it| it.role != Role::Ordinary) => {
                self.objections.push((now_in, by, why));
                Vec::new()
            }
            _ => pruned,
        }
    }

    /// An object that moves is deleted if its old delivery goes first.
    fn is_deleted(&mut self, sides: &Sides<'a>, pruning: &Pruning<'a>, identity: Identity<'a>) -> bool {
        let Holding { group, delivery, .. } = pruning.holding;
        let heirs = sides.head.in_group(identity, &group.key);
        let Some(heir) = heirs.iter().find(|it| it.manifest.role == Role::Ordinary).or(heirs.first()) else {
            return sides.head.anywhere(identity).next().is_none();
        };
        let had_it = sides
            .base
            .in_group(identity, &group.key)
            .iter()
            .any(|it| it.delivery.key == heir.delivery.key && it.manifest.role == Role::Ordinary);
        let adopts = heir.manifest.role == Role::Ordinary;
        match pruning.by {
            _ if pruning.is_certain => true,
            _ if had_it || delivery.deployer.is_none() || heir.delivery.deployer.is_none() => false,
            Some(by) if !adopts || precedes(heir.group, by, heir.index) => true,
            Some(by) if precedes(heir.group, heir.index, by) => false,
            _ => {
                self.raced.insert(identity);
                false
            }
        }
    }
}

/// Whether one delivery has been applied by the time that another starts.
fn precedes(group: &Group, first: usize, second: usize) -> bool {
    let index_of = |key: &str| group.deliveries.iter().position(|it| it.key == key);
    let (mut seen, mut pending) = (HashSet::new(), vec![second]);
    while let Some(Delivery { parent, depends_on, .. }) = pending.pop().map(|index| &group.deliveries[index]) {
        // A parent does not hold back a child that exists already.
        let before =
            depends_on.iter().filter_map(|it| index_of(&it.key)).chain(parent.filter(|parent| *parent == first));
        pending.extend(before.filter(|index| seen.insert(*index)));
    }
    seen.contains(&first)
}
