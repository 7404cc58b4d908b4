//! The compiled form of an `openAPIV3Schema`.

use std::sync::{Arc, LazyLock, OnceLock};

use super::{extent::Extent, format::Formats};
use crate::{
    cel::{CompileError, ListType, Program, Shape},
    manifest::Node,
    model::{Map, apiextensions_v1::ValidationRule},
    pattern::Pattern,
};

/// Stands in where a definition gives no schema.
pub(super) static ANY: LazyLock<Schema> = LazyLock::new(|| Schema { nullable: true, ..Schema::default() });

/// What one value may be.
#[derive(Default)]
pub struct Schema {
    pub r#type: Type,
    /// As written, such as `date-time`.
    pub format: String,
    pub nullable: bool,
    pub int_or_string: bool,
    /// The value has `apiVersion`, `kind` and `metadata`, declared or not. So has the root.
    pub is_resource: bool,
    pub preserves_unknown_fields: bool,
    /// At a root: a definition from the days of v1beta1 has turned pruning off.
    pub prunes_nothing: bool,
    pub default: Option<Node<'static>>,
    /// The values of `enum`.
    pub choices: Vec<Node<'static>>,
    pub combinations: Option<Box<Combinations>>,
    pub rules: Vec<Rule>,
    pub holds: Holds,
    pub extent: Extent,
    /// Made only for the values that some rule can reach.
    pub(super) shape: OnceLock<Arc<Shape>>,

    /// Of a string, in characters.
    pub length: Bounds,
    pub pattern: PatternCheck,
    pub formats: Formats,

    pub minimum: Option<Limit>,
    pub maximum: Option<Limit>,
    pub multiple_of: Option<f64>,

    /// Boxed, since the smallest map has room for eleven.
    pub properties: Map<Box<Schema>>,
    pub additional_properties: Additional,
    pub required: Vec<String>,
    pub property_count: Bounds,
    /// `x-kubernetes-map-type` is `atomic`.
    pub is_atomic_map: bool,

    pub items: Option<Box<Schema>>,
    pub list_type: ListType,
    pub item_count: Bounds,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Type {
    /// No `type` is given.
    #[default]
    Any,
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
    /// A name that is none of these. Its definition is refused, and no default fits it.
    Unknown,
}

impl Type {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Object => "a map",
            Self::Array => "a list",
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::Boolean => "true or false",
            Self::String | Self::Any => "a string",
            Self::Unknown => "a value of a type that exists",
        }
    }
}

/// `additionalProperties`.
#[derive(Default)]
pub enum Additional {
    #[default]
    Unset,
    Allowed,
    Refused,
    Schema(Box<Schema>),
}

/// Both ends are allowed.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub min: Option<i64>,
    pub max: Option<i64>,
}

#[derive(Clone, Copy)]
pub struct Limit {
    pub value: f64,
    pub is_exclusive: bool,
}

#[derive(Clone, Default)]
pub enum PatternCheck {
    #[default]
    Unset,
    /// Shared by the fields that have the same pattern.
    Matching(Arc<Pattern>),
    Malformed(&'static str),
}

pub struct Combinations {
    pub all_of: Vec<Schema>,
    pub any_of: Vec<Schema>,
    pub one_of: Vec<Schema>,
    pub not: Option<Schema>,
}

/// An item of `x-kubernetes-validations`.
pub struct Rule {
    pub written: ValidationRule,
    pub program: Result<Expression, CompileError>,
    pub message: Option<Result<Expression, CompileError>>,
    /// `fieldPath` as errors spell it.
    pub field_path: Option<crate::field::FieldPath>,
}

/// A `rule` or a `messageExpression` that compiles.
pub struct Expression {
    /// `None` when the definition's programs take too much memory. Then it is compiled for each run.
    pub(super) program: Option<Program>,
    pub uses_old_self: bool,
    /// The server's estimate for one run.
    pub max_cost: u64,
    /// Why it is refused, though it runs.
    pub too_new: Option<String>,
}

/// What a schema or one below it has, so that a walk can leave out the rest.
#[derive(Clone, Copy, Default)]
pub struct Holds {
    pub rules: bool,
    pub unique_lists: bool,
    pub resources: bool,
}

impl Schema {
    /// The schema of a map's values.
    pub fn values(&self) -> Option<&Self> {
        match &self.additional_properties {
            Additional::Schema(schema) => Some(schema),
            _ => None,
        }
    }

    /// The schema of the value under `key`, be it a property or an entry of a map.
    pub fn member(&self, key: &str) -> Option<&Self> {
        self.property(key).or_else(|| self.values())
    }

    pub fn property(&self, name: &str) -> Option<&Self> {
        self.properties.get(name).map(Box::as_ref)
    }
}

impl Type {
    pub(super) fn named(name: &str) -> Self {
        match name {
            "object" => Self::Object,
            "array" => Self::Array,
            "string" => Self::String,
            "integer" => Self::Integer,
            "number" => Self::Number,
            "boolean" => Self::Boolean,
            "" => Self::Any,
            _ => Self::Unknown,
        }
    }
}
