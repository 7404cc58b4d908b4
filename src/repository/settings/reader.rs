//! Typed values from the nodes of a settings file. Each fault names its line.

use std::{
    fmt::Display,
    fs,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{
    field::{DidYouMean, Position},
    manifest::{Entry, Lines, Node, Origin, Value},
};

#[derive(Default)]
pub struct Reader {
    pub name: String,
    pub text: &'static str,
    /// The way from the working folder to the file's.
    pub(super) folder: PathBuf,
    pub real_folder: PathBuf,
    /// For a file that was found rather than named, the real folder that it may not leave.
    pub(super) confines: Option<PathBuf>,
}

impl Reader {
    pub fn position(&self, node: &Node) -> Option<Position> {
        Lines::new(self.text).position(node.place)
    }

    pub fn fault(&self, node: &Node, why: impl Display) -> String {
        let Position { line, column } = self.position(node).unwrap_or(Position { line: 1, column: 1 });
        format!("{}:{line}:{column}: {why}", self.name)
    }

    /// Refuses what only the user may ask for, unless the user has named this file.
    pub fn needs_trust(&self, node: &Node, what: impl Display) -> Result<(), String> {
        let mend = "give it on the command line, or name this file with --config";
        self.confines.as_ref().map_or(Ok(()), |_| {
            Err(self.fault(node, format_args!("a repository's own settings may not {what}; {mend}")))
        })
    }

    /// The entries of a map, each written once, and each among `keys` if those are given.
    pub fn entries<'n>(
        &self,
        map: Option<&'n Node<'static>>,
        keys: Option<&[&str]>,
    ) -> Result<&'n [Entry<'static>], String> {
        let Some(map) = map.filter(|map| !map.is_null()) else { return Ok(&[]) };
        let Value::Map(entries) = &map.value else { return Err(self.fault(map, map.type_mismatch("a map"))) };
        for Entry { key, node, origin } in entries {
            if *origin == Origin::Repeated {
                return Err(self.fault(node, format_args!("{key:?} is written twice; keep one")));
            }
            if let Some(keys) = keys.filter(|keys| !keys.contains(&&**key)) {
                return Err(self.fault(node, format_args!("there is no key {key:?} here{}", DidYouMean(key, keys))));
            }
        }
        Ok(entries)
    }

    pub fn items<'n>(&self, list: Option<&'n Node<'static>>, what: &str) -> Result<&'n [Node<'static>], String> {
        match list {
            Some(Node { value: Value::List(items), .. }) => Ok(items),
            Some(other) if !other.is_null() => Err(self.fault(other, format_args!("start each {what} with '- '"))),
            _ => Ok(&[]),
        }
    }

    pub fn switch(&self, node: &Node) -> Result<bool, String> {
        if let Value::Bool(is_set) = node.value { Ok(is_set) } else { Err(self.fault(node, "write true or false")) }
    }

    pub fn scalar(&self, node: &Node) -> Result<String, String> {
        match &node.value {
            Value::String(text) => Ok(text.to_string()),
            Value::Int(number) => Ok(number.to_string()),
            Value::Bool(value) => Ok(value.to_string()),
            Value::Float(_) => Err(self.fault(node, "put this in quotes, as YAML reads 1.30 as the number 1.3")),
            other => Err(self.fault(node, format_args!("write a value here, not {}", other.describe()))),
        }
    }

    /// One value, a list of them, or a map that stands for `NAME=VALUE` pairs.
    pub fn texts(&self, node: &Node) -> Result<Vec<String>, String> {
        match &node.value {
            Value::List(items) => items.iter().map(|item| self.scalar(item)).collect(),
            Value::Map(pairs) => {
                pairs.iter().map(|pair| Ok(format!("{}={}", pair.key, self.scalar(&pair.node)?))).collect()
            }
            _ => Ok(vec![self.scalar(node)?]),
        }
    }

    pub fn paths(&self, node: &Node) -> Result<Vec<PathBuf>, String> {
        self.texts(node)?.iter().map(|written| self.path(node, Path::new(written))).collect()
    }

    /// A path from the working folder, for one that starts at the file.
    pub fn path(&self, node: &Node, written: &Path) -> Result<PathBuf, String> {
        let path = Path::new(".").join(&self.folder).join(written);
        if !self.stays_inside(&path) {
            self.needs_trust(node, format_args!("reach outside the repository, as {} does", written.display()))?;
        }
        Ok(path)
    }

    pub fn real_path(&self, node: &Node, written: &str) -> Result<PathBuf, String> {
        fs::canonicalize(self.path(node, Path::new(written))?)
            .map_err(|cause| self.fault(node, format_args!("cannot read {written}: {cause}")))
    }

    /// Whether a path, and every link below it, leads to the repository's own files. `.git` holds credentials.
    pub(super) fn stays_inside(&self, path: &Path) -> bool {
        let Some(root) = &self.confines else { return true };
        // Of a path that does not exist, the part that does counts, so that nothing tells what exists outside.
        let is_inside = |path: &Path| {
            let real = path.ancestors().find_map(|part| fs::canonicalize(part).ok()).unwrap_or_default();
            real.strip_prefix(root).is_ok_and(|below| below.iter().all(|step| !step.eq_ignore_ascii_case(".git")))
        };
        let entries =
            WalkDir::new(path).follow_links(true).into_iter().filter_entry(|entry| entry.file_name() != ".git");
        is_inside(path) && entries.flatten().filter(|entry| entry.path_is_symlink()).all(|link| is_inside(link.path()))
    }
}
