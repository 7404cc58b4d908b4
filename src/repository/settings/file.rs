//! Finds and reads the settings.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use super::{
    clusters::{ClusterSetting, ReleaseSetting},
    ignores::Ignore,
    reader::Reader,
};
use crate::{
    manifest::{Entry, Limits, Node, Text, Value},
    repository::files::{
        Git,
        named::{NamedText, SETTINGS_NAME},
    },
};

const VERSION: i64 = 1;

/// Without a file, the reader's name is empty.
#[derive(Default)]
pub struct Settings {
    pub reader: Reader,
    /// The command line knows their types.
    pub flags: Vec<Entry<'static>>,
    pub clusters: Vec<ClusterSetting>,
    pub releases: Vec<ReleaseSetting>,
    pub ignores: Vec<Ignore>,
}

impl Settings {
    /// The file here, or above in the same repository. It is a stranger's, so it is confined to that repository.
    pub fn found() -> Result<Self, String> {
        let here = env::current_dir()
            .and_then(fs::canonicalize)
            .map_err(|cause| format!("cannot read the working folder: {cause}"))?;
        let root = Git::root_above(&here).unwrap_or(&here);
        let levels = here.ancestors().position(|folder| folder == root).unwrap_or(0);
        let mut paths = (0..=levels).map(|up| PathBuf::from_iter(vec![".."; up]).join(SETTINGS_NAME));
        paths
            .find(|path| path.exists())
            .map_or_else(|| Ok(Self::default()), |path| Self::read(&path, Some(root.to_owned())))
    }

    pub fn named(path: &Path) -> Result<Self, String> {
        if path.is_dir() { Err(format!("--config {} is no file", path.display())) } else { Self::read(path, None) }
    }

    fn read(path: &Path, confines: Option<PathBuf>) -> Result<Self, String> {
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let real_folder = fs::canonicalize(Path::new(".").join(&folder)).unwrap_or_default();
        let mut reader = Reader { name: path.display().to_string(), text: "", folder, real_folder, confines };
        if !reader.stays_inside(path) {
            reader.needs_trust(&Node::default(), "be a link that leaves it")?;
        }
        let NamedText { name, text } = NamedText::read(path)?;
        (reader.name, reader.text) = (name, text.leak());
        let document = document(&reader)?;
        let clusters =
            reader.entries(document.get("clusters"), None)?.iter().map(|it| ClusterSetting::read(it, &reader));
        let releases =
            reader.items(document.get("releases"), "release")?.iter().map(|it| ReleaseSetting::read(it, &reader));
        let ignores = reader.items(document.get("ignore"), "ignore")?.iter().map(|it| Ignore::read(it, &reader));
        Ok(Self {
            flags: reader.entries(document.get("flags"), None)?.to_vec(),
            clusters: clusters.collect::<Result<_, _>>()?,
            releases: releases.collect::<Result<_, _>>()?,
            ignores: ignores.collect::<Result<_, _>>()?,
            reader,
        })
    }
}

fn document(reader: &Reader) -> Result<Node<'static>, String> {
    let mut documents = Text::new(reader.text).parsed(Limits::default());
    let (first, at) = (documents.next(), |place| Node { place, ..Node::default() });
    if first.as_ref().is_some_and(|first| first.dropped.is_some()) || documents.next().is_some() {
        return Err(reader.fault(&Node::default(), "keep the settings in one YAML document"));
    }
    let document = first.map_or(Ok(Node::default()), |first| first.tree);
    let document = document.map_err(|unreadable| reader.fault(&at(unreadable.place), unreadable.detail))?;
    match document.get("version") {
        Some(Node { value: Value::Int(VERSION), .. }) => {}
        Some(node @ Node { value: Value::Int(version), .. }) if *version > VERSION => {
            return Err(reader.fault(node, format_args!("version {version} needs a newer kubeverdict than this")));
        }
        _ => return Err(reader.fault(&document, format_args!("start the file with `version: {VERSION}`"))),
    }
    reader.entries(Some(&document), Some(&["version", "flags", "ignore", "clusters", "releases"]))?;
    Ok(document)
}
