//! `kustomize build`.

use std::sync::Arc;

use super::{
    kustomization::{FILE_NAMES, Kustomization},
    output::{Built, Manifest, Origin, Role, Trace, Unbuilt},
    programs::{Invocation, STAGE},
    renderer::Renderer,
    staging::{self, KustomizeRequest, OWN, Staged},
};
use crate::{
    manifest::{Node, Value},
    repository::{
        files::{Blob, path},
        yaml::{self, items, text},
    },
};

const ORIGIN: &str = "config.kubernetes.io/origin";
const WITH_ORIGINS: &str = "originAnnotations";

impl Renderer {
    pub fn kustomize(&self, mut request: KustomizeRequest, trace: &mut Trace) -> Built {
        let keeps_origins = items(&request.kustomization.fields["buildMetadata"]).iter().any(|it| it == WITH_ORIGINS);
        request.kustomization.append("buildMetadata", (!keeps_origins).then(|| WITH_ORIGINS.into()));
        let staged = staging::stage(self, &request, trace)?;
        self.build(&staged, &path::child(OWN, request.folder), keeps_origins, trace)
    }

    /// Puts objects through a kustomization that names no file, as a post-renderer does.
    pub fn transform(&self, objects: &[Manifest], mut kustomization: Kustomization, trace: &Trace) -> Built {
        let mut staged = Staged::default();
        kustomization.each_reference(|_, path| path.clear());
        kustomization.fields["resources"] = staged.add_objects(OWN, objects)?.into();
        kustomization.append("buildMetadata", [WITH_ORIGINS.into()]);
        staged.files.insert(path::child(OWN, FILE_NAMES[0]), Blob::new(yaml::from_json(&kustomization.fields)));
        self.build(&staged, OWN, false, trace)
    }

    fn build(&self, staged: &Staged, folder: &str, keeps_origins: bool, trace: &Trace) -> Built {
        let given = &self.kustomize_arguments;
        let arguments = [&["build".into(), format!("{STAGE}{folder}")], &given.others[..]].concat();
        let invocation = Invocation {
            program: "kustomize",
            files: &staged.files,
            arguments,
            is_unconfined: given.unconfined.is_some(),
        };
        let output =
            self.programs.run(&invocation).map_err(|error| place(error.into_unbuilt("kustomize", trace), staged))?;
        let manifest = |document: &Arc<_>| {
            let mut manifest = Manifest::new(Arc::clone(document), Origin::Elsewhere);
            let origin = yaml::to_json(manifest.object().metadata_entry("annotations", ORIGIN)).unwrap_or_default();
            let file = path::join(folder, yaml::text_or(&origin["path"], text(&origin["configuredIn"])));
            let known = file.and_then(|file| staged.origins.get(&file).cloned());
            (manifest.origin, manifest.role) = known.unwrap_or((Origin::Elsewhere, Role::Ordinary));
            if !keeps_origins {
                manifest.object_mut().and_then(|object| object.get_mut("metadata")).map(remove_origin);
            }
            manifest
        };
        Ok(output.documents(self.limits).iter().map(manifest).collect())
    }
}

/// It is ours, so no policy may see it.
fn remove_origin(metadata: &mut Node) {
    if let Some(Node { value: Value::Map(annotations), .. }) = metadata.get_mut("annotations") {
        annotations.retain(|annotation| annotation.key != ORIGIN);
        if annotations.is_empty()
            && let Value::Map(entries) = &mut metadata.value
        {
            entries.retain(|entry| entry.key != "annotations");
        }
    }
}

/// Points to the file, and the line, that kustomize complains of.
fn place(mut unbuilt: Unbuilt, staged: &Staged) -> Unbuilt {
    unbuilt.detail = unbuilt.detail.replace(&format!("{OWN}/"), "");
    let named = unbuilt.detail.split_once("in File: ").map(|(_, rest)| rest.split(['\'', ' ']).next().unwrap_or(rest));
    let named = named.map(|name| name.trim_start_matches('.'));
    let mut files = staged.origins.iter().filter(|(path, _)| named.is_some_and(|name| path.ends_with(name)));
    let file = files.next().filter(|_| files.next().is_none()).and_then(|(_, (origin, _))| origin.file());
    let Some(file) = file else { return unbuilt };
    let broken = file.blob.documents(crate::manifest::Limits::default()).iter().find(|document| document.tree.is_err());
    match broken.and_then(|document| document.position(&Default::default())) {
        Some(position) => unbuilt.in_file(file, position),
        None => unbuilt.at_words(file, ""),
    }
}
