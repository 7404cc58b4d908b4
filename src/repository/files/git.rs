//! Asks the user's `git` about a repository. Nothing here writes to it, or uses the network.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

#[derive(Clone)]
pub struct Git {
    root: PathBuf,
}

impl Git {
    pub fn at(root: &Path) -> Option<Self> {
        root.join(".git").exists().then(|| Self { root: root.to_owned() })
    }

    /// The nearest folder at or above a real path that is a repository.
    pub fn root_above(path: &Path) -> Option<&Path> {
        path.ancestors().find(|folder| Self::at(folder).is_some())
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(["-c", "core.fsmonitor=false"]).args(arguments).current_dir(&self.root).stdin(Stdio::null());
        // A partial clone would fetch what it lacks. A hook's variables may be those of another repository.
        command.env("GIT_ALLOW_PROTOCOL", "").env("GIT_OPTIONAL_LOCKS", "0").env("LC_ALL", "C");
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        command.env("GIT_CEILING_DIRECTORIES", self.root.parent().unwrap_or(&self.root));
        command
    }

    /// What it prints, without the last line's end. The error is the first line of its complaint.
    pub fn ask(&self, arguments: &[&str]) -> Result<String, String> {
        let output = self.command(arguments).output().map_err(|cause| format!("git cannot be run: {cause}"))?;
        match output.status.success() {
            true => Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned()),
            false => Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned()),
        }
    }

    /// The same for a command that was given `-z`.
    pub fn ask_list(&self, arguments: &[&str]) -> Result<Vec<String>, String> {
        Ok(self.ask(arguments)?.split_terminator('\0').map(str::to_owned).collect())
    }

    pub fn commit_of(&self, revision: &str) -> Option<String> {
        self.ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")]).ok()
    }

    /// The name and the URL of each remote.
    pub fn remotes(&self) -> Vec<(String, String)> {
        let lines = self.ask(&["config", "--local", "--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
        let remote = |line: &str| {
            let (name, url) = line.strip_prefix("remote.")?.split_once(".url ")?;
            Some((name.to_owned(), url.to_owned()))
        };
        lines.lines().filter_map(remote).collect()
    }
}
