//! The artifact that an ArtifactGenerator puts together from the files of other sources.

use std::{collections::BTreeMap, sync::Arc};

use globset::{GlobBuilder, GlobMatcher};
use serde_json::Value;

use crate::repository::{
    delivery::{Checkout, Context, Delivery},
    files::{Assembly, File, path},
    render::{Built, Unbuilt},
    yaml::{items, json_of, text, text_or, texts},
};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// `None` if no generator of the namespace makes it. `files_of` gives a source, in which a path is wanted.
pub fn artifact(
    context: &Context,
    (namespace, name): (&str, &str),
    delivery: &mut Delivery,
    files_of: &dyn Fn(&Value, &str, &mut Delivery) -> Built<Checkout>,
) -> Option<Built<Checkout>> {
    let (generator, spec, place) =
        context.inventory.all("ArtifactGenerator", namespace).into_iter().find_map(|generator| {
            let spec = json_of(generator.object().get("spec")?);
            let place = items(&spec["artifacts"]).iter().position(|artifact| artifact["name"] == name)?;
            Some((generator, spec, place))
        })?;
    delivery.trace.consulted.extend(generator.path().map(Arc::from));
    let mut files = BTreeMap::new();
    let copy = |operation: &Value| {
        let (alias, from) = text(&operation["from"]).trim_start_matches('@').split_once('/').unwrap_or_default();
        let to = text(&operation["to"]).trim_start_matches("@artifact/");
        let source = items(&spec["sources"]).iter().find(|source| source["alias"] == alias);
        let mut source =
            source.ok_or_else(|| Unbuilt::fails(format!("its ArtifactGenerator has no source {alias}")))?.clone();
        source["namespace"] = text_or(&source["namespace"], namespace).to_owned().into();
        if source["kind"] == "ExternalArtifact" || text_or(&operation["strategy"], "Overwrite") != "Overwrite" {
            return Err(Unbuilt::not_rendered(
                "its ArtifactGenerator merges, unpacks or copies another artifact, which is not done here",
            ));
        }
        let fixed = from.split_once(WILDCARDS).map_or(from.trim_end_matches('/'), |(start, _)| path::parent(start));
        let copied = copies(&files_of(&source, fixed, delivery)?, (from, fixed), to, &operation["exclude"])?;
        files.extend(copied.into_iter().map(|(path, file)| (path, (file.blob, file.path))));
        Ok(())
    };
    let done = items(&spec["artifacts"][place]["copy"]).iter().try_for_each(copy);
    Some(done.map(|()| Checkout {
        tree: context.repository.tree.with_files(Arc::new(Assembly(files))),
        root: String::new(),
    }))
}

/// As `cp` would: a file, a folder with its name, the content of `folder/**`, or what another pattern matches.
fn copies(
    Checkout { tree, root }: &Checkout,
    (from, fixed): (&str, &str),
    to: &str,
    excluded: &Value,
) -> Built<Vec<(String, File)>> {
    let glob = |pattern| GlobBuilder::new(pattern).literal_separator(true).build().ok().map(|it| it.compile_matcher());
    let excluded: Vec<GlobMatcher> = texts(excluded).filter_map(glob).collect();
    let inside = |below: &str| {
        path::join(to, below).ok_or_else(|| Unbuilt::fails("its ArtifactGenerator copies out of the artifact"))
    };
    if let Some(file) = tree.find(root, from) {
        let name = if to.is_empty() || to.ends_with('/') { path::file_name(from) } else { "" };
        return Ok(vec![(inside(name)?, file)]);
    }
    let missing =
        || Unbuilt::fails(format!("its ArtifactGenerator copies {from}, which does not exist; mend the path"));
    let (folder, pattern) =
        (tree.folder(root, fixed).ok_or_else(missing)?, glob(from).filter(|_| from.contains(WILDCARDS)));
    let mut copies = Vec::new();
    for (below, real) in tree.list(&folder, false).map_err(Unbuilt::not_rendered)?.files {
        let whole = path::child(fixed, &below);
        let is_excluded =
            excluded.iter().any(|it| [&*whole, &below, path::file_name(&below)].iter().any(|path| it.is_match(path)));
        let target = match &pattern {
            _ if is_excluded => continue,
            Some(_) if from == path::child(fixed, "**") => below,
            Some(pattern) if pattern.is_match(&whole) => whole,
            Some(_) => continue,
            None => path::child(path::file_name(fixed), &below),
        };
        copies.push((inside(&target)?, tree.read(&real).map_err(Unbuilt::not_rendered)?));
    }
    Ok(copies)
}
