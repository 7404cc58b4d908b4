//! The definitions that a cluster holds. They are not judged, and a schema is read only when an object needs it.

use std::sync::Arc;

use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::versions::{self, API_VERSION, Definition, ENTRY_BYTES};
use crate::{
    custom::{Compiler, LazySchema, Schema},
    engine::{interner::Interner, registry::Entry, validator::Validator},
    field::Path::{self, Root},
    manifest::{Decode, Decoder, FieldValidation, Node},
    model::{
        Json, Map, Viewed,
        apiextensions_v1::{CustomResourceDefinitionSpec as Spec, CustomResourceDefinitionVersion as Version},
    },
    release::Target,
};

/// A definition without its schemas, which are most of it. Passing over them builds nothing.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outline {
    api_version: String,
    spec: SpecOutline,
}

#[derive(Deserialize, Serialize)]
struct SpecOutline {
    versions: Vec<VersionOutline>,
    #[serde(flatten)]
    others: Map<Json>,
}

#[derive(Deserialize, Serialize)]
struct VersionOutline {
    #[serde(rename = "schema", default, skip_serializing)]
    _schema: IgnoredAny,
    #[serde(flatten)]
    others: Map<Json>,
}

/// By the text of a definition and the index of a version.
static VALIDATORS: Interner<(Arc<str>, usize), dyn Validator> = Interner::new();

/// The versions of a definition. Its metadata and status are left out, since they differ between clusters.
pub fn entries_of(definition: &Node) -> Result<Vec<Entry>, String> {
    let json_of = |key| definition.get(key).map_or_else(|| "null".to_owned(), |member| member.view().to_json());
    entries(format!(r#"{{"apiVersion":{},"spec":{}}}"#, json_of("apiVersion"), json_of("spec")).into())
}

/// The same from JSON. The error is a detail. All engines that are given one text share its schemas.
pub fn entries(json: Arc<str>) -> Result<Vec<Entry>, String> {
    let spec = outline(&json)?;
    let prunes = !spec.preserve_unknown_fields;
    let lazy = |index| {
        let json = json.clone();
        LazySchema::new(move |target| {
            let definition = parse(&json)?;
            let version = definition.pointer(&format!("/spec/versions/{index}")).unwrap_or(&Json::Null);
            compile(&Node::from(version), prunes, &mut Compiler::default(), target)
        })
    };
    let mut entries = versions::entries(&spec, (0..spec.versions.len()).map(lazy));
    for (index, entry) in entries.iter_mut().enumerate() {
        VALIDATORS.share((json.clone(), index), &mut entry.validator);
    }
    Ok(entries)
}

/// The same for one call, whose memory must be known at its start.
pub fn compiled(node: &Node, target: Target) -> Result<Definition, String> {
    let (spec, mut compiler) = (outline(&node.view().to_json())?, Compiler::default());
    let versions = node.get("spec").and_then(|spec| spec.get("versions")).map_or(&[][..], Node::items);
    let schemas = versions.iter().map(|version| {
        compile(version, !spec.preserve_unknown_fields, &mut compiler, target).map(Arc::new).map(LazySchema::Compiled)
    });
    let entries = versions::entries(&spec, schemas.collect::<Result<Vec<_>, _>>()?);
    Ok(Definition { bytes: compiler.bytes() + entries.len() * ENTRY_BYTES, entries })
}

fn outline(json: &str) -> Result<Spec, String> {
    let unreadable = |error: serde_json::Error| format!("this definition cannot be read: {error}");
    let Outline { api_version, spec } = serde_json::from_str(json).map_err(unreadable)?;
    if api_version != API_VERSION {
        return Err(format!("give this definition as {API_VERSION:?}"));
    }
    let spec: Spec = decode(&Node::from(&serde_json::to_value(spec).map_err(unreadable)?), Root("spec"))?;
    if spec.group.is_empty() || spec.names.kind.is_empty() {
        return Err("this definition needs spec.group and spec.names.kind".into());
    }
    Ok(spec)
}

fn compile(version: &Node, prunes: bool, compiler: &mut Compiler, target: Target) -> Result<Schema, String> {
    let version: Version = decode(version, Root("spec.versions[]"))?;
    let mut schema = compiler.root(version.props().unwrap_or(&Default::default()), target);
    schema.prunes_nothing = !prunes;
    Ok(schema)
}

/// Its depth is bounded by the JSON library's own limit.
pub(super) fn parse(json: &str) -> Result<Json, String> {
    serde_json::from_str(json).map_err(|error| error.to_string())
}

/// Unknown fields are dropped. The error names the first value that does not fit.
pub(super) fn decode<T: Decode + Default>(node: &Node, at: Path) -> Result<T, String> {
    let mut decoder = Decoder::new(FieldValidation::Ignore, Target::default());
    let value = decoder.read(node, at);
    decoder.errors.finish().0.first().map_or(Ok(value), |error| Err(format!("{}: {}", error.field, error.detail)))
}
