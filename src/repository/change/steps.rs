//! Asks each object's tool how it sends that.

use std::{cell::LazyCell, collections::HashMap};

use super::{
    history::Memory,
    holdings::{Holding, Sides},
    removals::Removals,
};
use crate::{
    cluster::ObjectKey,
    engine::{Action, Step},
    repository::{
        deletion,
        delivery::{Circumstances, Delivery},
        discover::deployer_key_of,
        pairing,
        render::Manifest,
        request::Request,
    },
};

/// A tool waits for these before it goes on to its next phase or wave.
const WORKLOADS: [&str; 5] = ["Job", "Pod", "Deployment", "StatefulSet", "DaemonSet"];
/// A Pod does not start without these.
const NEEDED_BY_PODS: [&str; 6] =
    ["ServiceAccount", "ConfigMap", "Secret", "PersistentVolumeClaim", "PriorityClass", "RuntimeClass"];

/// What a step is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// For a delete, it is the base's.
    pub holding: Holding<'a>,
    pub is_reported: bool,
    pub was_there: bool,
    pub is_unchanged: bool,
    /// It is created although the cluster has one, since that is no old object to judge by.
    pub lacks_old: bool,
}

/// The objects of one delivery, each with what the cluster has of it.
pub struct Shipment<'a, 's> {
    pub request: &'s Request<'s>,
    pub sides: &'s Sides<'a>,
    pub removals: &'s Removals<'a>,
    pub objects: &'s [(Holding<'a>, Memory<'a>)],
}

impl<'a> Shipment<'a, '_> {
    /// Each step, and for an object with a sketch the update of that.
    pub fn steps(&self) -> Vec<(Subject<'a>, Step<'a>, Option<Step<'a>>)> {
        let Some((Holding { group, delivery, .. }, _)) = self.objects.first() else { return Vec::new() };
        let (scopes, tool) = (&self.sides.scopes, &delivery.tool);
        let before = self.sides.base.delivery(&group.key, &delivery.key);
        let resources = |it: &Delivery| it.manifests().iter().filter(|manifest| !tool.is_hook(manifest)).count();
        let is_as_before = |(it, memory): &(Holding, Memory)| {
            let old = memory.old.as_ref().and_then(|old| old.object());
            memory.is_unchanged
                || tool.is_hook(it.manifest)
                || old.is_some_and(|old| tool.overlooks_change(it.manifest, old))
        };
        let is_in_sync = before
            .is_some_and(|before| before.objects.is_ok() && resources(before) == resources(delivery))
            && self.objects.iter().all(is_as_before);
        let is_installed = self.is_installed(delivery, before);
        let absent = self
            .objects
            .iter()
            .filter(|(_, memory)| !memory.exists)
            .filter_map(|(it, _)| Some((it, scopes.identity(it)?)));
        let newcomers: Vec<_> = absent
            .clone()
            .map(|(_, (_, key))| key)
            .filter(|key| ["Role", "ServiceAccount"].contains(&key.kind))
            .collect();
        // If it is not known whether the release is installed, a Pod lacks only what comes later either way.
        let waves = |manifest: &Manifest| {
            let [one, other] =
                [false, true].map(|or| tool.stage_when(manifest, is_installed.unwrap_or(or)).wave_of_phase());
            (one.min(other), one.max(other))
        };
        let needed = LazyCell::new(|| {
            let is_only_here =
                |identity| self.sides.head.anywhere(identity).all(|it| std::ptr::eq(it.delivery, *delivery));
            let needed =
                absent.filter(|(_, identity)| NEEDED_BY_PODS.contains(&identity.1.kind) && is_only_here(*identity));
            let mut by_wave = HashMap::<_, Vec<ObjectKey>>::new();
            needed.for_each(|(it, (_, key))| by_wave.entry(waves(it.manifest).0).or_default().push(key));
            by_wave
        });

        let step = |(holding, memory): &(Holding<'a>, Memory<'a>)| {
            let (manifest, &Memory { was_there, is_unchanged, exists, .. }) = (holding.manifest, memory);
            let is_namespaced = scopes.is_namespaced(manifest);
            let is_known_absent = !exists && self.sides.target.engine.knows_all(manifest.group(), manifest.kind());
            let send = |old| {
                let (owner, newcomers) = (memory.owner.clone(), &newcomers);
                tool.step(
                    manifest,
                    &Circumstances {
                        old,
                        exists,
                        is_known_absent,
                        owner,
                        is_namespaced,
                        is_installed,
                        is_in_sync,
                        is_unchanged,
                        newcomers,
                    },
                )
            };
            let mut step = send(memory.old.clone());
            step.source = delivery.defining_file().map_or("", |file| &file.name);
            step.warnings.extend(memory.unusable.map(pairing::unusable));
            step.is_rendered =
                deployer_key_of(manifest).is_some_and(|key| self.sides.head.locate(&group.key, &key).is_some());
            if WORKLOADS.contains(&manifest.kind()) {
                let (_, own) = waves(manifest);
                step.not_yet.extend(needed.iter().filter(|(wave, _)| **wave > own).flat_map(|(_, keys)| keys));
            }
            if scopes.identity(holding).is_some_and(|it| self.removals.raced.contains(&it)) {
                step.warnings.extend(deletion::risk_of_move(manifest.object()));
            }
            if (delivery.is_suspended || self.request.skips(manifest)) && !matches!(step.action, Action::NotSent) {
                step = Step::new(step.document, Action::Unjudged, step.sender, step.source);
            }
            let of_sketch =
                memory.sketch.clone().filter(|_| matches!(step.action, Action::Create)).map(|old| send(Some(old)));
            let lacks_old = exists && memory.old.is_none();
            (
                Subject { holding: *holding, is_reported: holding.is_reported(), was_there, is_unchanged, lacks_old },
                step,
                of_sketch,
            )
        };
        self.objects.iter().map(step).collect()
    }

    fn is_installed(&self, delivery: &Delivery, before: Option<&Delivery>) -> Option<bool> {
        let target = self.sides.target;
        let key = delivery.deployer.as_ref().map(|it| ObjectKey {
            group: it.group(),
            kind: it.kind(),
            namespace: it.namespace(),
            name: it.name(),
        });
        match before {
            Some(before) if before.objects.is_ok() => Some(!delivery.is_reinstalled(before)),
            _ if key.is_some_and(|key| target.engine.state.get(key).is_some()) => Some(true),
            None if target.base.is_some() || key.is_some_and(|key| target.engine.knows_all(key.group, key.kind)) => {
                Some(false)
            }
            _ => None,
        }
    }
}
