//! The server stops at a quantity that it cannot read. So that one answer names all there is to mend, the rules that
//! do not read that quantity still run here.

use super::context::ResourceRequest;
use crate::{
    field::{ErrorType, FieldError, FieldPath, Findings, PathStep},
    manifest::Value,
};

/// Of the values that are read from a text, only a quantity can be this. Any other stays lost, and no rule runs.
const STAND_IN: &str = "1";

/// For an object that could not be decoded, and whose errors say where.
pub fn validate_the_rest(call: &ResourceRequest, findings: &mut Findings) {
    let is_malformed = |error: &&FieldError| error.is_of_value && error.error_type == ErrorType::Invalid;
    let lost: Vec<_> = findings.errors.kept().iter().filter(is_malformed).map(|error| error.path.clone()).collect();
    if lost.is_empty() {
        return;
    }
    let mut object = call.request.object.clone();
    for path in &lost {
        let Some(node) = object.descend_mut(path.steps()) else { return };
        node.value = Value::String(STAND_IN.into());
    }
    let (call, mut others) = (call.with_object(&object), Findings::new(call.request.target()));
    let Some(mut candidate) = call.kind.decode(&call.request, call.reading, &mut others) else { return };
    candidate.prepare(&call.request, &mut others.warnings);
    candidate.validate(&call.request, &mut others);

    // An update may be refused for any change, so there only what is wrong in itself is sure.
    let is_create = call.request.old.is_none();
    for error in others.errors.finish().0 {
        let is_apart = |lost: &FieldPath| match error.is_of_value {
            true => error.path.shared_with(lost) < lost.len(),
            false => is_create && !may_read(&error.path, lost),
        };
        if lost.iter().all(is_apart) {
            findings.errors.push(error);
        }
    }
}

/// A rule that compares quantities reports on one of them or above it, and they stand in maps side by side, as
/// `requests` and `limits` do. A Pod's own `resources` are also held against those of its containers.
fn may_read(reported: &FieldPath, lost: &FieldPath) -> bool {
    let is_of_resources = |path: &FieldPath| path.steps().any(|step| step == PathStep::Key("resources"));
    if is_of_resources(reported) && is_of_resources(lost) {
        // No rule compares the amounts of two different resources.
        return reported.len() != lost.len() || reported.steps().last() == lost.steps().last();
    }
    reported.shared_with(lost) >= reported.len().min(lost.len().saturating_sub(2))
}
