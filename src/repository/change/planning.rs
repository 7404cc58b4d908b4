//! The plan of one cluster.

use std::{collections::HashSet, sync::Arc};

use super::{
    history::{History, Past, judge_apart},
    holdings::{Holding, Sides},
    kinds, leftovers,
    order::Order,
    removals::Removals,
    steps::{Shipment, Subject},
    target::Target,
};
use crate::{
    engine::{Action, Document, Engine, Options, Plan, RequestError, Step},
    field::{ErrorType, FieldError, Path::Root},
    repository::{deletion, delivery::Circumstances, discover::Group, request::Request},
};

pub struct TargetPlan<'a> {
    pub plan: Plan<'a>,
    /// One for each step.
    pub subjects: Vec<Subject<'a>>,
    /// The target's, if the change alters its kinds.
    pub engine: Option<Engine>,
    /// The groups and the kinds whose definitions are deleted.
    pub deleted_kinds: Vec<(&'a str, &'a str)>,
    pub faults: Vec<DeployerFault<'a>>,
}

/// An error of the object that asks for a delivery.
pub struct DeployerFault<'a> {
    pub group: &'a Group<'a>,
    pub index: usize,
    pub error: FieldError,
}

impl<'a> TargetPlan<'a> {
    /// `all` are the groups of every cluster.
    pub fn of(
        request: &Request,
        options: &'a Options,
        target: &'a Target<'a>,
        past: Past<'a>,
        all: &[Group],
    ) -> Result<Self, RequestError> {
        let sides = &Sides::new(target, target.engine.discovery(options)?);
        let removals = &Removals::of(sides);
        let holdings: Vec<_> =
            Holding::all_in(&target.groups).filter(|it| it.delivery.destination == target.destination).collect();
        let memories = History { sides, removals, past, options }.recall(&holdings)?;
        let objects: Vec<_> = holdings.into_iter().zip(memories).collect();

        let (mut subjects, mut steps, mut of_sketches) = (Vec::new(), Vec::new(), Vec::new());
        for (number, of_group) in objects.chunk_by(|(a, _), (b, _)| std::ptr::eq(a.group, b.group)).enumerate() {
            let (start, group) = (steps.len(), of_group[0].0.group);
            for objects in of_group.chunk_by(|(a, _), (b, _)| a.index == b.index) {
                for (subject, step, of_sketch) in (Shipment { request, sides, removals, objects }).steps() {
                    of_sketches.extend(of_sketch.map(|update| (steps.len(), update)));
                    subjects.push(subject);
                    steps.push(Step { cluster: if request.one_cluster { 0 } else { number }, ..step });
                }
            }
            if !group.name.is_empty() {
                Order::of(sides, group).refuse_deadlocks(&subjects[start..], &mut steps[start..]);
            }
        }
        leftovers::refuse_held_node_ports(sides, removals, &subjects, &mut steps);
        let is_sent = |step: &Step| !matches!(step.action, Action::NotSent);
        let sent = subjects.iter().zip(&steps).filter(|(_, step)| is_sent(step)).map(|(it, _)| it.holding).collect();
        let base = remaining(
            sides,
            past,
            subjects.iter().zip(&steps).filter(|(it, step)| it.is_unchanged && is_sent(step)).map(|(it, _)| it),
        );

        // They free quota and ports for the steps of the last group, which for a cluster is the only one.
        let (cluster, mut deleted_kinds) = (steps.last().map_or(0, |step| step.cluster), Vec::new());
        for &(holding, is_reported) in
            removals.deletes.iter().filter(|(it, _)| it.delivery.destination == target.destination)
        {
            let is_made_anew =
                sides.scopes.identity(&holding).is_some_and(|it| sides.head.anywhere(it).next().is_some());
            deleted_kinds.extend(holding.manifest.defined_kind().filter(|_| !is_made_anew));
            subjects.push(Subject {
                holding,
                is_reported: is_reported && !request.skips(holding.manifest),
                was_there: true,
                is_unchanged: is_made_anew,
                lacks_old: false,
            });
            steps.push(Step { cluster, ..delete(sides, holding) });
        }
        let engine = kinds::after_change((sides, options), (sent, &steps), &deleted_kinds, all);
        refuse_by_sketches(engine.as_ref().unwrap_or(target.engine), options, &mut steps, of_sketches)?;

        let unrendered = target.deliveries().filter(|it| it.is_build() && it.objects.is_err());
        let plan = Plan {
            is_retried: !removals.deletes.is_empty() || target.deliveries().any(|it| it.deployer.is_some()),
            unrendered_namespaces: unrendered.map(|it| it.namespace.clone()).collect(),
            steps,
            base,
            ..Plan::default()
        };
        Ok(Self { plan, subjects, engine, deleted_kinds, faults: faults_of_deployers(sides, removals) })
    }
}

/// The old objects, but for those that are sent again as they are.
fn remaining<'a, 's>(
    sides: &Sides<'a>,
    past: Past<'a>,
    unchanged: impl Iterator<Item = &'s Subject<'a>>,
) -> Vec<Arc<Document<'a>>>
where
    'a: 's,
{
    if let Past::Given(given) = past {
        return given.documents().cloned().collect();
    }
    let unchanged: HashSet<_> = unchanged.filter_map(|it| sides.scopes.identity(&it.holding)).collect();
    let is_kept = |it: &Holding<'a>| {
        sides.scopes.identity(it).is_some_and(|it| it.0 == sides.target.destination && !unchanged.contains(&it))
    };
    Holding::all_in(sides.target.base_groups()).filter(is_kept).map(|it| it.manifest.document.clone()).collect()
}

fn delete<'a>(sides: &Sides<'a>, Holding { manifest, delivery, .. }: Holding<'a>) -> Step<'a> {
    let has_objects = manifest.defined_kind().is_some_and(|(group, kind)| {
        sides.target.engine.state.objects(group, kind).next().is_some()
            || Holding::all_in(sides.target.base_groups()).any(|it| it.manifest.is(group, kind))
    });
    let sender = delivery.tool.step(manifest, &Circumstances::default()).sender;
    deletion::step(manifest.document.clone(), sender, "", has_objects)
}

/// A snapshot keeps too little of an object to judge a whole update by. So what the update of a sketch is refused for,
/// and a create is not, is added to the create.
fn refuse_by_sketches<'a>(
    engine: &Engine,
    options: &Options,
    steps: &mut [Step<'a>],
    updates: Vec<(usize, Step<'a>)>,
) -> Result<(), RequestError> {
    let pairs = updates.iter().flat_map(|(index, update)| [steps[*index].clone(), update.clone()]).collect();
    for ((index, _), [create, update]) in updates.iter().zip(judge_apart(engine, options, pairs)?.as_chunks().0) {
        let is_new = |error: &&FieldError| create.errors.iter().all(|other| !other.is_like(error));
        steps[*index].errors.extend(update.errors.iter().filter(is_new).cloned());
    }
    Ok(())
}

/// They are told with the cluster that holds the roots.
fn faults_of_deployers<'a>(sides: &Sides<'a>, removals: &Removals<'a>) -> Vec<DeployerFault<'a>> {
    if !sides.target.destination.is_empty() {
        return Vec::new();
    }
    let objection = |&(group, index, why): &(_, _, &str)| DeployerFault {
        group,
        index,
        error: FieldError::new(ErrorType::Forbidden, why, None).at(Root("spec.syncPolicy")),
    };
    let mut faults: Vec<_> = removals.objections.iter().map(objection).collect();
    for &group in sides.target.groups.iter().filter(|group| !group.name.is_empty()) {
        let of_health =
            group.deliveries.iter().enumerate().filter(|(_, it)| !it.is_suspended).flat_map(|(index, it)| {
                leftovers::faults_of_health_checks(sides, removals, it).into_iter().map(move |error| (index, error))
            });
        let all = Order::of(sides, group).faults_of_dependencies().into_iter().chain(of_health);
        faults.extend(all.map(|(index, error)| DeployerFault { group, index, error }));
    }
    faults
}
