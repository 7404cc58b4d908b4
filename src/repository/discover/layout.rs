//! What the files of a repository are to each other, before anything is built.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use crate::repository::{
    delivery::Repository,
    files::{Resolved, path},
    flux::KUSTOMIZE_GROUP,
    render::{
        CHART_FILE, Chart,
        kustomization::{Kustomization, Reference, split_key},
    },
};

/// Something that could be sent to a cluster by itself.
#[derive(Clone)]
pub struct Unit {
    pub form: UnitForm,
    /// The real path of the file that defines it.
    pub file: String,
    /// That, and the other manifests that go into it.
    pub files: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum UnitForm {
    File,
    Kustomization,
    Chart,
    Helmfile,
}

/// What one kustomization names, by real paths.
#[derive(Default)]
struct Includes {
    file: String,
    is_component: bool,
    folders: Vec<String>,
    resources: Vec<String>,
    /// Patches and the like, which are no manifests however much they look like one.
    parts: Vec<String>,
}

pub struct Layout {
    kustomizations: BTreeMap<String, Includes>,
    /// The outermost charts' files, by folder.
    charts: BTreeMap<String, Vec<String>>,
    /// The files that are in no chart, and are no kustomization or part of one.
    pub plain: Vec<String>,
}

impl Unit {
    pub fn of_file(file: &str) -> Self {
        let is_helmfile = path::file_name(file).starts_with("helmfile.y");
        Self {
            form: if is_helmfile { UnitForm::Helmfile } else { UnitForm::File },
            file: file.to_owned(),
            files: vec![file.to_owned()],
        }
    }

    pub fn folder(&self) -> &str {
        path::parent(&self.file)
    }
}

impl Layout {
    pub fn of(repository: &Repository) -> Self {
        let Repository { tree, paths, .. } = repository;
        let is_chart = |file: &&String| {
            path::file_name(file) == CHART_FILE
                && tree.read(file).is_ok_and(|it| !it.blob.text().lines().any(|line| line.starts_with("kind:")))
        };
        let chart_folders: HashSet<_> = paths.iter().filter(is_chart).map(|file| path::parent(file)).collect();
        let (mut charts, mut others) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for file in paths {
            let owns_it =
                |folder: &&str| chart_folders.contains(folder) && path::below(file, folder).is_some_and(Chart::owns);
            match path::ancestors(file).filter(owns_it).last() {
                Some(chart) => charts.entry(chart.to_owned()).or_default().push(file.clone()),
                None if repository.is_excluded(file) => {}
                None => others.push(file),
            }
        }
        charts.retain(|folder, _| !repository.is_excluded(&path::child(folder, CHART_FILE)));

        let read = |file: &&String| Some((path::parent(file).to_owned(), Includes::read(repository, file)?));
        let kustomizations: BTreeMap<_, _> =
            others.par_iter().filter(|file| Kustomization::is_file_name(file)).filter_map(read).collect();
        let resources: HashSet<_> = kustomizations.values().flat_map(|it| &it.resources).collect();
        let parts: HashSet<_> = kustomizations.values().flat_map(|it| it.parts.iter().chain([&it.file])).collect();
        let plain =
            others.into_iter().filter(|file| !parts.contains(file) || resources.contains(file)).cloned().collect();
        Self { kustomizations, charts, plain }
    }

    /// The kustomizations that no other includes, the charts, and the files that are in none of these.
    pub fn outermost(&self) -> Vec<Unit> {
        let included: HashSet<_> = self.kustomizations.values().flat_map(|it| &it.folders).collect();
        let (mut units, mut reached) = (Vec::new(), HashSet::new());
        // Of kustomizations that only include each other, the first is built.
        for takes_included in [false, true] {
            for (folder, own) in self.kustomizations.iter().filter(|(_, own)| !own.is_component) {
                if !reached.contains(&own.file) && (takes_included || !included.contains(folder)) {
                    units.extend(self.built_in(folder).inspect(|unit| reached.extend(unit.files.iter().cloned())));
                }
            }
        }
        units.extend(
            self.charts
                .keys()
                .filter_map(|folder| self.chart_in(folder))
                .filter(|chart| !reached.contains(&chart.file)),
        );
        units.extend(self.plain.iter().filter(|file| !reached.contains(*file)).map(|file| Unit::of_file(file)));
        units.sort_by(|a, b| a.file.split('/').cmp(b.file.split('/')));
        units
    }

    /// The kustomization or the chart of a folder.
    pub fn built_in(&self, folder: &str) -> Option<Unit> {
        let Some(own) = self.kustomizations.get(folder) else { return self.chart_in(folder) };
        let (mut files, mut seen, mut pending) = (Vec::new(), HashSet::from([folder]), vec![folder]);
        while let Some(folder) = pending.pop() {
            files.extend(self.charts.get(folder).into_iter().flatten().cloned());
            let Some(Includes { file, folders, resources, parts, .. }) = self.kustomizations.get(folder) else {
                continue;
            };
            files.extend(resources.iter().chain(parts).chain([file]).cloned());
            pending.extend(folders.iter().map(String::as_str).filter(|folder| seen.insert(folder)));
        }
        Some(Unit { form: UnitForm::Kustomization, file: own.file.clone(), files })
    }

    fn chart_in(&self, folder: &str) -> Option<Unit> {
        Some(Unit {
            form: UnitForm::Chart,
            file: path::child(folder, CHART_FILE),
            files: self.charts.get(folder)?.clone(),
        })
    }
}

impl Includes {
    /// `None` for Flux's kind of the same name, which often has this file name.
    fn read(repository: &Repository, file: &str) -> Option<Self> {
        let (tree, folder) = (&repository.tree, path::parent(file));
        let mut includes = Self { file: file.to_owned(), ..Self::default() };
        let Some(Ok(mut kustomization)) = Kustomization::read(tree, folder) else { return Some(includes) };
        if kustomization.fields["apiVersion"].as_str().is_some_and(|it| it.starts_with(KUSTOMIZE_GROUP)) {
            return None;
        }
        includes.is_component = kustomization.is_component();
        includes.folders.extend(kustomization.chart_paths().filter_map(|chart| tree.folder(folder, &chart)));
        kustomization.each_reference(|reference, written| {
            match tree.resolve(folder, split_key(reference, written).1) {
                Resolved::Folder(real) => includes.folders.push(real),
                Resolved::File(real) if reference == Reference::Resource => includes.resources.push(real),
                Resolved::File(real) => includes.parts.push(real),
                _ => {}
            }
        });
        Some(includes)
    }
}
