//! A patch to the old object.

use super::merger::{Merger, as_stored, refuse};
use crate::{
    engine::{options::PatchType, pipeline::assessment::Assessment},
    field::{ErrorType, Errors, Path::Root, Refusal},
    manifest::{Decoder, Node, Unreadable, Value},
    merge::{self, Cause, Layout, PatchFault, set_member},
};

const OPERATION_KEYS: &[&str] = &["op", "path", "from", "value"];

impl Merger<'_> {
    pub fn patch(&self, assessment: &mut Assessment, patch_type: PatchType, patch: &Result<Node, Unreadable>) {
        let patch = match patch {
            Ok(patch) => self.without_repeats(&mut assessment.findings, patch),
            Err(Unreadable { error_type, detail, .. }) => {
                return assessment.findings.errors.add(Root(""), *error_type, None, detail);
            }
        };
        let Some(live) = self.request.old.and_then(|old| as_stored(self, old)) else {
            return self.judge(assessment, self.request.object);
        };
        if patch_type == PatchType::Json {
            self.check_operation_keys(assessment, &patch);
        }
        let e = &mut assessment.findings.errors;
        let Some(mut patched) = self.patched(e, live, patch_type, &patch) else { return };
        if e.passes(|e| self.keep_type(e, &mut patched, patch_type)) {
            // The paths of a JSON patch's text are not the object's.
            self.merged().judge_merged(assessment, patched, (patch_type != PatchType::Json).then_some(&patch));
        }
    }

    fn patched<'n>(&self, e: &mut Errors, live: Node<'n>, patch_type: PatchType, patch: &Node<'n>) -> Option<Node<'n>> {
        let (layout, limits) = (self.layout(), self.pipeline.limits);
        let why = match (patch_type, &patch.value) {
            (PatchType::Json, _) => match merge::json_patch(&live, patch, limits) {
                Ok(patched @ Node { value: Value::Map(_), .. }) => return Some(patched),
                Ok(_) => "the patch must leave an object; replace the root with a map",
                Err(fault) => {
                    report(e, &fault);
                    return None;
                }
            },
            (PatchType::Merge, Value::Map(_)) => return Some(merge::merge_patch(&live, patch)),
            (PatchType::StrategicMerge, _) if matches!(layout, Layout::Custom(_)) => {
                "a custom kind takes no strategic merge patch; send a merge patch or a JSON patch"
            }
            (PatchType::StrategicMerge, Value::Map(_) | Value::Null) => {
                return merge::strategic_patch(e, layout, live, patch, limits);
            }
            _ => "a patch of this type is a map; send a list of operations as a JSON patch",
        };
        refuse(e, Root(""), why);
        None
    }

    fn check_operation_keys(&self, assessment: &mut Assessment, patch: &Node) {
        let mut decoder = Decoder::new(self.reading.field_validation, self.request.target());
        for (at, operation) in Root("").each(patch.items()) {
            for entry in operation.entries().iter().filter(|entry| !OPERATION_KEYS.contains(&&*entry.key)) {
                decoder.unknown_field(at.member(&entry.key), &entry.key, OPERATION_KEYS.iter().copied());
            }
        }
        assessment.findings.errors.append(decoder.errors);
        assessment.findings.warnings.append(decoder.warnings);
    }

    /// A patch cannot make the object another, though a built-in one may lose the words that say what it is.
    fn keep_type<'n>(&'n self, e: &mut Errors, patched: &mut Node<'n>, patch_type: PatchType) {
        let is_custom = matches!(self.layout(), Layout::Custom(_));
        for key in ["apiVersion", "kind"] {
            let Some(held) = self.request.old.and_then(|old| old.get(key)) else { continue };
            let sent = patched.text_of(key);
            let is_ignored = patch_type == PatchType::StrategicMerge || sent.is_empty() && !is_custom;
            if Some(sent) != held.as_str() && !is_ignored {
                e.invalid(Root(key), sent, "a patch cannot change this; leave it as it is");
            }
            set_member(patched, key, Some(held.clone()));
        }
        if patched.name().is_empty() {
            e.required(Root("metadata.name"), "a patch cannot remove the name; leave it as it is");
        }
    }
}

fn report(e: &mut Errors, fault: &PatchFault) {
    let at = fault.operation.map_or(Root(""), |index| crate::field::Path::Index(&Root(""), index));
    match fault.cause {
        Cause::OverLimit => e.refusing(Refusal::TooLarge, |e| e.add(at, ErrorType::TooMany, None, &fault.detail)),
        Cause::Missing => e.add(at, ErrorType::NotFound, None, &fault.detail),
        Cause::Malformed | Cause::FailedTest => refuse(e, at, fault.detail),
    }
}
