//! How a DeploymentConfig replaces its pods.

use super::hook::{self, Images};
use crate::{
    model::{
        core_v1::PodTemplateSpec,
        openshift_apps_v1::{DeploymentStrategy, RecreateDeploymentStrategyParams, RollingDeploymentStrategyParams},
    },
    rules::{
        apps::rollout::{self, RolloutPace},
        core::resources::{self, Allowed},
        prelude::*,
    },
};

const DEFAULT_TIMEOUT_SECONDS: i64 = 600;
const DEFAULT_DEADLINE_SECONDS: i64 = 6 * 60 * 60;

pub fn set_defaults(strategy: &mut DeploymentStrategy, template: Option<&PodTemplateSpec>) {
    default_text(&mut strategy.r#type, "Rolling");
    strategy.active_deadline_seconds.get_or_insert(DEFAULT_DEADLINE_SECONDS);
    if strategy.r#type == "Rolling" {
        strategy.rolling_params.get_or_insert_default();
    } else if strategy.r#type == "Recreate" {
        strategy.recreate_params.get_or_insert_default();
    }
    if let Some(params) = strategy.rolling_params.as_deref_mut() {
        params.timeout_seconds.get_or_insert(DEFAULT_TIMEOUT_SECONDS);
        params.interval_seconds.get_or_insert(1);
        params.update_period_seconds.get_or_insert(1);
        default_pace(params);
        hook::set_defaults([&mut params.pre, &mut params.post], template);
    }
    if let Some(params) = strategy.recreate_params.as_deref_mut() {
        params.timeout_seconds.get_or_insert(DEFAULT_TIMEOUT_SECONDS);
        hook::set_defaults([&mut params.pre, &mut params.mid, &mut params.post], template);
    }
}

/// The older `updatePercent` wins: a positive one adds pods first, and a negative one takes them away first.
fn default_pace(params: &mut RollingDeploymentStrategyParams) {
    const NONE: IntOrString = IntOrString::Int(0);
    let RollingDeploymentStrategyParams { max_surge, max_unavailable, update_percent, .. } = params;
    if let Some(percent) = *update_percent {
        let share = IntOrString::String(format!("{}%", percent.unsigned_abs()));
        (*max_surge, *max_unavailable) =
            if percent > 0 { (Some(share), Some(NONE)) } else { (Some(NONE), Some(share)) };
        return;
    }
    let beside = |other: &Option<IntOrString>| {
        let is_idle = other.as_ref().is_none_or(|other| *other == NONE || *other == "0%".into());
        if is_idle { "25%".into() } else { NONE }
    };
    let (surge, unavailable) = (beside(max_unavailable), beside(max_surge));
    max_surge.get_or_insert(surge);
    max_unavailable.get_or_insert(unavailable);
}

pub fn validate(e: &mut Errors, at: Path, strategy: &DeploymentStrategy, template: Option<&PodTemplateSpec>) {
    let (chosen, images) = (strategy.r#type.as_str(), Images::of(template));
    e.among(at.field("type"), chosen, &["Recreate", "Rolling", "Custom"]);
    match &strategy.custom_params {
        Some(params) => hook::variables(e, at.field("customParams").field("environment"), &params.environment),
        None if chosen == "Custom" => e.required(at.field("customParams"), "say what carries out the Custom strategy"),
        None => {}
    }
    if let (Some(params), "Recreate" | "Custom") = (&strategy.recreate_params, chosen) {
        recreate(e, at.field("recreateParams"), params, &images);
    }
    if let (Some(params), "Rolling" | "Custom") = (&strategy.rolling_params, chosen) {
        rolling(e, at.field("rollingParams"), params, &images);
    }
    meta::labels(e, at.field("labels"), &strategy.labels);
    meta::annotations(e, at.field("annotations"), &strategy.annotations);
    resources::requirements(e, at.field("resources"), &strategy.resources, Allowed::CONTAINER);
    resources::claims(e, at.field("resources").field("claims"), &strategy.resources.claims, &Seen::default());
}

fn recreate(e: &mut Errors, at: Path, params: &RecreateDeploymentStrategyParams, images: &Images) {
    e.at_least(at.field("timeoutSeconds"), params.timeout_seconds, 1);
    hook::validate(e, at.field("pre"), params.pre.as_deref(), images);
    hook::validate(e, at.field("mid"), params.mid.as_deref(), images);
    hook::validate(e, at.field("post"), params.post.as_deref(), images);
}

fn rolling(e: &mut Errors, at: Path, params: &RollingDeploymentStrategyParams, images: &Images) {
    e.at_least(at.field("timeoutSeconds"), params.timeout_seconds, 1);
    e.at_least(at.field("intervalSeconds"), params.interval_seconds, 1);
    e.at_least(at.field("updatePeriodSeconds"), params.update_period_seconds, 1);
    if let Some(percent) = params.update_percent.filter(|percent| !(1..=100).contains(&percent.unsigned_abs())) {
        e.invalid(at.field("updatePercent"), percent, "use a number from -100 to 100, other than 0");
    }
    let pace = RolloutPace { max_unavailable: params.max_unavailable.as_ref(), max_surge: params.max_surge.as_ref() };
    rollout::pace(e, at, pace, rollout::is_zero_or_malformed);
    hook::validate(e, at.field("pre"), params.pre.as_deref(), images);
    hook::validate(e, at.field("post"), params.post.as_deref(), images);
}
