//! From the deliveries before and after a change to a plan for each cluster.

mod history;
mod holdings;
mod kinds;
mod leftovers;
mod order;
mod planning;
mod removals;
mod steps;
mod target;

pub use history::Past;
pub use holdings::Holding;
pub use planning::{DeployerFault, TargetPlan};
pub use steps::Subject;
pub use target::Target;
