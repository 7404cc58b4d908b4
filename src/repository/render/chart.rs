//! A chart in memory, with its dependencies unpacked.

use std::{collections::BTreeMap, io::Read, sync::Arc};

use flate2::read::GzDecoder;
use memchr::memmem;
use serde_json::Value;

use super::{
    fetch::ChartReference,
    output::{Built, Trace, Unbuilt},
    programs::StagedFiles,
    renderer::Renderer,
};
use crate::repository::{
    files::{Blob, File, FileTree, fingerprint, path},
    yaml::{self, items, text},
};

pub const CHART_FILE: &str = "Chart.yaml";
/// Helm's own limit on an unpacked chart.
const MAX_BYTES: u64 = 100 << 20;
const MAX_SUBCHARTS: usize = 500;
#[rustfmt::skip]
const OWN_PARTS: [&str; 10] = [
    CHART_FILE, "Chart.lock", "requirements.yaml", "requirements.lock", "values.yaml", "values.schema.json",
    ".helmignore", "templates", "crds", "charts",
];

#[derive(Clone, Default)]
pub struct Chart {
    pub(super) files: StagedFiles,
    /// Those of its files that are the user's.
    pub(super) sources: BTreeMap<String, File>,
}

impl Chart {
    pub fn is_in(tree: &FileTree, folder: &str) -> bool {
        tree.find(folder, CHART_FILE).is_some()
    }

    /// Whether a path below a chart's folder is the chart's, whatever its templates read.
    pub fn owns(below: &str) -> bool {
        below.split('/').next().is_some_and(|first| first == "ci" || OWN_PARTS.contains(&first))
    }

    /// The files of a folder that belong to its chart, by their paths in it. Others only lie beside it.
    pub fn parts(tree: &FileTree, folder: &str) -> Result<BTreeMap<String, File>, String> {
        let mut listed = tree.list(folder, false)?.files;
        // `helm dependency build` writes archives here, which git is told to ignore.
        if let Some(subcharts) = tree.folder(folder, "charts") {
            let files = tree.list(&subcharts, true)?.files.into_iter();
            listed.extend(files.map(|(below, real)| (path::child("charts", &below), real)));
        }
        let first_step = |path: &str| path.split('/').next().unwrap_or_default().to_owned();
        let (own, beside): (Vec<_>, Vec<_>) =
            listed.into_iter().partition(|(it, _)| OWN_PARTS.contains(&&*first_step(it)));
        let read = |(below, real): (String, String)| Ok((below, tree.read(&real)?));
        let mut parts: BTreeMap<_, _> = own.into_iter().map(read).collect::<Result<_, String>>()?;
        if parts.values().any(|file| has(&file.blob, ".Files")) {
            // A name may be put together or come from the values, so only what is plainly something else stays out.
            let is_named = |path: &str| parts.values().any(|file| has(&file.blob, &first_step(path)));
            let is_globbed = parts.values().any(|file| has(&file.blob, "Glob \"*"));
            let used: Vec<_> = beside
                .into_iter()
                .filter(|(it, _)| !it.starts_with('.') && (is_globbed || !path::is_manifest_name(it) || is_named(it)))
                .collect();
            parts.extend(used.into_iter().map(read).collect::<Result<Vec<_>, String>>()?);
        }
        Ok(parts)
    }

    pub fn metadata(&self) -> Value {
        self.json(CHART_FILE)
    }

    pub fn fingerprint(&self) -> String {
        fingerprint(self.files.iter().flat_map(|(path, blob)| [path.as_bytes(), blob.digest()]))
    }

    pub fn file(&self, path: &str) -> Option<File> {
        let of_archive = || Some(File { name: path.into(), path: None, blob: self.files.get(path)?.clone() });
        self.sources.get(path).cloned().or_else(of_archive)
    }

    pub fn replace(&mut self, path: &str, content: &Value) {
        self.files.insert(path.to_owned(), Blob::new(yaml::from_json(content)));
    }

    /// Gives the version this build metadata, as Flux does when it packs a chart.
    pub fn set_build_metadata(&mut self, build: &str) {
        let mut metadata = self.metadata();
        if let Some(Value::String(version)) = metadata.get_mut("version") {
            *version = format!("{}+{build}", version.split('+').next().unwrap_or_default());
            self.replace(CHART_FILE, &metadata);
        }
    }

    pub(super) fn mentions(&self, words: &str) -> bool {
        self.files.iter().any(|(path, blob)| !path.ends_with(".md") && has(blob, words))
    }

    pub(super) fn json(&self, path: &str) -> Value {
        self.files.get(path).and_then(|blob| yaml::to_json(blob.text()).ok()).unwrap_or_default()
    }

    /// The folders of the charts directly in the one at `folder`, each with its name.
    pub(super) fn subcharts(&self, folder: &str) -> Vec<(String, String)> {
        let inside = path::child(folder, "charts");
        let charts =
            self.files.keys().filter(|it| it.ends_with(CHART_FILE) && path::parent(path::parent(it)) == inside);
        charts.map(|file| (path::parent(file).to_owned(), text(&self.json(file)["name"]).to_owned())).collect()
    }

    fn add_subchart(&mut self, name: &str, subchart: Self) {
        let inside = |path: String| format!("charts/{name}/{path}");
        self.files.extend(subchart.files.into_iter().map(|(path, blob)| (inside(path), blob)));
        self.sources.extend(subchart.sources.into_iter().map(|(path, file)| (inside(path), file)));
    }
}

fn has(blob: &Blob, words: &str) -> bool {
    memmem::find(blob.bytes, words.as_bytes()).is_some()
}

impl Renderer {
    /// The chart in a real folder, with the dependencies that `helm dependency build` would add.
    pub fn local_chart(&self, tree: &FileTree, folder: &str, trace: &mut Trace) -> Built<Chart> {
        self.with_dependencies(tree, folder, trace, &mut Vec::new(), &mut 0)
    }

    pub fn remote_chart(&self, reference: &ChartReference) -> Built<Chart> {
        self.packed_chart(&*self.fetch_chart(reference)?)
    }

    pub fn packed_chart(&self, archive: &Blob) -> Built<Chart> {
        let unpack = || {
            let (mut files, mut room) = (StagedFiles::new(), MAX_BYTES);
            let unpacked = unpack(archive.bytes, "", &mut files, &mut room);
            unpacked.map_err(|cause| Unbuilt::fails(format!("the chart's archive cannot be read: {cause}")))?;
            Ok(Arc::new(files))
        };
        let files = self.unpacked.get(&fingerprint([archive.digest()]), unpack)?;
        Ok(Chart { files: (*files).clone(), sources: BTreeMap::new() })
    }

    fn with_dependencies(
        &self,
        tree: &FileTree,
        folder: &str,
        trace: &mut Trace,
        way: &mut Vec<String>,
        count: &mut usize,
    ) -> Built<Chart> {
        *count += 1;
        if way.iter().any(|outer| outer == folder) || *count > MAX_SUBCHARTS {
            return Err(Unbuilt::fails(format!("the dependencies of {} have no end", tree.name_of(folder))));
        }
        let (parts, mut chart) = (Chart::parts(tree, folder).map_err(Unbuilt::not_rendered)?, Chart::default());
        parts.values().for_each(|file| trace.read(file));
        for (below, file) in parts {
            match below.strip_prefix("charts/").and_then(|name| name.strip_suffix(".tgz")) {
                Some(name) if !name.contains('/') => chart.add_subchart(name, self.packed_chart(&file.blob)?),
                _ => {
                    chart.files.insert(below.clone(), file.blob.clone());
                    chart.sources.insert(below, file);
                }
            }
        }
        let Some(metadata) = chart.file(CHART_FILE) else {
            return Err(Unbuilt::fails(format!("{} holds no {CHART_FILE}", tree.name_of(folder))));
        };
        let listed = |files: [&str; 2]| files.map(|file| items(&chart.json(file)["dependencies"]).to_vec()).concat();
        let (wanted, locked) = (listed([CHART_FILE, "requirements.yaml"]), listed(["Chart.lock", "requirements.lock"]));
        let present = chart.subcharts("");
        way.push(folder.to_owned());
        for dependency in wanted.iter().filter(|it| present.iter().all(|(_, name)| *name != it["name"])) {
            let (name, repository) = (text(&dependency["name"]), text(&dependency["repository"]));
            let lock = locked.iter().find(|lock| lock["name"] == name && lock["repository"] == repository);
            let version = text(&lock.unwrap_or(dependency)["version"]);
            let subchart = match repository.strip_prefix("file://") {
                // Helm says what is missing.
                _ if repository.is_empty() => continue,
                Some(relative) => match tree.folder(folder, relative) {
                    Some(real) => self.with_dependencies(tree, &real, trace, way, count),
                    None => Err(Unbuilt::fails(format!("the dependency {relative} is no folder of this repository"))),
                },
                None => self.remote_chart(&ChartReference { repository, name, version, is_plain_http: false }),
            };
            let subchart = subchart.map_err(|unbuilt| unbuilt.at_words(&metadata, repository))?;
            chart.add_subchart(&subchart.fingerprint()[..12], subchart);
        }
        way.pop();
        Ok(chart)
    }
}

/// Adds the files of an archive below `folder`, and those of the archives among its subcharts.
fn unpack(archive: &[u8], folder: &str, files: &mut StagedFiles, room: &mut u64) -> std::io::Result<()> {
    const MAX_FOLDER_BYTES: usize = 1024;
    for entry in tar::Archive::new(GzDecoder::new(archive).take(MAX_BYTES)).entries()? {
        let mut entry = entry?;
        *room = room.checked_sub(entry.size().max(1024)).ok_or_else(|| std::io::Error::other("it is over 100 MiB"))?;
        let written = entry.path()?.to_string_lossy().into_owned();
        let below = written.split_once('/').and_then(|(_, below)| path::join("", below)).filter(|it| !it.is_empty());
        let Some(below) = below.filter(|_| entry.header().entry_type().is_file()) else { continue };
        let (path, mut bytes) = (path::child(folder, &below), Vec::new());
        entry.read_to_end(&mut bytes)?;
        match path.strip_suffix(".tgz").filter(|it| path::parent(it).ends_with("charts") && it.len() < MAX_FOLDER_BYTES)
        {
            Some(subchart) => unpack(&bytes, subchart, files, room)?,
            None => _ = files.insert(path, Blob::new(bytes)),
        }
    }
    Ok(())
}
