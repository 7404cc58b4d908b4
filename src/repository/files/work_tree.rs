//! The files of a folder as they are now.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{MAIN_SEPARATOR, Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use ignore::WalkBuilder;

use super::{
    blob::Blob,
    git::Git,
    path,
    provider::{FileKind, Files},
};

pub struct WorkTree {
    /// A real path.
    pub root: PathBuf,
    pub git: Option<Git>,
    tracked: OnceLock<Vec<String>>,
    blobs: Mutex<HashMap<String, Arc<Blob>>>,
}

impl WorkTree {
    pub fn new(root: PathBuf) -> Arc<Self> {
        Arc::new(Self { git: Git::at(&root), root, tracked: OnceLock::new(), blobs: Mutex::default() })
    }

    /// The path in this tree of a real path.
    pub fn path_of(&self, real: &Path) -> Option<String> {
        Some(real.strip_prefix(&self.root).ok()?.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
    }

    fn tracked_paths(&self) -> &[String] {
        self.tracked
            .get_or_init(|| self.git.iter().flat_map(|git| git.ask_list(&["ls-files", "-z"])).flatten().collect())
    }
}

impl Files for WorkTree {
    fn kind(&self, path: &str) -> Option<FileKind> {
        let file = self.root.join(path);
        // It holds credentials, and no tool deploys it.
        let is_of_git = path.split('/').any(|step| step.eq_ignore_ascii_case(".git"));
        match fs::symlink_metadata(&file).ok().filter(|_| !is_of_git)?.file_type() {
            kind if kind.is_dir() => Some(FileKind::Folder),
            kind if kind.is_symlink() => {
                let target = fs::read_link(file).ok()?;
                let inside = self.path_of(&target).map(|to| path::relative(path::parent(path), &to));
                Some(FileKind::Link(inside.unwrap_or_else(|| target.to_string_lossy().into_owned())))
            }
            kind => kind.is_file().then_some(FileKind::File),
        }
    }

    fn list(&self, folder: &str, with_ignored: bool) -> Result<Vec<(String, bool)>, String> {
        let mut walk = WalkBuilder::new(self.root.join(folder));
        walk.standard_filters(!with_ignored).hidden(false).ignore(false).filter_entry(|it| it.file_name() != ".git");
        let mut found = BTreeMap::new();
        for entry in walk.build() {
            let entry = entry.map_err(|error| format!("cannot read {error}"))?;
            if entry.file_type().is_some_and(|kind| kind.is_file() || kind.is_symlink()) {
                found.extend(self.path_of(entry.path()).map(|path| (path, entry.path_is_symlink())));
            }
        }
        // A file that was added to git is deployed, whatever .gitignore says.
        let tracked = self.tracked_paths();
        let from_folder = tracked[tracked.partition_point(|path| path.as_str() < folder)..].iter();
        for path in from_folder.take_while(|path| path.starts_with(folder)).filter(|it| path::is_within(it, folder)) {
            if !found.contains_key(path)
                && path::ancestors(path).all(|above| matches!(self.kind(above), Some(FileKind::Folder)))
                && let Some(kind @ (FileKind::File | FileKind::Link(_))) = self.kind(path)
            {
                found.insert(path.clone(), matches!(kind, FileKind::Link(_)));
            }
        }
        Ok(found.into_iter().collect())
    }

    fn tracked(&self) -> Vec<String> {
        self.tracked_paths().to_vec()
    }

    fn read(&self, path: &str) -> Result<Arc<Blob>, String> {
        let blobs = || self.blobs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(blob) = blobs().get(path) {
            return Ok(blob.clone());
        }
        let blob = Blob::new(fs::read(self.root.join(path)).map_err(|cause| cause.to_string())?);
        Ok(blobs().entry(path.to_owned()).or_insert(blob).clone())
    }
}
