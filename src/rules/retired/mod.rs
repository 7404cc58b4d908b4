//! Kinds that Kubernetes has removed, a folder for each release that they are judged under.

mod v0_4;
mod v1_1;
mod v1_26;

pub use v0_4::bare_namespace;
pub use v1_1::Event1_1;

use crate::rules::prelude::*;

/// The name of an environment variable, before it could be any printable text. An empty one is Invalid too.
pub fn variable_name(e: &mut Errors, at: Path, name: &str) {
    e.present(at, name);
    e.format(at, name, &C_IDENTIFIER);
}

/// A disk that several pods mount. `at` is the path of the disk.
fn shared_disk(e: &mut Errors, at: Path, read_only: bool) {
    if !read_only {
        e.invalid(at.field("readOnly"), read_only, "several pods can share a disk only to read it; set this to true");
    }
}
