//! The texts that a flag names, such as definitions and state. The user chose them, so links may lead anywhere.

use std::{
    collections::HashSet,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use globset::GlobSet;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::{naming::shown, path::is_manifest_name};
use crate::engine::Source;

pub const STANDARD_INPUT: &str = "-";
pub const STANDARD_INPUT_NAME: &str = "<stdin>";
pub const SETTINGS_NAME: &str = ".kubeverdict.yaml";

pub struct NamedText {
    pub name: String,
    pub text: String,
}

impl NamedText {
    pub fn read(path: &Path) -> Result<Self, String> {
        let (name, bytes) = read_bytes(path)?;
        Ok(Self { name, text: encoding_rs::UTF_8.decode(&bytes).0.into_owned() })
    }

    pub fn source(&self) -> Source<'_> {
        Source { name: &self.name, text: &self.text }
    }
}

/// With the file's name for reports.
pub fn read_bytes(path: &Path) -> Result<(String, Vec<u8>), String> {
    let (name, bytes) = if path == Path::new(STANDARD_INPUT) {
        let mut bytes = Vec::new();
        (STANDARD_INPUT_NAME.to_owned(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (shown(path), fs::read(path))
    };
    bytes.map(|bytes| (name.clone(), bytes)).map_err(|cause| format!("cannot read {name}: {cause}"))
}

/// Reads named files, and the YAML and JSON files under named folders in the order of their names, each once.
pub fn read_all(roots: &[PathBuf], excluded: &GlobSet) -> Result<Vec<NamedText>, String> {
    let (mut paths, mut seen) = (Vec::new(), HashSet::new());
    for root in roots {
        if !root.is_dir() {
            paths.push(root.clone());
            continue;
        }
        let is_wanted = |entry: &DirEntry| {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
            let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            let spellings = [path, path.strip_prefix(root).unwrap_or(path), Path::new(&*name), &real];
            let is_of_use = match entry.file_type().is_dir() {
                // A mounted ConfigMap holds each file a second time, in folders such as `..data`.
                true => entry.depth() == 0 || (name != ".git" && !name.starts_with("..")),
                false => entry.file_type().is_file() && is_manifest_name(&name) && name != SETTINGS_NAME,
            };
            is_of_use && !spellings.iter().any(|path| excluded.is_match(path)) && seen.insert(real)
        };
        for entry in WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => paths.push(entry.into_path()),
                Err(error) if !is_harmless(&error) => return Err(format!("cannot read {}: {error}", root.display())),
                _ => {}
            }
        }
    }
    paths.par_iter().map(|path| NamedText::read(path)).collect()
}

/// A circle of links, or a dangling one that names no manifest.
fn is_harmless(error: &walkdir::Error) -> bool {
    let is_missing = error.io_error().is_some_and(|cause| cause.kind() == io::ErrorKind::NotFound);
    error.loop_ancestor().is_some()
        || (is_missing && !error.path().is_some_and(|path| is_manifest_name(&path.to_string_lossy())))
}
