//! What the server does to the metadata of every object before it validates.

use crate::{
    field::{Errors, Path::Root, formats::PATH_SEGMENT},
    model::meta_v1::ObjectMeta,
    rules::meta,
};

/// Stand-ins for what the server draws at random, so that one request always gets one answer.
pub const GENERATED_UID: &str = "00000000-0000-4000-8000-000000000000";
const GENERATED_SUFFIX: &str = "xxxxx";
const MAX_PREFIX_BYTES: usize = 63 - GENERATED_SUFFIX.len();

/// Sets a missing namespace. For a cluster-scoped kind `namespace` is empty, and drops any that was written.
pub fn settle_namespace(metadata: &mut ObjectMeta, namespace: &str) {
    if metadata.namespace.is_empty() || namespace.is_empty() {
        namespace.clone_into(&mut metadata.namespace);
    }
}

pub fn prepare_create(metadata: &mut ObjectMeta) {
    metadata.self_link.clear();
    metadata.resource_version.clear();
    metadata.creation_timestamp = None;
    metadata.deletion_timestamp = None;
    metadata.deletion_grace_period_seconds = None;
    GENERATED_UID.clone_into(&mut metadata.uid);
    generate_name(metadata);
}

/// Gives an old object that is a manifest the identity that it would have got, which is the new object's if that has one.
pub fn assume_stored(old: &mut ObjectMeta, new: &ObjectMeta) {
    old.uid = if new.uid.is_empty() { GENERATED_UID.to_owned() } else { new.uid.clone() };
    generate_name(old);
    meta::keep_distinct_owners(old);
}

/// Takes from the old object what a client cannot set, or need not repeat.
pub fn prepare_update(new: &mut ObjectMeta, old: &ObjectMeta) {
    if new.name.is_empty() && !new.generate_name.is_empty() && new.generate_name == old.generate_name {
        new.name.clone_from(&old.name);
    }
    if new.uid.is_empty() {
        new.uid.clone_from(&old.uid);
    }
    new.generation = old.generation;
    new.creation_timestamp = old.creation_timestamp;
    new.deletion_timestamp = old.deletion_timestamp.or(new.deletion_timestamp);
    new.deletion_grace_period_seconds = new.deletion_grace_period_seconds.or(old.deletion_grace_period_seconds);
}

/// Whatever its kind allows, a name must fit in a URL. The server checks this last.
pub fn check_addressable(e: &mut Errors, metadata: &ObjectMeta) {
    if metadata.generate_name.contains(['/', '%']) {
        e.format(Root("metadata.generateName"), &metadata.generate_name, &PATH_SEGMENT);
    }
    e.format(Root("metadata.name"), &metadata.name, &PATH_SEGMENT);
}

fn generate_name(metadata: &mut ObjectMeta) {
    let prefix = &metadata.generate_name;
    if metadata.name.is_empty() && !prefix.is_empty() {
        metadata.name = [&prefix[..prefix.floor_char_boundary(MAX_PREFIX_BYTES)], GENERATED_SUFFIX].concat();
    }
}
