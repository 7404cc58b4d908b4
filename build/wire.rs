//! The tables by which typed messages are read off the wire.

use std::fmt::Write;

use prost_reflect::{FieldDescriptor, MessageDescriptor};

use crate::{
    Result,
    fields::{self, Item},
};

/// `MESSAGES`, the fields of each message by ascending number, and `RESOURCE`, those of `Resource`.
pub fn layouts(messages: &[MessageDescriptor], resource: &MessageDescriptor) -> Result<String> {
    let layout = |message: &MessageDescriptor| -> Result<String> {
        let fields: Result<String> = message.fields().map(|field| describe(&field, messages)).collect();
        Ok(format!("&[{}]", fields?))
    };
    let mut out = format!("static RESOURCE: &[Field] = {};\nstatic MESSAGES: &[&[Field]] = &[\n", layout(resource)?);
    for message in messages {
        writeln!(out, "{},", layout(message)?)?;
    }
    Ok(out + "];\n")
}

fn describe(field: &FieldDescriptor, messages: &[MessageDescriptor]) -> Result<String> {
    let item = match fields::item(field)? {
        Item::String => "String",
        Item::Bytes => "Bytes",
        Item::Bool => "Bool",
        Item::Int32 => "Int32",
        Item::Int64 => "Int64",
        Item::Double => "Double",
        Item::Json | Item::SchemaOrList | Item::SchemaOrBool | Item::Quantity | Item::IntOrString => "Value",
        Item::Strings => "ListValue",
        Item::Time => "Time",
        Item::MicroTime => "MicroTime",
        Item::Message(message) => {
            let index = messages.iter().position(|known| *known == message);
            &format!("Message({})", index.ok_or_else(|| format!("{} mirrors no manifest", message.full_name()))?)
        }
    };
    let shape = match (field.is_map(), field.is_list()) {
        (true, _) => "Map",
        (_, true) => "List",
        _ => "One",
    };
    Ok(format!("Field::new({}, {:?}, Shape::{shape}, Item::{item}),", field.number(), field.json_name()))
}
