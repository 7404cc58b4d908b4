//! Lays the value of a mutation's expression over the object.

use super::{input::PolicyInput, patch_values, secrets, versions};
use crate::{
    cel::{Failure, Meter, Value},
    field::{Errors, FieldPath, Path::Root, PathStep},
    manifest::{Limits, Node, sorted},
    merge::{self, Cause, Layout, structured},
    release::Target,
    rules::Subresource,
};

/// Patching copies and decodes the whole object.
const BYTES_PER_STEP: usize = 4;

/// Why a patch does not apply, and at which field of the object.
pub struct Fault {
    pub at: FieldPath,
    pub failure: Failure,
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self { at: FieldPath::default(), failure }
    }
}

impl Fault {
    fn new(at: FieldPath, why: impl Into<String>) -> Self {
        Self { at, failure: Failure::Error(why.into().into()) }
    }
}

/// `None` when a `test` fails, which only drops the patch.
pub fn json_patch(object: &Node, value: &Value, meter: &mut Meter) -> Result<Option<Node<'static>>, Fault> {
    let operations = patch_values::operations(value, meter)?;
    let patched = match merge::json_patch(object, &operations, Limits::default()) {
        Ok(patched) => patched,
        Err(fault) if fault.cause == Cause::FailedTest => return Ok(None),
        Err(fault) => {
            // A path can be made of anything that the expression has read.
            let operation = fault.operation.filter(|_| !secrets::is_secret(object));
            let pointer = operation.and_then(|index| operations.items().get(index)).map_or("", |it| it.text_of("path"));
            return Err(Fault::new(path_of(pointer), format!("its JSON patch does not apply: {}", fault.detail)));
        }
    };
    let is_changed = |key: &&str| patched.get(key).is_some() && patched.text_of(key) != object.text_of(key);
    if let Some(key) = ["apiVersion", "kind"].into_iter().find(is_changed) {
        return Err(Fault::new(Root(key).into(), "its JSON patch changes this, which no patch may"));
    }
    finished(patched, meter).map(Some)
}

/// The API server lets none set what can only be replaced whole.
pub fn apply_configuration(
    (object, layout): (&Node, Layout),
    may_replace_whole: bool,
    value: &Value,
    meter: &mut Meter,
) -> Result<Node<'static>, Fault> {
    let configuration = patch_values::configuration(value, meter)?;
    let mut faults = Errors::new(Target::default());
    structured::check_keys(&mut faults, Root(""), layout, &configuration);
    if let Some(fault) = faults.finish().0.pop() {
        return Err(Fault::new(fault.path, format!("its apply configuration cannot be merged: {}", fault.detail)));
    }
    if let Some(at) = structured::first_atomic(Root(""), layout, &configuration).filter(|_| !may_replace_whole) {
        let why = "its apply configuration sets this, which can only be replaced whole; use a JSON patch";
        return Err(Fault::new(at, why));
    }
    finished(structured::merge(layout, object, &configuration), meter)
}

fn finished(patched: Node, meter: &mut Meter) -> Result<Node<'static>, Fault> {
    meter.work(patched.weight() / BYTES_PER_STEP)?;
    Ok(sorted::sort(patched).into_owned())
}

/// The patched object with the version and kind of the request.
pub fn as_sent(input: &PolicyInput, patched: Node) -> Result<Node<'static>, Fault> {
    let sent = input.request.resource;
    if input.resource != sent && input.is_built_in() && input.request.subresource != Subresource::Scale {
        let why = "it patches another version of this kind, which the API server cannot convert back";
        return Err(Fault::new(Root("apiVersion").into(), why));
    }
    Ok(versions::labelled(patched, versions::type_of(input.request, sent)).into_owned())
}

fn path_of(pointer: &str) -> FieldPath {
    let mut path = FieldPath::default();
    for step in pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")) {
        path.push(step.parse().map_or(PathStep::Key(&step), PathStep::Index));
    }
    path
}
