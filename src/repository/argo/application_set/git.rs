//! The `git` generator: a set of parameters for each matching directory, or for each object in the matching files.

use std::collections::BTreeSet;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde_json::Value;

use super::{
    error::{STEP_BYTES, SetError, check_count, refused, unsupported},
    names::normalize,
    templates::Templating,
    value::{GoValue, Parameters, charge_entries, flatten, items_of, parameters_of, text_of},
};
use crate::repository::{files::path, yaml};

/// The repositories that git generators name. An `Err` says why one cannot be read here.
pub trait GitRepositories {
    /// Every file's path, sorted.
    fn paths(&self, url: &str, revision: &str) -> Result<Vec<String>, String>;
    fn read(&self, url: &str, revision: &str, path: &str) -> Result<String, String>;
    /// Is told of the files in the directories that a generator excludes.
    fn leave_out(&self, url: &str, revision: &str, paths: &[&str]);
}

pub fn generate(
    generator: &Value,
    repositories: &dyn GitRepositories,
    templating: &mut Templating,
) -> Result<Vec<Parameters>, SetError> {
    let (url, revision) = (text_of(&generator["repoURL"]), text_of(&generator["revision"]));
    let (directories, files) = (items_of(&generator["directories"]), items_of(&generator["files"]));
    if directories.is_empty() && files.is_empty() {
        return refused("a git generator needs directories or files");
    }
    let paths = repositories.paths(url, revision).map_err(SetError::Unsupported)?;
    templating.work.charge(paths.len() * STEP_BYTES)?;
    let mut generated = Vec::new();
    let mut add = |mut parameters: Parameters, directory: &str, file: Option<&str>, templating: &mut Templating| {
        add_path(&mut parameters, text_of(&generator["pathParamPrefix"]), directory, file, templating.is_go);
        charge_entries(&parameters, &mut templating.work, 0)?;
        generated.push(templating.add_values(generator, parameters)?);
        check_count(generated.len())
    };
    if directories.is_empty() {
        for path in matching(paths.iter().map(String::as_str), files, file_globs)?.0 {
            let text = repositories.read(url, revision, path).map_err(SetError::Unsupported)?;
            let (directory, file) = path.rsplit_once('/').unwrap_or((".", path));
            for parameters in file_parameters(&text, templating).map_err(|error| error.at(path))? {
                add(parameters, directory, Some(file), templating)?;
            }
        }
    } else {
        let (kept, excluded) = matching(visible_directories(&paths), directories, directory_globs)?;
        let is_excluded = |path: &&str| path::ancestors(path).any(|above| excluded.contains(&above));
        repositories.leave_out(url, revision, &Vec::from_iter(paths.iter().map(String::as_str).filter(is_excluded)));
        for directory in kept {
            add(Parameters::new(), directory, None, templating)?;
        }
    }
    Ok(generated)
}

/// In the order of a walk, and without those that are hidden or inside a hidden one.
fn visible_directories(paths: &[String]) -> Vec<&str> {
    let ancestors = paths.iter().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
    let mut directories: Vec<_> = ancestors.collect::<BTreeSet<_>>().into_iter().collect();
    directories.retain(|directory| !directory.starts_with('.') && !directory.contains("/."));
    directories.sort_by(|one, other| one.split('/').cmp(other.split('/')));
    directories
}

/// The matching paths that are kept, and those that are excluded. An exclusion wins wherever it stands in the list.
fn matching<'p>(
    paths: impl IntoIterator<Item = &'p str>,
    patterns: &[Value],
    add_globs: fn(&mut GlobSetBuilder, &str),
) -> Result<(Vec<&'p str>, Vec<&'p str>), SetError> {
    let globs = |is_exclusion: bool| -> Result<GlobSet, SetError> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns.iter().filter(|pattern| (pattern["exclude"] == true) == is_exclusion) {
            add_globs(&mut globs, text_of(&pattern["path"]));
        }
        globs.build().or_else(|_| unsupported("the path patterns are too large"))
    };
    let (included, excluded) = (globs(false)?, globs(true)?);
    Ok(paths.into_iter().filter(|path| included.is_match(path)).partition(|path| !excluded.is_match(path)))
}

fn directory_globs(globs: &mut GlobSetBuilder, pattern: &str) {
    add_glob(globs, pattern, true);
}

/// By default Argo CD asks `git ls-files`, for which `*` also matches `/`, and a directory matches all that is in it.
fn file_globs(globs: &mut GlobSetBuilder, pattern: &str) {
    let segments: Vec<_> = pattern.split('/').filter(|segment| !matches!(*segment, "" | ".")).collect();
    add_glob(globs, &segments.join("/"), false);
    if !pattern.contains(['*', '?', '[']) {
        add_glob(globs, &[&segments[..], &["*"]].concat().join("/"), false);
    }
}

/// `**` means no more than `*` here, braces are literal, and a malformed pattern matches nothing.
fn add_glob(globs: &mut GlobSetBuilder, pattern: &str, stops_at_slash: bool) {
    let mut letters: Vec<char> = pattern.replace('{', r"\{").replace('}', r"\}").chars().collect();
    letters.dedup_by(|one, other| *one == '*' && *other == '*');
    let pattern = String::from_iter(letters);
    if let Ok(glob) = GlobBuilder::new(&pattern).literal_separator(stops_at_slash).backslash_escape(true).build() {
        globs.add(glob);
    }
}

fn file_parameters(text: &str, templating: &mut Templating) -> Result<Vec<Parameters>, SetError> {
    templating.work.charge(text.len())?;
    let objects = match yaml::to_json(text) {
        Ok(Value::Array(objects)) => objects,
        Ok(object) => vec![object],
        Err(why) => return refused(format!("this is not valid YAML or JSON: {why}")),
    };
    let parameters = |object: &Value| match object {
        Value::Object(_) | Value::Null if templating.is_go => Ok(parameters_of(object)),
        Value::Object(_) | Value::Null => {
            let flat = flatten(&parameters_of(object), &mut templating.work)?;
            Ok(flat.into_iter().map(|(key, value)| (key, value.into())).collect())
        }
        _ => refused("a file of parameters must hold a map, or a list of maps"),
    };
    objects.iter().map(parameters).collect()
}

fn add_path(parameters: &mut Parameters, prefix: &str, directory: &str, file: Option<&str>, is_go: bool) {
    let mut path = Parameters::new();
    for (key, name) in [("basename", directory.rsplit('/').next()), ("filename", file)] {
        if let Some(name) = name {
            path.extend([(key.into(), name.into()), (format!("{key}Normalized"), normalize(name).into())]);
        }
    }
    if is_go {
        path.extend([("path".into(), directory.into()), ("segments".into(), GoValue::list(directory.split('/')))]);
        let path = ("path".into(), path.into());
        parameters.extend([if prefix.is_empty() { path } else { (prefix.into(), Parameters::from([path]).into()) }]);
    } else {
        let root = if prefix.is_empty() { "path".into() } else { format!("{prefix}.path") };
        parameters.extend(path.into_iter().map(|(key, value)| (format!("{root}.{key}"), value)));
        parameters
            .extend((0..).zip(directory.split('/')).map(|(at, segment)| (format!("{root}[{at}]"), segment.into())));
        parameters.insert(root, directory.into());
    }
}
