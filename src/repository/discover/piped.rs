//! Text on standard input. Where Helm or kustomize has marked an object, the file that it came from is looked for.

use std::{cell::LazyCell, collections::HashMap, env, fs, sync::Arc};

use crate::{
    manifest::Limits,
    repository::{
        files::{Blob, File, FileTree, Naming, WorkTree, path},
        render::{CHART_FILE, Manifest, Origin, template_marks, template_of},
        yaml::{self, text},
    },
};

pub fn manifests(piped: &File, limits: Limits) -> Vec<Manifest> {
    let marks = template_marks(piped.blob.text());
    let tree = LazyCell::new(working_folder);
    let charts = LazyCell::new(|| tree.as_ref().map(charts_by_name).unwrap_or_default());
    // Piped text can name any path, so only a file with a manifest's name is opened.
    let find = |folder: &str, relative: &str| {
        tree.as_ref().filter(|_| path::is_manifest_name(relative))?.find(folder, relative)
    };
    let origin = |manifest: &Manifest| {
        let starts_document = |template: &&str| !template.contains("/crds/") || manifest.is_definition();
        if let Some(template) = template_of(&marks, manifest).filter(starts_document) {
            let (chart, inside) = template.split_once('/').unwrap_or(("", template));
            let unseen = || File { name: template.into(), path: None, blob: Blob::new("") };
            return Some(Origin::Template(
                charts.get(chart).and_then(|folder| find(folder, inside)).unwrap_or_else(unseen),
            ));
        }
        let mark = Some(manifest.object().metadata_entry("annotations", "config.kubernetes.io/origin"))
            .filter(|it| !it.is_empty())?;
        let mark = yaml::to_json(mark).ok().filter(|mark| mark["repo"].is_null())?;
        find("", yaml::text_or(&mark["path"], text(&mark["configuredIn"]))).map(Origin::Resource)
    };
    let manifest = |document: &Arc<_>| {
        let manifest = Manifest::new(Arc::clone(document), Origin::Written(piped.clone()));
        Manifest { origin: origin(&manifest).unwrap_or_else(|| manifest.origin.clone()), ..manifest }
    };
    piped.blob.documents(limits).iter().map(manifest).collect()
}

fn working_folder() -> Option<FileTree> {
    let work_tree = WorkTree::new(env::current_dir().and_then(fs::canonicalize).ok()?);
    Some(FileTree::new(work_tree.clone(), Some(Arc::new(Naming::new(&work_tree, Vec::new())))))
}

/// Of several charts with one name, the nearest holds.
fn charts_by_name(tree: &FileTree) -> HashMap<String, String> {
    const DEEPEST: usize = 5;
    let entries = ignore::WalkBuilder::new(".").max_depth(Some(DEEPEST)).build().flatten();
    let files = entries.filter(|entry| entry.file_name() == CHART_FILE);
    let mut folders: Vec<_> =
        files.filter_map(|file| path::join("", &file.path().parent()?.to_string_lossy().replace('\\', "/"))).collect();
    folders.sort_by_key(|folder| std::cmp::Reverse((path::ancestors(folder).count(), folder.clone())));
    let named = |folder: String| {
        let metadata = yaml::to_json(tree.find(&folder, CHART_FILE)?.blob.text()).ok()?;
        Some((text(&metadata["name"]).to_owned(), folder))
    };
    folders.into_iter().filter_map(named).collect()
}
