//! From the named paths to all that they deploy, on one side of a change.

mod alone;
mod builder;
mod deployers;
mod group;
mod inputs;
mod layout;
mod piped;
mod roots;
mod scope;
mod states;
mod survey;
mod triage;
mod twins;
mod walk;

pub use deployers::{deployer_key_of, is_of_delivery_tool};
pub use group::{Group, Standing};
pub use inputs::{Inputs, Sources};
pub use survey::Side;
