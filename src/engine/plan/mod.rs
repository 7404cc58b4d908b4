//! Many objects judged together, in phases: index the cluster, judge in parallel, and commit in order.

mod allowance;
mod attempts;
mod commit;
#[cfg(feature = "cli")]
mod either_apply;
mod index;
mod judge;
mod parallel;
mod step;
mod unknowns;

pub(crate) use allowance::Allowance;
pub(crate) use judge::PlanJudge;
pub(crate) use parallel::map_in_order;
pub(crate) use step::{Action, Plan, Step};
