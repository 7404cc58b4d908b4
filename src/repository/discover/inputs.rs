//! The repositories that the named paths lie in, and the texts that lie in none.

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use globset::GlobSet;

use crate::repository::{
    base::BaseChoice,
    delivery::Repository,
    files::{
        Blob, Commit, File, FileTree, Git, Naming, WorkTree,
        named::{STANDARD_INPUT, read_bytes},
        shown,
    },
};

#[derive(Default)]
pub struct Inputs {
    pub repositories: Vec<Repository>,
    pub piped: Vec<File>,
}

impl Inputs {
    /// With `looks_beyond`, what deploys the named paths is found too.
    pub fn open(paths: &[PathBuf], excluded: &GlobSet, looks_beyond: bool) -> Result<Self, String> {
        let here = env::current_dir().and_then(fs::canonicalize).ok();
        let (mut inputs, mut roots) = (Self::default(), Vec::<(PathBuf, Vec<_>)>::new());
        for typed in paths {
            let real = fs::canonicalize(typed)
                .ok()
                .filter(|real| typed != Path::new(STANDARD_INPUT) && (real.is_file() || real.is_dir()));
            let Some(real) = real else {
                let (name, bytes) = read_bytes(typed)?;
                inputs.piped.push(File { name: name.into(), path: None, blob: Blob::new(bytes) });
                continue;
            };
            let own_folder = if real.is_dir() { &real } else { real.parent().unwrap_or(&real) };
            let working_folder = here.as_deref().filter(|here| real.starts_with(here) && here.parent().is_some());
            let root = Git::root_above(&real).or(working_folder).unwrap_or(own_folder).to_owned();
            match roots.iter_mut().find(|(known, _)| *known == root) {
                Some((_, named)) => named.push((real, typed.clone())),
                None => roots.push((root, vec![(real, typed.clone())])),
            }
        }
        for (root, named) in roots {
            let work_tree = WorkTree::new(root);
            let own = |(real, typed): (PathBuf, PathBuf)| {
                let path = work_tree.path_of(&real).filter(|path| work_tree.root.join(path).exists());
                path.map(|path| (path, typed.clone()))
                    .ok_or_else(|| format!("cannot read {}: its name is not UTF-8", shown(&typed)))
            };
            let named: Vec<_> = named.into_iter().map(own).collect::<Result<_, _>>()?;
            let paths = named.iter().map(|(path, _)| path.clone()).collect();
            let tree = FileTree::new(work_tree.clone(), Some(Arc::new(Naming::new(&work_tree, named))));
            inputs.repositories.push(Repository::open(&work_tree, tree, paths, excluded, looks_beyond)?);
        }
        Ok(inputs)
    }

    /// The same paths before the change, unless nothing has changed, and the description of each base.
    pub fn at_base(
        &self,
        choice: &BaseChoice,
        excluded: &GlobSet,
        looks_beyond: bool,
    ) -> Result<(Option<Self>, Vec<String>), String> {
        let (mut inputs, mut descriptions, mut has_changed) = (Self::default(), Vec::new(), false);
        for Repository { work_tree, tree, named, .. } in &self.repositories {
            let Some((base, git)) = choice.resolve(work_tree.git.as_ref())?.zip(work_tree.git.as_ref()) else {
                continue;
            };
            let commit =
                Commit::open(work_tree, git, &base.commit).map_err(|why| format!("cannot read the base: {why}"))?;
            let is_same = commit.is_like_work_tree();
            has_changed |= !is_same;
            descriptions.push(format!(
                "{}{}",
                base.description,
                if is_same { ", from which nothing differs" } else { "" }
            ));
            // A base that cannot be read must not block the change that mends it.
            inputs.repositories.extend(
                Repository::open(work_tree, tree.with_files(Arc::new(commit)), named.clone(), excluded, looks_beyond)
                    .ok(),
            );
        }
        Ok((has_changed.then_some(inputs), descriptions))
    }
}
