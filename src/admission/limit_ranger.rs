//! LimitRanger: a namespace's LimitRanges fill in what containers ask for, and bound containers, Pods and claims.

use std::fmt::{self, Display};

use super::{AdmissionRequest, Subject, Subresource};
use crate::{
    field::{Errors, Findings, Path, Path::Root},
    model::{
        Map, Quantity,
        core_v1::{LimitRange, LimitRangeItem, PersistentVolumeClaim, Pod, PodSpec},
    },
    rules::core::pod::Totals,
};

const SPEC: Path = Root("spec");
const ANNOTATION: &str = "kubernetes.io/limit-ranger";

/// Of two ranges the first by name wins. The server takes either.
pub fn fill_in(request: &AdmissionRequest, subject: &mut dyn Subject, _: &mut Findings) {
    let Some((pod, _)) = subject.typed_mut::<Pod>().filter(|_| sets_resources(request)) else { return };
    for range in request.cluster.list::<LimitRange>(request.namespace) {
        if !can_afford(request, range, pod.spec.containers.len() + pod.spec.init_containers.len()) {
            return;
        }
        let mut has_filled_in = false;
        for item in range.spec.limits.iter().filter(|item| item.r#type == "Container") {
            for container in pod.spec.containers.iter_mut().chain(&mut pod.spec.init_containers) {
                has_filled_in |= complete(&mut container.resources.limits, &item.default);
                has_filled_in |= complete(&mut container.resources.requests, &item.default_request);
            }
        }
        if has_filled_in {
            let note = format!("resources filled in by the LimitRange {}", range.metadata.name);
            pod.metadata.annotations.insert(ANNOTATION.into(), note);
        }
    }
}

/// Each amount of a range is copied into, or compared with, each container.
fn can_afford(request: &AdmissionRequest, range: &LimitRange, containers: usize) -> bool {
    let maps =
        range.spec.limits.iter().flat_map(|item| {
            [&item.default, &item.default_request, &item.min, &item.max, &item.max_limit_request_ratio]
        });
    let bytes = maps.flat_map(Map::keys).map(|name| name.len() + size_of::<(String, Quantity)>()).sum::<usize>();
    request.cluster.budget.spend(containers, bytes + range.spec.limits.len())
}

/// No other update of a Pod can change them.
fn sets_resources(request: &AdmissionRequest) -> bool {
    request.is_create() || request.subresource == Subresource::Resize
}

/// Tells whether it added anything.
fn complete(amounts: &mut Map<Quantity>, defaults: &Map<Quantity>) -> bool {
    let before = amounts.len();
    for (name, amount) in defaults {
        amounts.entry(name.clone()).or_insert_with(|| amount.clone());
    }
    amounts.len() > before
}

/// A claim is bounded at every change until it is being deleted.
pub fn check(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    let e = &mut findings.errors;
    if let Some((pod, _)) = subject.typed::<Pod>().filter(|_| sets_resources(request)) {
        each_bounds(request, "Container", e, |bounds, e| {
            pod.spec.each_lasting_container(SPEC, |at, container| {
                let resources = &container.resources;
                bounds.check(e, at.field("resources"), &resources.requests, &resources.limits);
            });
        });
        each_bounds(request, "Pod", e, |bounds, e| bounds.check_totals(e, &pod.spec));
    } else if let Some((claim, old)) = subject.typed::<PersistentVolumeClaim>()
        && old.is_none_or(|old| old.metadata.deletion_timestamp.is_none())
    {
        each_bounds(request, "PersistentVolumeClaim", e, |bounds, e| bounds.check_claim(e, claim));
    }
}

fn each_bounds(request: &AdmissionRequest, of: &str, e: &mut Errors, mut visit: impl FnMut(Bounds, &mut Errors)) {
    for LimitRange { metadata, spec, .. } in request.cluster.list::<LimitRange>(request.namespace) {
        for item in spec.limits.iter().filter(|item| item.r#type == of) {
            e.by_rule(&metadata.name, |e| visit(Bounds { range: &metadata.name, item }, e));
        }
    }
}

struct Bounds<'a> {
    range: &'a str,
    item: &'a LimitRangeItem,
}

impl Display for Bounds<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the LimitRange {:?} allows a {}", self.range, self.item.r#type)
    }
}

impl Bounds<'_> {
    /// `at` is the path of the `resources`.
    fn check(&self, e: &mut Errors, at: Path, requests: &Map<Quantity>, limits: &Map<Quantity>) {
        let (at_requests, at_limits) = (at.field("requests"), at.field("limits"));
        self.check_amounts(e, requests, limits, &|is_limit, name, report| {
            report(if is_limit { at_limits.key(name) } else { at_requests.key(name) });
        });
    }

    /// The server adds no overhead here, and lets only a pod's own cpu and memory stand for its containers'.
    fn check_totals(&self, e: &mut Errors, spec: &PodSpec) {
        let totals = Totals::of(spec, |name| name == "cpu" || name == "memory");
        self.check_amounts(e, &totals.requests, &totals.limits, &|is_limit, name, report| {
            Totals::at_largest_share(SPEC, spec, is_limit, name, report);
        });
    }

    fn check_amounts(&self, e: &mut Errors, requests: &Map<Quantity>, limits: &Map<Quantity>, place: &Place) {
        let mut refuse = |is_limit: bool, name: &str, allowed: fmt::Arguments| {
            let (side, amounts) = if is_limit { ("limit", limits) } else { ("request", requests) };
            place(is_limit, name, &mut |at| match amounts.get(name) {
                Some(amount) => e.forbidden(at, format_args!("{self} {allowed}, and its {side} is {amount}")),
                None => e.required(at, format_args!("{self} {allowed}; give it a {side}")),
            });
        };
        for (name, min) in &self.item.min {
            if requests.get(name).is_none_or(|request| request < min) {
                refuse(false, name, format_args!("no less {name} than {min}"));
            } else if limits.get(name).is_some_and(|limit| limit < min) {
                refuse(true, name, format_args!("no less {name} than {min}"));
            }
        }
        for (name, max) in &self.item.max {
            if limits.get(name).is_none_or(|limit| limit > max) {
                refuse(true, name, format_args!("no more {name} than {max}"));
            } else if requests.get(name).is_some_and(|request| request > max) {
                refuse(false, name, format_args!("no more {name} than {max}"));
            }
        }
        for (name, ratio) in &self.item.max_limit_request_ratio {
            let allowed = format_args!("a {name} limit above 0 and at most {ratio} times its request");
            match [requests, limits].map(|amounts| amounts.get(name).filter(|amount| amount.is_positive())) {
                [None, _] => refuse(false, name, allowed),
                [Some(request), Some(limit)] if !exceeds(limit, request, ratio) => {}
                _ => refuse(true, name, allowed),
            }
        }
    }

    /// A claim's limits count for nothing.
    fn check_claim(&self, e: &mut Errors, claim: &PersistentVolumeClaim) {
        let (at, requests) = (Root("spec.resources.requests"), &claim.spec.resources.requests);
        for (name, min) in self.item.min.iter().filter(|(name, min)| requests.get(*name).is_none_or(|it| it < min)) {
            e.forbidden(at.key(name), format_args!("{self} no less {name} than {min}; ask for that or more"));
        }
        for (name, max) in self.item.max.iter().filter(|(name, max)| requests.get(*name).is_none_or(|it| it > max)) {
            e.forbidden(at.key(name), format_args!("{self} no more {name} than {max}; ask for that or less"));
        }
    }
}

/// Hands over the path of a resource's limit, or of its request.
type Place<'a> = dyn Fn(bool, &str, &mut dyn FnMut(Path)) + 'a;

/// In floating point, because the server's rounding decides some ratios that are exactly on the bound.
fn exceeds(limit: &Quantity, request: &Quantity, ratio: &Quantity) -> bool {
    limit.millis() as f64 / request.millis() as f64 * 1000.0 > ratio.millis() as f64
}
