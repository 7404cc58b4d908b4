//! The Pods that a Deployment adds before it stops old ones.

use crate::{
    field::{FieldError, Path::Root, Warning},
    model::{IntOrString, apps_v1::Deployment},
};

#[derive(Clone, Copy)]
pub struct Surge {
    /// The request changes the template, so the first new Pod starts beside all the old ones.
    pub starts_now: bool,
    /// No old Pod may stop before a new one is ready.
    is_required: bool,
}

impl Surge {
    /// `None` if its rollouts add no Pod.
    pub fn of(Deployment { spec, .. }: &Deployment, old: Option<&Deployment>) -> Option<Self> {
        let (rolling, replicas) = (spec.strategy.rolling_update.as_ref()?, i64::from(spec.replicas.unwrap_or(1)));
        // In hundredths of a Pod. The controller rounds the surge up, and what may be unavailable down.
        let hundredths = |amount: &Option<IntOrString>| match amount {
            Some(IntOrString::Int(count)) => i64::from(*count) * 100,
            share => share.as_ref().and_then(IntOrString::percent).unwrap_or(0).saturating_mul(replicas),
        };
        (replicas > 0 && hundredths(&rolling.max_surge) > 0).then(|| Self {
            starts_now: old.is_some_and(|old| old.spec.template != spec.template),
            is_required: hundredths(&rolling.max_unavailable) < 100,
        })
    }

    /// `shortfall` is the quota's refusal of one more Pod.
    pub fn warning(self, shortfall: &FieldError) -> Warning {
        let effect = if self.is_required { "would stall" } else { "could not surge" };
        let detail = format!("a rollout {effect}, as its first extra Pod {}", shortfall.detail);
        let warning =
            Warning { plugin: "ResourceQuota", ..Warning::from_error("no-room-for-surge", detail, shortfall) };
        warning.at(Root("spec.strategy.rollingUpdate.maxSurge"))
    }
}
