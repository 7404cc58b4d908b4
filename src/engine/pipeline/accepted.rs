//! The steps after the merge: the server's own, and then what follows for an object that it accepts.

use super::{assessment::Assessment, context::ResourceRequest, dependents::Dependents, steps};
use crate::{dependents::references, rules::Subresource};

pub fn admit_and_follow(call: &ResourceRequest, assessment: &mut Assessment) {
    let Assessment { findings, charges, .. } = assessment;
    let Some(accepted) = steps::admit(call, findings, charges).filter(|_| findings.errors.is_empty()) else { return };
    if call.pipeline.returns_normalized {
        assessment.normalized = Some(accepted.to_json(call.request.object));
    }
    if call.admits && call.request.subresource == Subresource::None {
        assessment.dependents.insert(Dependents::of_sent(call, &*accepted).into()).report(findings);
        if let Some((object, _)) = accepted.structs() {
            references::check(&call.request, object, &mut findings.warnings);
        }
    }
}

/// What is deleted gives back its share of quota, and that of its dependents.
pub fn delete_and_follow(call: &ResourceRequest, assessment: &mut Assessment) {
    steps::delete(call, &mut assessment.findings);
    if call.admits && !call.request.cluster.objects("", "ResourceQuota", call.request.namespace).is_empty() {
        let used = assessment.dependents.insert(Box::default()).give_back(call, call.request.object);
        assessment.charges.replace(&used);
    }
}
