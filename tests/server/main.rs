//! The real program, over real sockets on loopback.
#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::panic, reason = "the helpers of a test fail it by panicking")]

#[path = "../support/mod.rs"]
mod support;

mod client;
mod manifests;
mod process;

mod callers;
mod clusters;
mod connect;
mod gatekeeper;
mod guard;
mod http_port;
mod lifecycle;
mod limits;
mod observability;
mod openapi;
mod overload;
mod refusals;
mod released;
mod reload;
mod rpcs;
mod tls;
mod training;
mod watch;
mod webhook;
