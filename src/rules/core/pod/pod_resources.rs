//! Resources of the pod as a whole: its own requests and limits, its overhead, its claims and its class of service.

use std::collections::BTreeMap;

use super::spec::PodContext;
use crate::{
    model::core_v1::{PodResourceClaim, PodSpec, ResourceRequirements},
    release::Target,
    rules::{core::resources, prelude::*},
};

/// The resource by which a pod limits how many processes it runs.
pub const PROCESSES: &str = "pids";

impl ResourceRequirements {
    pub fn has_amounts(&self) -> bool {
        !self.requests.is_empty() || !self.limits.is_empty()
    }
}

/// `at` is the path of the spec.
pub fn validate(e: &mut Errors, at: Path, scope: &PodContext) {
    let spec = scope.spec;
    resources::overhead(e, at.field("overhead"), &spec.overhead, scope.resources);
    let Some(own) = spec.resources.as_deref() else { return };
    if spec.is_for_windows() && e.has(Feature::PodLevelResourcesRevised) {
        // It cannot have `resources` at all.
        return;
    }
    let at = at.field("resources");
    if own.claims.is_present() {
        e.forbidden(at.field("claims"), "only a container uses a claim; move this to its resources");
    }
    resources::claims(e, at.field("claims"), &own.claims, &scope.claims);
    resources::requirements(e, at, own, resources::Allowed { name: shared_name, ..scope.resources });
    covers_containers(e, at, own, spec);
}

/// Whether containers can draw this resource from an amount that the pod holds for them all.
pub fn is_shared(name: &str) -> bool {
    name == "cpu" || name == "memory" || resources::is_huge_pages(name)
}

fn shared_name(e: &mut Errors, at: Path, name: &str) {
    if name == PROCESSES && e.has(Feature::PerPodPIDLimit) {
        return;
    }
    let has_pages = e.has(Feature::PodLevelHugePages);
    if resources::name(e, at, name) && !(is_shared(name) && (has_pages || !resources::is_huge_pages(name))) {
        e.not_supported(at, name, if has_pages { &["cpu", "memory", "hugepages-<size>"] } else { &["cpu", "memory"] });
    }
}

fn covers_containers(e: &mut Errors, at: Path, own: &ResourceRequirements, spec: &PodSpec) {
    let mut limits = peak(spec, |resources| &resources.limits);
    let is_revised = e.has(Feature::PodLevelResourcesRevised);
    limits.retain(|name, _| is_revised && resources::is_huge_pages(name));
    let (zero, if_left_out) = (Quantity::ZERO, !is_revised);
    for (field, own, needed) in
        [("requests", &own.requests, peak(spec, |it| &it.requests)), ("limits", &own.limits, limits)]
    {
        for (name, needed) in needed {
            if let Some(amount) = own.get(name).or(if_left_out.then_some(&zero)).filter(|amount| **amount < needed) {
                let why = format_args!("the containers' {field} come to {needed}; use that or more");
                e.invalid(at.field(field).key(name), amount, why);
            }
        }
    }
    for (at, container) in at.field("containers").each(&spec.containers) {
        for (name, limit) in &container.resources.limits {
            if let Some(of_pod) = own.limits.get(name).filter(|of_pod| limit > *of_pod) {
                let why = format_args!("keep the container's limit within the pod's, which is {of_pod}");
                e.invalid(at.key(name).field("limits"), limit, why);
            }
        }
    }
}

/// The most that the containers need at any one time. Sidecars run on beside all that start after them.
pub fn peak(spec: &PodSpec, list: fn(&ResourceRequirements) -> &Map<Quantity>) -> BTreeMap<&str, Quantity> {
    let (mut running, mut peak) = (BTreeMap::new(), BTreeMap::new());
    let init = spec.init_containers.iter().map(|container| (container, container.is_sidecar()));
    for (container, runs_on) in init.chain(spec.containers.iter().map(|container| (container, true))) {
        for (name, amount) in list(&container.resources) {
            let total = running.get(name).unwrap_or(&Quantity::ZERO) + amount;
            if peak.get(name.as_str()).is_none_or(|highest| *highest <= total) {
                peak.insert(name.as_str(), total.clone());
            }
            if runs_on {
                running.insert(name, total);
            }
        }
    }
    peak
}

/// Completes a Pod's own requests and limits from its containers'.
pub fn set_defaults(spec: &mut PodSpec, cx: &Context) {
    let Some(mut own) = spec.resources.take_if(|own| own.has_amounts()) else {
        return;
    };
    let (limits, is_thorough) = (peak(spec, |it| &it.limits), cx.has(Feature::PodLevelResourcesFixDefaulting));
    for (&name, amount) in limits.iter().filter(|(name, _)| resources::is_huge_pages(name)) {
        let is_requested = own.requests.contains_key(name) && cx.has(Feature::PodLevelResourcesRevised);
        if cx.has(Feature::PodLevelHugePages) && !is_requested {
            own.limits.entry(name.into()).or_insert_with(|| amount.clone());
        }
    }
    if is_thorough || !own.limits.is_empty() {
        for (name, amount) in peak(spec, |resources| &resources.requests) {
            if is_shared(name) && resources::can_overcommit(name) {
                own.requests.entry(name.into()).or_insert(amount);
            }
        }
        let has_pages = cx.has(Feature::PodLevelHugePages);
        request_the_limits(&mut own, |name| is_shared(name) && (has_pages || !resources::is_huge_pages(name)));
    }
    if is_thorough {
        limit_as_the_containers(&mut own, spec, &limits);
    }
    spec.resources = Some(own);
}

/// A resource that every container limits is limited for the pod too, to no less than the pod requests.
fn limit_as_the_containers(own: &mut ResourceRequirements, spec: &PodSpec, limits: &BTreeMap<&str, Quantity>) {
    let containers = || spec.init_containers.iter().chain(&spec.containers);
    for (name, request) in &own.requests {
        if let Some(limit) = limits.get(name.as_str()).filter(|_| is_shared(name))
            && containers().all(|container| container.resources.limits.contains_key(name))
        {
            own.limits.entry(name.clone()).or_insert_with(|| if request > limit { request } else { limit }.clone());
        }
    }
}

/// Gives each limit without a request one of the same amount.
pub fn request_the_limits(resources: &mut ResourceRequirements, applies: impl Fn(&str) -> bool) {
    for (name, limit) in &resources.limits {
        if applies(name) && !resources.requests.contains_key(name) {
            resources.requests.insert(name.clone(), limit.clone());
        }
    }
}

pub fn qos_class(spec: &PodSpec, target: Target) -> &'static str {
    let ignores_empty = target.has(Feature::PodLevelResourcesFixKubeletQOSClass);
    let own = spec.resources.as_deref().filter(|own| own.has_amounts() || !ignores_empty);
    let of_containers = spec.init_containers.iter().chain(&spec.containers).map(|container| &container.resources);
    let (mut asks_for_any, mut is_pinned) = (false, true);
    for resources in own.into_iter().chain(of_containers.filter(|_| own.is_none())) {
        for name in ["cpu", "memory"] {
            let [request, limit] =
                [&resources.requests, &resources.limits].map(|list| list.get(name).filter(|it| it.is_positive()));
            asks_for_any |= request.or(limit).is_some();
            is_pinned &= limit.is_some() && request == limit;
        }
    }
    match (asks_for_any, is_pinned) {
        (false, _) => "BestEffort",
        (true, false) => "Burstable",
        (true, true) => "Guaranteed",
    }
}

/// Checks the pod's `resourceClaims`, and returns the names that containers may use.
pub fn claims<'a>(e: &mut Errors, at: Path, claims: &'a [PodResourceClaim], is_mirror: bool) -> Seen<&'a str> {
    if is_mirror && !claims.is_empty() {
        // The server names no field, and skips the other rules of claims.
        e.forbidden(Root("[]"), "a mirror pod cannot have resourceClaims; remove them");
        return claims.iter().map(|claim| claim.name.as_str()).collect();
    }
    let mut names = Seen::default();
    for (at, claim) in at.each(claims) {
        if e.present(at.field("name"), &claim.name) && e.unique(at.field("name"), claim.name.as_str(), &mut names) {
            e.format(at.field("name"), &claim.name, &DNS_LABEL);
        }
        let (at, existing, template) = if e.has(Feature::ClaimsHaveSource) {
            (at.field("source"), &claim.source.resource_claim_name, &claim.source.resource_claim_template_name)
        } else {
            (at, &claim.resource_claim_name, &claim.resource_claim_template_name)
        };
        if existing.is_some() == template.is_some() {
            e.invalid(at, claim, "give either a resourceClaimName or a resourceClaimTemplateName");
        }
        for (field, name) in [("resourceClaimName", existing), ("resourceClaimTemplateName", template)] {
            if let Some(name) = name {
                e.format(at.field(field), name, &DNS_SUBDOMAIN);
            }
        }
    }
    names
}
