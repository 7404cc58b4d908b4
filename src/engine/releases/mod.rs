//! One plan under several releases. Each finding is told once, with the releases that have it.

mod differences;
mod merge;
mod upgrade;

pub(crate) use merge::MergedVerdicts;
pub(crate) use upgrade::{CANNOT_BE_RECREATED, NEWLY_REFUSED, Upgrade};
