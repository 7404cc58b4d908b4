//! The core group, `v1`.

pub mod address;
pub mod claim_spec;
mod config_map;
pub mod controller;
pub mod downward_api;
mod endpoints;
mod event;
mod limit_range;
mod namespace;
mod node;
pub mod node_selector;
mod node_status;
pub mod persistent_volume;
mod persistent_volume_claim;
pub mod pod;
pub mod port;
mod replication_controller;
mod resource_quota;
pub mod resources;
mod secret;
pub mod service;
pub mod service_account;
mod user;
pub mod volume;

use user::user_or_group;
