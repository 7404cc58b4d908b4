//! ResourceClaim and ResourceClaimTemplate.

use super::{devices, request, tightened};
use crate::{
    model::resource_v1::{DeviceClaim, DeviceConstraint, DeviceRequest, ResourceClaim, ResourceClaimTemplate},
    rules::prelude::*,
};

const MAX_REQUESTS: usize = 32;
const MAX_CONSTRAINTS: usize = 32;

impl Kind for ResourceClaim {
    fn set_defaults(&mut self, _: &Context) {
        self.spec.devices.requests.iter_mut().for_each(request::set_defaults);
    }

    fn validate(&self, e: &mut Errors, _: &Context) {
        meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        device_claim(e, Root("spec.devices"), &self.spec.devices, None);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, cx: &Context) {
        if e.has(Feature::DeclaredDeviceRules) {
            meta::identity(e, &self.metadata, &DNS_SUBDOMAIN);
        } else {
            self.validate(e, cx);
        }
        e.immutable(Root("spec"), &self.spec, &old.spec);
    }
}

impl Kind for ResourceClaimTemplate {
    fn set_defaults(&mut self, _: &Context) {
        self.spec.spec.devices.requests.iter_mut().for_each(request::set_defaults);
    }

    fn validate(&self, e: &mut Errors, _: &Context) {
        claim_template(e, self, None);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, _: &Context) {
        claim_template(e, self, Some(&old.spec.spec.devices));
        e.immutable(Root("spec"), &self.spec, &old.spec);
    }
}

fn claim_template(e: &mut Errors, template: &ResourceClaimTemplate, old: Option<&DeviceClaim>) {
    meta::identity(e, &template.metadata, &DNS_SUBDOMAIN);
    meta::claim_template(e, Root("spec.metadata"), &template.spec.metadata);
    device_claim(e, Root("spec.spec.devices"), &template.spec.spec.devices, old);
}

fn device_claim(e: &mut Errors, at: Path, claim: &DeviceClaim, old: Option<&DeviceClaim>) {
    let [at_requests, at_constraints, at_config] = ["requests", "constraints", "config"].map(|field| at.field(field));
    let requests = devices::within(e, at_requests, &claim.requests, MAX_REQUESTS);
    devices::distinct(e, at_requests, requests, "name", |request| &request.name);
    at_requests.each(requests).for_each(|(at, entry)| request::validate(e, at, entry));
    let names = RequestNames::of(&claim.requests);
    for (at, constraint) in at_constraints.each(devices::within(e, at_constraints, &claim.constraints, MAX_CONSTRAINTS))
    {
        names.check(e, at.field("requests"), &constraint.requests);
        constrained_attribute(e, at, constraint);
    }
    for (at, config) in at_config.each(devices::within(e, at_config, &claim.config, devices::MAX_CONFIGS)) {
        names.check(e, at.field("requests"), &config.requests);
        devices::opaque(e, at.field("opaque"), config.opaque.as_deref());
    }
    if e.has(Feature::TightenedDeviceRules) && old != Some(claim) {
        tightened::claim(e, at, claim);
    }
}

fn constrained_attribute(e: &mut Errors, at: Path, constraint: &DeviceConstraint) {
    let DeviceConstraint { match_attribute: shared, distinct_attribute: distinct, .. } = constraint;
    if let Some(name) = shared {
        full_attribute_name(e, at.field("matchAttribute"), name);
    }
    match distinct {
        Some(name) if shared.is_none() || e.has(Feature::DeclaredDeviceRulesGoOn) => {
            full_attribute_name(e, at.field("distinctAttribute"), name);
        }
        _ if shared.is_some() => {}
        _ if e.has(Feature::DRAConsumableCapacity) => e.required(at, "give it a matchAttribute or a distinctAttribute"),
        _ => e.required(at.field("matchAttribute"), "name the attribute that the devices must share"),
    }
}

fn full_attribute_name(e: &mut Errors, at: Path, name: &str) {
    devices::attribute_name(e, at, name);
    if !name.is_empty() && !name.contains('/') {
        e.invalid(at, name, "put the driver's domain before it, as in \"gpu.example.com/model\"");
    }
    if let Some((domain, _)) = name.split_once('/').filter(|(_, rest)| !rest.contains('/'))
        && e.has(Feature::DeclaredDeviceRulesGoOn)
        && domain.contains(char::is_uppercase)
    {
        e.invalid(at, name, "write the domain in lower case");
    }
}

/// What a constraint or a configuration may refer to: `request`, or `request/alternative`.
struct RequestNames<'a>(Seen<(&'a str, Option<&'a str>)>);

impl<'a> RequestNames<'a> {
    /// Of two requests with one name, the last counts.
    fn of(requests: &'a [DeviceRequest]) -> Self {
        let mut names = Seen::default();
        for DeviceRequest { name, first_available, .. } in requests.iter().rev() {
            if names.insert((name.as_str(), None)) {
                for choice in first_available {
                    names.insert((name, Some(choice.name.as_str())));
                }
            }
        }
        Self(names)
    }

    fn check(&self, e: &mut Errors, at: Path, references: &'a [String]) {
        let mut seen = Seen::default();
        for (at, reference) in at.each(devices::within(e, at, references, MAX_REQUESTS)) {
            e.unique(at, reference.as_str(), &mut seen);
            let key = reference.split_once('/').map_or((&**reference, None), |(name, choice)| (name, Some(choice)));
            if self.0.contains(&key) {
                for name in reference.split('/') {
                    e.format(at, name, &DNS_LABEL);
                }
            } else {
                e.invalid(at, reference, "name a request of this claim, or one of its alternatives as request/name");
            }
        }
    }
}
