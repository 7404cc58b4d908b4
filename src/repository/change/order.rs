//! Faults of order. Every tool tries again, so only what waits for itself is one.

use std::collections::{HashMap, HashSet};

use super::{
    holdings::{Holding, Sides},
    steps::Subject,
};
use crate::{
    cluster::ObjectKey,
    engine::{Action, DEFINITIONS, Step},
    field::{ErrorType, FieldError, Path::Root},
    manifest::sorted,
    repository::{
        delivery::{Delivery, Dependency, Stage},
        discover::{Group, Standing},
    },
};

const BUILT_IN_NAMESPACES: [&str; 4] = ["default", "kube-system", "kube-public", "kube-node-lease"];

/// What an object needs, and the change itself brings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Prerequisite<'a> {
    Kind(&'a str, &'a str),
    Namespace(&'a str),
}

/// How far a delivery gets: up to a stage, and with `true` through it.
type Reach = (Stage, bool);

struct Need<'a> {
    step: usize,
    holding: Holding<'a>,
    of: Prerequisite<'a>,
    /// Until it is met.
    reach: Reach,
}

/// The deliveries of one group, with what each must wait for.
pub struct Order<'a, 's> {
    sides: &'s Sides<'a>,
    group: &'a Group<'a>,
    dependencies: Vec<Vec<usize>>,
    children: Vec<Vec<usize>>,
}

impl<'a, 's> Order<'a, 's> {
    pub fn of(sides: &'s Sides<'a>, group: &'a Group<'a>) -> Self {
        let index_of = |key: &str| sides.head.locate(&group.key, key).map(|(_, index)| index);
        let dependencies = group
            .deliveries
            .iter()
            .map(|it| it.depends_on.iter().filter_map(|it| index_of(&it.key)).collect())
            .collect();
        let mut children = vec![Vec::new(); group.deliveries.len()];
        for (index, delivery) in group.deliveries.iter().enumerate() {
            delivery.parent.into_iter().for_each(|parent| children[parent].push(index));
        }
        Self { sides, group, dependencies, children }
    }

    /// The errors of `dependsOn`, each with the index of its delivery.
    pub fn faults_of_dependencies(&self) -> Vec<(usize, FieldError)> {
        let mut faults = Vec::new();
        for (index, delivery) in self.group.deliveries.iter().enumerate().filter(|(_, it)| !it.is_suspended) {
            for dependency in &delivery.depends_on {
                let (error_type, why) = match self.sides.head.locate(&self.group.key, &dependency.key) {
                    Some((_, other)) if self.waits_for(other, index) => {
                        (ErrorType::Invalid, "waits for this one in turn, so neither starts; break the circle")
                    }
                    None if self.is_nowhere(delivery, dependency) => {
                        (ErrorType::NotFound, "is not deployed, so this one never starts; add it, or mend the name")
                    }
                    _ => continue,
                };
                let error = FieldError::new(error_type, format!("the {} {why}", dependency.key), None);
                faults.push((index, error.at(Root("spec.dependsOn").index(dependency.index).field("name"))));
            }
        }
        faults
    }

    /// Whether one delivery is not ready before another has started.
    fn waits_for(&self, first: usize, other: usize) -> bool {
        let (mut seen, mut pending) = (HashSet::from([first]), vec![first]);
        while let Some(index) = pending.pop() {
            pending.extend(
                self.dependencies[index].iter().chain(self.awaited_children(index)).filter(|it| seen.insert(**it)),
            );
        }
        seen.contains(&other)
    }

    fn awaited_children(&self, index: usize) -> &[usize] {
        if self.group.deliveries[index].waits { &self.children[index] } else { &[] }
    }

    fn is_nowhere(&self, dependent: &'a Delivery, dependency: &'a Dependency) -> bool {
        let [kind, namespace, name] = &dependency.object;
        let key = ObjectKey { group: dependent.deployer.as_ref().map_or("", |it| it.group()), kind, namespace, name };
        let is_deleted = self.sides.base.anywhere(("", key)).any(|it| it.delivery.tool.prunes(it.manifest));
        let may_hide_it =
            |it: &Delivery| it.objects.is_err() && it.deployer.as_ref().is_none_or(|it| it.kind() != "HelmRelease");
        self.group.standing == Standing::Certain
            && self.sides.head.anywhere(("", key)).next().is_none()
            && (is_deleted || self.group.engine.state.get(key).is_none())
            && !self.group.deliveries.iter().any(may_hide_it)
    }

    /// Refuses each object that holds up the very delivery, or the very wave, that brings its kind or its namespace.
    pub fn refuse_deadlocks(&self, subjects: &[Subject<'a>], steps: &mut [Step<'a>]) {
        let sent = subjects
            .iter()
            .zip(&*steps)
            .enumerate()
            .filter(|(_, (_, step))| matches!(step.action, Action::Create | Action::Update(_)));
        let sent: Vec<_> = sent.map(|(step, (subject, _))| (step, subject.holding)).collect();
        let mut providers = HashMap::<_, Vec<Holding>>::new();
        for (_, holding) in &sent {
            let namespace =
                holding.manifest.is("", "Namespace").then(|| Prerequisite::Namespace(holding.manifest.name()));
            let brought =
                holding.manifest.defined_kind().map(|(group, kind)| Prerequisite::Kind(group, kind)).or(namespace);
            brought.into_iter().for_each(|it| providers.entry(it).or_default().push(*holding));
        }
        let of_base = InUse::new(self.sides);
        providers.retain(|prerequisite, _| self.is_absent(*prerequisite, &of_base));
        let mut needs = Vec::new();
        for &(step, holding @ Holding { manifest, delivery, index, .. }) in &sent {
            let kind = Prerequisite::Kind(manifest.group(), manifest.kind());
            if let Some(providers) = providers.get(&kind) {
                let stage = delivery.tool.needs_kind_at(
                    manifest,
                    providers.iter().any(|it| it.index == index && it.manifest.is_definition()),
                );
                needs.push(Need { step, holding, of: kind, reach: (stage, !delivery.tool.tries_stage_first()) });
            }
            let namespace =
                Prerequisite::Namespace(self.sides.scopes.identity(&holding).map_or("", |(_, key)| key.namespace));
            if providers.contains_key(&namespace) {
                needs.push(Need {
                    step,
                    holding,
                    of: namespace,
                    reach: (delivery.tool.stage(manifest), !delivery.tool.tries_stage_first()),
                });
            }
        }
        needs.retain(|Need { holding, of, .. }| {
            let is_beside = |it: &Holding| it.index == holding.index && !it.delivery.tool.stage(it.manifest).is_late;
            !(holding.delivery.tool.hoists_prerequisites()
                && providers.get(of).is_some_and(|all| all.iter().any(is_beside)))
        });
        for need in self.never_met(needs, &providers) {
            let provider = providers.get(&need.of).and_then(|all| all.first());
            steps[need.step].errors.extend(provider.map(|provider| need.refusal(provider)));
        }
    }

    fn is_absent(&self, prerequisite: Prerequisite<'a>, of_base: &InUse<'a>) -> bool {
        let (target, discovery) = (self.sides.target, &self.sides.scopes.discovery);
        let (is_held, (group, kind)) = match prerequisite {
            Prerequisite::Kind(group, kind) => (discovery.is_namespaced(group, kind).is_some(), DEFINITIONS),
            Prerequisite::Namespace(name) => {
                let is_held =
                    target.engine.state.get(ObjectKey { group: "", kind: "Namespace", namespace: "", name }).is_some();
                (is_held || BUILT_IN_NAMESPACES.contains(&name), ("", "Namespace"))
            }
        };
        !is_held
            && !of_base.0.contains(&prerequisite)
            && (target.base.is_some() || target.engine.knows_all(group, kind))
    }

    /// Lets every delivery go as far as it can, and gives the needs at which they stop.
    fn never_met(
        &self,
        mut needs: Vec<Need<'a>>,
        providers: &HashMap<Prerequisite<'a>, Vec<Holding<'a>>>,
    ) -> Vec<Need<'a>> {
        let deliveries = &self.group.deliveries;
        let (mut is_started, mut is_ready) = (vec![false; deliveries.len()], vec![false; deliveries.len()]);
        while !needs.is_empty() {
            let mut reaches = HashMap::<usize, Reach>::new();
            needs.iter().for_each(|it| {
                _ = reaches
                    .entry(it.holding.index)
                    .and_modify(|reach| *reach = it.reach.min(*reach))
                    .or_insert(it.reach)
            });
            let is_applied = |is_started: &[bool], index: usize, stage| {
                is_started[index] && reaches.get(&index).is_none_or(|reach| (stage, false) < *reach)
            };
            let mut has_advanced = false;
            for (index, delivery) in deliveries.iter().enumerate() {
                let is_asked = match delivery
                    .parent
                    .zip(delivery.deployer.as_ref())
                    .filter(|_| self.is_deployer_changed(delivery))
                {
                    Some((parent, deployer)) => {
                        is_applied(&is_started, parent, deliveries[parent].tool.stage(deployer))
                    }
                    None => true,
                };
                let starts = is_asked && self.dependencies[index].iter().all(|it| is_ready[*it]);
                let ends = starts
                    && !reaches.contains_key(&index)
                    && self.awaited_children(index).iter().all(|it| is_ready[*it]);
                has_advanced |= (starts, ends) != (is_started[index], is_ready[index]);
                (is_started[index], is_ready[index]) = (starts, ends);
            }
            let is_brought = |it: &Holding| is_applied(&is_started, it.index, it.delivery.tool.stage(it.manifest));
            let count = needs.len();
            needs.retain(|need| !providers.get(&need.of).is_some_and(|all| all.iter().any(is_brought)));
            if !has_advanced && needs.len() == count {
                needs.retain(|it| is_started[it.holding.index] && reaches.get(&it.holding.index) == Some(&it.reach));
                break;
            }
        }
        needs
    }

    fn is_deployer_changed(&self, delivery: &Delivery) -> bool {
        let before = self.sides.base.delivery(&self.group.key, &delivery.key).and_then(|it| it.deployer.as_ref());
        before.zip(delivery.deployer.as_ref()).is_none_or(|(before, now)| !sorted::equal(before.object(), now.object()))
    }
}

/// The kinds and the namespaces that the base brings or uses, which therefore exist.
struct InUse<'a>(HashSet<Prerequisite<'a>>);

impl<'a> InUse<'a> {
    fn new(sides: &Sides<'a>) -> Self {
        let there = Holding::all_in(sides.target.base_groups())
            .filter(|it| it.delivery.destination == sides.target.destination);
        let shown = |Holding { manifest, .. }: Holding<'a>| {
            let (group, kind) = manifest.defined_kind().unwrap_or((manifest.group(), manifest.kind()));
            let namespace = if manifest.is("", "Namespace") { manifest.name() } else { manifest.namespace() };
            [Prerequisite::Kind(group, kind), Prerequisite::Namespace(namespace)]
        };
        Self(there.flat_map(shown).collect())
    }
}

impl Need<'_> {
    fn refusal(&self, provider: &Holding) -> FieldError {
        let (error_type, field, what) = match self.of {
            Prerequisite::Kind(_, kind) => (ErrorType::NotSupported, "kind", format!("the definition of {kind}")),
            Prerequisite::Namespace(name) => {
                (ErrorType::NotFound, "metadata.namespace", format!("the namespace {name}"))
            }
        };
        let detail = match provider.index == self.holding.index {
            true => format!("{what} is sent only after this object, so no retry gets past it; send it earlier"),
            false => format!(
                "{what} comes with the {}, which this object holds up; deploy the object after that",
                provider.delivery.key
            ),
        };
        FieldError::new(error_type, detail, None).at(Root(field))
    }
}
