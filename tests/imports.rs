//! Imports point down: from folder to folder, and from file to file in the folders that every request goes through.
#![allow(clippy::unwrap_used, reason = "a test stops at what it cannot go on without")]

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{ItemMod, ItemUse, UseTree, Visibility, visit::Visit};

/// The top level of `src/`. Each may use those after it.
const LAYERS: &str = "stages cli server snapshot repository engine dependents admission cluster merge rules custom cel \
                      pattern manifest field model release budget interrupt";

/// From the crate's root, as `engine::plan::judge`.
type Steps = Vec<String>;

/// What one file names.
#[derive(Default)]
struct Mentions {
    paths: Vec<Steps>,
    /// What each name that it imports stands for. Passing a name on is no use of it.
    imports: BTreeMap<String, Steps>,
}

impl<'ast> Visit<'ast> for Mentions {
    fn visit_item_use(&mut self, item: &'ast ItemUse) {
        for (name, path) in leaves(&item.tree, Vec::new()) {
            self.paths.extend(matches!(item.vis, Visibility::Inherited).then(|| path.clone()));
            self.imports.insert(name, path);
        }
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }

    /// A module within a file holds its tests.
    fn visit_item_mod(&mut self, _: &'ast ItemMod) {}

    fn visit_visibility(&mut self, _: &'ast Visibility) {}
}

/// Each name that a `use` brings in, with its path.
fn leaves(tree: &UseTree, start: Steps) -> Vec<(String, Steps)> {
    let with = |step: &syn::Ident| [&start[..], &[step.to_string()]].concat();
    match tree {
        UseTree::Path(path) => leaves(&path.tree, with(&path.ident)),
        UseTree::Name(name) => vec![(name.ident.to_string(), with(&name.ident))],
        UseTree::Rename(rename) => vec![(rename.rename.to_string(), with(&rename.ident))],
        UseTree::Glob(_) => vec![("*".into(), start)],
        UseTree::Group(group) => group.items.iter().flat_map(|item| leaves(item, start.clone())).collect(),
    }
}

struct Modules(BTreeMap<Steps, Mentions>);

impl Modules {
    fn read() -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        modules
    }

    fn add_folder(&mut self, folder: &Path, module: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let own = ["mod", "lib"].iter().all(|root| *root != name).then(|| name.to_owned());
            let module = [module, own.as_slice()].concat();
            if path.is_dir() {
                self.add_folder(&path, &module);
            } else if name != "main" && path.extension().is_some_and(|it| it == "rs") {
                let mut mentions = Mentions::default();
                mentions.visit_file(&syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap());
                self.0.insert(module, mentions);
            }
        }
    }

    /// The module that defines what a path names, as it is written in the module `from`.
    fn definer(&self, from: &[String], path: &[String]) -> Steps {
        let mut at = from.to_vec();
        for (place, step) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(step)].concat();
            match step.as_str() {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                "self" => {}
                _ if self.0.contains_key(&child) => at = child,
                _ => {
                    let import = self.0[&at].imports.get(step).filter(|import| import[0] != *step);
                    return import
                        .map_or(at.clone(), |import| self.definer(&at, &[import, &path[place + 1..]].concat()));
                }
            }
        }
        at
    }

    fn used_by(&self, module: &Steps) -> BTreeSet<Steps> {
        self.0[module].paths.iter().map(|path| self.definer(module, path)).filter(|used| used != module).collect()
    }

    /// The shortest circle through each file of a folder that is in one.
    fn circles_in(&self, folder: &str) -> BTreeSet<String> {
        let files = self.0.keys().filter(|module| module.first().is_some_and(|top| top == folder));
        let uses: BTreeMap<_, _> = files.map(|module| (module, self.used_by(module))).collect();
        assert!(uses.values().flatten().any(|used| uses.contains_key(used)), "nothing was found in {folder}");
        let circle_through = |start: &Steps| {
            let (mut ways, mut seen) = (std::collections::VecDeque::from([vec![start]]), BTreeSet::new());
            while let Some(way) = ways.pop_front() {
                for next in uses.get(way.last().unwrap()).into_iter().flatten() {
                    if next == start {
                        return Some(Vec::from_iter(way.iter().map(|module| module.join("::"))).join(" -> "));
                    }
                    ways.extend(seen.insert(next).then(|| [&way[..], &[next]].concat()));
                }
            }
            None
        };
        uses.keys().filter_map(|start| circle_through(start)).collect()
    }
}

#[test]
fn no_folder_uses_one_above_it() {
    let modules = Modules::read();
    let depth = |module: &Steps| {
        let depth = LAYERS.split_whitespace().position(|layer| layer == module[0]);
        assert!(depth.is_some(), "give {} its place among the layers", module[0]);
        depth
    };
    let mut upward = Vec::new();
    for module in modules.0.keys().filter(|module| !module.is_empty()) {
        let above = modules.used_by(module).into_iter().filter(|used| !used.is_empty() && depth(used) < depth(module));
        upward.extend(above.map(|used| format!("{} uses {}", module.join("::"), used.join("::"))));
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    let modules = Modules::read();
    let circles =
        Vec::from_iter(["engine", "repository", "cli"].into_iter().flat_map(|folder| modules.circles_in(folder)));
    assert!(circles.is_empty(), "{circles:#?}");
}
