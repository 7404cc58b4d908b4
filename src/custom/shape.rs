//! A schema as its rules see it.

use std::sync::Arc;

use super::{Schema, Type, extent::MAX_CONTENT_BYTES};
use crate::{
    cel::{Form, Properties, Shape},
    release::{Feature, Target},
};

const MAX_NAME_CHARS: u64 = 253;
const MAX_CHAR_BYTES: u64 = 4;

impl Schema {
    /// `target` is the one that the schema is compiled for.
    pub fn shape(&self, target: Target) -> &Arc<Shape> {
        self.shape.get_or_init(|| {
            Arc::new(Shape { form: self.form(target), nullable: self.nullable, max_size: self.extent.max_size })
        })
    }

    fn form(&self, target: Target) -> Form {
        match (self.r#type, self.format.as_str()) {
            _ if self.int_or_string => Form::IntOrString,
            (Type::Any | Type::Unknown, _) => Form::Hidden,
            (Type::Boolean, _) => Form::Bool,
            (Type::Integer, _) => Form::Int,
            (Type::Number, _) => Form::Double,
            (Type::String, "byte") => Form::Bytes,
            (Type::String, "duration") => Form::Duration,
            (Type::String, "date") => Form::Date,
            (Type::String, "date-time") => Form::Timestamp,
            (Type::String, _) => Form::String,
            (Type::Array, _) => self
                .items
                .as_ref()
                .map_or(Form::Hidden, |items| Form::List(items.shape(target).clone(), self.list_type.clone())),
            (Type::Object, _) => match self.values() {
                Some(values) => Form::Map { max_key_size: 0, values: values.shape(target).clone() },
                None => Form::Object(Arc::new(self.property_shapes(target))),
            },
        }
    }

    fn property_shapes(&self, target: Target) -> Properties {
        let mut shapes: Properties =
            self.properties.iter().map(|(name, inner)| (name.clone(), inner.shape(target).clone())).collect();
        if self.is_resource && !self.declares_identity() {
            shapes.extend([text("apiVersion", MAX_CONTENT_BYTES), text("kind", MAX_CONTENT_BYTES)]);
            shapes.insert("metadata".into(), self.implied_metadata(target));
        }
        shapes
    }

    /// Whether the schema has all that rules see of every resource.
    fn declares_identity(&self) -> bool {
        let has_texts = |holder: &Self, names: [&str; 2]| {
            holder.r#type == Type::Object
                && names.iter().all(|name| holder.property(name).is_some_and(|inner| inner.r#type == Type::String))
        };
        has_texts(self, ["apiVersion", "kind"])
            && self.property("metadata").is_some_and(|metadata| has_texts(metadata, ["name", "generateName"]))
    }

    fn implied_metadata(&self, target: Target) -> Arc<Shape> {
        let name = |(name, most): (&str, u64)| {
            let stated = self.property("metadata").and_then(|metadata| metadata.property(name)?.length.max);
            let chars = stated.map_or(most, |stated| most.min(stated.try_into().unwrap_or(0)));
            text(
                name,
                if target.has(Feature::CelResourceNameLength) { chars * MAX_CHAR_BYTES } else { MAX_CONTENT_BYTES },
            )
        };
        let names = [("name", MAX_NAME_CHARS), ("generateName", MAX_NAME_CHARS - 1)].map(name);
        Shape::sized(Form::Object(Arc::new(names.into())), 0)
    }
}

fn text(name: &str, max_size: u64) -> (String, Arc<Shape>) {
    (name.to_owned(), Shape::sized(Form::String, max_size))
}
