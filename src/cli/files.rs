//! From the paths that a user names to their texts.

use std::{
    collections::HashSet,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use globset::GlobSet;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::Source;

pub const STANDARD_INPUT: &str = "-";
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

pub struct File {
    /// The path as the user would type it.
    pub name: String,
    /// Which of the named paths led here.
    pub root: usize,
    /// The path below that folder, or the file's own name.
    pub relative: PathBuf,
    /// It was found in a folder, so it may be no manifest at all.
    pub is_discovered: bool,
    pub text: String,
    /// Some bytes were no text, and stand as U+FFFD.
    pub is_garbled: bool,
}

impl File {
    pub fn source(&self) -> Source<'_> {
        Source { name: &self.name, text: &self.text }
    }
}

/// Reads named files, and the YAML and JSON files under named folders in the order of their names, each once.
pub fn read(roots: &[PathBuf], excluded: &GlobSet) -> Result<Vec<File>, String> {
    let mut found = Vec::new();
    for (index, root) in roots.iter().enumerate() {
        found.extend(find(root, excluded)?.into_iter().map(|path| (index, path)));
    }
    if roots.len() > 1 {
        let mut seen = HashSet::new();
        found.retain(|(_, path)| seen.insert(std::path::absolute(path).unwrap_or_else(|_| path.clone())));
    }
    let files: Vec<_> = found.par_iter().map(|(index, path)| read_file(path, *index, &roots[*index])).collect();
    files.into_iter().collect()
}

fn find(root: &Path, excluded: &GlobSet) -> Result<Vec<PathBuf>, String> {
    if root == Path::new(STANDARD_INPUT) {
        return Ok(vec![root.to_owned()]);
    }
    let is_wanted = |path: &Path, depth: usize| {
        let name = path.file_name().unwrap_or(path.as_os_str());
        // A mounted ConfigMap holds each file a second time under `..data`, and `.#` starts an editor's lock.
        let is_internal = depth > 0 && (name == ".git" || matches!(name.as_encoded_bytes(), [b'.', b'.' | b'#', ..]));
        let spellings = || [path, path.strip_prefix(root).unwrap_or(path), Path::new(name)];
        !is_internal && (excluded.is_empty() || !spellings().iter().any(|path| excluded.is_match(path)))
    };
    let mut paths = Vec::new();
    for entry in
        WalkDir::new(root).follow_links(true).into_iter().filter_entry(|entry| is_wanted(entry.path(), entry.depth()))
    {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.depth() == 0 || entry.file_type().is_file() && is_manifest_name(entry.path()) => {
                paths.push(entry.into_path());
            }
            Ok(_) => {}
            Err(error) => match (error.io_error(), error.path().unwrap_or(root)) {
                (None, _) => {} // A link back to a folder above, whose files are read anyway.
                (_, link) if link != root && link.is_symlink() && !is_manifest_name(link) => {}
                (_, path) if !is_wanted(path, error.depth()) => {}
                (Some(cause), path) => return Err(format!("cannot read {}: {cause}", path.display())),
            },
        }
    }
    paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(paths)
}

fn is_manifest_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

fn read_file(path: &Path, index: usize, root: &Path) -> Result<File, String> {
    let (name, bytes) = if path == Path::new(STANDARD_INPUT) {
        let mut bytes = Vec::new();
        ("<stdin>".to_owned(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned(), fs::read(path))
    };
    let bytes = bytes.map_err(|cause| format!("cannot read {name}: {cause}"))?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    let is_discovered = path.as_os_str() != root.as_os_str();
    let relative = if is_discovered { path.strip_prefix(root).ok() } else { path.file_name().map(Path::new) };
    let relative = relative.unwrap_or(path).to_owned();
    Ok(File { name, root: index, relative, is_discovered, text: text.into_owned(), is_garbled })
}
