//! `/openapi.json`: the RPCs that Connect serves, in OpenAPI 3.1, made from the protos and their comments.

use std::{collections::HashMap, sync::LazyLock};

use prost_reflect::{FieldDescriptor, FileDescriptor, Kind, MessageDescriptor, MethodDescriptor, ServiceDescriptor};
use serde_json::{Map, Value, json};

use super::protos;
use crate::server::response::JSON;

pub static DOCUMENT: LazyLock<String> = LazyLock::new(|| protos::service().map(document).unwrap_or_default());

const ERROR: &str = "connect.Error";

fn document(service: &ServiceDescriptor) -> String {
    let files: Vec<_> = service.parent_pool().files().collect();
    let mut components = Components { comments: files.iter().flat_map(comments).collect(), schemas: Map::new() };
    components.schemas.insert(ERROR.to_owned(), error_schema());
    let path = |rpc: MethodDescriptor| {
        (format!("/{}/{}", service.full_name(), rpc.name()), json!({"post": components.operation(&rpc)}))
    };
    let paths: Map<_, _> = protos::unary_rpcs().map(path).collect();
    let info = json!({"title": service.full_name(), "version": env!("CARGO_PKG_VERSION")});
    let info = components.described(info, &service.parent_file(), service.path());
    json!({"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": components.schemas}}).to_string()
}

/// The name of a file, and the path of a declaration in its descriptor.
type Declaration<'a> = (&'a str, &'a [i32]);

fn comments(file: &FileDescriptor) -> impl Iterator<Item = (Declaration<'_>, &str)> {
    let locations = file.file_descriptor_proto().source_code_info.iter().flat_map(|info| &info.location);
    locations.filter_map(move |it| Some(((file.name(), &it.path[..]), it.leading_comments.as_deref()?)))
}

/// Gathers the schema of each message and enum that an operation leads to.
struct Components<'a> {
    comments: HashMap<Declaration<'a>, &'a str>,
    schemas: Map<String, Value>,
}

impl Components<'_> {
    fn operation(&mut self, rpc: &MethodDescriptor) -> Value {
        let content = |schema| json!({JSON: {"schema": schema}});
        let timeout = json!({"name": "Connect-Timeout-Ms", "in": "header", "schema": {"type": "integer"}});
        let operation = json!({
            "operationId": rpc.name(),
            "parameters": [timeout],
            "requestBody": {"required": true, "content": content(self.message(&rpc.input()))},
            "responses": {
                "200": {"description": "The answer, also for an invalid object.", "content": content(self.message(&rpc.output()))},
                "default": {"description": "The call failed.", "content": content(reference(ERROR))},
            },
        });
        self.described(operation, &rpc.parent_file(), rpc.path())
    }

    fn message(&mut self, message: &MessageDescriptor) -> Value {
        let name = message.full_name();
        match name {
            "google.protobuf.Value" => return json!({}),
            "google.protobuf.ListValue" => return json!({"type": "array", "items": {}}),
            "google.protobuf.Struct" => return json!({"type": "object"}),
            "google.protobuf.Timestamp" => return json!({"type": "string", "format": "date-time"}),
            _ if self.schemas.contains_key(name) => return reference(name),
            _ => {}
        }
        // Its place is taken first, because a message may hold itself.
        self.schemas.insert(name.to_owned(), Value::Null);
        let properties: Map<_, _> = message.fields().map(|it| (it.json_name().to_owned(), self.field(&it))).collect();
        let mut schema = json!({"type": "object", "properties": properties});
        if message.oneofs().any(|oneof| oneof.fields().len() == message.fields().len()) {
            schema["maxProperties"] = 1.into();
        }
        let schema = self.described(schema, &message.parent_file(), message.path());
        self.schemas.insert(name.to_owned(), schema);
        reference(name)
    }

    fn field(&mut self, field: &FieldDescriptor) -> Value {
        let schema = match field.kind() {
            Kind::Message(entry) if field.is_map() => {
                json!({"type": "object", "additionalProperties": self.item(entry.map_entry_value_field().kind())})
            }
            kind if field.is_list() => json!({"type": "array", "items": self.item(kind)}),
            kind => self.item(kind),
        };
        self.described(schema, &field.parent_file(), field.path())
    }

    fn item(&mut self, kind: Kind) -> Value {
        match kind {
            Kind::Message(message) => self.message(&message),
            Kind::Enum(choices) => {
                let names: Vec<_> = choices.values().map(|value| value.name().to_owned()).collect();
                let schema = json!({"type": "string", "enum": names});
                let schema = self.described(schema, &choices.parent_file(), choices.path());
                self.schemas.insert(choices.full_name().to_owned(), schema);
                reference(choices.full_name())
            }
            Kind::String => json!({"type": "string"}),
            Kind::Bytes => json!({"type": "string", "contentEncoding": "base64"}),
            Kind::Bool => json!({"type": "boolean"}),
            Kind::Double | Kind::Float => json!({"type": "number"}),
            Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => json!({"type": "integer", "format": "int32"}),
            Kind::Uint32 | Kind::Fixed32 => json!({"type": "integer", "minimum": 0}),
            // Protobuf's JSON writes these as strings, and reads either form.
            Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 | Kind::Uint64 | Kind::Fixed64 => {
                json!({"type": ["integer", "string"], "format": "int64"})
            }
        }
    }

    fn described(&self, mut object: Value, file: &FileDescriptor, path: &[i32]) -> Value {
        if let Some(comment) = self.comments.get(&(file.name(), path)) {
            object["description"] = comment.lines().map(str::trim).collect::<Vec<_>>().join("\n").into();
        }
        object
    }
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

fn error_schema() -> Value {
    let text = |description: &str| json!({"type": "string", "description": description});
    let detail = json!({
        "type": text("Such as google.rpc.ErrorInfo."),
        "value": text("The message in binary, as base64 without padding."),
        "debug": {"type": "object", "description": "The message in JSON."},
    });
    let properties = json!({
        "code": text("A gRPC code in lower case, such as invalid_argument."),
        "message": text("The cause. For people: the wording may change."),
        "details": {"type": "array", "items": {"type": "object", "properties": detail}},
    });
    json!({"type": "object", "properties": properties})
}
