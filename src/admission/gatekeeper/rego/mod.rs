//! Templates in Rego, which the `regorus` interpreter runs.
//!
//! A template's modules are parsed (`syntax`) and written anew (`rewrite`) into a `program`, whose every call goes
//! through `functions` and is paid for at the `meter`. So a stranger's Rego can be run.

mod functions;
mod inventory;
mod meter;
mod program;
mod rewrite;
mod spelling;
mod sprintf;
mod sync;
mod syntax;
mod terms;
mod values;

use std::sync::OnceLock;

use regorus::Value;

use super::{
    review::{ObjectReview, Violation},
    template::RegoSource,
};
use crate::{
    admission::{
        mentioned_field::mentioned_field,
        policy::input::{PolicyInput, STORED_METADATA},
    },
    cel::Outcome,
    cluster::StoredObject,
    field::{ErrorType, Errors, FieldPath},
    manifest::Node,
};
use inventory::Inventory;
use meter::{RegoStop, RegoUsage};
use program::RegoProgram;
use syntax::RegoFault;
use values::{mark_unknown, member_mut, set, value_of};

/// About what a program takes for each byte of its source.
const BYTES_PER_SOURCE_BYTE: usize = 64;
/// Each message is looked for in the whole object.
const MAX_VIOLATIONS: usize = 64;

/// The runs of all constraints on one object.
#[derive(Default)]
pub struct RegoRuns {
    usage: RegoUsage,
    review: Option<Value>,
}

/// Reports a source that Gatekeeper cannot compile.
pub fn check(e: &mut Errors, source: &RegoSource) {
    if let Err(RegoFault::Invalid { module, why }) = RegoProgram::compile(source) {
        e.add(source.path_of(module).at(), ErrorType::Invalid, None, &why);
    }
}

/// The kinds that a template reads among those that the `configuration` syncs, as a snapshot's header spells them. Each
/// comes with the keys that the template names.
#[cfg(feature = "snapshot")]
pub fn keys_read_by_kind(template: &Node, configuration: &[Node]) -> Vec<(String, std::collections::BTreeSet<String>)> {
    let Some(super::template::TemplateCode::Rego(source)) = super::template::TemplateCode::of(template) else {
        return Vec::new();
    };
    let Ok(RegoProgram { reads, .. }) = RegoProgram::compile(&source) else { return Vec::new() };
    let read = sync::synced_kinds(configuration.iter()).into_iter().filter(|(_, kind)| reads.has_kind(kind));
    let name =
        |api_version: &str, kind| crate::cluster::SnapshotHeader::name_of(crate::model::group_of(api_version), kind);
    read.map(|(api_version, kind)| (name(&api_version, kind), reads.keys.clone())).collect()
}

impl RegoRuns {
    /// The runs from here on are for another object of the same request.
    pub fn begin_object(&mut self) {
        self.review = None;
    }

    pub fn objections(
        &mut self,
        review: &ObjectReview,
        (template, source): (&StoredObject, &RegoSource),
        parameters: Option<&Node>,
    ) -> Vec<Violation> {
        let cluster = review.request().cluster.of_policies();
        let cell = template.once(cluster.target.release(), OnceLock::<Result<RegoProgram, RegoFault>>::new);
        if cell.get().is_none()
            && template.is_of_request()
            && !cluster.budget.spend(source.bytes(), BYTES_PER_SOURCE_BYTE)
        {
            return Vec::new();
        }
        let program = match cell.get_or_init(|| RegoProgram::compile(source)) {
            Ok(program) => program,
            Err(RegoFault::Invalid { .. }) => return vec![Violation::unknown("its template does not compile")],
            Err(RegoFault::Unsupported(why)) => return vec![Violation::unknown(why)],
        };
        let (object, shown) = match review.input.object().and_then(|object| Ok((object, self.shown(review)?))) {
            Ok(both) => both,
            Err(why) => return vec![Violation::unknown(why)],
        };
        let input =
            values::object([("review", shown), ("parameters", parameters.map_or_else(Value::new_object, value_of))]);
        let (mut outcome, mut doubt) = (program.run(input.clone(), None, &mut self.usage), None);
        if matches!(outcome, Err(RegoStop::NeedsInventory)) {
            let inventory = Inventory::of(cluster, &program.reads);
            (outcome, doubt) = (program.run(input, Some(inventory.value), &mut self.usage), inventory.doubt);
        }
        let messages = match (outcome, doubt) {
            (Err(RegoStop::Unknown(why)), _) => return vec![Violation::unknown(why)],
            (Ok(messages), Some(why)) if messages.is_empty() => return vec![Violation::unknown(why)],
            (outcome, _) => outcome.unwrap_or_default(),
        };
        let objection = |message: String| {
            let is_paid = cluster.budget.spend(1, message.len() + object.weight() / MAX_VIOLATIONS);
            let at = if is_paid { mentioned_field(&message, object) } else { FieldPath::default() };
            Violation { at, message: Some(message), doubt: doubt.map(str::to_owned) }
        };
        messages.into_iter().take(MAX_VIOLATIONS).map(objection).collect()
    }

    /// `input.review`
    fn shown(&mut self, review: &ObjectReview) -> Outcome<Value> {
        if let Some(value) = &self.review {
            return Ok(value.clone());
        }
        let (input, request) = (&review.input, review.request());
        let mut value = value_of(input.attributes());
        set(&mut value, "object", object_of(input, input.object()?));
        set(&mut value, "oldObject", input.old()?.map_or(Value::Null, |old| object_of(input, old)));
        match input.namespace() {
            Some(namespace) if namespace.get("status").is_none() => mark_unknown(&mut value, "namespaceObject"),
            namespace => set(&mut value, "namespaceObject", namespace.map_or(Value::Null, value_of)),
        }
        mark_unknown(&mut value, "uid");
        if request.user.name.is_empty() {
            mark_unknown(&mut value, "userInfo");
        }
        if let Some(members) = value.as_object_mut().ok().filter(|_| !request.resource.namespaced) {
            members.remove(&"namespace".into());
        }
        Ok(self.review.insert(value).clone())
    }
}

/// With marks for what the server would have filled in.
fn object_of(input: &PolicyInput, tree: &Node) -> Value {
    let mut value = value_of(tree);
    let is_unknown =
        |holder: &Node, key| holder.get(key).is_none_or(Node::is_null) && input.check_absence(holder, key).is_err();
    if let Some((written, metadata)) = tree.get("metadata").zip(member_mut(&mut value, "metadata")) {
        STORED_METADATA.into_iter().filter(|key| is_unknown(written, key)).for_each(|key| mark_unknown(metadata, key));
    }
    let Some(written) = tree.get("spec").filter(|_| input.stand_in("clusterIP").is_some()) else { return value };
    if let Some(spec) = member_mut(&mut value, "spec") {
        // Most policies only ask whether it is `None`.
        if written.get("clusterIP").is_none() {
            set(spec, "clusterIP", "0.0.0.0".into());
        }
        if let Some((written, Ok(ports))) =
            written.get("ports").and_then(|it| Some((it, member_mut(spec, "ports")?.as_array_mut())))
        {
            let ports = written.items().iter().zip(ports).filter(|(port, _)| is_unknown(port, "nodePort"));
            ports.for_each(|(_, port)| mark_unknown(port, "nodePort"));
        }
    }
    value
}
