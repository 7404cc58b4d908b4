//! File paths, for volumes and their mounts.

use crate::rules::prelude::*;

/// A path without a `..` step.
pub fn no_backsteps(e: &mut Errors, at: Path, path: &str) {
    if has_backstep(path) {
        e.invalid(at, path, "write the path without a \"..\" step");
    }
}

/// A path that stays inside a volume. It may be empty.
pub fn descending(e: &mut Errors, at: Path, path: &str) {
    if path.starts_with('/') {
        e.invalid(at, path, "this path is relative; remove the leading '/'");
    }
    no_backsteps(e, at, path);
}

/// The path of a file that the kubelet writes into a volume.
pub(super) fn file(e: &mut Errors, at: Path, path: &str) {
    e.present(at, path);
    descending(e, at, path);
    if path.starts_with("..") && !has_backstep(path) {
        e.invalid(at, path, "names that start with \"..\" are kept for the kubelet; choose another");
    }
}

/// Whether the path leads to `/`.
pub fn is_root(path: &str) -> bool {
    let depth = path.split('/').fold(0_usize, |depth, step| match step {
        "" | "." => depth,
        ".." => depth.saturating_sub(1),
        _ => depth + 1,
    });
    path.starts_with('/') && depth == 0
}

fn has_backstep(path: &str) -> bool {
    path.split('/').any(|step| step == "..")
}
