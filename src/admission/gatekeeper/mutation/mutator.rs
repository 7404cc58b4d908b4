//! Reads an Assign, an AssignMetadata, an AssignImage or a ModifySet, and tells what Gatekeeper would refuse in it.

use std::mem::discriminant;

use super::{
    image::ImageParts,
    location::{self, KeyValue, LocationStep},
};
use crate::{
    admission::gatekeeper::matching::MatchCriteria,
    field::{Errors, Path::Root},
    manifest::{
        Node, Value,
        dotted::{at, items_at, text_at, texts_at},
        sorted,
    },
};
use LocationStep::{Field, Items};

const LOCATION: &str = "spec.location";
const ASSIGN: &str = "spec.parameters.assign";

pub struct Mutator {
    pub criteria: MatchCriteria,
    pub location: Vec<LocationStep>,
    /// For each step of the location, whether it must exist or must not.
    pub must_exist: Vec<Option<bool>>,
    pub edit: MutatorEdit,
}

/// What is done at the location.
pub enum MutatorEdit {
    Assign(Node<'static>),
    /// The object's `name` or `namespace`.
    FromMetadata(String),
    /// What a provider answers over the network.
    FromProvider,
    Image(ImageParts),
    Merge(Vec<Node<'static>>),
    Prune(Vec<Node<'static>>),
}

impl Mutator {
    /// `None` after an error, as Gatekeeper does not run such a mutator.
    pub fn read(object: &Node, e: &mut Errors) -> Option<Self> {
        let (kind, written, earlier) = (object.text_of("kind"), text_at(object, LOCATION), e.count());
        let Some(location) = location::parse(written) else {
            e.invalid(Root(LOCATION), written, "write a path such as \"spec.containers[name: *].image\"");
            return None;
        };
        let owned = |node: &Node| sorted::sort(node.clone().into_owned());
        let values = || items_at(object, "spec.parameters.values.fromList").iter().map(owned).collect();
        let edit = match kind {
            "AssignImage" => MutatorEdit::Image(ImageParts::read(object, e)),
            "ModifySet" if text_at(object, "spec.parameters.operation") == "prune" => MutatorEdit::Prune(values()),
            "ModifySet" => MutatorEdit::Merge(values()),
            _ => assignment(object, e)?,
        };
        let mut mutator =
            Self { criteria: MatchCriteria::of(object), must_exist: vec![None; location.len()], location, edit };
        if let Some(why) = mutator.fault_of_location(kind) {
            e.invalid(Root(LOCATION), written, why);
        }
        if kind == "AssignMetadata" {
            if matches!(&mutator.edit, MutatorEdit::Assign(value) if value.as_str().is_none()) {
                e.forbidden(
                    Root(ASSIGN).field("value"),
                    "a label or an annotation is a string; put the value in quotes",
                );
            }
            // It only adds.
            *mutator.must_exist.last_mut()? = Some(false);
        } else {
            mutator.read_tests(object, e);
            check_apply_to(object, e);
        }
        (e.count() == earlier).then_some(mutator)
    }

    fn fault_of_location(&self, kind: &str) -> Option<&'static str> {
        Some(match (&self.location[..], &self.edit) {
            ([Field(root), Field(map), Field(_)], _)
                if kind == "AssignMetadata" && root == "metadata" && ["labels", "annotations"].contains(&&**map) =>
            {
                return None;
            }
            _ if kind == "AssignMetadata" => "name one key of metadata.labels or of metadata.annotations",
            ([Field(root), ..], _) if root == "metadata" => "only an AssignMetadata may change the metadata",
            ([.., Items { key, .. }, Field(last)], _) if key == last && kind != "ModifySet" => {
                "this is the key that chooses the item, which may not be changed"
            }
            ([.., Items { key, value }], MutatorEdit::Assign(item))
                if *value != KeyValue::Any && has_key(item, key, value) =>
            {
                return None;
            }
            ([.., Items { .. }], _) => "end it in a field, or else in one item whose key the assigned value has too",
            _ => return None,
        })
    }

    fn read_tests(&mut self, object: &Node, e: &mut Errors) {
        for (at, test) in Root("spec.parameters.pathTests").each(items_at(object, "spec.parameters.pathTests")) {
            let (written, must_exist) = (test.text_of("subPath"), test.text_of("condition") == "MustExist");
            match location::parse(written).filter(|steps| self.location.starts_with(steps)) {
                Some(steps) if self.must_exist[steps.len() - 1].replace(must_exist) != Some(!must_exist) => {}
                Some(_) => e.invalid(at.field("subPath"), written, "an earlier test asks the opposite of this path"),
                None => e.invalid(at.field("subPath"), written, "give the location, or a start of it"),
            }
        }
    }

    /// Whether the two take one field for different things. Gatekeeper then runs neither.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        for (depth, steps) in self.location.iter().zip(&other.location).enumerate() {
            match steps {
                (Field(ours), Field(theirs)) if ours != theirs => return false,
                (Items { key: ours, .. }, Items { key: theirs, .. }) if ours != theirs => return true,
                _ => {}
            }
            let is_same = match (self.location.get(depth + 1), other.location.get(depth + 1)) {
                (Some(ours), Some(theirs)) => discriminant(ours) == discriminant(theirs),
                (ours, theirs) => {
                    let ends =
                        [(self, ours), (other, theirs)].map(|(it, next)| next.is_none().then(|| it.edit.wanted_type()));
                    return !ends.contains(&Some(None)) && ends[0] != ends[1];
                }
            };
            if !is_same {
                return true;
            }
        }
        false
    }
}

impl MutatorEdit {
    /// What must be at the location. `None` for anything.
    pub fn wanted_type(&self) -> Option<&'static str> {
        match self {
            Self::Image(_) => Some("a string"),
            Self::Merge(_) | Self::Prune(_) => Some("a list"),
            _ => None,
        }
    }
}

pub fn has_key(item: &Node, key: &str, wanted: &KeyValue) -> bool {
    match (wanted, item.get(key).map(|member| &member.value)) {
        (KeyValue::Any, _) => true,
        (KeyValue::Text(wanted), Some(Value::String(text))) => wanted == text,
        (KeyValue::Number(wanted), Some(Value::Int(number))) => wanted == number,
        _ => false,
    }
}

fn assignment(object: &Node, e: &mut Errors) -> Option<MutatorEdit> {
    match ["value", "fromMetadata", "externalData"].map(|key| at(at(object, ASSIGN)?, key)) {
        [Some(value), None, None] => Some(MutatorEdit::Assign(sorted::sort(value.clone().into_owned()))),
        [None, Some(source), None] => {
            let field = source.text_of("field");
            let is_known = e.one_of(Root(ASSIGN).field("fromMetadata.field"), field, &["name", "namespace"]);
            is_known.then(|| MutatorEdit::FromMetadata(field.to_owned()))
        }
        [None, None, Some(_)] => Some(MutatorEdit::FromProvider),
        _ => {
            e.required(Root(ASSIGN), "give exactly one of value, fromMetadata and externalData");
            None
        }
    }
}

fn check_apply_to(object: &Node, e: &mut Errors) {
    let (at, entries) = (Root("spec.applyTo"), items_at(object, "spec.applyTo"));
    e.not_empty(at, entries);
    for (at, entry) in at.each(entries) {
        ["groups", "versions", "kinds"]
            .into_iter()
            .for_each(|key| _ = e.not_empty(at.field(key), items_at(entry, key)));
        let operations = Vec::from_iter(texts_at(entry, "operations"));
        if !matches!(operations[..], [] | [_] | ["CREATE", "UPDATE"] | ["UPDATE", "CREATE"]) {
            e.forbidden(at.field("operations"), "name each operation once, or only \"*\"");
        }
    }
}
