//! Reads the file that `kubeverdict snapshot` writes. `docs/snapshot.md` describes it.

use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::json;

use super::{
    document::{Document, Form, Source},
    error::StateError,
};
use crate::{
    cluster::SnapshotHeader,
    field::{Path::Root, ip},
    manifest::{Limits, Node, Piece, Text},
    model::{Json, Viewed},
};

/// The format's version is that of its own two kinds.
pub const API_VERSION: &str = "kubeverdict/v1";
pub const HEADER: &str = "Snapshot";
pub const NAMES: &str = "Names";
pub const LAST_LINE: &str = "# The end of the snapshot.";

const ANY_VERSION: &str = "kubeverdict/";
const DEFINITION_START: &str = r#"{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","#;
/// Longer than any apiVersion, kind or namespace. Each is copied into every object of a `Names`.
const MAX_REPEATED_BYTES: usize = 320;
/// Room for comments before the header.
const HEADER_WITHIN_BYTES: usize = 4096;

/// `None` for a text that is no snapshot.
pub fn header(source: &Source) -> Result<Option<SnapshotHeader>, StateError> {
    let start = &source.text[..source.text.floor_char_boundary(HEADER_WITHIN_BYTES)];
    let text = Text::new(source.text);
    let first = start.contains(ANY_VERSION).then(|| text.documents(Limits::default()).next()).flatten();
    let Some(Ok(node)) = first.filter(|tree| tree.as_ref().is_ok_and(is_own)) else { return Ok(None) };
    let (is_known, is_header) = (node.text_of("apiVersion") == API_VERSION, node.text_of("kind") == HEADER);
    let mut members = serde_json::to_value(node.view()).unwrap_or_default();
    if let Json::Object(members) = &mut members {
        members.retain(|key, _| key != "apiVersion" && key != "kind");
    }
    let document = Document::new(Ok(node), Form::of_text(source.text));
    let fault = |field, why: &str| Err(document.fault(source, Root(field), why));
    match serde_json::from_value::<SnapshotHeader>(members) {
        _ if !is_known => fault(
            "apiVersion",
            &format!("the snapshot's format is newer than {API_VERSION}; upgrade kubeverdict, or take it again"),
        ),
        _ if !is_header || !source.text.trim_end().ends_with(LAST_LINE) => {
            fault("", "the snapshot lacks its start or its last line, so it is not whole; take it again")
        }
        Ok(header) if header.version().is_none() => {
            fault("kubernetesVersion", "give the cluster's release, such as \"v1.34\"")
        }
        Ok(header) if header.service_cidrs.iter().any(|range| ip::parse_cidr(range).is_none()) => {
            fault("serviceCidrs", "list ranges such as \"10.96.0.0/12\"")
        }
        Ok(header) => Ok(Some(header)),
        Err(cause) => fault("", &format!("the snapshot's header cannot be read: {cause}")),
    }
}

/// Whether a document is one of the format's own.
pub(super) fn is_own(document: &Node) -> bool {
    document.text_of("apiVersion").starts_with(ANY_VERSION)
}

/// The JSON of a piece that is a definition as it was written, which is told without reading it.
pub(super) fn definition_in<'a>(piece: Piece<'a>) -> Option<&'a str> {
    let json = piece.as_str().strip_prefix("---")?.trim();
    let json = json.strip_suffix(LAST_LINE).unwrap_or(json).trim_end();
    Some(json).filter(|json| json.starts_with(DEFINITION_START) && memchr::memchr(b'\n', json.as_bytes()).is_none())
}

/// Such a definition without its owner, so that it reads the same in every cluster that has it.
pub(super) fn without_metadata(definition: &str) -> Arc<str> {
    let after_metadata = || {
        let rest = definition.strip_prefix(DEFINITION_START)?.strip_prefix(r#""metadata":"#)?;
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        rest.get(values.byte_offset()..)?.strip_prefix(',')
    };
    after_metadata().map_or_else(|| definition.into(), |rest| [DEFINITION_START, rest].concat().into())
}

/// An object with nothing but its name and its owner for each entry of a `Names` document, or `None` for an entry or
/// a document that is malformed.
pub(super) fn named_objects<'n>(names: &'n Node) -> Option<impl Iterator<Item = Option<Node<'static>>> + 'n> {
    let short = |text: &&str| text.len() <= MAX_REPEATED_BYTES;
    let of = names.get("for").filter(|_| names.text_of("kind") == NAMES)?;
    let (api_version, kind) = (of.get("apiVersion")?.as_str().filter(short)?, of.get("kind")?.as_str().filter(short)?);
    let owners = names.get("owners").map_or(&[][..], Node::entries).iter().flat_map(|namespace| {
        namespace.node.entries().iter().map(|owned| ((&*namespace.key, &*owned.key), owned.node.as_str()))
    });
    let owners: foldhash::HashMap<_, _> = owners.collect();
    let entries = names.get("names")?.entries().iter();
    let entries = entries.flat_map(|namespace| namespace.node.items().iter().map(|name| (&*namespace.key, name)));
    Some(entries.map(move |(namespace, name)| {
        let (namespace, name) = (Some(namespace).filter(short)?, name.as_str()?);
        let mut metadata = owners.get(&(namespace, name)).and_then(|owner| marks_of((*owner)?)).unwrap_or(json!({}));
        (metadata["name"], metadata["namespace"]) = (name.into(), namespace.into());
        Some(Node::from(&json!({"apiVersion": api_version, "kind": kind, "metadata": metadata})).into_owned())
    }))
}

/// The metadata by which a tool marks an object as its own.
fn marks_of(owner: &str) -> Option<Json> {
    let (tool, owner) = owner.split_once(':')?;
    Some(match (tool, owner.split_once('/')) {
        ("helm", Some((namespace, name))) => json!({
            "labels": {"app.kubernetes.io/managed-by": "Helm"},
            "annotations": {"meta.helm.sh/release-namespace": namespace, "meta.helm.sh/release-name": name},
        }),
        ("flux", Some((namespace, name))) => json!({
            "labels": {"kustomize.toolkit.fluxcd.io/namespace": namespace, "kustomize.toolkit.fluxcd.io/name": name},
        }),
        ("argocd", _) => json!({"annotations": {"argocd.argoproj.io/tracking-id": format!("{owner}:")}}),
        _ => return None,
    })
}
