//! Flux's sources, and the files that an artifact leaves out.

use std::sync::{Arc, LazyLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde_json::Value;

use super::artifact_generator;
use crate::{
    cluster::ObjectKey,
    repository::{
        delivery::{Checkout, Context, Delivery, Deployer, Lookup, Revision},
        files::path,
        render::{Built, Memo, Unbuilt},
        yaml::{items, json_of, text, text_or, texts},
    },
};

const GROUP: &str = "source.toolkit.fluxcd.io";
/// What an artifact lacks unless its source has an `ignore` of its own.
const LEFT_OUT: &str = "*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/ .travis.yml \
    .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml \
    .sops.yaml .flux.yaml";

/// The object that a `sourceRef` or a `chartRef` names. `None` if it is not known.
pub fn find(
    context: &Context,
    deployer: &Deployer,
    reference: &Value,
    delivery: &mut Delivery,
) -> Built<Option<Value>> {
    let (kind, name) = (text(&reference["kind"]), text(&reference["name"]));
    let namespace = text_or(&reference["namespace"], deployer.namespace());
    match context.find(deployer, ObjectKey { group: GROUP, kind, namespace, name }, delivery) {
        Lookup::Found(source) => Ok(Some(json_of(source.object()))),
        Lookup::Absent => {
            Err(Unbuilt::fails(format!("there is no {kind} {namespace}/{name}; add it, or mend the name")))
        }
        Lookup::Opaque | Lookup::Unknown => Ok(None),
    }
}

/// The files of the artifact in which a deployer wants a path.
pub fn artifact(
    context: &Context,
    deployer: &Deployer,
    (reference, wanted): (&Value, &str),
    delivery: &mut Delivery,
) -> Built<Checkout> {
    if reference["kind"] == "ExternalArtifact" {
        let name = (text_or(&reference["namespace"], deployer.namespace()), text(&reference["name"]));
        let files_of = |source: &Value, wanted: &str, delivery: &mut Delivery| {
            artifact(context, deployer, (source, wanted), delivery)
        };
        let unknown = || Err(Unbuilt::not_rendered("no ArtifactGenerator that is deployed makes its ExternalArtifact"));
        return artifact_generator::artifact(context, name, delivery, &files_of).unwrap_or_else(unknown);
    }
    let source = find(context, deployer, reference, delivery)?.unwrap_or_default();
    let (spec, kind) = (&source["spec"], text(&reference["kind"]));
    if kind != "GitRepository" && !source.is_null() {
        return Err(Unbuilt::not_rendered(format!(
            "the files of its {kind} are not fetched; if they are a folder here, name it under `clusters` in the settings"
        )));
    }
    let checkout = context.checkout(deployer, (spec["url"].as_str(), revision(&spec["ref"])), wanted, delivery)?;
    if !items(&spec["include"]).is_empty() && checkout.folder(wanted).is_err() {
        return Err(Unbuilt::not_rendered("its source includes other repositories, which are not put together here"));
    }
    Ok(without_ignored(checkout, spec))
}

fn revision(reference: &Value) -> Revision<'_> {
    match ["commit", "name", "semver", "tag"].map(|key| text(&reference[key])) {
        ["", "", "", ""] => Revision::Branch(text_or(&reference["branch"], "master")),
        ["", "", "", tag] => Revision::Pinned(tag),
        ["", "", range, _] => Revision::Range(range),
        ["", name, ..] if name.starts_with("refs/heads/") => Revision::Branch(name),
        ["", name, ..] | [name, ..] => Revision::Pinned(name),
    }
}

/// Each `.sourceignore` counts for its folder, and the source's own `ignore` comes last.
fn without_ignored(checkout: Checkout, spec: &Value) -> Checkout {
    let Checkout { tree, root } = checkout;
    static DEFAULTS: LazyLock<Option<Gitignore>> = LazyLock::new(|| matcher(LEFT_OUT.split_whitespace()));
    let own = spec["ignore"].as_str().and_then(|ignore| matcher(ignore.lines()));
    let defaults = DEFAULTS.as_ref().filter(|_| own.is_none());
    let sparse: Vec<_> = texts(&spec["sparseCheckout"]).filter_map(|folder| path::join("", folder)).collect();
    let (whole, base, by_folder) = (tree.clone(), root.clone(), Memo::default());
    let is_hidden = move |file: &str| {
        let Some(below) = path::below(file, &base) else { return true };
        let of_folder = |folder: &str| {
            by_folder.get(folder, || matcher(whole.find(folder, ".sourceignore")?.blob.text().lines()).map(Arc::new))
        };
        let says = |rules: &Gitignore, path: &str| {
            let found = rules.matched_path_or_any_parents(path, false);
            (!found.is_none()).then(|| found.is_ignore())
        };
        let mut folders = path::ancestors(file).filter(|folder| path::is_within(folder, &base));
        let is_ignored = (own.as_ref().and_then(|own| says(own, below)))
            .or_else(|| folders.find_map(|folder| says(&*of_folder(folder)?, path::below(file, folder)?)))
            .or_else(|| says(defaults?, below));
        is_ignored == Some(true) || (!sparse.is_empty() && !sparse.iter().any(|folder| path::is_within(below, folder)))
    };
    Checkout { tree: tree.hiding(is_hidden), root }
}

fn matcher<'l>(lines: impl Iterator<Item = &'l str>) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    lines.for_each(|line| _ = builder.add_line(None, line));
    builder.build().ok()
}
