//! The core group, `v1`.

mod config_map;
pub mod node_selector;
pub mod pod;
pub mod resources;
