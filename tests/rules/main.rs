//! The engine, through its public API.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test stops at what it cannot go on without")]

mod allocation;
mod bundles;
mod cases;
mod definitions;
mod deletes;
mod derived_work;
mod example_requests;
mod findings;
mod gatekeeper;
mod kinds_page;
mod lost_quantities;
mod permissions;
mod policies;
mod properties;
#[path = "../support/rbac.rs"]
mod rbac;
mod reading;
mod references;
mod secrets;
mod state;
#[path = "../support/mod.rs"]
mod support;
#[path = "../support/texts.rs"]
mod texts;
mod updates;
mod warnings_page;
