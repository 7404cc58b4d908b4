//! Files of other trees under new paths.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    blob::Blob,
    path,
    provider::{FileKind, Files},
};

/// Each file's content, and its real path in the user's repository if it is from there.
pub struct Assembly(pub BTreeMap<String, (Arc<Blob>, Option<Arc<str>>)>);

impl Assembly {
    fn within<'s>(&'s self, folder: &'s str) -> impl Iterator<Item = &'s String> {
        let from_folder = self.0.range(folder.to_owned()..).map(|(path, _)| path);
        from_folder.take_while(move |path| path.starts_with(folder)).filter(move |it| path::is_within(it, folder))
    }
}

impl Files for Assembly {
    fn kind(&self, path: &str) -> Option<FileKind> {
        self.within(path).next().map(|first| if first == path { FileKind::File } else { FileKind::Folder })
    }

    fn list(&self, folder: &str, _: bool) -> Result<Vec<(String, bool)>, String> {
        Ok(self.within(folder).map(|path| (path.clone(), false)).collect())
    }

    fn tracked(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn read(&self, path: &str) -> Result<Arc<Blob>, String> {
        self.0.get(path).map(|(blob, _)| blob.clone()).ok_or_else(|| "there is no such file".to_owned())
    }

    fn original(&self, path: &str) -> Option<Arc<str>> {
        self.0.get(path)?.1.clone()
    }
}
