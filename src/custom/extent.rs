//! How large the server takes a schema's values to be when it estimates a cost.

use super::{Bounds, Schema, Type};
use crate::{
    field::Seen,
    release::{Feature, Target},
};

const MAX_REQUEST_BYTES: u64 = 3 << 20;
/// Within a pair of brackets or quotes.
pub(super) const MAX_CONTENT_BYTES: u64 = MAX_REQUEST_BYTES - 2;

#[derive(Clone, Copy, Default)]
pub struct Extent {
    /// In bytes, items or entries. It is 0 for what has no size.
    pub(super) max_size: u64,
    /// Of the JSON of the smallest value. It is 0 for what rules cannot see.
    min_bytes: u64,
}

impl Extent {
    /// The schemas within must have theirs.
    pub fn of(schema: &Schema, target: Target) -> Self {
        let stated = |bounds: Bounds| bounds.max.map(|max| u64::try_from(max).unwrap_or(0));
        let collection = |bounds, member: Option<&Schema>, punctuation| match member.map_or(0, |it| it.extent.min_bytes)
        {
            0 => (0, 0),
            bytes => (stated(bounds).unwrap_or(MAX_CONTENT_BYTES / (bytes + punctuation)), 2),
        };
        let text_bytes = stated(schema.length).map(|characters| characters.saturating_mul(4));
        let longest_choice = || schema.choices.iter().map(|choice| choice.as_str().map_or(0, str::len) as u64).max();
        let (max_size, min_bytes) = match (schema.r#type, schema.format.as_str()) {
            _ if schema.int_or_string => {
                (text_bytes.filter(|_| target.has(Feature::CelIntOrStringLength)).unwrap_or(MAX_CONTENT_BYTES), 1)
            }
            (Type::Any | Type::Unknown, _) => (0, 0),
            (Type::Boolean, _) => (0, 4),
            (Type::Integer | Type::Number, _) => (0, 1),
            (Type::String, "byte") => (stated(schema.length).unwrap_or(MAX_CONTENT_BYTES), 2),
            (Type::String, "duration") => (32, 3),
            (Type::String, "date") => (12, 12),
            (Type::String, "date-time") => (32, 21),
            (Type::String, _) => (text_bytes.or_else(longest_choice).unwrap_or(MAX_CONTENT_BYTES), 2),
            (Type::Array, _) => collection(schema.item_count, schema.items.as_deref(), 1),
            (Type::Object, _) if schema.values().is_some() => collection(schema.property_count, schema.values(), 6),
            (Type::Object, _) => (0, 2 + required_bytes(schema)),
        };
        Self { max_size, min_bytes }
    }

    /// Whether rules can read such a value. They cannot read one without a type, nor a list or map of such.
    pub fn is_visible(self) -> bool {
        self.min_bytes > 0
    }

    /// How many such values fit in one request.
    pub fn max_count(self) -> u64 {
        MAX_REQUEST_BYTES / (self.min_bytes + 1)
    }
}

fn required_bytes(schema: &Schema) -> u64 {
    let mut seen = Seen::default();
    let names = schema.required.iter().filter(|name| seen.insert(*name));
    let bytes = |name: &String| {
        let property = schema.properties.get(name).filter(|it| it.default.is_none() && it.extent.min_bytes > 0)?;
        Some(name.len() as u64 + property.extent.min_bytes + 4)
    };
    names.filter_map(bytes).sum()
}
