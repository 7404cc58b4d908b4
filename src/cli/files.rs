//! From the paths that a user names to their texts.

use std::{
    collections::{HashSet, VecDeque},
    fmt::Display,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use globset::GlobSet;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::{Source, engine::snapshot};

pub const STANDARD_INPUT: &str = "-";
pub const STANDARD_INPUT_NAME: &str = "<stdin>";
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

#[derive(Clone)]
pub struct File {
    /// The path as the user would type it.
    pub name: String,
    /// The path without links; empty for standard input.
    pub real: PathBuf,
    /// Which of the named paths led here.
    pub root: usize,
    /// The path below that folder, or the file's own name.
    pub relative: PathBuf,
    /// It was found in a folder, so it may be no manifest at all.
    pub is_discovered: bool,
    pub text: String,
    /// Some bytes were no text, and stand as U+FFFD.
    pub is_garbled: bool,
    /// A kustomization that is not rendered may change its objects.
    pub is_base: bool,
    pub role: Role,
}

#[derive(Clone)]
pub enum Role {
    /// Its text is judged.
    Plain,
    /// It is known to be a part of something else, such as a patch.
    NoManifest,
    /// It is a kustomization or a chart, and its text is what that builds.
    Rendered,
    /// It is one that does not build, for this reason.
    NotRendered(String),
}

impl File {
    pub fn is_judged(&self) -> bool {
        matches!(self.role, Role::Plain | Role::Rendered)
    }

    pub fn source(&self) -> Source<'_> {
        Source { name: &self.name, text: &self.text }
    }
}

/// Reads named files, and the YAML and JSON files under named folders in the order of their names, each once.
pub fn read(roots: &[PathBuf], excluded: &GlobSet) -> Result<Vec<File>, String> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for (index, root) in roots.iter().enumerate() {
        found.extend(find(root, excluded, &mut seen)?.into_iter().map(|found| (index, found)));
    }
    let files: Vec<_> = found.par_iter().map(|(index, found)| read_file(found, *index, &roots[*index])).collect();
    files.into_iter().collect()
}

/// As [`read`], without the snapshots that a folder holds beside its manifests.
pub fn manifests(roots: &[PathBuf], excluded: &GlobSet) -> Result<Vec<File>, String> {
    let mut files = read(roots, excluded)?;
    files.retain(|file| !file.is_discovered || matches!(snapshot::header(&file.source()), Ok(None)));
    Ok(files)
}

struct Found {
    path: PathBuf,
    real: PathBuf,
}

/// `seen` has the real path of each file and folder that was met. Links wait, so a file goes by its own name if it can.
fn find(root: &Path, excluded: &GlobSet, seen: &mut HashSet<PathBuf>) -> Result<Vec<Found>, String> {
    if root == Path::new(STANDARD_INPUT) {
        return Ok(Vec::from_iter(
            seen.insert(root.to_owned()).then(|| Found { path: root.to_owned(), real: PathBuf::new() }),
        ));
    }
    let is_wanted = |path: &Path| {
        let name = path.file_name().unwrap_or(path.as_os_str());
        // A mounted ConfigMap holds each file a second time under `..data`, and `.#` starts an editor's lock.
        let is_internal = path != root
            && (name == ".git"
                || name == ".kubeverdict.yaml"
                || matches!(name.as_encoded_bytes(), [b'.', b'.' | b'#', ..]));
        let spellings = || [path, path.strip_prefix(root).unwrap_or(path), Path::new(name)];
        let is_excluded = || {
            spellings().iter().any(|path| excluded.is_match(path))
                || fs::canonicalize(path).is_ok_and(|real| excluded.is_match(real))
        };
        !is_internal && (excluded.is_empty() || !is_excluded())
    };
    let (mut paths, mut starts) = (Vec::new(), VecDeque::from([root.to_owned()]));
    while let Some(start) = starts.pop_front() {
        let unreadable = |path: &Path, cause: &dyn Display| format!("cannot read {}: {cause}", path.display());
        let file_type = match fs::metadata(&start) {
            _ if !is_wanted(&start) => continue,
            Ok(metadata) => metadata.file_type(),
            Err(_) if start != root && !is_manifest_name(&start) => continue,
            Err(cause) => return Err(unreadable(&start, &cause)),
        };
        // A pipe has no real path.
        let real = fs::canonicalize(&start).unwrap_or_else(|_| start.clone());
        if !file_type.is_dir() {
            if (start == root || file_type.is_file() && is_manifest_name(&start)) && seen.insert(real.clone()) {
                paths.push(Found { path: start, real });
            }
            continue;
        }
        let real_of = |path: &Path| real.join(path.strip_prefix(&start).unwrap_or(path));
        let is_new = |entry: &DirEntry| {
            let (path, is_link) = (entry.path(), entry.depth() > 0 && entry.path_is_symlink());
            let may_count = entry.depth() == 0 || entry.file_type().is_dir() || is_manifest_name(path);
            is_wanted(path) && (is_link || may_count && seen.insert(real_of(path)))
        };
        for entry in WalkDir::new(&start).sort_by_file_name().into_iter().filter_entry(is_new) {
            let entry = entry.map_err(|error| {
                unreadable(error.path().unwrap_or(root), error.io_error().map_or(&error as &dyn Display, |cause| cause))
            })?;
            if entry.depth() > 0 && entry.path_is_symlink() {
                starts.push_back(entry.into_path());
            } else if entry.file_type().is_file() {
                paths.push(Found { real: real_of(entry.path()), path: entry.into_path() });
            }
        }
    }
    paths.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    Ok(paths)
}

pub fn is_manifest_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

fn read_file(Found { path, real }: &Found, index: usize, root: &Path) -> Result<File, String> {
    let (name, bytes) = if path == Path::new(STANDARD_INPUT) {
        let mut bytes = Vec::new();
        (STANDARD_INPUT_NAME.to_owned(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned(), fs::read(path))
    };
    let bytes = bytes.map_err(|cause| format!("cannot read {name}: {cause}"))?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    let is_discovered = path.as_os_str() != root.as_os_str();
    let relative = if is_discovered { path.strip_prefix(root).ok() } else { path.file_name().map(Path::new) };
    let relative = relative.unwrap_or(path).to_owned();
    Ok(File {
        name,
        real: real.clone(),
        root: index,
        relative,
        is_discovered,
        text: text.into_owned(),
        is_garbled,
        is_base: false,
        role: Role::Plain,
    })
}
