use super::{
    numeric_annotation,
    rollout::{self, RolloutPace},
};
use crate::{
    model::{
        apps_v1::{Deployment, DeploymentStrategy},
        core_v1::PodTemplateSpec,
    },
    rules::{
        core::{
            controller::{self, SELECTOR, SPEC, TEMPLATE},
            pod,
        },
        prelude::*,
    },
};

const ROLLBACK_TO: &str = "deprecated.deployment.rollback.to";

impl Kind for Deployment {
    const SUBRESOURCES: &[&str] = &["scale"];
    const COUNTS_GENERATIONS: bool = true;

    fn set_defaults(&mut self, cx: &Context) {
        let spec = &mut self.spec;
        spec.replicas.get_or_insert(1);
        spec.revision_history_limit.get_or_insert(10);
        spec.progress_deadline_seconds.get_or_insert(600);
        default_text(&mut spec.strategy.r#type, "RollingUpdate");
        if spec.strategy.r#type == "RollingUpdate" {
            let rolling = spec.strategy.rolling_update.get_or_insert_default();
            rolling.max_unavailable.get_or_insert_with(|| "25%".into());
            rolling.max_surge.get_or_insert_with(|| "25%".into());
        }
        pod::default_template(&mut spec.template, cx);
    }

    fn prepare_create(&mut self, cx: &Context) {
        pod::drop_gated(&mut self.spec.template, None, cx);
    }

    fn prepare_update(&mut self, old: &Self, cx: &Context) {
        pod::drop_gated(&mut self.spec.template, Some(&old.spec.template), cx);
    }

    fn validate(&self, e: &mut Errors, cx: &Context) {
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        deployment(e, self, None, cx);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, cx: &Context) {
        meta::standard_finalizers(e, &self.metadata);
        deployment(e, self, Some(&old.spec.template), cx);
        e.immutable(SELECTOR, &self.spec.selector, &old.spec.selector);
    }

    fn warnings(&self, w: &mut Warnings) {
        pod::name_warning(w, &self.metadata.name);
        pod::template_warnings(w, TEMPLATE, &self.spec.template);
    }

    fn update_warnings(&self, old: &Self, w: &mut Warnings) {
        if starts_generation(self, old) {
            pod::template_warnings(w, TEMPLATE, &self.spec.template);
        }
    }

    fn canonicalize(&mut self, old: Option<&Self>) {
        if let Some(old) = old.filter(|old| starts_generation(self, old)) {
            self.metadata.generation = old.metadata.generation.saturating_add(1);
        }
    }
}

/// Annotations count too, because they are copied to the ReplicaSets.
fn starts_generation(new: &Deployment, old: &Deployment) -> bool {
    new.spec != old.spec || new.metadata.annotations != old.metadata.annotations
}

fn deployment(e: &mut Errors, deployment: &Deployment, old: Option<&PodTemplateSpec>, cx: &Context) {
    let Deployment { metadata, spec, .. } = deployment;
    e.not_negative(SPEC.field("replicas"), spec.replicas);
    if controller::required_selector(e, spec.selector.as_deref(), &spec.template) {
        controller::lasting_template(e, &spec.template, old, cx);
        if spec.replicas > Some(1) {
            controller::shares_disks(e, &spec.template.spec);
        }
    }
    strategy(e, SPEC.field("strategy"), &spec.strategy);
    e.not_negative(SPEC.field("minReadySeconds"), spec.min_ready_seconds);
    e.not_negative(SPEC.field("revisionHistoryLimit"), spec.revision_history_limit);
    let (at, deadline) = (SPEC.field("progressDeadlineSeconds"), spec.progress_deadline_seconds);
    if e.not_negative(at, deadline) && deadline.is_some_and(|deadline| deadline <= spec.min_ready_seconds) {
        e.invalid(at, deadline, "use more seconds than minReadySeconds, or no rollout can finish in time");
    }
    if metadata.annotations.get(ROLLBACK_TO).is_some_and(|revision| !revision.is_empty())
        && let Some(revision) = numeric_annotation(e, metadata, ROLLBACK_TO).filter(|revision| *revision < 0)
    {
        e.invalid(
            Root("spec.rollback.version"),
            revision,
            format_args!("use 0 or more in the annotation {ROLLBACK_TO}"),
        );
    }
}

fn strategy(e: &mut Errors, at: Path, strategy: &DeploymentStrategy) {
    e.one_of(at, &strategy.r#type, &["Recreate", "RollingUpdate"]);
    let Some(rolling) = &strategy.rolling_update else { return };
    let pace = RolloutPace { max_unavailable: rolling.max_unavailable.as_ref(), max_surge: rolling.max_surge.as_ref() };
    rollout::of_strategy(e, at, &strategy.r#type, pace, rollout::is_zero);
}
