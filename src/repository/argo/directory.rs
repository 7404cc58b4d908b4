//! A source that is a folder of plain manifests.

use super::source::{AppSource, pattern};
use crate::repository::{
    files::{FileTree, path},
    render::{Built, Manifest, Origin, Trace, Unbuilt},
    yaml::text,
};

const SKIP_MARK: &str = "+argocd:skip-file-rendering";

pub fn render(source: &AppSource, tree: &FileTree, folder: &str, trace: &mut Trace) -> Built {
    let options = &source.fields["directory"];
    let [include, exclude] =
        ["include", "exclude"].map(|key| Some(text(&options[key])).filter(|it| !it.is_empty()).map(pattern));
    let (mut manifests, mut problem) = (Vec::new(), None);
    for (below, real) in tree.list(folder, false).map_err(Unbuilt::not_rendered)?.files {
        let extension = path::extension(&below);
        if !["yaml", "yml", "json", "jsonnet"].contains(&extension)
            || (below.contains('/') && options["recurse"] != true)
        {
            continue;
        }
        let file = tree.read(&real).map_err(Unbuilt::not_rendered)?;
        let is_matched = |glob: &Option<globset::GlobMatcher>| glob.as_ref().is_some_and(|glob| glob.is_match(&below));
        if exclude.as_ref().is_some_and(is_matched)
            || !include.as_ref().is_none_or(is_matched)
            || file.blob.text().contains(SKIP_MARK)
        {
            trace.left_out.insert(real);
            continue;
        }
        if extension == "jsonnet" {
            let why = format!("{} is Jsonnet; pipe it in, as with `jsonnet -y FILE | kubeverdict check`", file.name);
            problem = Some(Unbuilt::not_rendered(why));
            continue;
        }
        // It passes over a file that does not start with an object, unless that has all the words of one.
        let documents = file.blob.documents(source.context.surroundings.renderer.limits);
        let starts_with_object =
            documents.first().and_then(|it| it.object()).is_some_and(|it| !it.text_of("kind").is_empty());
        let has_words = || ["apiVersion:", "kind:", "metadata:"].iter().all(|word| file.blob.text().contains(word));
        if starts_with_object || extension == "json" || has_words() {
            trace.read(&file);
            manifests.extend(documents.iter().map(|it| Manifest::new(it.clone(), Origin::of(Origin::Written, &file))));
        }
    }
    problem.map_or(Ok(manifests), Err)
}
