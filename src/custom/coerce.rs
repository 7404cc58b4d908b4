//! What a schema does to an object before it is judged: unknown fields and nulls go, and defaults come.

use super::{
    Inspection,
    inspection::Arrival,
    schema::{ANY, Additional, Schema, Type},
    sorted,
};
use crate::{
    field::Path,
    manifest::{Entry, Node, Value},
    model::{Viewed, meta_v1::ObjectMeta},
};

/// How many properties are searched for a near miss.
const MAX_CANDIDATES: usize = 256;

/// Which undeclared fields stay.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Keep {
    None,
    /// Those of this map, or of the maps in this list.
    Here,
    Throughout,
}

impl Inspection {
    /// An object's metadata, and the rest of it as the server would store it, [sorted].
    pub fn read<'a>(&mut self, schema: &'a Schema, object: &'a Node) -> (ObjectMeta, Node<'a>) {
        let (at, mut metadata) = (Path::Root(""), ObjectMeta::default());
        if let Some(entry) = object.entries().iter().find(|entry| entry.key == "metadata") {
            self.decoder.check_repeat(at.field("metadata"), entry);
            metadata = self.decoder.read(&entry.node, at.field("metadata"));
        }
        let others = object.entries().iter().filter(|entry| entry.key != "metadata");
        let keep = if schema.prunes_nothing { Keep::Throughout } else { Keep::None };
        (metadata, self.map(at, schema, others, keep).into())
    }

    fn value<'a>(&mut self, at: Path, schema: &'a Schema, node: &'a Node, keep: Keep) -> Node<'a> {
        Node::from(match &node.value {
            Value::Null if !schema.nullable && schema.default.is_some() => return self.default(at, schema),
            Value::String(text) => Value::String((**text).into()),
            Value::List(items) => {
                let (schema, keep) = schema.item_rule(keep);
                Value::List(at.each(items).map(|(at, item)| self.value(at, schema, item, keep)).collect())
            }
            Value::Map(entries) => self.map(at, schema, entries.iter(), keep),
            scalar => scalar.clone(),
        })
    }

    fn map<'a>(
        &mut self,
        at: Path,
        schema: &'a Schema,
        entries: impl Iterator<Item = &'a Entry<'a>>,
        keep: Keep,
    ) -> Value<'a> {
        let mut kept = Vec::with_capacity(entries.size_hint().1.unwrap_or(0));
        let arrival = self.arrival;
        if arrival == Arrival::Applied && schema.preserves_unknown_fields {
            self.arrival = Arrival::AppliedFreely;
        }
        for entry @ Entry { key, node, .. } in entries {
            let at = at.member(key);
            self.decoder.check_repeat(at, entry);
            let node = match schema.member_rule(key, keep) {
                None => {
                    if self.minds_unknown_fields(schema) {
                        let known = schema.properties.keys().map(String::as_str).take(MAX_CANDIDATES);
                        self.decoder.unknown_field(at, key, known);
                    }
                    continue;
                }
                Some((inner, _)) if node.is_null() && self.drops_null(inner) => continue,
                Some((inner, _)) if schema.is_resource && key == "metadata" => self.embedded_metadata(at, inner, node),
                Some((inner, keep)) => self.value(at, inner, node, keep),
            };
            kept.push(Entry::new(&**key, node));
        }
        self.arrival = arrival;
        sorted::sort_entries(&mut kept);

        let written = kept.len();
        if self.steps.take(schema.properties.len() / 4) {
            for (key, inner) in schema.properties.iter().filter(|(_, inner)| inner.default.is_some()) {
                if sorted::find(&kept[..written], key).is_err() {
                    kept.push(Entry::new(key, self.default(at.member(key), inner)));
                }
            }
        }
        if kept.len() > written {
            sorted::sort_entries(&mut kept);
        }
        Value::Map(kept)
    }

    fn minds_unknown_fields(&self, schema: &Schema) -> bool {
        match self.arrival {
            Arrival::Decoded => true,
            Arrival::Applied => schema.is_resource || !schema.properties.is_empty(),
            Arrival::AppliedFreely => false,
        }
    }

    fn drops_null(&self, schema: &Schema) -> bool {
        let is_refused = self.arrival != Arrival::Decoded && (schema.r#type != Type::Any || schema.int_or_string);
        !schema.nullable && schema.default.is_none() && !is_refused
    }

    /// The default, with those of its own members. A step for each byte bounds what defaults can add.
    fn default<'a>(&mut self, at: Path, schema: &'a Schema) -> Node<'a> {
        match &schema.default {
            Some(default) if self.steps.take(0) && self.steps.take(size_of::<Entry>() + default.weight()) => {
                self.value(at, schema, default, Keep::Throughout)
            }
            _ => Node::default(),
        }
    }

    fn embedded_metadata(&mut self, at: Path, schema: &Schema, node: &Node) -> Node<'static> {
        let metadata: ObjectMeta = self.decoder.read(node, at);
        self.value(at, schema, &Node::from(metadata.view()), Keep::Throughout).into_owned()
    }
}

impl Schema {
    /// Whether the value has a field that would be pruned.
    pub fn prunes(&self, node: &Node) -> bool {
        self.prunes_with(node, Keep::None)
    }

    fn prunes_with(&self, node: &Node, keep: Keep) -> bool {
        let (item, item_keep) = self.item_rule(keep);
        node.items().iter().any(|node| item.prunes_with(node, item_keep))
            || node.entries().iter().any(|entry| {
                self.member_rule(&entry.key, keep).is_none_or(|(inner, keep)| inner.prunes_with(&entry.node, keep))
            })
    }

    fn keeps(&self, inherited: Keep) -> Keep {
        if self.preserves_unknown_fields { inherited.max(Keep::Here) } else { inherited }
    }

    fn item_rule(&self, keep: Keep) -> (&Self, Keep) {
        (self.items.as_deref().unwrap_or(&ANY), self.keeps(keep))
    }

    /// `None` for a member that is pruned.
    fn member_rule(&self, key: &str, keep: Keep) -> Option<(&Self, Keep)> {
        let declared = self.member(key);
        if keep == Keep::Throughout || self.is_resource && matches!(key, "apiVersion" | "kind" | "metadata") {
            Some((declared.unwrap_or(&ANY), Keep::Throughout))
        } else if declared.is_some() || !matches!(self.additional_properties, Additional::Unset) {
            // So `additionalProperties: true` keeps a member, but none of that member's own.
            Some((declared.unwrap_or(&ANY), Keep::None))
        } else {
            (self.keeps(keep) == Keep::Here).then_some((&ANY, Keep::Throughout))
        }
    }
}
