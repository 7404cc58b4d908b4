//! Where the clusters of a repository start.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;
use serde_json::Value;

use super::{
    builder::Builder,
    deployers::{DEPLOYER_KINDS, DeployerKind},
    layout::{Layout, Unit, UnitForm},
};
use crate::repository::{
    delivery::{Delivery, Repository},
    files::path,
    render::{Manifest, Origin},
    yaml::{items, json_of, text, text_or},
};

/// The file in which `flux bootstrap` writes a cluster's first Kustomization.
const BOOTSTRAP_FILE: &str = "gotk-sync.yaml";
const UNNAMED: &str = "default";

/// What is applied from outside, and deploys the rest.
pub struct Root {
    pub name: String,
    pub seeds: Vec<Delivery>,
}

impl Root {
    pub fn deployers(&self) -> impl Iterator<Item = &Manifest> {
        self.seeds.iter().flat_map(Delivery::manifests).filter(|manifest| DeployerKind::of(manifest).is_some())
    }

    /// Whether the two cannot be of one cluster.
    pub fn conflicts_with(&self, seeds: &[Delivery]) -> bool {
        let named =
            seeds.iter().flat_map(Delivery::manifests).filter(|it| !it.name().is_empty() && it.kind() != "Namespace");
        let keys: HashSet<_> = named.map(|it| (it.kind(), it.namespace(), it.name())).collect();
        self.seeds.iter().flat_map(Delivery::manifests).any(|it| keys.contains(&(it.kind(), it.namespace(), it.name())))
    }
}

pub struct RootFinder<'a> {
    pub repository: &'a Repository,
    pub layout: &'a Layout,
    pub units: &'a [Unit],
    pub builder: &'a Builder<'a>,
}

impl RootFinder<'_> {
    /// Those of the settings, and the Flux bootstraps. `before` are the deliveries of the base.
    pub fn declared(&self, before: &[&Delivery]) -> Result<Vec<Root>, String> {
        let (repository, request) = (self.repository, self.builder.request);
        let mut bootstraps: Vec<_> = repository
            .paths
            .iter()
            .filter(|it| path::file_name(it) == BOOTSTRAP_FILE && !repository.is_excluded(it))
            .collect();
        let mut named = Vec::new();
        for cluster in &request.settings.clusters {
            let Some(folder) = cluster.path.as_ref().and_then(|path| repository.work_tree.path_of(path)) else {
                continue;
            };
            let own: Vec<_> = bootstraps.extract_if(.., |file| path::is_within(file, &folder)).collect();
            let units = match (own.first(), self.layout.built_in(&folder)) {
                (Some(file), _) => vec![self.bootstrap(file)],
                (None, Some(unit)) => vec![unit],
                (None, None) if repository.paths.contains(&folder) => vec![Unit::of_file(&folder)],
                (None, None) => {
                    self.units.iter().filter(|unit| path::is_within(&unit.file, &folder)).cloned().collect()
                }
            };
            named.push((cluster.registration.name.clone(), units));
        }
        let folders: Vec<_> = bootstraps.iter().map(|file| path::parent(path::parent(file))).collect();
        for (file, folder) in bootstraps.iter().zip(&folders) {
            let is_unique = folders.iter().filter(|it| path::file_name(it) == path::file_name(folder)).count() == 1;
            let name = if is_unique { path::file_name(folder) } else { folder };
            named.push((if name.is_empty() { UNNAMED } else { name }.to_owned(), vec![self.bootstrap(file)]));
        }
        let root = |(name, units): (String, Vec<Unit>)| Ok(Root { name, seeds: self.build(&units)?.concat() });
        let mut roots: Vec<_> = named.into_par_iter().map(root).collect::<Result<_, String>>()?;

        // A template of a repository has the bootstrap's file, but nothing in it yet.
        let is_set = |root: &Root| request.settings.clusters.iter().any(|it| it.registration.name == root.name);
        roots.retain(|root| {
            is_set(root) || root.deployers().next().is_some() || root.seeds.iter().any(|it| it.objects.is_err())
        });

        let usual = if let [only] = &roots[..] { only.name.clone() } else { UNNAMED.to_owned() };
        let releases = request.settings.releases.par_iter();
        for (release, seed) in
            releases.filter_map(|it| Some((it, self.builder.release(repository, it, before)?))).collect::<Vec<_>>()
        {
            let name = if release.cluster.is_empty() { &usual } else { &release.cluster };
            match roots.iter_mut().find(|root| root.name == *name) {
                Some(root) => root.seeds.push(seed),
                None => roots.push(Root { name: name.clone(), seeds: vec![seed] }),
            }
        }
        Ok(roots)
    }

    /// The deployers that no other deploys, one root for each folder. The kinds of `known_tools` are passed over.
    pub fn likely(
        &self,
        is_free: impl Fn(&Unit) -> bool + Sync,
        known_tools: &HashSet<&str>,
    ) -> Result<Vec<Root>, String> {
        let kinds: Vec<_> = DEPLOYER_KINDS.iter().filter(|it| !known_tools.contains(it.tool)).collect();
        let mentions_one = |file: &&String| {
            let text = self.repository.tree.read(file).map_or("", |file| file.blob.text());
            kinds.iter().any(|it| text.contains(it.group) && text.contains(it.kind))
        };
        let candidates = self.units.par_iter().filter(|unit| is_free(unit)).filter_map(|unit| {
            let files: Vec<_> = unit.files.iter().filter(mentions_one).collect();
            (!files.is_empty())
                .then(|| (unit, files.into_iter().flat_map(|file| self.folders_deployed_by(file)).collect::<Vec<_>>()))
        });
        let candidates: Vec<_> = candidates.collect();
        let mut deployers = BTreeMap::<&str, HashSet<&str>>::new();
        for (unit, folders) in &candidates {
            folders.iter().for_each(|folder| _ = deployers.entry(folder).or_default().insert(&unit.file));
        }
        let is_deployed = |unit: &Unit| {
            path::ancestors(&unit.file).filter_map(|it| deployers.get(it)).flatten().any(|file| *file != unit.file)
        };
        let mut starts: Vec<_> = candidates.iter().map(|(unit, _)| (*unit).clone()).collect();
        // They may all deploy one another.
        if !starts.iter().all(is_deployed) {
            starts.retain(|unit| !is_deployed(unit));
        }

        let mut roots = Vec::<(&Unit, Root)>::new();
        for (unit, built) in starts.iter().zip(self.build(&starts)?) {
            for seed in built.into_iter().filter(|it| {
                it.manifests().iter().any(|manifest| kinds.iter().any(|it| manifest.is(it.group, it.kind)))
            }) {
                let seeds = vec![seed];
                let is_beside = |other: &Unit| {
                    [unit, other].iter().all(|it| it.form == UnitForm::File) && other.folder() == unit.folder()
                };
                match roots.iter_mut().find(|(other, root)| is_beside(other) && !root.conflicts_with(&seeds)) {
                    Some((_, root)) => root.seeds.extend(seeds),
                    None => {
                        let folder = Some(self.repository.tree.name_of(unit.folder()))
                            .filter(|it| !it.is_empty())
                            .unwrap_or(".".into());
                        let name = if roots.iter().any(|(_, root)| root.name == folder) {
                            seeds[0].key.clone()
                        } else {
                            folder
                        };
                        roots.push((unit, Root { name, seeds }));
                    }
                }
            }
        }
        // The files beside a root, such as its project or its namespace, are applied with it.
        let taken: HashSet<_> = candidates.iter().map(|(unit, _)| &unit.file).collect();
        let mut folders = HashSet::new();
        for (first, root) in
            roots.iter_mut().filter(|(first, _)| first.form == UnitForm::File && folders.insert(first.folder()))
        {
            let is_beside = |unit: &&Unit| {
                unit.form == UnitForm::File && unit.folder() == first.folder() && !taken.contains(&unit.file)
            };
            let beside: Vec<_> = self
                .units
                .iter()
                .filter(is_beside)
                .filter(|unit| is_free(unit) && !is_deployed(unit))
                .cloned()
                .collect();
            for seeds in
                self.build(&beside)?.into_iter().filter(|built| built.iter().all(|it| !it.manifests().is_empty()))
            {
                if !root.conflicts_with(&seeds) {
                    root.seeds.extend(seeds);
                }
            }
        }
        Ok(roots.into_iter().map(|(_, root)| root).collect())
    }

    fn build(&self, units: &[Unit]) -> Result<Vec<Vec<Delivery>>, String> {
        units.par_iter().map(|unit| self.builder.build(self.repository, unit)).collect()
    }

    /// The kustomization beside the file may patch it.
    fn bootstrap(&self, file: &str) -> Unit {
        let beside = self.layout.built_in(path::parent(file)).filter(|unit| unit.files.iter().any(|own| own == file));
        beside.unwrap_or_else(|| Unit::of_file(file))
    }

    /// The folders that the deployers in a file name as they are written. Any repository has a root, so that is none.
    fn folders_deployed_by(&self, file: &str) -> Vec<String> {
        let tree = &self.repository.tree;
        let documents = tree.read(file).map(|file| file.blob.documents(self.builder.request.renderer.limits).to_vec());
        let manifests = documents.into_iter().flatten().map(|document| Manifest::new(document, Origin::Elsewhere));
        let paths = manifests.filter(|it| DeployerKind::of(it).is_some()).map(|it| json_of(it.object())["spec"].take());
        // The paths of an artifact are not the repository's.
        let paths = paths
            .filter(|spec| text_or(&spec["sourceRef"]["kind"], "GitRepository") == "GitRepository")
            .flat_map(|spec| paths_in(&spec));
        let resolved = |written: String| {
            let below = path::join("", written.trim_start_matches('/')).filter(|below| !below.is_empty())?;
            path::ancestors(file).filter_map(|root| tree.folder(root, &below)).last()
        };
        paths.filter_map(resolved).collect()
    }
}

/// The paths in a deployer's spec, each as far as it is no template or pattern.
pub fn paths_in(spec: &Value) -> Vec<String> {
    let generators = items(&spec["generators"]);
    let spec = spec.pointer("/template/spec").unwrap_or(spec);
    let sources =
        [spec, &spec["sync"], &spec["source"], &spec["chart"]["spec"]].into_iter().chain(items(&spec["sources"]));
    let paths =
        sources.filter_map(|source| source["path"].as_str().or(source["chart"].as_str().filter(|it| it.contains('/'))));
    let patterns = generators.iter().flat_map(|it| items(&it["git"]["directories"])).map(|it| text(&it["path"]));
    let fixed = |path: &str| path.split_once(['{', '*']).map_or(path, |(start, _)| path::parent(start)).to_owned();
    paths.chain(patterns).map(fixed).collect()
}
