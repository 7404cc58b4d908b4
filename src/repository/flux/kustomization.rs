//! What a Flux Kustomization deploys.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{kustomize_tool::KustomizeTool, options, source, variables::Variables};
use crate::field::{Path::Root, Warning};
use crate::manifest::{Node, Place};
use crate::model::group_of;
use crate::repository::{
    delivery::{Context, Delivery, Deployer, HealthCheck, is_encrypted},
    files::{FileTree, path},
    render::{
        Built, KustomizeRequest, Manifest, Renderer, Trace, Unbuilt,
        kustomization::{FILE_NAMES, Kustomization},
    },
    yaml::{self, items, text},
};

/// The fields of a kustomization file.
const FIELDS: &str = "apiVersion kind metadata openapi namePrefix nameSuffix namespace commonLabels labels \
    commonAnnotations patchesStrategicMerge patchesJson6902 patches images imageTags replacements replicas vars \
    sortOptions resources components crds bases configMapGenerator secretGenerator helmGlobals helmCharts \
    helmChartInflationGenerator generatorOptions configurations generators transformers validators buildMetadata";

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
    if !delivery.waits {
        delivery.health_checks = items(&spec["healthChecks"]).iter().map(health_check).collect();
    }
    delivery.objects = build(context, deployer, &mut delivery).map_err(|unbuilt| unbuilt.at(Root("spec.path")));
    delivery
}

fn health_check(check: &Value) -> HealthCheck {
    let [kind, namespace, name] = ["kind", "namespace", "name"].map(|field| text(&check[field]).to_owned());
    HealthCheck { group: group_of(text(&check["apiVersion"])).to_owned(), kind, namespace, name }
}

fn build(context: &Context, deployer: &Deployer, delivery: &mut Delivery) -> Built {
    let (spec, surroundings) = (deployer.spec(), context.surroundings);
    let wanted = text(&spec["path"]);
    let checkout = source::artifact(context, deployer, (&spec["sourceRef"], wanted), delivery);
    let checkout = checkout.map_err(|unbuilt| unbuilt.at(Root("spec.sourceRef")))?;
    let (tree, folder, trace) = (&checkout.tree, &checkout.folder(wanted)?, &mut delivery.trace);
    trace.folders.extend(tree.is_users().then(|| folder.clone()));
    let mut kustomization = match Kustomization::read(tree, folder) {
        Some(Err(_)) if let Some(empty) = empty_kustomization(tree, folder) => empty,
        Some(read) => read.inspect_err(|problem| problem.place.iter().for_each(|place| trace.read(&place.0)))?,
        None => of_plain_folder(surroundings.renderer, tree, folder, trace)?,
    };
    delivery.warnings.extend(drop_unknown_fields(&mut kustomization));
    for (own, field) in [("targetNamespace", "namespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")] {
        kustomization.set(field, text(&spec[own]));
    }
    kustomization.append("patches", items(&spec["patches"]).iter().cloned());
    kustomization.append("buildMetadata", items(&spec["buildMetadata"]).iter().cloned());
    kustomization.add_components(spec, tree, folder);
    items(&spec["images"]).iter().for_each(|image| set_image(&mut kustomization, image.clone()));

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

/// kustomize itself would refuse a file that says nothing.
fn empty_kustomization(tree: &FileTree, folder: &str) -> Option<Kustomization> {
    let file = FILE_NAMES.iter().find_map(|name| tree.find(folder, name))?;
    let is_empty = yaml::to_json(file.blob.text()).ok()?.is_null();
    is_empty.then(|| Kustomization { file: Some(file), ..Kustomization::of_resources(Vec::new()) })
}

/// Flux reads the file and writes it anew, so kustomize never sees a field that it would refuse.
fn drop_unknown_fields(kustomization: &mut Kustomization) -> Vec<Warning> {
    let is_known = |key: &str| FIELDS.split_whitespace().any(|field| field.eq_ignore_ascii_case(key));
    let Some(fields) = kustomization.fields.as_object_mut() else { return Vec::new() };
    let warning = |key: &String| {
        let why = format!("its kustomization has the unknown field {key:.80}, which Flux drops; mend or remove it");
        Warning::new("change-not-deployed", why, None).at(Root("spec.path"))
    };
    let warnings = fields.keys().filter(|key| !is_known(key)).map(warning).collect();
    fields.retain(|key, _| is_known(key));
    warnings
}

/// A tag or a digest takes the place of both that the kustomization has.
fn set_image(kustomization: &mut Kustomization, mut image: Value) {
    let (tag, digest) = (text(&image["newTag"]), text(&image["digest"]));
    if !tag.is_empty() || !digest.is_empty() {
        let both = json!({"newTag": tag, "digest": digest});
        yaml::merge(&mut image, both);
    }
    kustomization.merge_named("images", image);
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
