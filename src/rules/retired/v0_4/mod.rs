//! Kubernetes 0.4: `v1beta1` and `v1beta2`, which share their types. Objects have `id` and `namespace`, not `metadata`.

mod container;
mod manifest;
mod pod;
mod replication_controller;
mod service;

use crate::rules::prelude::*;

const ID: Path = Root("id");

fn namespace(e: &mut Errors, namespace: &str) {
    e.format(Root("namespace"), namespace, &DNS_SUBDOMAIN);
}

fn protocol(e: &mut Errors, at: Path, protocol: &str) {
    one_of_any_case(e, at, protocol, &["TCP", "UDP"]);
}

fn one_of_any_case(e: &mut Errors, at: Path, value: &str, choices: &[&str]) {
    if !choices.iter().any(|choice| choice.eq_ignore_ascii_case(value)) {
        e.not_supported(at, value, choices);
    }
}
