//! A CustomResourceDefinition that is yet to be created: it counts only if the server would take it.

use super::versions::{API_VERSION, Definition, ENTRY_BYTES, entries};
use crate::{
    custom::{Compiler, LazySchema},
    field::{Errors, FieldError, Path::Root, Warnings},
    manifest::{Decoder, FieldValidation, Node},
    model::apiextensions_v1::CustomResourceDefinition,
    release::{Release, Target},
    rules::{Context, Kind, gated, meta},
};

/// The first fault by the release `first`, unless another release takes the definition.
pub fn check_in_any_release(node: &Node, first: Release) -> Result<(), Box<FieldError>> {
    let check = |release: Release| compile(node, FieldValidation::Ignore, release.into()).map(drop);
    let mut others = Release::whole().rev().filter(|release| *release != first);
    check(first).or_else(|error| if others.any(|release| check(release).is_ok()) { Ok(()) } else { Err(error) })
}

/// Compiles a definition, unless its creation would be refused.
pub fn compile(node: &Node, field_validation: FieldValidation, target: Target) -> Result<Definition, Box<FieldError>> {
    let first_of = |errors: Errors| errors.finish().0.into_iter().next().map(Box::new).map_or(Ok(()), Err);
    let mut decoder = Decoder::new(field_validation, target);
    decoder.errors.one_of(Root("apiVersion"), node.text_of("apiVersion"), &[API_VERSION]);
    let mut crd: CustomResourceDefinition = decoder.read(node, Root(""));
    first_of(decoder.errors)?;

    crd.metadata.namespace.clear();
    crd.status = Default::default();
    crd.set_defaults(&Context::new(target));
    gated::drop_closed(&mut crd, None, &mut Warnings::new(target));
    crd.prepare_create(&Context::new(target));
    let (mut errors, mut compiler) = (Errors::new(target), Compiler::default());
    meta::common(&mut errors, &crd.metadata);
    let schemas = crd.compile(&mut errors, &mut compiler);
    first_of(errors)?;

    let entries = entries(&crd.spec, schemas.into_iter().map(LazySchema::Compiled));
    Ok(Definition { bytes: compiler.bytes() + entries.len() * ENTRY_BYTES, entries })
}
