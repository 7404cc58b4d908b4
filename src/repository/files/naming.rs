//! What reports call the files of a repository: the paths that the user would type.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use super::{path, work_tree::WorkTree};

pub struct Naming {
    /// Each named path in the repository, and as it was typed.
    named: Vec<(String, PathBuf)>,
    root: PathBuf,
    /// The working folder, if it is in the repository.
    here: Option<String>,
}

impl Naming {
    pub fn new(work_tree: &WorkTree, named: Vec<(String, PathBuf)>) -> Self {
        let here = env::current_dir().and_then(fs::canonicalize).ok().and_then(|here| work_tree.path_of(&here));
        Self { named, root: work_tree.root.clone(), here }
    }

    pub fn name_of(&self, path: &str) -> String {
        let below = self.named.iter().find_map(|(named, typed)| Some((typed, path::below(path, named)?)));
        let name = match (below, &self.here) {
            (Some((typed, "")), _) => typed.clone(),
            (Some((typed, rest)), _) => typed.join(rest),
            (None, Some(here)) => path::relative(here, path).into(),
            (None, None) => self.root.join(path),
        };
        shown(&name)
    }
}

/// Without a leading `./`.
pub fn shown(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned()
}
