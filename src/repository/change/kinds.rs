//! The custom kinds that a cluster serves once a change is applied.

use std::collections::HashSet;

use rayon::prelude::*;

use super::holdings::{Holding, Sides};
use crate::{
    engine::{Action, DEFINITIONS, Definition, Engine, Options, Step},
    model::group_of,
    repository::{
        delivery::Circumstances,
        discover::{Group, Standing},
    },
};

fn kinds_in<'s>(steps: &'s [Step]) -> HashSet<(&'s str, &'s str)> {
    let objects = steps.iter().filter_map(|step| step.document.object());
    objects.map(|it| (group_of(it.text_of("apiVersion")), it.text_of("kind"))).collect()
}

/// The target's engine with the base's definitions of the kinds in these steps.
pub fn of_base(sides: &Sides, steps: &[Step]) -> Option<Engine> {
    let used = kinds_in(steps);
    let wanted = Holding::all_in(sides.target.base_groups())
        .filter(|it| it.manifest.defined_kind().is_some_and(|kind| used.contains(&kind)));
    sides.target.engine.extended(wanted.filter_map(|it| Definition::lazy(it.manifest.object())).collect(), &[])
}

/// `sent` are the objects that the tools send, and `all` the groups of every cluster.
pub fn after_change(
    (sides, options): (&Sides, &Options),
    (sent, steps): (Vec<Holding>, &[Step]),
    deleted: &[(&str, &str)],
    all: &[Group],
) -> Option<Engine> {
    let (target, discovery, used) = (sides.target, &sides.scopes.discovery, kinds_in(steps));
    let is_complete = target.engine.knows_all(DEFINITIONS.0, DEFINITIONS.1);
    let is_lacking = |it: &Holding| {
        it.manifest
            .defined_kind()
            .is_some_and(|kind| used.contains(&kind) && discovery.is_namespaced(kind.0, kind.1).is_none())
    };
    // Where the cluster's own definitions are not known, any of the repository's is the best guide.
    let others: Vec<_> = all.iter().filter(|_| !is_complete).collect();
    let was_sent = |it: &Holding| {
        let action = || it.delivery.tool.step(it.manifest, &Circumstances::default()).action;
        !is_complete || (it.delivery.destination == target.destination && !matches!(action(), Action::NotSent))
    };
    let is_own = |it: &Holding| it.group.standing == Standing::Loose && target.name.is_empty();
    let of_others = Holding::all_in(&others).filter(|it| !is_own(it));
    let assumed = of_others
        .chain(Holding::all_in(target.base_groups()).filter(|it| it.manifest.defined_kind().is_some() && was_sent(it)))
        .filter(is_lacking);
    let mut assumed: Vec<_> = assumed.collect();
    let mut defined: HashSet<_> = sent.iter().filter_map(|it| it.manifest.defined_kind()).collect();
    assumed.reverse();
    assumed.retain(|it| it.manifest.defined_kind().is_some_and(|kind| defined.insert(kind)));

    let lazy = assumed.par_iter().filter_map(|it| Definition::lazy(it.manifest.object()));
    // A cluster has hundreds of definitions, of which its objects use a few.
    let compiled = |it: &Holding| match it.group.standing {
        Standing::Loose => Definition::of_input(it.manifest.object(), options.field_validation, discovery.target),
        _ => Definition::lazy(it.manifest.object()),
    };
    let own = sent.par_iter().filter(|it| it.manifest.defined_kind().is_some()).filter_map(compiled);
    target.engine.extended(lazy.chain(own).collect(), deleted)
}
