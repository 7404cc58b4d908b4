//! What a merge needs to know of a value's type, from a built-in kind's tables or from a custom kind's schema.

use std::fmt::{self, Display};

use super::nodes::{canonical, canonical_map, is_map};
use crate::{
    cel::ListType,
    custom::{Schema, Type},
    field::Path,
    manifest::{Node, Value},
    model::{
        meta_v1::ObjectMeta,
        shape::{Form, Item, KeyDefault, Member, Merge, Patch, Shape, Shaped},
    },
};

#[derive(Clone, Copy)]
pub enum Layout<'s> {
    /// Nothing is declared: maps are merged, and lists are replaced.
    Any,
    /// A built-in object, or a struct in a list or map.
    Struct(&'static Shape),
    /// A member of a built-in struct.
    Member(&'static Member),
    Custom(&'s Schema),
}

impl<'s> Layout<'s> {
    /// The value under a key of this struct or map.
    pub(super) fn member(self, key: &str) -> Self {
        match self {
            Self::Member(member) if matches!(member.form, Form::Map) => Self::of_item(member),
            Self::Custom(schema) if schema.is_resource && key == "metadata" => Self::Struct(ObjectMeta::SHAPE),
            Self::Custom(schema) => schema.member(key).map_or(Self::Any, Self::Custom),
            _ => self.built_in_member(key).map_or(Self::Any, Self::Member),
        }
    }

    /// An item of this list.
    pub(super) fn item(self) -> Self {
        match self {
            Self::Member(member) if matches!(member.form, Form::List) => Self::of_item(member),
            Self::Custom(schema) => schema.items.as_deref().map_or(Self::Any, Self::Custom),
            _ => Self::Any,
        }
    }

    fn of_item(member: &Member) -> Self {
        if let Item::Message(shape) = member.item { Self::Struct(shape) } else { Self::Any }
    }

    fn built_in_member(self, key: &str) -> Option<&'static Member> {
        let shape = match self {
            Self::Struct(shape) => shape,
            Self::Member(&Member { form: Form::One | Form::Optional, item: Item::Message(shape), .. }) => shape,
            _ => return None,
        };
        shape.members.iter().find(|member| member.key == key)
    }

    /// The value under a key, and whether the key names a field, as opposed to an entry of a map.
    pub(super) fn declared_member(self, key: &str) -> (Self, bool) {
        let member = self.member(key);
        match self {
            Self::Custom(schema) => {
                (member, schema.properties.contains_key(key) || schema.is_resource && key == "metadata")
            }
            _ => (member, matches!(member, Self::Member(_))),
        }
    }

    /// The path of a member, as errors spell it.
    pub(super) fn step<'p>(self, at: &'p Path<'p>, key: &'p str) -> Path<'p> {
        if matches!(self, Self::Member(Member { form: Form::Map, .. })) { at.key(key) } else { at.member(key) }
    }

    /// The type that `node` should have had. Where there is a format, a schema's own check lets a string or a list pass
    /// for another type, and the merge does not.
    pub(super) fn missed_type(self, node: &Node) -> Option<Type> {
        let Self::Custom(schema) = self else { return None };
        let found = match node.value {
            Value::String(_) => Type::String,
            Value::List(_) => Type::Array,
            _ => return None,
        };
        Some(schema.r#type).filter(|wanted| !schema.format.is_empty() && ![found, Type::Any].contains(wanted))
    }

    pub(super) fn is_atomic_map(self) -> bool {
        match self {
            Self::Any => false,
            Self::Struct(shape) => shape.is_atomic,
            Self::Member(member) => matches!(member.merge, Merge::Atomic),
            Self::Custom(schema) => schema.is_atomic_map,
        }
    }

    /// Whether this is a list whose items server-side apply tells apart, by keys or by their whole value.
    pub(super) fn has_keyed_items(self) -> bool {
        match self {
            Self::Member(member) => matches!(member.merge, Merge::Set | Merge::Keys(_)),
            Self::Custom(schema) => schema.list_type != ListType::Atomic,
            _ => false,
        }
    }

    /// Whether server-side apply deals with the parts of this value, and not with the whole.
    pub(super) fn takes_apart(self, node: &Node) -> bool {
        match &node.value {
            Value::Map(entries) => !entries.is_empty() && !self.is_atomic_map(),
            Value::List(items) => !items.is_empty() && self.has_keyed_items(),
            _ => false,
        }
    }

    fn keys(self) -> impl Iterator<Item = &'s str> {
        let (built_in, custom): (&[&str], &[String]) = match self {
            Self::Member(Member { merge: Merge::Keys(keys), .. }) => (keys, &[]),
            Self::Custom(Schema { list_type: ListType::Map(keys), .. }) => (&[], keys),
            _ => (&[], &[]),
        };
        built_in.iter().copied().chain(custom.iter().map(String::as_str))
    }

    /// For messages: "port and protocol".
    pub(super) fn key_names(self) -> impl Display {
        fmt::from_fn(move |f| {
            let mut keys = self.keys();
            f.write_str(keys.next().unwrap_or("value"))?;
            keys.try_for_each(|key| write!(f, " and {key}"))
        })
    }

    /// What tells an item of this list from the others, as JSON text. A key that is left out has its default.
    pub(super) fn identity(self, item: &Node) -> Option<String> {
        if self.keys().next().is_none() {
            return (!item.is_null()).then(|| canonical(item));
        }
        let lacking = self.keys().filter(|key| item.get(key).is_none());
        let defaults: Vec<_> = lacking.filter_map(|key| Some((key, self.item().default_of(key)?))).collect();
        let written = self.keys().filter_map(|key| Some((key, item.get(key)?)));
        let mut keys = written.chain(defaults.iter().map(|(key, default)| (*key, default))).peekable();
        (is_map(item) && keys.peek().is_some()).then(|| canonical_map(keys))
    }

    fn default_of(self, key: &str) -> Option<Node<'s>> {
        if let Self::Custom(schema) = self {
            return schema.properties.get(key)?.default.clone();
        }
        Some(Node::from(match self.built_in_member(key)?.key_default? {
            KeyDefault::Text(text) => Value::String(text.into()),
            KeyDefault::Number(number) => Value::Int(number),
        }))
    }

    /// How a strategic merge patch treats this value.
    pub(super) fn strategy(self) -> Patch {
        match self {
            Self::Member(member) => member.patch,
            _ => Patch { merges: false, key: None, retains_keys: false, replaces: false },
        }
    }
}
