//! What a folder or a commit must be able to tell. No path that it is given leads through a link.

use std::sync::Arc;

use super::blob::Blob;

pub enum FileKind {
    File,
    Folder,
    /// With its target, from the link's folder.
    Link(String),
}

pub trait Files: Send + Sync {
    fn kind(&self, path: &str) -> Option<FileKind>;

    /// The files and links at any depth, sorted, each with whether it is a link.
    fn list(&self, folder: &str, with_ignored: bool) -> Result<Vec<(String, bool)>, String>;

    /// The files that git knows, which are found without a walk.
    fn tracked(&self) -> Vec<String>;

    fn read(&self, path: &str) -> Result<Arc<Blob>, String>;

    /// The path of the file that this one is a copy of.
    fn original(&self, path: &str) -> Option<Arc<str>> {
        Some(path.into())
    }
}
