//! ResourceQuota: what an object takes from the quotas of its namespace.
//!
//! Objects are judged in parallel, so this only works out the [`Charges`]. The [`Ledger`] books them in order.

mod ledger;
mod scope;
mod usage;

use std::any::Any;

use ledger::{Charge, Line};
pub use ledger::{Charges, Ledger};

use super::{AdmissionRequest, Resource, Subject, Subresource};
use crate::{
    field::{Errors, Path::Root},
    model::{
        Map, Quantity,
        core_v1::{PersistentVolumeClaim, Pod, PodSpec, ResourceQuota, Service},
        resource_v1::ResourceClaim,
    },
    release::Feature,
};

/// What looking at one limit of a quota costs, and what a charge for it takes here and in the ledger.
const BYTES_PER_LIMIT: usize = 32;
const BYTES_PER_CHARGE: usize = 768;

pub fn charges(request: &AdmissionRequest, subject: &dyn Subject, e: &mut Errors) -> Charges {
    let mut charges = Charges::default();
    let changes_usage = matches!(request.subresource, Subresource::None | Subresource::Resize);
    if !request.resource.namespaced || !changes_usage || !usage::is_counted(request.resource) {
        return charges;
    }
    let quotas = request.cluster.list::<ResourceQuota>(request.namespace);
    // A custom object has no struct, and is only counted.
    let (object, old) = subject.structs().unwrap_or((&(), (!request.is_create()).then_some(&())));
    if quotas.is_empty() || old.is_some_and(|old| !is_update_charged(request, object, old)) {
        return charges;
    }
    let held = if old.is_none() { already_held(request) } else { None };
    let [wanted, replaced] = [Some(object), old.or(held)].map(|it| it.map(|it| (it, usage::of(request, it))));
    for quota in quotas {
        if !request.cluster.budget.spend(1, BYTES_PER_CHARGE + quota.spec.hard.len() * BYTES_PER_LIMIT) {
            break;
        }
        let used = Some(&quota.status.used).filter(|used| !used.is_empty());
        let share = |of: &Option<(&dyn Any, Map<Quantity>)>, resource: &str| {
            of.as_ref().and_then(|(_, usage)| usage.get(resource)).cloned().unwrap_or_default()
        };
        let [applies, applied] =
            [&wanted, &replaced].map(|it| it.as_ref().is_some_and(|(it, _)| scope::covers(request, &quota.spec, *it)));
        // Where nothing counts as used, neither does the object that the cluster holds.
        let applied = applied && (old.is_some() || used.is_some());
        if let Some(pod) = object.downcast_ref::<Pod>().filter(|_| applies)
            && request
                .cluster
                .budget
                .spend(pod.spec.containers.len() + pod.spec.init_containers.len(), quota.spec.hard.len())
        {
            e.by_rule(&quota.metadata.name, |e| names_what_is_limited(e, quota, &pod.spec));
        }
        for (resource, hard) in &quota.spec.hard {
            let new = if applies { share(&wanted, resource) } else { Quantity::ZERO };
            let amount = if applied { &new - &share(&replaced, resource) } else { new };
            if amount != Quantity::ZERO && request.cluster.budget.spend(1, BYTES_PER_CHARGE) {
                let (namespace, quota) = (request.namespace.to_owned(), quota.metadata.name.clone());
                let used = used.and_then(|used| used.get(resource)).cloned().unwrap_or_default();
                let charge = Charge { amount, hard: hard.clone(), used, path: usage::path(object, resource) };
                charges.add(Line { namespace, quota, resource: resource.clone() }, charge);
            }
        }
    }
    charges
}

/// Only a resize changes what a Pod uses, but a deadline moves it to another scope.
fn is_update_charged(request: &AdmissionRequest, object: &dyn Any, old: &dyn Any) -> bool {
    match [object, old].map(|it| it.downcast_ref::<Pod>().map(|pod| scope::is_terminating(&pod.spec))) {
        _ if request.subresource == Subresource::Resize => true,
        [Some(is), Some(was)] => is != was && request.has(Feature::QuotaFollowsPodDeadline),
        _ => true,
    }
}

/// The object of this name that the cluster holds. Applying it again adds only the difference to what is used.
fn already_held<'a>(request: &AdmissionRequest<'a>) -> Option<&'a dyn Any> {
    let (cluster, Resource { group, kind, .. }) = (request.cluster.as_given(), request.resource);
    let held = cluster.get(cluster.judged)?;
    Some(match (group, kind) {
        ("", "Pod") => cluster.typed::<Pod>(held),
        ("", "Service") => cluster.typed::<Service>(held),
        ("", "PersistentVolumeClaim") => cluster.typed::<PersistentVolumeClaim>(held),
        ("resource.k8s.io", "ResourceClaim") => cluster.typed::<ResourceClaim>(held),
        _ => &(),
    })
}

/// Under a quota on cpu or memory every container must name its amount, unless the pod names its own.
fn names_what_is_limited(e: &mut Errors, quota: &ResourceQuota, spec: &PodSpec) {
    if spec.resources.as_ref().is_some_and(|own| own.has_amounts()) {
        return;
    }
    for limited in quota.spec.hard.keys() {
        let (side, name) = limited.split_once('.').unwrap_or(("requests", limited));
        if !matches!((side, name), ("requests" | "limits", "cpu" | "memory")) {
            continue;
        }
        spec.each_lasting_container(Root("spec"), |at, container| {
            let amounts = if side == "limits" { &container.resources.limits } else { &container.resources.requests };
            if !amounts.contains_key(name) {
                let why = format_args!("the quota {:?} counts {side}.{name}; give an amount", quota.metadata.name);
                e.required(at.field("resources").field(side).key(name), why);
            }
        });
    }
}
