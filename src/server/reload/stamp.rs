//! Tells whether files have changed, without reading them.

use std::{
    fs::Metadata,
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
};

use walkdir::WalkDir;

/// What some files and folders look like now.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp(u64);

impl Stamp {
    /// Links are followed, so one that is swapped, as a mounted ConfigMap's is, changes the stamp.
    pub fn of(paths: &[PathBuf]) -> Self {
        let mut hasher = DefaultHasher::new();
        let walk = |path| WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in paths.iter().flat_map(|path| walk(path).filter_entry(|it| it.file_name() != ".git")).flatten() {
            if let Some(file) = entry.path().metadata().ok().filter(Metadata::is_file) {
                (entry.path(), file.len(), file.modified().ok(), identity(&file)).hash(&mut hasher);
            }
        }
        Self(hasher.finish())
    }
}

/// A copy can keep a file's size and time of writing, but not these.
#[cfg(unix)]
fn identity(file: &Metadata) -> impl Hash {
    use std::os::unix::fs::MetadataExt;

    (file.ino(), file.ctime(), file.ctime_nsec())
}

#[cfg(not(unix))]
fn identity(file: &Metadata) -> impl Hash {
    file.created().ok()
}
