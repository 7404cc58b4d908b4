//! What a Flux Kustomization deploys.

use std::sync::Arc;

use super::{kustomize_tool::KustomizeTool, options, source, variables::Variables};
use crate::field::Path::Root;
use crate::manifest::{Node, Place};
use crate::repository::{
    delivery::{Context, Delivery, Deployer, is_encrypted},
    files::{FileTree, path},
    render::{Built, KustomizeRequest, Manifest, Renderer, Trace, Unbuilt, kustomization::Kustomization},
    yaml::{items, text},
};

pub fn kustomization(context: &Context, deployer: &Deployer) -> Delivery {
    let (spec, (user, is_authorized)) = (deployer.spec(), options::user(deployer, "kustomize-controller"));
    let prunes = spec["prune"] == true;
    let prunes_on_deletion = match text(&spec["deletionPolicy"]) {
        "Delete" | "WaitForTermination" => true,
        "Orphan" => false,
        _ => prunes,
    };
    let tool = KustomizeTool { user, is_authorized, forces: spec["force"] == true, prunes, prunes_on_deletion };
    let mut delivery = options::delivery(deployer, Arc::new(tool));
    text(&spec["targetNamespace"]).clone_into(&mut delivery.namespace);
    delivery.waits = spec["wait"] == true;
    delivery.objects = build(context, deployer, &mut delivery).map_err(|unbuilt| unbuilt.at(Root("spec.path")));
    delivery
}

fn build(context: &Context, deployer: &Deployer, delivery: &mut Delivery) -> Built {
    let (spec, surroundings) = (deployer.spec(), context.surroundings);
    let wanted = text(&spec["path"]);
    let checkout = source::artifact(context, deployer, (&spec["sourceRef"], wanted), delivery);
    let checkout = checkout.map_err(|unbuilt| unbuilt.at(Root("spec.sourceRef")))?;
    let (tree, folder, trace) = (&checkout.tree, &checkout.folder(wanted)?, &mut delivery.trace);
    trace.folders.extend(tree.is_users().then(|| folder.clone()));
    let mut kustomization = match Kustomization::read(tree, folder) {
        Some(read) => read.inspect_err(|problem| problem.place.iter().for_each(|place| trace.read(&place.0)))?,
        None => of_plain_folder(surroundings.renderer, tree, folder, trace)?,
    };
    for (own, field) in [("targetNamespace", "namespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")] {
        kustomization.set(field, text(&spec[own]));
    }
    kustomization.append("patches", items(&spec["patches"]).iter().cloned());
    kustomization.append("buildMetadata", items(&spec["buildMetadata"]).iter().cloned());
    kustomization.add_components(spec, tree, folder);
    items(&spec["images"]).iter().for_each(|image| kustomization.merge_named("images", image.clone()));

    let capabilities = context.capabilities;
    let request = KustomizeRequest {
        tree,
        folder,
        kustomization,
        capabilities,
        may_leave_folder: true,
        may_inflate_charts: false,
    };
    let mut manifests = surroundings.renderer.kustomize(request, trace)?;
    let variables = Variables::of(context, deployer, delivery)?;
    for manifest in &mut manifests {
        if spec["decryption"].is_object() {
            surroundings.stand_ins.decrypt(manifest);
        } else if is_encrypted(manifest.object()) && manifest.is("", "Secret") {
            let why = format!("the Secret {} is encrypted with SOPS; set `decryption`", manifest.name());
            return Err(Unbuilt::fails(why).at(Root("spec.decryption")));
        }
        if let Some(Err(error)) = variables.as_ref().map(|variables| variables.fill_in(manifest, surroundings)) {
            return Err(unsubstituted(manifest, error.place, &error.detail));
        }
        options::mark(manifest, deployer);
    }
    Ok(manifests)
}

fn unsubstituted(manifest: &Manifest, place: Place, detail: &str) -> Unbuilt {
    let unbuilt =
        Unbuilt::fails(format!("in {} {}: {detail}", manifest.kind(), manifest.name())).at(Root("spec.postBuild"));
    let at = manifest.object().path_to(place);
    let written = at.as_ref().and_then(|at| manifest.object().locate(at).node.as_str());
    let expression = written.and_then(|text| text.lines().find_map(|line| Some(&line[line.find("${")?..])));
    match manifest.origin.file() {
        Some(file) => unbuilt.at_words(file, expression.unwrap_or("${")),
        None => unbuilt,
    }
}

/// Flux lists every YAML file at any depth, but takes a folder with a kustomization as a whole.
fn of_plain_folder(renderer: &Renderer, tree: &FileTree, folder: &str, trace: &mut Trace) -> Built<Kustomization> {
    let listing = tree.list(folder, false).map_err(Unbuilt::not_rendered)?;
    trace.left_out.extend(listing.hidden);
    let has_kustomization = listing.files.iter().filter(|(below, _)| Kustomization::is_file_name(below));
    let built: Vec<_> = has_kustomization.map(|(below, _)| path::parent(below)).collect();
    let (mut resources, mut fault) = (Vec::new(), None);
    for (below, real) in &listing.files {
        if let Some(outermost) = path::ancestors(below).filter(|above| built.contains(above)).last() {
            resources.extend((resources.last().is_none_or(|last| last != outermost)).then(|| outermost.to_owned()));
        } else if ["yaml", "yml"].contains(&path::extension(below)) {
            let file = tree.read(real).map_err(Unbuilt::not_rendered)?;
            trace.read(&file);
            let is_object = |it: &Node| it.get("metadata").is_some() && !it.text_of("kind").is_empty();
            let other = file.blob.documents(renderer.limits).iter().find(|it| !it.object().is_some_and(is_object));
            if let Some(document) = other.filter(|_| fault.is_none()) {
                let why = document.tree.as_ref().err().map_or("it is no object", |unreadable| &unreadable.detail);
                let mend = "Flux takes every YAML file of a folder without a kustomization";
                let unbuilt = Unbuilt::fails(format!("{}: {why}; {mend}", file.name));
                fault = Some(
                    document.position(&Default::default()).map_or(unbuilt.clone(), |at| unbuilt.in_file(&file, at)),
                );
            }
            resources.push(below.clone());
        }
    }
    fault.map_or_else(|| Ok(Kustomization::of_resources(resources)), Err)
}
