//! The variables of a Kustomization's `postBuild`, and those that the user gives.

use std::{
    collections::HashMap,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use super::{
    envsubst::{Variable, is_variable_name},
    substitution::{SubstitutionError, substitute},
};
use crate::field::Path::Root;
use crate::{
    cluster::ObjectKey,
    field::ErrorType,
    manifest::{Node, Unreadable},
    repository::{
        delivery::{Context, Delivery, Deployer, Lookup, Surroundings, data_of},
        render::{Built, Manifest, Unbuilt},
        yaml::{items, text, text_entries},
    },
};

/// How much larger than an object the work on its variables may be, before it draws on the run's common room.
const ROOM_PER_BYTE: usize = 8;
const MOST_COMMON_ROOM: usize = 16 << 20;

#[derive(Default)]
pub struct Variables {
    /// `None` for a value that is secret or encrypted.
    values: HashMap<String, Option<String>>,
    /// Some ConfigMap or Secret is not known, so any variable may be set.
    is_open: bool,
}

impl Variables {
    /// `None` if Flux substitutes nothing.
    pub fn of(context: &Context, deployer: &Deployer, delivery: &mut Delivery) -> Built<Option<Self>> {
        let (post_build, mut variables) = (&deployer.spec()["postBuild"], Self::default());
        for (index, source) in items(&post_build["substituteFrom"]).iter().enumerate() {
            let (kind, namespace, name) = (text(&source["kind"]), deployer.namespace(), text(&source["name"]));
            match context.find(deployer, ObjectKey { group: "", kind, namespace, name }, delivery) {
                Lookup::Found(found) => {
                    delivery.trace.influences.extend(found.origin.file().filter(|_| kind != "Secret").cloned());
                    let data = data_of(&found).into_iter();
                    variables.values.extend(data.map(|(name, value)| (name, value.filter(|_| kind != "Secret"))));
                }
                Lookup::Absent if source["optional"] == true => {}
                Lookup::Absent => {
                    let why = format!("there is no {kind} {namespace}/{name}; add it, or make it optional");
                    return Err(
                        Unbuilt::fails(why).at(Root("spec.postBuild.substituteFrom").index(index).field("name"))
                    );
                }
                Lookup::Opaque | Lookup::Unknown => variables.is_open = true,
            }
        }
        variables
            .values
            .extend(text_entries(&post_build["substitute"]).map(|(name, value)| (name.into(), Some(value.into()))));
        if let Some(name) = variables.values.keys().filter(|name| !is_variable_name(name)).min() {
            let why = format!("{name:.80} is no name for a variable; use letters, digits and '_'");
            return Err(Unbuilt::fails(why).at(Root("spec.postBuild")));
        }
        let is_used = !variables.values.is_empty() || variables.is_open || post_build["substituteStrategy"] == "Always";
        Ok(is_used.then_some(variables))
    }

    pub fn fill_in(&self, manifest: &mut Manifest, surroundings: &Surroundings) -> Result<(), SubstitutionError> {
        let Surroundings { stand_ins, variables: given, room_for_variables: common, .. } = surroundings;
        // As Flux does, so that a value from a block scalar is one line.
        let set = |value: &String| Variable::Set(value.replace('\n', ""));
        let lookup = |name: &str| match (self.values.get(name), given.get(name)) {
            (Some(Some(value)), _) | (Some(None), Some(value)) => set(value),
            (Some(None), None) => Variable::Secret(stand_ins.for_variable(name)),
            (None, _) if !self.is_open => Variable::Unset,
            (None, Some(value)) => set(value),
            (None, None) => Variable::Unknown(stand_ins.for_variable(name)),
        };
        let Some(object) = has_dollar(manifest.object()).then(|| manifest.object_mut()).flatten() else {
            return Ok(());
        };
        let lent = common.load(Relaxed).min(MOST_COMMON_ROOM);
        let mut room = object.weight() * ROOM_PER_BYTE + lent;
        let outcome = substitute(object, &lookup, true, &mut room);
        let drawn = lent.saturating_sub(room);
        common.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(drawn))).ok();
        outcome
    }
}

/// For an object whose Kustomization is not known. A variable that the user has not given is unknown.
pub fn fill_in_given(manifest: &mut Manifest, surroundings: &Surroundings) {
    // What has no kind, such as a CI workflow with its own `${{ }}`, never reaches Flux.
    if !manifest.kind().is_empty()
        && let Err(SubstitutionError { place, detail }) =
            (Variables { is_open: true, ..Variables::default() }).fill_in(manifest, surroundings)
    {
        Arc::make_mut(&mut manifest.document).tree = Err(Unreadable { error_type: ErrorType::Syntax, detail, place });
    }
}

fn has_dollar(node: &Node) -> bool {
    node.as_str().is_some_and(|text| text.contains('$'))
        || node.entries().iter().any(|entry| entry.key.contains('$'))
        || node.children().any(|(_, child)| has_dollar(child))
}
