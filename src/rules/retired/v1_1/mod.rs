//! Kubernetes 1.1: `extensions/v1beta1`, and two kinds of `v1`.

mod autoscaling;
mod daemon_set;
mod deployment;
mod event;
mod ingress;
mod job;
mod list_options;
mod posix;
mod third_party;
mod workload;

pub use event::Event1_1;
