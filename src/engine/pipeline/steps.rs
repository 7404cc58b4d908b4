//! The API server's own steps, in its order.

use std::cell::RefCell;

use super::{context::ResourceRequest, lost_quantities};
use crate::{
    admission::{self, Charges, Subject},
    engine::validator::Decoded,
    field::{Errors, Findings},
    model::core_v1::Service,
    rules::{Subresource, allocation::Allocator},
};

/// Gives the object as it would be stored, if it is valid and anything needs it, and what it asks of quotas.
pub fn admit<'a>(call: &ResourceRequest<'a>, findings: &mut Findings, charges: &mut Charges) -> Decoded<'a> {
    let ResourceRequest { request, admits, .. } = call;
    let Some(mut candidate) = call.kind.decode(request, call.reading, findings) else {
        lost_quantities::validate_the_rest(call, findings);
        return None;
    };
    if *admits {
        admission::mutate(request, &mut *candidate, findings);
    }
    if !allocate(call, &mut *candidate, &mut findings.errors) {
        return None;
    }
    candidate.prepare(request, &mut findings.warnings);
    let is_valid = findings.passes(|findings| {
        candidate.validate(request, findings);
        if *admits {
            admission::check_admin_access(request, &*candidate, &mut findings.errors);
        }
    });
    if !is_valid || !(*admits || call.pipeline.returns_normalized) {
        return None;
    }
    candidate.settle(request);
    if *admits {
        *charges = admission::admit(request, &*candidate, findings);
    }
    Some(candidate)
}

/// Only admission can refuse a delete. What is wrong with the object itself no longer matters.
pub fn delete(call: &ResourceRequest, findings: &mut Findings) {
    let unheard = &mut Findings::new(call.request.target());
    if let Some(old) = call.kind.decode(&call.request, call.reading, unheard).filter(|_| call.admits) {
        admission::admit_delete(&call.request, &*old, findings);
    }
}

/// Gives a Service its addresses and node ports. The server runs no rule after a failure here.
fn allocate(call: &ResourceRequest, subject: &mut dyn Subject, e: &mut Errors) -> bool {
    let Some((service, old)) = subject.typed_mut::<Service>() else { return true };
    let own = RefCell::default();
    let allocator =
        &mut Allocator { network: &call.pipeline.network, pool: &mut call.pool.unwrap_or(&own).borrow_mut() };
    match old {
        // The old object is what is kept, and it is not judged.
        Some(old) if call.request.subresource == Subresource::Status => {
            old.allocate(None, &mut e.scratch(), allocator);
            true
        }
        old => e.passes(|e| service.allocate(old, e, allocator)),
    }
}
