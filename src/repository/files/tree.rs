//! The files of one repository as a tool sees them. Links are followed, but never out of it.

use std::sync::Arc;

use super::{
    blob::Blob,
    naming::Naming,
    path,
    provider::{FileKind, Files},
};

const MAX_LINKS_IN_PATH: usize = 40;
/// Folders that link to each other unfold without end.
const MAX_LINKED_FOLDERS: usize = 1000;

type IsHidden = dyn Fn(&str) -> bool + Send + Sync;

#[derive(Clone)]
pub struct FileTree {
    files: Arc<dyn Files>,
    /// A tree that was fetched has none.
    naming: Option<Arc<Naming>>,
    /// The files that its tool is told to leave out.
    is_hidden: Option<Arc<IsHidden>>,
}

#[derive(Clone)]
pub struct File {
    /// For reports.
    pub name: Arc<str>,
    /// Its real path in the user's repository, unless it comes from elsewhere.
    pub path: Option<Arc<str>>,
    pub blob: Arc<Blob>,
}

/// What a path leads to, by its real path.
pub enum Resolved {
    File(String),
    Folder(String),
    Hidden(String),
    Missing,
    Outside,
}

#[derive(Default)]
pub struct Listing {
    /// Each file's path below the folder, and its real path.
    pub files: Vec<(String, String)>,
    pub hidden: Vec<String>,
    pub dangling: Vec<String>,
    /// The links that leave the repository.
    pub outside: Vec<String>,
}

impl FileTree {
    pub fn new(files: Arc<dyn Files>, naming: Option<Arc<Naming>>) -> Self {
        Self { files, naming, is_hidden: None }
    }

    /// Other files under the same names, such as those of a commit.
    pub fn with_files(&self, files: Arc<dyn Files>) -> Self {
        Self::new(files, self.naming.clone())
    }

    pub fn hiding(&self, is_hidden: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        Self { is_hidden: Some(Arc::new(is_hidden)), ..self.clone() }
    }

    /// Whether its files are those that the user works on.
    pub fn is_users(&self) -> bool {
        self.naming.is_some()
    }

    pub fn name_of(&self, path: &str) -> String {
        self.naming.as_ref().map_or_else(|| path.to_owned(), |naming| naming.name_of(path))
    }

    pub fn tracked(&self) -> Vec<String> {
        self.files.tracked()
    }

    /// `folder` is a real path.
    pub fn resolve(&self, folder: &str, relative: &str) -> Resolved {
        let Some(joined) = path::join(folder, relative) else { return Resolved::Outside };
        let start = path::ancestors(folder).chain([folder]).filter(|it| path::is_within(&joined, it));
        let mut real = start.max_by_key(|above| above.len()).unwrap_or_default().to_owned();
        let (mut rest, mut links) = (path::below(&joined, &real).unwrap_or_default().to_owned(), 0);
        while !rest.is_empty() {
            let (step, after) = rest.split_once('/').unwrap_or((&rest, ""));
            let next = path::child(&real, step);
            match self.files.kind(&next) {
                Some(FileKind::Folder) => (real, rest) = (next, after.to_owned()),
                Some(FileKind::File) if after.is_empty() && self.hides(&next) => return Resolved::Hidden(next),
                Some(FileKind::File) if after.is_empty() => return Resolved::File(next),
                Some(FileKind::Link(target)) if links < MAX_LINKS_IN_PATH => {
                    let Some(target) = path::join(&real, &target) else { return Resolved::Outside };
                    (real, rest, links) = (String::new(), path::child(&target, after), links + 1);
                }
                _ => return Resolved::Missing,
            }
        }
        Resolved::Folder(real)
    }

    /// The real path of the folder that a path leads to.
    pub fn folder(&self, folder: &str, relative: &str) -> Option<String> {
        if let Resolved::Folder(real) = self.resolve(folder, relative) { Some(real) } else { None }
    }

    pub fn has_files(&self, real: &str) -> bool {
        real.is_empty() || !self.files.list(real, false).is_ok_and(|files| files.is_empty())
    }

    /// The file that a path leads to, if it can be read.
    pub fn find(&self, folder: &str, relative: &str) -> Option<File> {
        if let Resolved::File(real) = self.resolve(folder, relative) { self.read(&real).ok() } else { None }
    }

    pub fn read(&self, real: &str) -> Result<File, String> {
        let path = self.files.original(real).filter(|_| self.is_users());
        let name = path.as_ref().map_or_else(|| real.to_owned(), |path| self.name_of(path));
        let blob = self.files.read(real).map_err(|cause| format!("cannot read {name}: {cause}"))?;
        Ok(File { name: name.into(), path, blob })
    }

    /// All files below a real folder, sorted. Those that git ignores are in no commit, so they are left out unless asked for.
    pub fn list(&self, folder: &str, with_ignored: bool) -> Result<Listing, String> {
        let mut listing = Listing::default();
        // Each folder with its path as it was reached, and the folders of the links that led to it.
        let mut folders = vec![(folder.to_owned(), String::new(), Vec::new())];
        let mut links_left = MAX_LINKED_FOLDERS;
        while let Some((folder, reached_as, way)) = folders.pop() {
            for (file, is_link) in self.files.list(&folder, with_ignored)? {
                let below = path::child(&reached_as, path::below(&file, &folder).unwrap_or_default());
                let resolved = match is_link {
                    true => self.resolve(path::parent(&file), path::file_name(&file)),
                    false if self.hides(&file) => Resolved::Hidden(file.clone()),
                    false => Resolved::File(file.clone()),
                };
                match resolved {
                    Resolved::File(real) => listing.files.push((below, real)),
                    Resolved::Hidden(real) => listing.hidden.push(real),
                    Resolved::Missing => listing.dangling.push(file),
                    Resolved::Outside => listing.outside.push(file),
                    Resolved::Folder(real) => {
                        let way = [&way[..], &[file]].concat();
                        if !way.iter().any(|link| path::is_within(link, &real)) {
                            links_left = links_left.checked_sub(1).ok_or("too many links lead to folders")?;
                            folders.push((real, below, way));
                        }
                    }
                }
            }
        }
        listing.files.sort_unstable();
        Ok(listing)
    }

    fn hides(&self, real: &str) -> bool {
        self.is_hidden.as_ref().is_some_and(|is_hidden| is_hidden(real))
    }
}
