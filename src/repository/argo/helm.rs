//! A source that is a chart. Argo CD runs `helm template`, and applies the result as it does any manifests.

use std::collections::{HashMap, HashSet};

use globset::GlobBuilder;

use super::source::AppSource;
use crate::repository::{
    delivery::Checkout,
    files::{Blob, File, path},
    render::{Built, Chart, HelmRequest, Role, Trace, Unbuilt},
    yaml::{items, text, text_or, texts},
};

const WILDCARDS: [char; 3] = ['*', '?', '['];
const SWITCHES: [(&str, &str); 3] = [
    ("skipCrds", "--include-crds=false"),
    ("skipTests", "--skip-tests"),
    ("skipSchemaValidation", "--skip-schema-validation"),
];

/// Where the paths of values start.
pub struct ValuePlaces<'a> {
    /// The source's own files and its folder, unless the chart is from a Helm repository.
    pub own: Option<(&'a Checkout, &'a str)>,
    /// The other sources, by their `ref`.
    pub references: &'a HashMap<String, Built<Checkout>>,
}

pub fn render(source: &AppSource, chart: Chart, places: &ValuePlaces, trace: &mut Trace) -> Built {
    let (context, options) = (source.context, &source.fields["helm"]);
    let destination = text_or(&source.deployer.spec()["destination"]["namespace"], "default");
    let (name, namespace) =
        (text_or(&options["releaseName"], source.deployer.name()), text_or(&options["namespace"], destination));
    let mut request = HelmRequest::new(chart, name, namespace, context.capabilities);
    request.is_connected = false;
    let mut found = Vec::new();
    for (index, written) in texts(&options["valueFiles"]).enumerate() {
        let at = |unbuilt: Unbuilt| unbuilt.at(source.at.at().field("helm").field("valueFiles").index(index));
        let files = places.find(source, &request.chart, written).map_err(at)?;
        if files.is_empty() && options["ignoreMissingValueFiles"] != true {
            return Err(at(Unbuilt::fails(format!("the values {written} do not exist; mend the path"))));
        }
        found.extend(files.into_iter().map(|file| (file, written.contains(WILDCARDS))));
    }
    // A file counts once: where it is first named, or else where a pattern first matches it.
    let named: HashSet<_> = found.iter().filter(|(_, is_match)| !is_match).map(|(file, _)| &file.name).collect();
    let mut seen = HashSet::new();
    for (file, is_match) in &found {
        if !(*is_match && named.contains(&file.name)) && seen.insert((&file.name, file.blob.digest())) {
            request.add_values(file, trace);
        }
    }
    match options["values"].as_str() {
        Some(values) if options["valuesObject"].is_null() => request.values.push(Blob::new(values)),
        _ => request.add_inline_values(&options["valuesObject"]),
    }
    for parameter in items(&options["parameters"]) {
        let flag = if parameter["forceString"] == true { "--set-string" } else { "--set" };
        let value = source.expand(text(&parameter["value"]));
        let is_list = value.starts_with('{') && value.ends_with('}');
        let value = if is_list { value } else { value.replace("\\,", ",").replace(',', "\\,") };
        request.arguments.push(format!("{flag}={}={value}", text(&parameter["name"])));
    }
    for parameter in items(&options["fileParameters"]) {
        let written = text(&parameter["path"]);
        let missing = || {
            Unbuilt::fails(format!("{written} does not exist")).at(source.at.at().field("helm").field("fileParameters"))
        };
        let file = places.find(source, &request.chart, written)?.pop().ok_or_else(missing)?;
        trace.read(&file);
        request.file_values.push((text(&parameter["name"]).to_owned(), file.blob));
    }
    request
        .arguments
        .extend(SWITCHES.iter().filter(|(field, _)| options[field] == true).map(|(_, flag)| (*flag).into()));
    request.arguments.extend(options["kubeVersion"].as_str().map(|version| format!("--kube-version={version}")));
    request.arguments.extend(texts(&options["apiVersions"]).map(|version| format!("--api-versions={version}")));
    let mut manifests = context.surroundings.renderer.helm(&request, trace)?;
    manifests.iter_mut().for_each(|manifest| manifest.role = Role::Ordinary);
    Ok(manifests)
}

impl ValuePlaces<'_> {
    /// The files that a path or a glob names, in the order of their paths, and a folder's own files first.
    fn find(&self, source: &AppSource, chart: &Chart, written: &str) -> Built<Vec<File>> {
        if written.contains("://") {
            return Err(Unbuilt::not_rendered("values that a URL names are not fetched; put them in the repository"));
        }
        let referred = written.strip_prefix('$').and_then(|rest| rest.split_once('/'));
        let (checkout, folder, relative) =
            match (referred.filter(|(name, _)| self.references.contains_key(*name)), self.own) {
                (Some((name, rest)), _) => {
                    let checkout = self.references[name].as_ref().map_err(Clone::clone)?;
                    (checkout, &*checkout.root, source.expand(rest))
                }
                (None, Some((checkout, _))) if written.starts_with('/') => {
                    (checkout, &*checkout.root, source.expand(&written[1..]))
                }
                (None, Some((checkout, folder))) => (checkout, folder, source.expand(written)),
                (None, None) => {
                    return Ok(path::join("", &source.expand(written))
                        .and_then(|it| chart.file(&it))
                        .into_iter()
                        .collect());
                }
            };
        let Some(first_wildcard) = relative.find(WILDCARDS) else {
            return Ok(checkout.tree.find(folder, &relative).into_iter().collect());
        };
        let (fixed, glob) = relative.split_at(relative[..first_wildcard].rfind('/').map_or(0, |slash| slash + 1));
        let glob =
            GlobBuilder::new(glob).literal_separator(true).build().map_err(|why| Unbuilt::fails(why.to_string()))?;
        let listed = checkout.tree.folder(folder, fixed).and_then(|start| checkout.tree.list(&start, false).ok());
        let (glob, mut files) = (glob.compile_matcher(), listed.map(|listing| listing.files).unwrap_or_default());
        files.sort_by(|(a, _), (b, _)| path::parent(a).split('/').cmp(path::parent(b).split('/')).then(a.cmp(b)));
        Ok(files
            .into_iter()
            .filter(|(below, _)| glob.is_match(below))
            .filter_map(|(_, real)| checkout.tree.read(&real).ok())
            .collect())
    }
}
