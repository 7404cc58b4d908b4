//! How many pods a rolling update may take away and add.

use crate::rules::prelude::*;

pub const STANDSTILL: &str = "with maxSurge also 0 no pod could be replaced; raise one of them";

pub struct RolloutPace<'a> {
    pub max_unavailable: Option<&'a IntOrString>,
    pub max_surge: Option<&'a IntOrString>,
}

/// The `rollingUpdate` member of a Deployment's strategy, when it is set.
pub fn of_strategy(
    e: &mut Errors,
    strategy: Path,
    strategy_type: &str,
    given: RolloutPace,
    is_zero: fn(&IntOrString) -> bool,
) {
    let at = strategy.field("rollingUpdate");
    match strategy_type {
        "Recreate" => e.forbidden(at, "the type Recreate does not roll; remove this, or use the type RollingUpdate"),
        "RollingUpdate" => pace(e, at, given, is_zero),
        _ => {}
    }
}

/// The rules of every kind of deployment. Releases differ in what they take for zero.
pub fn pace(e: &mut Errors, at: Path, pace: RolloutPace, is_zero: fn(&IntOrString) -> bool) {
    if let Some(max_unavailable) = pace.max_unavailable {
        e.portion(at.field("maxUnavailable"), max_unavailable);
    }
    if let Some(max_surge) = pace.max_surge {
        e.amount(at.field("maxSurge"), max_surge);
    }
    if pace.max_unavailable.is_none_or(is_zero) && pace.max_surge.is_none_or(is_zero) {
        e.invalid(at.field("maxUnavailable"), pace.max_unavailable, STANDSTILL);
    }
}

/// As today's server reads it: a number in quotes counts as that number.
pub fn is_zero(amount: &IntOrString) -> bool {
    is_zero_or_malformed(amount) && !matches!(amount, IntOrString::String(text) if text.parse().unwrap_or(0_i64) != 0)
}

/// As older servers read it: all text that is no percentage counts as zero.
pub fn is_zero_or_malformed(amount: &IntOrString) -> bool {
    match amount {
        IntOrString::Int(number) => *number == 0,
        IntOrString::String(_) => amount.percent().unwrap_or(0) == 0,
    }
}
