//! Kubernetes 0.4: `v1beta1` and `v1beta2`, which share their types. Objects have `id` and `namespace`, not `metadata`.

mod container;
mod manifest;
mod pod;
mod replication_controller;
mod service;

use std::any::Any;

use crate::{
    model::legacy_v1beta1::{BoundPod, Pod, ReplicationController, Service},
    rules::prelude::*,
};

const ID: Path = Root("id");

/// Where an object of this release keeps its namespace, for the engine to fill in.
pub fn bare_namespace(object: &mut dyn Any) -> Option<&mut String> {
    macro_rules! of {
        ($($kind:ty),*) => {$(
            if object.is::<$kind>() {
                return object.downcast_mut::<$kind>().map(|it| &mut it.namespace);
            }
        )*};
    }
    of!(Pod, BoundPod, ReplicationController, Service);
    None
}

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
