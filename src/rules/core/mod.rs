//! The core group, `v1`.

pub mod claim_spec;
mod config_map;
pub mod downward_api;
pub mod node_selector;
pub mod pod;
pub mod resources;
pub mod volume;
