//! Each `default` must itself be a valid value of its schema.

use super::is_resource_meta;
use crate::{
    custom::{Inspection, Past, Schema, sorted},
    manifest::{Entry, FieldValidation, Node, Value},
    rules::{apiextensions::embedded, prelude::*},
};

pub fn validate(e: &mut Errors, at: Path, root: &Schema) {
    let mut inspection = Inspection::new(FieldValidation::Ignore, e.target());
    walk(&mut inspection, at, root, None);
    e.append(inspection.finish().0);
}

/// `in_meta` is the way here from the nearest resource, if it leads through its apiVersion, kind or metadata.
/// The server does not look under `additionalProperties`.
fn walk(inspection: &mut Inspection, at: Path, schema: &Schema, in_meta: Option<Path>) {
    let in_meta = in_meta.filter(|_| !schema.is_resource);
    if let Some(default) = &schema.default {
        check(inspection, at.field("default"), schema, default, in_meta);
    }
    if let Some(items) = &schema.items {
        walk(inspection, at.field("items"), items, in_meta.as_ref().map(|way| way.index(0)));
    }
    for (name, inner) in &schema.properties {
        let start = (schema.is_resource && is_resource_meta(name)).then_some(Root(name));
        let in_meta = start.or(in_meta.as_ref().map(|way| way.field(name)));
        walk(inspection, at.field("properties").key(name), inner, in_meta);
    }
}

fn check(inspection: &mut Inspection, at: Path, schema: &Schema, default: &Node, in_meta: Option<Path>) {
    let e = inspection.errors();
    let has_valid_meta = match in_meta {
        Some(way) => fits_in_meta(e, at, way, default),
        None => {
            if schema.prunes(default) {
                e.invalid(at, default, "has a field that its schema lacks; remove it or declare it");
            }
            e.passes(|e| {
                if schema.is_resource && matches!(default.value, Value::Map(_)) {
                    embedded::resource(e, at, default);
                }
                schema.embedded_resources(at, default, |at, object| embedded::resource(e, at, object));
            })
        }
    };
    // The default must pass both as a value that stays and as a new one.
    if has_valid_meta
        && inspection.passes(|inspection| inspection.check_default(at, schema, default))
        && inspection.passes(|inspection| inspection.run_rules(at, schema, default, Past::of_update(default, false)))
    {
        inspection.run_rules(at, schema, default, Past::default());
    }
}

fn fits_in_meta(e: &mut Errors, at: Path, way: Path, default: &Node) -> bool {
    let mut resource = surround(way, default.clone());
    for key in ["apiVersion", "kind"] {
        if sorted::member(&resource, key).is_none() {
            sorted::set_member(&mut resource, key, Some(Value::String("any".into()).into()));
        }
    }
    let mut found = e.scratch();
    embedded::resource(&mut found, Root(""), &resource);
    let Some(first) = found.finish().0.into_iter().next() else { return true };
    e.invalid(at, default, format_args!("would not do for {}: {}", first.field, first.detail));
    false
}

/// The smallest object that has `node` at the end of `way`.
fn surround<'a>(way: Path<'a>, node: Node<'a>) -> Node<'a> {
    let map = |key: &'a str, node| Node::from(Value::Map(vec![Entry::new(key, node)]));
    match way {
        Root(key) => map(key, node),
        Path::Field(up, key) | Path::Member(up, key) | Path::Key(up, key) => surround(*up, map(key, node)),
        Path::Index(up, _) => surround(*up, Value::List(vec![node]).into()),
        Path::Steps(up, steps) => surround(
            *up,
            steps.steps().rfold(node, |node, step| match step {
                crate::field::PathStep::Key(key) => map(key, node),
                crate::field::PathStep::Index(_) => Value::List(vec![node]).into(),
            }),
        ),
    }
}
