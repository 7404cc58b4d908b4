//! The user's cache. It holds rendered Secrets, so only its owner can enter it.

use std::{
    env,
    fs::{self, DirBuilder},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Once,
    time::Duration,
};

use tempfile::{NamedTempFile, TempDir};

/// What was rendered longer ago is deleted. What was fetched stays, as it may be needed offline.
const RENDERED_LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);
const RENDERED: &str = "rendered";

pub struct Cache {
    root: Option<PathBuf>,
    swept: Once,
}

impl Cache {
    pub fn of_user() -> Self {
        let absolute = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let folder = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")));
        Self { root: folder.map(|folder| folder.join("kubeverdict")), swept: Once::new() }
    }

    /// Where an entry is, or would be.
    pub fn path(&self, shelf: &str, key: &str) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join(shelf).join(key))
    }

    pub fn rendered(&self, key: &str) -> Option<Vec<u8>> {
        fs::read(self.path(RENDERED, key)?).ok()
    }

    /// A cache that cannot be written only makes the next run slower.
    pub fn keep_rendered(&self, key: &str, bytes: &[u8]) {
        self.swept.call_once(|| self.sweep());
        self.write(RENDERED, key, bytes).ok();
    }

    pub fn write(&self, shelf: &str, key: &str, bytes: &[u8]) -> io::Result<()> {
        let folder = self.shelf(shelf)?;
        let mut file = NamedTempFile::new_in(&folder)?;
        file.write_all(bytes)?;
        Ok(file.persist(folder.join(key)).map(drop)?)
    }

    /// A folder that can be renamed into a shelf.
    pub fn scratch(&self, shelf: &str) -> io::Result<TempDir> {
        TempDir::new_in(self.shelf(shelf)?)
    }

    fn shelf(&self, shelf: &str) -> io::Result<PathBuf> {
        let root = self.root.as_ref().ok_or_else(|| io::Error::other("set HOME or XDG_CACHE_HOME"))?;
        create_private(&root.join(shelf)).map(|()| root.join(shelf))
    }

    fn sweep(&self) {
        let entries = self.root.iter().flat_map(|root| fs::read_dir(root.join(RENDERED))).flatten().flatten();
        let age = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        entries.filter(|entry| age(entry) > Some(RENDERED_LIFETIME)).for_each(|old| _ = fs::remove_file(old.path()));
    }
}

pub fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
