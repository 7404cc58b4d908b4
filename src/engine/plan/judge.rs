//! From a plan to its verdicts.

use std::borrow::Cow;

use super::{
    allowance::Allowance,
    commit::{Turn, Turns},
    index::{Index, PlanLayers},
    parallel::map_in_order,
    step::{Plan, Step},
};
use crate::{
    budget::WorkBudget,
    cluster::Layers,
    engine::{error::RequestError, options::Options, pipeline::Pipeline, setup::Engine, verdict::Verdict},
    manifest::Node,
};

/// The verdicts of each cluster, in the order of their steps.
type Verdicts = Result<Vec<Vec<Verdict>>, RequestError>;

#[derive(Clone, Copy)]
pub struct PlanJudge<'a> {
    /// With the kinds that the plan defines.
    pub engine: &'a Engine,
    pub options: &'a Options,
    pub allowance: &'a Allowance,
    pub admits: bool,
    pub is_parallel: bool,
    /// Warn of the fields that a closed feature gate drops.
    pub tells_dropped_fields: bool,
}

impl<'a> PlanJudge<'a> {
    /// On the calling thread, and with admission if the engine or the options ask for it.
    pub fn new(engine: &'a Engine, options: &'a Options, allowance: &'a Allowance) -> Self {
        Self {
            engine,
            options,
            allowance,
            admits: engine.admits(options),
            is_parallel: false,
            tells_dropped_fields: false,
        }
    }

    pub fn judge(&self, plan: &Plan) -> Verdicts {
        let protects_operator = self.engine.protects_state();
        let given = Layers { stated: &plan.stated, protects_operator, ..Layers::of_operator(&self.engine.state) };
        let below = self.pipeline(given, plan)?;
        if !self.admits {
            return self.judge_steps(&below, plan);
        }
        let index = Index::of(plan, &below, self.is_parallel)?;
        let judge_in = |given, PlanLayers { base, planned }: &PlanLayers, is_state_complete| {
            let mut pipeline = self.pipeline(Layers { base, planned, ..given }, plan)?;
            pipeline.is_state_complete = is_state_complete;
            pipeline.budget.spend(usize::from(below.budget.is_exceeded()), usize::MAX);
            self.judge_steps(&pipeline, plan)
        };
        if !protects_operator || !index.has_say() {
            return judge_in(given, &index.layers(), below.is_state_complete);
        }
        // A stranger's objects may add refusals and lift none, so the operator's cluster first answers without them.
        let of_operator = Layers { protects_operator, ..Layers::of_operator(&self.engine.state) };
        let mut verdicts = judge_in(of_operator, &index.layers_without_say(), self.engine.defaults.state_is_complete)?;
        let with_own = judge_in(given, &index.layers(), below.is_state_complete)?;
        verdicts
            .iter_mut()
            .flatten()
            .zip(with_own.into_iter().flatten())
            .for_each(|(verdict, more)| add(verdict, more));
        Ok(verdicts)
    }

    /// Without admission no object needs another, so each is made when its turn comes and is dropped after it.
    pub fn judge_as_read<'s, B: Send, I: Iterator<Item = Result<Step<'s>, RequestError>>>(
        &self,
        batches: Vec<B>,
        steps_of: impl Fn(B) -> I + Sync + Send,
    ) -> Verdicts {
        let pipeline = &Pipeline::new(self.engine, self.options)?;
        let turns = Turns { pipeline, allowance: self.allowance, admits: false, is_retried: false };
        let begin = |step: Step<'s>| Ok((step.cluster, turns.begin(Cow::Owned(step))?));
        let begun = map_in_order(self.is_parallel, batches, |batch| steps_of(batch).map(|step| begin(step?)).collect());
        self.commit(&turns, begun?.into_iter().flat_map(|batch: Vec<_>| batch))
    }

    fn pipeline<'p>(&'p self, layers: Layers<'p>, plan: &Plan) -> Result<Pipeline<'p>, RequestError> {
        let mut pipeline = Pipeline::with_layers(self.engine, self.options, layers)?;
        pipeline.context.tells_dropped_fields = self.tells_dropped_fields;
        let objects = plan.steps.iter().filter_map(|step| step.document.object());
        pipeline.budget = WorkBudget::for_objects(objects.map(Node::weight));
        Ok(pipeline)
    }

    fn judge_steps(&self, pipeline: &Pipeline, plan: &Plan) -> Verdicts {
        let turns = Turns { pipeline, allowance: self.allowance, admits: self.admits, is_retried: plan.is_retried };
        let begun =
            map_in_order(self.is_parallel, &plan.steps, |step| Ok((step.cluster, turns.begin(Cow::Borrowed(step))?)))?;
        self.commit(&turns, begun.into_iter())
    }

    fn commit<'t>(&self, turns: &Turns, begun: impl Iterator<Item = (usize, Turn<'t>)>) -> Verdicts {
        let (mut clusters, mut current) = (Vec::<Vec<Turn>>::new(), None);
        for (cluster, turn) in begun {
            match clusters.last_mut() {
                Some(last) if current == Some(cluster) => last.push(turn),
                _ => clusters.push(vec![turn]),
            }
            current = Some(cluster);
        }
        map_in_order(self.is_parallel, clusters, |cluster| turns.commit(cluster))
    }
}

/// Adds the findings of a second verdict on the same object.
fn add(verdict: &mut Verdict, Verdict { mut errors, mut warnings, notes, .. }: Verdict) {
    // Policies of different kinds or authors may share a name, so their words count too.
    errors.retain(|new| {
        !verdict.errors.iter().any(|it| it.is_like(new) && (it.rule.is_empty() || it.detail == new.detail))
    });
    warnings.retain(|new| {
        !verdict.warnings.iter().any(|it| it.is_like(new) && (it.rule.is_empty() || it.detail == new.detail))
    });
    errors.into_iter().for_each(|error| verdict.refuse(error));
    verdict.warnings.extend(warnings);
    verdict.notes.extend(notes);
}
