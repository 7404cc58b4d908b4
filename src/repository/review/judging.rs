//! Judges every cluster of one side by one release.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{
    builds,
    judged::Judged,
    origins::Origins,
    outcome::{Change, Coverage, Review, Touch},
    unknown_kinds,
};
use crate::{
    engine::{Allowance, Options, Outcome, PlanJudge, RequestError, Verdict, releases::Upgrade},
    repository::{
        change::{Past, Target, TargetPlan},
        discover::{Group, Side},
        duplicates,
        render::Role,
        request::Request,
    },
};

pub struct Judging<'a> {
    pub request: &'a Request<'a>,
    pub options: &'a Options,
    pub side: &'a Side<'a>,
    pub base: Option<&'a Side<'a>>,
    pub past: Past<'a>,
}

impl<'a> Judging<'a> {
    /// Adds all but the verdicts to the review. `upgrades` hold each cluster's answers of the first release.
    pub fn run(
        &self,
        review: &mut Review,
        mut upgrades: Option<&mut HashMap<String, Upgrade>>,
    ) -> Result<Vec<Verdict>, RequestError> {
        let Self { request, options, side, .. } = *self;
        let targets = Target::all(request, &side.groups, self.base.map(|base| &*base.groups));
        let (mut all, mut faults, allowance) = (Vec::new(), Vec::new(), &Allowance::new(usize::MAX, usize::MAX));
        for target in &targets {
            let mut planned = TargetPlan::of(request, options, target, self.past, &side.groups)?;
            let engine = planned.engine.as_ref().unwrap_or(target.engine);
            let judge =
                PlanJudge { admits: request.admits, is_parallel: true, ..PlanJudge::new(engine, options, allowance) };
            let verdicts = match &mut upgrades {
                Some(upgrades) => {
                    let key = format!("{} {}", target.groups.first().map_or("", |group| &group.key), target.name);
                    let documents = planned.subjects.iter().map(|it| it.holding.manifest.document.clone());
                    upgrades.entry(key).or_default().advance(judge, &planned.plan, documents)?
                }
                None => judge.judge(&planned.plan)?.into_iter().flatten().collect(),
            };
            let start = all.len();
            all.extend(planned.subjects.into_iter().zip(verdicts).map(|(subject, verdict)| {
                Judged::of_object(subject, Verdict { cluster: target.name.to_owned(), ..verdict })
            }));
            unknown_kinds::revise(target, &planned.deleted_kinds, &mut all[start..]);
            faults.append(&mut planned.faults);
            if self.is_asked_about(target.name) {
                review.releases.insert(engine.discovery(options)?.target.release());
                review.coverage.extend(self.coverage(target));
            }
        }
        builds::add_findings(&mut all, &side.groups, faults, &mut review.texts);

        let origins = Origins::new(request, side, &all);
        review.texts.extend(all.par_iter_mut().flat_map_iter(|judged| origins.trace(judged)).collect::<Vec<_>>());
        let places: HashMap<_, _> = side.groups.iter().enumerate().map(|(place, group)| (&*group.key, place)).collect();
        all.sort_by_cached_key(|it| {
            (
                it.is_delete(),
                places.get(&*it.group.key).copied(),
                it.verdict.cluster != it.group.name,
                it.verdict.cluster.clone(),
                it.index,
            )
        });
        self.warn_of_duplicates(&mut all);

        // A namespace that a tool would make if it were missing is no object of the user's.
        let is_idle = |it: &Judged| {
            it.manifest().is_some_and(|it| it.role == Role::CreatedNamespace) && it.verdict.outcome == Outcome::Skipped
        };
        all.retain(|it| it.is_reported && !is_idle(it) && self.is_asked_about(&it.verdict.cluster));
        if self.base.is_some() || matches!(self.past, Past::Given(_)) {
            let change = |it: &Judged| {
                Some(Change {
                    effect: it.effect()?,
                    cluster: it.verdict.cluster.clone(),
                    object: it.verdict.object.clone(),
                })
            };
            // Beside a cluster, nothing deploys the loose files.
            let has_cluster = targets.iter().any(|target| !target.name.is_empty());
            review.changes =
                Some(all.iter().filter(|it| !has_cluster || !it.group.name.is_empty()).filter_map(change).collect());
            let touch = |it: &Judged| it.hides_change.then_some(Touch::Build).or(it.effect().map(|_| Touch::Object));
            review.touched = all.iter().enumerate().filter_map(|(index, it)| Some((index, touch(it)?))).collect();
        }
        Ok(all.into_iter().map(|judged| judged.verdict).collect())
    }

    fn is_asked_about(&self, cluster: &str) -> bool {
        self.request.only_cluster.is_none_or(|name| name == cluster)
    }

    fn coverage(&self, target: &Target) -> Option<Coverage> {
        let builds: Vec<_> =
            target.deliveries().filter(|it| it.is_build() && it.is_in_scope && !it.is_suspended).collect();
        let rendered = builds.iter().filter(|it| it.objects.is_ok()).count();
        let lacks_state = target.engine.state.is_empty() && !self.request.engines.given.state.is_empty();
        let has_objects = || target.deliveries().any(|it| it.is_in_scope && !it.manifests().is_empty());
        (!builds.is_empty() || (lacks_state && has_objects())).then(|| Coverage {
            cluster: target.name.to_owned(),
            rendered,
            releases: builds.len(),
            lacks_state,
        })
    }

    fn warn_of_duplicates(&self, all: &mut [Judged]) {
        let is_one_pool = |a: &Group, b: &Group| std::ptr::eq(a, b) || self.request.one_cluster;
        for pool in all.chunk_by_mut(|a, b| a.verdict.cluster == b.verdict.cluster && is_one_pool(a.group, b.group)) {
            duplicates::warn(pool.iter_mut().map(|judged| &mut judged.verdict));
        }
    }
}
