//! Follows a cluster's roots to all that they deploy.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::deployers::{DeployerKind, deployer_key_of, not_followed};
use crate::{
    engine::{Discovery, Engine},
    repository::{
        delivery::{Context, Delivery, Deployer, Inventory, Repository, Surroundings, fill_namespaces},
        render::{Capabilities, Manifest},
        request::Request,
    },
};

const MAX_DEPTH: usize = 32;
const MAX_DELIVERIES: usize = 10_000;
/// A deployer may refer to an object, and a chart ask for a kind, that is delivered after it.
const MAX_PASSES: usize = 3;

pub struct Walk<'a> {
    pub request: &'a Request<'a>,
    pub surroundings: &'a Surroundings<'a>,
    pub repository: &'a Repository,
    pub engine: &'a Engine,
    pub discovery: Discovery<'a>,
    /// The roots are certain.
    pub is_rooted: bool,
    /// The same cluster's deliveries before the change.
    pub before: &'a [Delivery],
}

impl Walk<'_> {
    pub fn follow(&self, mut seeds: Vec<Delivery>) -> Vec<Delivery> {
        let mut inventory = Inventory::new(self.repository, self.engine, self.is_rooted, self.before);
        let mut capabilities = Capabilities::new(self.engine, &self.discovery);
        for seed in &mut seeds {
            if seed.namespace.is_empty() && seed.manifests().iter().any(|it| DeployerKind::of(it).is_some()) {
                self.discovery.default_namespace().clone_into(&mut seed.namespace);
                fill_namespaces(&self.discovery, seed);
            }
            learn(seed, &mut inventory, &mut capabilities);
        }
        let mut passes = 0;
        loop {
            let (deliveries, has_late_kinds) = self.pass(seeds.clone(), &mut inventory, &mut capabilities);
            passes += 1;
            let (count, false_roots) = (seeds.len(), deployed_by_others(&deliveries));
            seeds.retain(|seed| !false_roots.contains(&seed.key));
            let is_stale = inventory.settle(&deliveries) || has_late_kinds || seeds.len() < count;
            if !is_stale || passes == MAX_PASSES {
                return deliveries;
            }
        }
    }

    /// Also tells whether a kind was defined after some chart had asked for the served ones.
    fn pass(
        &self,
        mut deliveries: Vec<Delivery>,
        inventory: &mut Inventory,
        capabilities: &mut Capabilities,
    ) -> (Vec<Delivery>, bool) {
        let before: HashMap<_, _> = self.before.iter().map(|it| (&*it.key, it)).collect();
        let (mut seen, mut waiting, mut searched, mut has_late_kinds) = (HashSet::new(), Vec::new(), 0, false);
        loop {
            for (parent, delivery) in deliveries.iter().enumerate().skip(searched) {
                for manifest in delivery.manifests().iter().filter(|it| self.is_followed(it)) {
                    if deployer_key_of(manifest).is_some_and(|key| seen.insert((delivery.destination.clone(), key))) {
                        // A root that deploys itself may patch itself.
                        let delivered = || inventory.delivered(manifest.kind(), manifest.namespace(), manifest.name());
                        let own =
                            (delivery.deployer.is_none() && manifest.kind() != "HelmRelease").then(delivered).flatten();
                        waiting.push((parent, own.unwrap_or_else(|| manifest.clone())));
                    }
                }
            }
            searched = deliveries.len();
            // Releases come last, when their values and the cluster's kinds are best known.
            let mut ready: Vec<_> = waiting.extract_if(.., |(_, it)| it.kind() != "HelmRelease").collect();
            if ready.is_empty() {
                ready = std::mem::take(&mut waiting);
            }
            if ready.is_empty() {
                return (deliveries, has_late_kinds);
            }
            let context =
                Context { surroundings: self.surroundings, repository: self.repository, capabilities, inventory };
            let deliver = |(count, (parent, manifest)): (usize, (usize, Manifest))| {
                let (kind, before) = (DeployerKind::of(&manifest)?, before.get(&*deployer_key_of(&manifest)?).copied());
                let deployer = Deployer::new(manifest, &deliveries[parent], before);
                let depth = std::iter::successors(Some(parent), |index| deliveries[*index].parent).count();
                let mut delivery = match depth > MAX_DEPTH || searched + count > MAX_DELIVERIES {
                    true => not_followed(
                        &deployer,
                        format!("at most {MAX_DELIVERIES} deployers are followed, and {MAX_DEPTH} deep"),
                    ),
                    false => (kind.deliver)(&context, &deployer),
                };
                fill_namespaces(&self.discovery, &mut delivery);
                Some(Delivery { parent: Some(parent), ..delivery })
            };
            let built: Vec<_> = ready.into_par_iter().enumerate().with_max_len(1).filter_map(deliver).collect();
            for delivery in &built {
                has_late_kinds |= learn(delivery, inventory, capabilities) && capabilities.was_asked();
            }
            deliveries.extend(built);
        }
    }

    fn is_followed(&self, manifest: &Manifest) -> bool {
        DeployerKind::of(manifest).is_some()
            && !self.request.skips(manifest)
            && !manifest.path().is_some_and(|it| self.repository.is_excluded(it))
    }
}

/// Tells whether the delivery defines a new kind.
fn learn(delivery: &Delivery, inventory: &mut Inventory, capabilities: &mut Capabilities) -> bool {
    inventory.add(delivery);
    delivery.manifests().iter().filter(|it| it.is_definition() && capabilities.add_definition(it)).count() > 0
}

/// The keys of the seeds that turn out to be deployed from another seed.
fn deployed_by_others(deliveries: &[Delivery]) -> HashSet<String> {
    let seed_of =
        |index| std::iter::successors(Some(index), |index: &usize| deliveries[*index].parent).last().unwrap_or(index);
    let mut readers = HashMap::<&str, HashSet<usize>>::new();
    for (index, delivery) in deliveries.iter().enumerate().filter(|(_, it)| it.deployer.is_some()) {
        delivery.trace.inputs.iter().for_each(|file| _ = readers.entry(file).or_default().insert(seed_of(index)));
    }
    let mut found = HashSet::new();
    for (index, seed) in deliveries.iter().enumerate().filter(|(_, it)| it.deployer.is_none() && it.install.is_none()) {
        let mut others = seed.file.iter().filter_map(|file| readers.get(file.path.as_deref()?)).flatten();
        if others.any(|other| *other != index && !found.contains(&deliveries[*other].key)) {
            found.insert(seed.key.clone());
        }
    }
    found
}

/// Takes the objects from each seed that the cluster goes on to deploy itself, so that they are judged once.
pub fn retire_seeds(deliveries: &mut [Delivery]) {
    let (seeds, others): (Vec<_>, Vec<_>) = deliveries.iter_mut().partition(|it| it.deployer.is_none());
    let read: HashSet<_> = others.iter().filter(|it| it.objects.is_ok()).flat_map(|it| &it.trace.inputs).collect();
    for seed in seeds.into_iter().filter(|seed| seed.install.is_none()) {
        if seed.file.as_ref().and_then(|file| file.path.as_ref()).is_some_and(|path| read.contains(path)) {
            (seed.objects, seed.reported, seed.build) = (Ok(Vec::new()), Vec::new(), None);
        }
    }
}
