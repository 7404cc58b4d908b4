//! The repositories that the named paths lie in, and the texts that lie in none.

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::repository::{
    base::BaseChoice,
    delivery::Repository,
    files::{
        Blob, Commit, File, FileTree, Git, Naming, WorkTree,
        named::{STANDARD_INPUT, read_bytes},
        path, shown,
    },
    request::Request,
};

#[derive(Default)]
pub struct Inputs {
    pub repositories: Vec<Repository>,
    pub piped: Vec<File>,
}

/// The same paths on both sides of a change.
#[derive(Default)]
pub struct Sources {
    pub head: Inputs,
    /// `None` if nothing differs.
    pub base: Option<Inputs>,
    /// What the summary says of each git repository's base.
    pub descriptions: Vec<String>,
    /// Every input is in a repository that has a base.
    pub has_base: bool,
}

/// Each path as a real one, and as it was typed.
type NamedPaths = Vec<(PathBuf, PathBuf)>;

impl Inputs {
    /// Without a base.
    pub fn open(request: &Request, paths: &[PathBuf]) -> Result<Self, String> {
        Sources::open(request, paths, &BaseChoice::None).map(|sources| sources.head)
    }
}

impl Sources {
    pub fn open(request: &Request, paths: &[PathBuf], choice: &BaseChoice) -> Result<Self, String> {
        let here = env::current_dir().and_then(fs::canonicalize).ok();
        let (mut sources, mut roots) = (Self::default(), Vec::<(PathBuf, NamedPaths)>::new());
        for typed in paths {
            let Some(real) = real_path(typed) else {
                let (name, bytes) = read_bytes(typed)?;
                sources.head.piped.push(File { name: name.into(), path: None, blob: Blob::new(bytes) });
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
        sources.has_base = sources.head.piped.is_empty();
        roots.into_iter().try_for_each(|(root, named)| sources.add(request, &WorkTree::new(root), named, choice))?;
        sources.base.take_if(|base| base.repositories.iter().all(|it| it.changed.is_empty()));
        Ok(sources)
    }

    fn add(
        &mut self,
        request: &Request,
        work_tree: &Arc<WorkTree>,
        named: NamedPaths,
        choice: &BaseChoice,
    ) -> Result<(), String> {
        let base = choice.resolve(work_tree.git.as_ref())?.zip(work_tree.git.as_ref());
        let commit = base.as_ref().map(|(base, git)| Commit::open(work_tree, git, &base.commit));
        let commit = commit.transpose().map_err(|why| format!("cannot read the base: {why}"))?;
        let changed = commit.as_ref().map(Commit::changed).unwrap_or_default();
        self.has_base &= base.is_some();
        self.descriptions.extend(match (base, choice) {
            (Some((base, _)), _) if changed.is_empty() => {
                Some(format!("{}, from which nothing differs", base.description))
            }
            (Some((base, _)), _) => Some(base.description),
            (None, BaseChoice::Automatic)
                if work_tree.git.as_ref().is_some_and(|git| git.commit_of("HEAD").is_some()) =>
            {
                Some("none, as no remote branch is known; --base names one".to_owned())
            }
            (None, _) => None,
        });

        // A file that the change deletes can be named too.
        let own = |(real, typed): (PathBuf, PathBuf)| {
            let path = work_tree.path_of(&real).unwrap_or_default();
            match work_tree.root.join(&path).symlink_metadata() {
                Err(cause) if !changed.iter().any(|it| path::is_within(it, &path)) => {
                    Err(format!("cannot read {}: {cause}", shown(&typed)))
                }
                _ => Ok((path, typed)),
            }
        };
        let named: Vec<_> = named.into_iter().map(own).collect::<Result<_, _>>()?;
        let paths: Vec<_> = named.iter().map(|(path, _)| path.clone()).collect();
        let tree = FileTree::new(work_tree.clone(), Some(Arc::new(Naming::new(work_tree, named))));
        let open = |tree| {
            Repository::open(work_tree, tree, paths.clone(), &request.excluded, request.renders, changed.clone())
        };
        // A base that cannot be read must not block the change that mends it.
        if let Some(Ok(base)) = commit.map(|commit| open(tree.with_files(Arc::new(commit)))) {
            self.base.get_or_insert_default().repositories.push(base);
        }
        self.head.repositories.push(open(tree)?);
        Ok(())
    }
}

/// Of a file or a folder, or of a name that nothing has. `None` for a pipe, and for a link that leads nowhere.
fn real_path(typed: &Path) -> Option<PathBuf> {
    if typed == Path::new(STANDARD_INPUT) {
        return None;
    }
    let typed = Path::new(".").join(typed);
    let there = typed.ancestors().find(|part| part.symlink_metadata().is_ok())?;
    let real = fs::canonicalize(there).ok().filter(|real| real.is_file() || real.is_dir())?;
    Some(real.components().chain(typed.strip_prefix(there).ok()?.components()).collect())
}
