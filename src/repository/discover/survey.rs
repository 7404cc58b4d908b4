//! One side of a change: its clusters, and what none of them deploys.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use super::{
    alone,
    builder::Builder,
    deployers::DeployerKind,
    group::{Group, Standing},
    inputs::Inputs,
    layout::Layout,
    roots::RootFinder,
    scope,
    states::{self, PlacedRoot},
    twins,
    walk::{self, Walk},
};
use crate::{
    engine::Options,
    repository::{
        delivery::{Delivery, Repository, StandIns, Surroundings},
        request::Request,
    },
};

/// How many bytes variables may add in all, beyond each object's own share.
const ROOM_FOR_VARIABLES: usize = 8 << 20;

#[derive(Default)]
pub struct Side<'e> {
    pub groups: Vec<Group<'e>>,
    pub stand_ins: StandIns,
    /// There is a state, and nothing says which of several clusters it is of.
    is_state_unplaced: bool,
}

impl<'e> Side<'e> {
    /// `before` is the other side, if this one is the change.
    pub fn survey(request: &'e Request, options: &Options, inputs: &Inputs, before: &[Group]) -> Result<Self, String> {
        let mut side = Self::with(StandIns::default(), request, options, inputs, before)?;
        if side.stand_ins.are_in_use() {
            twins::mark_unknowns(
                &mut side.groups,
                &Self::with(StandIns::twins(), request, options, inputs, before)?.groups,
            );
        }
        Ok(side)
    }

    /// Refuses a run in which it is not clear which cluster is meant.
    pub fn check_clusters(&self, request: &Request) -> Result<(), String> {
        let destinations = self.groups.iter().flat_map(|group| &group.deliveries).map(|it| &*it.destination);
        let names: BTreeSet<_> =
            self.groups.iter().map(|group| &*group.name).chain(destinations).filter(|it| !it.is_empty()).collect();
        let listed =
            || if names.is_empty() { "none".to_owned() } else { Vec::from_iter(names.iter().copied()).join(", ") };
        match request.only_cluster {
            Some(name) if !names.contains(name) => {
                Err(format!("--cluster {name}: there is no such cluster; the repository has {}", listed()))
            }
            _ if self.is_state_unplaced => Err(format!(
                "the state does not tell which of {} it is of; name that with --cluster, or take a new snapshot",
                listed()
            )),
            _ => Ok(()),
        }
    }

    fn with(
        stand_ins: StandIns,
        request: &'e Request,
        options: &Options,
        inputs: &Inputs,
        before: &[Group],
    ) -> Result<Self, String> {
        let none = HashMap::new();
        let registered = request.settings.clusters.iter().map(|it| &it.registration).filter(|it| !it.server.is_empty());
        let surroundings = &Surroundings {
            renderer: &request.renderer,
            stand_ins: &stand_ins,
            variables: request.variables.as_ref().unwrap_or(&none),
            room_for_variables: ROOM_FOR_VARIABLES.into(),
            registered_clusters: &registered.cloned().collect::<Vec<_>>(),
        };
        let (mut clusters, mut alone, mut is_state_unplaced) = (Vec::new(), Vec::new(), false);
        let mut builder = Builder::new(request, surroundings, &request.engines.given, options)?;
        for repository in &inputs.repositories {
            let (layout, survey) =
                (Layout::of(repository), Survey { request, options, surroundings, repository, before });
            let units = if request.renders { layout.outermost() } else { Vec::new() };
            builder.expects_variables = false;
            let finder = RootFinder { repository, layout: &layout, units: &units, builder: &builder };
            let found = if request.renders { survey.clusters(&finder, &mut is_state_unplaced)? } else { Vec::new() };
            let mut deployers = found.iter().flat_map(|it| &it.deliveries).filter_map(|it| it.deployer.as_ref());
            builder.expects_variables =
                deployers.any(|it| it.object().get("spec").is_some_and(|spec| spec.get("postBuild").is_some()));
            if request.only_cluster.is_none() {
                alone.extend(alone::deliveries(
                    &RootFinder { repository, layout: &layout, units: &units, builder: &builder },
                    &found,
                )?);
            }
            clusters.extend(found);
        }
        builder.expects_variables = false;
        alone.extend(inputs.piped.iter().map(|file| builder.piped(file)));

        let has_cluster = clusters.iter().any(|it| it.standing != Standing::Loose && it.is_in_scope());
        let engine = if has_cluster { &request.engines.stateless } else { &request.engines.given };
        let group = |it: Delivery| Group {
            key: it.key.clone(),
            name: String::new(),
            standing: Standing::Loose,
            engine,
            deliveries: vec![it],
        };
        clusters.extend(alone.into_iter().map(group));
        Ok(Self { groups: clusters, stand_ins, is_state_unplaced: is_state_unplaced && has_cluster })
    }
}

struct Survey<'e, 'a> {
    request: &'e Request<'e>,
    options: &'a Options,
    surroundings: &'a Surroundings<'a>,
    repository: &'a Repository,
    before: &'a [Group<'a>],
}

impl<'e> Survey<'e, '_> {
    fn clusters(&self, finder: &RootFinder, is_state_unplaced: &mut bool) -> Result<Vec<Group<'e>>, String> {
        let before: Vec<_> = self.before.iter().flat_map(|group| &group.deliveries).collect();
        let (mut declared, is_unplaced) =
            states::place_declared(self.request, self.repository, finder.declared(&before)?);
        *is_state_unplaced |= is_unplaced;
        if let Some(name) = self.request.only_cluster.filter(|name| declared.iter().any(|it| it.root.name == *name)) {
            declared.retain(|it| it.root.name == name);
            return self.follow(declared);
        }
        let mut groups = self.follow(declared)?;
        // Where a tool has known roots, what they do not lead to is not deployed.
        let deployers =
            groups.iter().flat_map(|it| &it.deliveries).filter_map(|it| DeployerKind::of(it.deployer.as_ref()?));
        let (tools, taken) =
            (deployers.map(|kind| kind.tool).collect(), alone::inputs_of(groups.iter().flat_map(|it| &it.deliveries)));
        let roots = finder.likely(|unit| !taken.contains(&*unit.file), &tools)?;
        let mut likely = self.follow(states::place_likely(self.request, roots, !groups.is_empty()))?;
        // A generator may deploy what no path names.
        let mut index = 0;
        while let Some(group) = likely.get(index) {
            let mut others = likely.iter().filter(|other| other.key != group.key).flat_map(|other| &other.deliveries);
            let first = group.deliveries.first().and_then(|seed| seed.file.as_ref()?.path.as_ref());
            match first.is_some_and(|file| others.any(|it| it.deployer.is_some() && it.trace.inputs.contains(file))) {
                true => _ = likely.remove(index),
                false => index += 1,
            }
        }
        groups.append(&mut likely);
        Ok(groups)
    }

    fn follow(&self, mut roots: Vec<PlacedRoot<'e>>) -> Result<Vec<Group<'e>>, String> {
        // If one root is new and one is gone, its folder has been renamed.
        let is_gone = |it: &&Group| !it.name.is_empty() && roots.iter().all(|root| root.key != it.key);
        let gone: Vec<_> = self
            .before
            .iter()
            .filter(is_gone)
            .filter(|it| roots.iter().any(|root| root.standing == it.standing))
            .collect();
        let mut new = roots.iter_mut().filter(|root| self.before.iter().all(|it| it.key != root.key));
        if let ([gone], Some(root), None) = (&gone[..], new.next(), new.next()) {
            root.key.clone_from(&gone.key);
        }
        let Self { request, surroundings, repository, .. } = *self;
        let group = |PlacedRoot { root, key, standing, engine }: PlacedRoot<'e>| {
            let discovery = engine.discovery(self.options).map_err(|error| error.to_string())?;
            let before = self.before.iter().find(|it| it.key == key).map_or(&[][..], |it| &it.deliveries);
            let walk = Walk {
                request,
                surroundings,
                repository,
                engine,
                discovery,
                is_rooted: standing == Standing::Certain,
                before,
            };
            let mut deliveries = walk.follow(root.seeds);
            scope::mark(repository, &mut deliveries);
            walk::retire_seeds(&mut deliveries);
            Ok(Group { key, name: root.name, standing, engine, deliveries })
        };
        roots.into_par_iter().map(group).collect()
    }
}
