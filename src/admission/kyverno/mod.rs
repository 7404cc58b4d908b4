//! Kyverno's CEL policies, run as its admission controller 1.19 runs them.
//!
//! A `policy` has a variant for Pods and, by `autogen`, others for workloads. `calls` finds the variants that match a
//! request, given the `installation`'s settings. Each `run` heeds the `exceptions` and the match conditions, and is
//! then `validating` or `mutating`. Its `programs` are compiled once, and its `globals` answer `lookups` from the
//! state. What cannot be run is named in `unevaluated`.

mod autogen;
mod calls;
mod exceptions;
mod globals;
mod installation;
mod lookups;
mod mutating;
mod policy;
mod programs;
mod run;
mod unevaluated;
mod validating;
mod wildcard;

#[cfg(feature = "snapshot")]
pub use installation::{CONFIG_KEYS as KYVERNO_CONFIG_KEYS, CONTROLLER as KYVERNO_CONTROLLER, FLAGS as KYVERNO_FLAGS};

use super::{AdmissionRequest, Subject, policy_engine::PolicyEngine};
use crate::{
    field::{Findings, Refusal},
    manifest::Node,
    model::group_of,
};
use policy::{GROUP, KyvernoPolicy, PolicyFamily};

pub const ENGINE: PolicyEngine =
    PolicyEngine { plugin: "Kyverno", refusal: Refusal::BadRequest, mutate: mutating::mutate, validate, stands_in_for };

fn validate(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    if request.resource.group == GROUP && !request.is_delete {
        check_kyverno_policy(&subject.tree(), findings);
    }
    if request.cluster.of_policies().holds_policy_engine() {
        validating::check(request, subject, findings);
        unevaluated::name(request, subject, findings);
    }
}

/// Refuses what Kyverno refuses of a ValidatingPolicy or a MutatingPolicy itself. It needs no definition of the kind.
pub fn check_kyverno_policy(object: &Node, findings: &mut Findings) {
    if group_of(object.text_of("apiVersion")) == GROUP && PolicyFamily::compiled(object.text_of("kind")).is_some() {
        let policy = KyvernoPolicy::read(object);
        findings.by_plugin(ENGINE.plugin, ENGINE.refusal, |findings| programs::check(&policy, &mut findings.errors));
    }
}

/// A webhook's name starts with the short name of the kind whose policies it runs.
fn stands_in_for(request: &AdmissionRequest, configuration: &str, webhook: &str) -> bool {
    let (group, kind) = match (configuration, webhook.split('.').next().unwrap_or("")) {
        ("kyverno-policy-validating-webhook-cfg", _) => {
            return request.resource.group == GROUP && PolicyFamily::compiled(request.resource.kind).is_some();
        }
        ("kyverno-resource-validating-webhook-cfg" | "kyverno-resource-mutating-webhook-cfg", short) => match short {
            "vpol" => (GROUP, "ValidatingPolicy"),
            "nvpol" => (GROUP, "NamespacedValidatingPolicy"),
            "mpol" => (GROUP, "MutatingPolicy"),
            "nmpol" => (GROUP, "NamespacedMutatingPolicy"),
            "validate" | "mutate" => (unevaluated::LEGACY_GROUP, "ClusterPolicy"),
            _ => return false,
        },
        _ => return false,
    };
    // The inputs may bring policies of their own, which say nothing of those behind the webhook.
    let cluster = request.cluster.of_policies().as_given();
    cluster.is_complete_for(group, kind) || !cluster.namespaces_with(group, kind).is_empty()
}
