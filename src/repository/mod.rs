//! From files to a plan.

mod annotations;
mod bundle;
mod deletion;
mod duplicates;
mod pairing;

pub use bundle::Bundle;
