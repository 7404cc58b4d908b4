//! One repository on one side of a change, and the part of it that the user has named.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use globset::GlobSet;
use rayon::prelude::*;

use crate::engine::{Source, snapshot};
use crate::repository::{
    files::{Commit, File, FileTree, Resolved, WorkTree, named::SETTINGS_NAME, path},
    render::kustomization::Kustomization,
};

pub struct Repository {
    pub tree: FileTree,
    pub work_tree: Arc<WorkTree>,
    /// The real paths that were named.
    pub named: Vec<String>,
    /// The real paths of the manifests and kustomizations there, and of those that git knows elsewhere.
    pub paths: BTreeSet<String>,
    /// Those of them that were reached through a named path.
    reached: BTreeSet<String>,
    /// The links among them that leave the repository, and may lead to manifests.
    pub outside_links: Vec<String>,
    /// The files that differ between the base and the change.
    pub changed: BTreeSet<String>,
    excluded: GlobSet,
    remotes: OnceLock<Vec<String>>,
    commits: Mutex<HashMap<String, Option<FileTree>>>,
}

impl Repository {
    /// With `looks_beyond`, the files outside the named paths are known too, as they may deploy those inside.
    pub fn open(
        work_tree: &Arc<WorkTree>,
        tree: FileTree,
        named: Vec<String>,
        excluded: &GlobSet,
        looks_beyond: bool,
        changed: BTreeSet<String>,
    ) -> Result<Self, String> {
        let (paths, reached, outside_links, remotes, commits) = Default::default();
        let (work_tree, excluded) = (work_tree.clone(), excluded.clone());
        let mut repository =
            Self { tree, work_tree, named, paths, reached, outside_links, changed, excluded, remotes, commits };
        for named in repository.named.clone() {
            repository.add_named(&named)?;
        }
        let Self { tree, named, reached, changed, .. } = &repository;
        let is_whole = named.iter().any(String::is_empty);
        let tracked = if looks_beyond && !is_whole { tree.tracked() } else { Vec::new() };
        // Without git, only the folders above tell what a file is a part of.
        let above = named.iter().flat_map(|named| path::ancestors(named)).collect::<BTreeSet<_>>().into_iter();
        let above = above.flat_map(|folder| BUILD_FILES.map(|name| path::child(folder, name)));
        let beyond =
            tracked.into_iter().chain(changed.iter().cloned()).filter(|path| may_hold_manifests(path)).chain(above);
        let real = |path: String| if let Resolved::File(real) = tree.resolve("", &path) { Some(real) } else { None };
        repository.paths = beyond.filter_map(real).chain(reached.iter().cloned()).collect();
        // A snapshot is made to be committed, and nothing deploys it.
        let is_snapshot = |path: &&String| {
            let header = |file: File| snapshot::header(&Source { name: "", text: file.blob.text() });
            !repository.is_named(path) && repository.tree.read(path).is_ok_and(|file| !matches!(header(file), Ok(None)))
        };
        for path in repository.paths.par_iter().filter(is_snapshot).cloned().collect::<Vec<_>>() {
            repository.paths.remove(&path);
            repository.reached.remove(&path);
        }
        Ok(repository)
    }

    fn add_named(&mut self, named: &str) -> Result<(), String> {
        match self.tree.resolve("", named) {
            Resolved::File(real) => _ = self.reached.insert(real),
            Resolved::Folder(real) => {
                let listing = self.tree.list(&real, false)?;
                let is_wanted = |link: &&String| path::is_manifest_name(link) && !self.is_excluded(link);
                if let Some(link) = listing.dangling.iter().find(is_wanted) {
                    return Err(format!("cannot read {}: the link leads nowhere", self.tree.name_of(link)));
                }
                let may_lead_to_manifests =
                    |link: &String| path::is_manifest_name(link) || self.work_tree.root.join(link).is_dir();
                self.outside_links
                    .extend(listing.outside.into_iter().filter(may_lead_to_manifests).collect::<Vec<_>>());
                let files = listing.files.into_iter().filter(|(below, _)| may_hold_manifests(below));
                self.reached.extend(files.map(|(_, real)| real));
            }
            // The base may lack it.
            _ => {}
        }
        Ok(())
    }

    pub fn is_named(&self, path: &str) -> bool {
        self.named.iter().any(|named| named == path)
    }

    pub fn is_in_scope(&self, path: &str) -> bool {
        self.reached.contains(path) || self.named.iter().any(|named| path::is_within(path, named))
    }

    /// What is named is never excluded, nor is anything for a folder above that.
    pub fn is_excluded(&self, file: &str) -> bool {
        if self.excluded.is_empty() {
            return false;
        }
        let named = self.named.iter().filter(|named| path::is_within(file, named)).max_by_key(|named| named.len());
        let named = named.map_or("", String::as_str);
        std::iter::once(file).chain(path::ancestors(file)).take_while(|path| *path != named).any(|path| {
            let (name, below) = (self.tree.name_of(path), path::below(path, named).unwrap_or(path));
            let real: PathBuf = self.work_tree.root.join(path);
            [Path::new(&name), Path::new(below), Path::new(path::file_name(path)), &real]
                .iter()
                .any(|it| self.excluded.is_match(it))
        })
    }

    /// Whether a file was named, or is below a named folder, and is not excluded.
    pub fn is_wanted(&self, path: &str) -> bool {
        self.is_in_scope(path) && !self.is_excluded(path)
    }

    /// The same, or else a part of the change, which the named files are judged with.
    pub fn is_relevant(&self, path: &str) -> bool {
        (self.is_in_scope(path) || self.changed.contains(path)) && !self.is_excluded(path)
    }

    /// How many files that may hold manifests the named paths have.
    pub fn count_files(&self) -> usize {
        self.reached.len()
    }

    /// How many of them are excluded.
    pub fn count_excluded(&self) -> usize {
        self.reached.iter().filter(|path| self.is_excluded(path)).count()
    }

    pub fn remotes(&self) -> &[String] {
        let urls = || self.work_tree.git.iter().flat_map(|git| git.remotes()).map(|(_, url)| url).collect();
        self.remotes.get_or_init(urls)
    }

    /// The files of a tag or a commit, if this clone has it.
    pub fn at_revision(&self, revision: &str) -> Option<FileTree> {
        let open = || {
            let git = self.work_tree.git.as_ref()?;
            Some(FileTree::new(Arc::new(Commit::open(&self.work_tree, git, &git.commit_of(revision)?).ok()?), None))
        };
        self.commits
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(revision.to_owned())
            .or_insert_with(open)
            .clone()
    }
}

const BUILD_FILES: [&str; 4] = ["kustomization.yaml", "kustomization.yml", "Kustomization", "Chart.yaml"];

fn may_hold_manifests(path: &str) -> bool {
    let name = path::file_name(path);
    (path::is_manifest_name(path) && name != SETTINGS_NAME)
        || Kustomization::is_file_name(path)
        || name == "helmfile.yaml.gotmpl"
}
