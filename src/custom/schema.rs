//! The compiled form of an `openAPIV3Schema`.

use crate::{
    manifest::Node,
    model::{Map, SchemaOrBool, apiextensions_v1::JSONSchemaProps},
};

/// What one value may be. `Schema::default()` allows any.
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
    pub default: Option<Node<'static>>,
    /// The values of `enum`.
    pub choices: Vec<Node<'static>>,
    /// Of a string, in characters.
    pub length: Bounds,

    pub properties: Map<Schema>,
    pub additional_properties: Additional,
    pub required: Vec<String>,
    pub property_count: Bounds,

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

/// `x-kubernetes-list-type`.
#[derive(Default, PartialEq)]
pub enum ListType {
    #[default]
    Atomic,
    Set,
    /// The members that identify an item.
    Map(Vec<String>),
}

/// Both ends are allowed.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub min: Option<i64>,
    pub max: Option<i64>,
}

impl Schema {
    pub fn compile_root(props: &JSONSchemaProps) -> Self {
        Self { is_resource: true, ..Self::compile(props) }
    }

    pub fn compile(props: &JSONSchemaProps) -> Self {
        Self {
            r#type: Type::named(&props.r#type),
            format: props.format.clone(),
            nullable: props.nullable,
            int_or_string: props.x_kubernetes_int_or_string,
            is_resource: props.x_kubernetes_embedded_resource,
            preserves_unknown_fields: props.x_kubernetes_preserve_unknown_fields == Some(true),
            default: props.default.as_ref().map(|json| Node::from(json).into_owned()),
            choices: props.r#enum.iter().map(|json| Node::from(json).into_owned()).collect(),
            length: Bounds { min: props.min_length, max: props.max_length },
            properties: props.properties.iter().map(|(name, props)| (name.clone(), Self::compile(props))).collect(),
            additional_properties: match &props.additional_properties {
                None => Additional::Unset,
                Some(SchemaOrBool::Bool(true)) => Additional::Allowed,
                Some(SchemaOrBool::Bool(false)) => Additional::Refused,
                Some(SchemaOrBool::Schema(props)) => Additional::Schema(Box::new(Self::compile(props))),
            },
            required: props.required.clone(),
            property_count: Bounds { min: props.min_properties, max: props.max_properties },
            items: props.item_schema().map(|props| Box::new(Self::compile(props))),
            list_type: match props.x_kubernetes_list_type.as_deref() {
                Some("set") => ListType::Set,
                Some("map") => ListType::Map(props.x_kubernetes_list_map_keys.clone()),
                _ => ListType::Atomic,
            },
            item_count: Bounds { min: props.min_items, max: props.max_items },
        }
    }

    /// The schema of a map's values.
    pub fn values(&self) -> Option<&Self> {
        match &self.additional_properties {
            Additional::Schema(schema) => Some(schema),
            _ => None,
        }
    }

    /// The schema of the value under `key`, be it a property or an entry of a map.
    pub fn member(&self, key: &str) -> Option<&Self> {
        self.properties.get(key).or_else(|| self.values())
    }
}

impl Type {
    fn named(name: &str) -> Self {
        match name {
            "object" => Self::Object,
            "array" => Self::Array,
            "string" => Self::String,
            "integer" => Self::Integer,
            "number" => Self::Number,
            "boolean" => Self::Boolean,
            _ => Self::Any,
        }
    }
}
