//! The files of a commit. Only those that differ from the work tree's are read from git, so the rest is shared.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, Stdio},
    sync::{Arc, Mutex, PoisonError},
};

use super::{
    blob::Blob,
    git::Git,
    path,
    provider::{FileKind, Files},
    work_tree::WorkTree,
};

const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";
const NO_MODE: &str = "000000";

pub struct Commit {
    work_tree: Arc<WorkTree>,
    /// `None` for a file that the commit lacks.
    differing: BTreeMap<String, Option<TreeEntry>>,
}

struct TreeEntry {
    id: String,
    is_link: bool,
    objects: Arc<Mutex<ObjectReader>>,
}

impl Commit {
    pub fn open(work_tree: &Arc<WorkTree>, git: &Git, commit: &str) -> Result<Self, String> {
        let mut opened = Self { work_tree: work_tree.clone(), differing: BTreeMap::new() };
        opened.compare(git, commit, "").map(|()| opened)
    }

    /// Notes how the files of a repository, or of its submodule in `folder`, differ from a commit's.
    fn compare(&mut self, git: &Git, commit: &str, folder: &str) -> Result<(), String> {
        let changes = git.ask_list(&[
            "diff",
            "-z",
            "--raw",
            "--no-abbrev",
            "--no-renames",
            "--ignore-submodules=none",
            commit,
            "--",
        ])?;
        let untracked = git.ask_list(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        self.differing.extend(untracked.iter().map(|path| (path::child(folder, path.trim_end_matches('/')), None)));
        let objects = Arc::new(Mutex::new(ObjectReader { git: git.clone(), child: None, blobs: HashMap::new() }));
        for [change, path] in changes.as_chunks().0 {
            let [mode, _, id, ..] = change.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..] else { continue };
            let path = path::child(folder, path);
            let submodule = Git::at(&self.work_tree.root.join(&path)).filter(|_| mode == SUBMODULE_MODE);
            // A submodule that lacks the old commit has no old files.
            if submodule.is_none_or(|git| self.compare(&git, id, &path).is_err()) {
                let entry = TreeEntry { id: id.to_owned(), is_link: mode == LINK_MODE, objects: objects.clone() };
                self.differing.insert(path, Some(entry).filter(|_| mode != NO_MODE && mode != SUBMODULE_MODE));
            }
        }
        Ok(())
    }

    /// The paths of the files that were added, changed or deleted since.
    pub fn changed(&self) -> BTreeSet<String> {
        self.differing.keys().cloned().collect()
    }

    fn differing_in(&self, folder: &str) -> impl Iterator<Item = (&String, &Option<TreeEntry>)> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.differing.range(start.clone()..).take_while(move |(path, _)| path.starts_with(&start))
    }
}

impl Files for Commit {
    fn kind(&self, path: &str) -> Option<FileKind> {
        match self.differing.get(path) {
            Some(Some(TreeEntry { is_link: true, .. })) => Some(FileKind::Link(self.read(path).ok()?.text().into())),
            Some(Some(_)) => Some(FileKind::File),
            _ if path.is_empty() || self.differing_in(path).any(|(_, entry)| entry.is_some()) => Some(FileKind::Folder),
            Some(None) => None,
            // What is a link in the work tree may be a folder here.
            None if path::ancestors(path).any(|above| self.differing.contains_key(above)) => None,
            None if self.differing_in(path).next().is_some() => {
                self.list(path, false).is_ok_and(|files| !files.is_empty()).then_some(FileKind::Folder)
            }
            None => self.work_tree.kind(path),
        }
    }

    fn list(&self, folder: &str, with_ignored: bool) -> Result<Vec<(String, bool)>, String> {
        let is_shared = path::ancestors(folder).chain([folder]).all(|above| !self.differing.contains_key(above))
            && matches!(self.work_tree.kind(folder), Some(FileKind::Folder));
        let mut found = if is_shared { self.work_tree.list(folder, with_ignored)? } else { Vec::new() };
        found.retain(|(path, _)| !self.differing.contains_key(path));
        found.extend(self.differing_in(folder).filter_map(|(path, it)| Some((path.clone(), it.as_ref()?.is_link))));
        found.sort_unstable();
        Ok(found)
    }

    fn tracked(&self) -> Vec<String> {
        let mut paths = self.work_tree.tracked();
        paths.retain(|path| !self.differing.contains_key(path));
        paths.extend(self.differing.iter().filter(|(_, entry)| entry.is_some()).map(|(path, _)| path.clone()));
        paths
    }

    fn read(&self, path: &str) -> Result<Arc<Blob>, String> {
        match self.differing.get(path) {
            Some(Some(entry)) => {
                let mut objects = entry.objects.lock().unwrap_or_else(PoisonError::into_inner);
                objects.read(&entry.id).map_err(|cause| format!("git cannot read it: {cause}"))
            }
            Some(None) => Err("the commit has no such file".into()),
            None => self.work_tree.read(path),
        }
    }
}

/// One `git cat-file` for all files.
struct ObjectReader {
    git: Git,
    child: Option<Child>,
    blobs: HashMap<String, Arc<Blob>>,
}

impl ObjectReader {
    fn read(&mut self, id: &str) -> io::Result<Arc<Blob>> {
        if let Some(blob) = self.blobs.get(id) {
            return Ok(blob.clone());
        }
        let child = match &mut self.child {
            Some(child) => child,
            none => {
                let mut command = self.git.command(&["cat-file", "--batch"]);
                none.insert(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?)
            }
        };
        let (input, output) = child.stdin.as_mut().zip(child.stdout.as_mut()).ok_or(io::ErrorKind::BrokenPipe)?;
        writeln!(input, "{id}")?;
        let (mut output, mut header) = (BufReader::new(output), String::new());
        output.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
        let mut bytes = vec![0; size.ok_or_else(|| io::Error::other("this clone lacks the file's content"))? + 1];
        output.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(self.blobs.entry(id.to_owned()).or_insert(Blob::new(bytes)).clone())
    }
}

impl Drop for ObjectReader {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.child.iter_mut().for_each(|child| _ = child.wait());
    }
}
