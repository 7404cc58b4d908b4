//! The Services of one cluster share its addresses and node ports, so they take turns at one pool.

use std::rc::Rc;

use super::{discovery::Discovery, document::Document, pipeline::Pipeline};
use crate::{
    cluster::{ObjectKey, Presence},
    field::Path::Root,
    manifest::{Decoder, FieldValidation},
    model::core_v1::{Service, ServiceSpec},
    rules::allocation::ServiceAllocations,
};

pub(super) fn is_service(discovery: &Discovery, document: &Document) -> bool {
    document.object().is_some_and(|node| discovery.type_of(node, &document.form) == ("v1", "Service"))
}

/// A pool in which the Services of the given state hold what they have, unless the plan deletes them.
pub(super) fn opening_pool(pipeline: &Pipeline) -> ServiceAllocations {
    let (mut pool, cluster) = (ServiceAllocations::default(), pipeline.cluster().as_given());
    for namespace in cluster.namespaces_with("", "Service") {
        for Service { metadata, spec, .. } in cluster.list(namespace) {
            let planned =
                pipeline.layers.planned.get(ObjectKey { group: "", kind: "Service", namespace, name: &metadata.name });
            if planned.is_none_or(|planned| planned.presence != Presence::Deleted) {
                pool.begin_turn(named(namespace, &metadata.name));
                spec.announce(Some(spec), &mut pool);
            }
        }
    }
    pool
}

/// Two definitions of one Service are one holder, so they do not conflict.
pub(super) fn holder(discovery: &Discovery, service: &Document, index: usize) -> Rc<str> {
    match discovery.reference(service).filter(|object| !object.name.is_empty()) {
        Some(object) => named(&object.namespace, &object.name),
        None => format!("the Service that is object number {} of this cluster", index + 1).into(),
    }
}

fn named(namespace: &str, name: &str) -> Rc<str> {
    format!("the Service {namespace}/{name}").into()
}

pub(super) fn spec(discovery: &Discovery, service: &Document) -> ServiceSpec {
    let read = |node| Decoder::new(FieldValidation::Ignore, discovery.target).read::<Service>(node, Root("")).spec;
    service.object().map(read).unwrap_or_default()
}
