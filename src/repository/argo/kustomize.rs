//! A source that is a kustomization. Argo CD edits its file, as `kustomize edit` does, before it builds.

use serde_json::{Map, Value, json};

use super::source::{AppSource, setting};
use crate::repository::{
    files::FileTree,
    render::{Built, KustomizeRequest, Trace, Unbuilt, kustomization::Kustomization},
    yaml::{items, text, text_entries, texts},
};

pub fn render(source: &AppSource, tree: &FileTree, folder: &str, trace: &mut Trace) -> Built {
    let (context, options) = (source.context, &source.fields["kustomize"]);
    let missing = || Unbuilt::fails(format!("{} holds no kustomization", tree.name_of(folder)));
    let read = Kustomization::read(tree, folder).ok_or_else(missing)?;
    let mut kustomization = read.inspect_err(|problem| problem.place.iter().for_each(|place| trace.read(&place.0)))?;
    for field in ["namePrefix", "nameSuffix", "namespace"] {
        kustomization.set(field, text(&options[field]));
    }
    texts(&options["images"]).for_each(|written| set_image(&mut kustomization, &source.expand(written)));
    for replicas in items(&options["replicas"]) {
        let count = replicas["count"].as_i64().or_else(|| text(&replicas["count"]).parse().ok());
        kustomization.merge_named("replicas", json!({"name": replicas["name"], "count": count}));
    }
    let entries = |field: &str, expands: bool| -> Map<_, _> {
        let value = |written: &str| if expands { source.expand(written) } else { written.to_owned() };
        text_entries(&options[field]).map(|(key, written)| (key.to_owned(), value(written).into())).collect()
    };
    let labels = entries("commonLabels", true);
    if options["labelWithoutSelector"] == true && !labels.is_empty() {
        kustomization
            .append("labels", [json!({"pairs": labels, "includeTemplates": options["labelIncludeTemplates"] == true})]);
    } else {
        add_common(&mut kustomization, source, ("commonLabels", "forceCommonLabels"), labels)?;
    }
    let annotations = entries("commonAnnotations", options["commonAnnotationsEnvsubst"] == true);
    add_common(&mut kustomization, source, ("commonAnnotations", "forceCommonAnnotations"), annotations)?;
    kustomization.append("patches", items(&options["patches"]).iter().cloned());
    kustomization.add_components(options, tree, folder);

    // Where the settings are not known, they are taken to allow what the repository needs.
    let build_options =
        setting(context, source.deployer, "kustomize.buildOptions").filter(|_| options["version"].is_null());
    let allows = |option: &str| build_options.as_ref().is_none_or(|options| options.contains(option));
    let (may_leave_folder, may_inflate_charts) = (allows("LoadRestrictionsNone"), allows("--enable-helm"));
    let capabilities = context.capabilities;
    let request = KustomizeRequest { tree, folder, kustomization, capabilities, may_leave_folder, may_inflate_charts };
    context.surroundings.renderer.kustomize(request, trace)
}

/// `name=other:tag`, `name:tag` or `name@digest`, in which `*` keeps what the kustomization has.
fn set_image(kustomization: &mut Kustomization, written: &str) {
    let (old_name, new) = written.split_once('=').map_or((None, written), |(name, new)| (Some(name), new));
    let (new, digest) = new.split_once('@').unwrap_or((new, ""));
    let (new_name, tag) = new.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((new, ""));
    let name = old_name.unwrap_or(new_name);
    let kept =
        items(&kustomization.fields["images"]).iter().find(|image| image["name"] == name).cloned().unwrap_or_default();
    let part = |field: &str, given: &str| if given == "*" { text(&kept[field]).to_owned() } else { given.to_owned() };
    let new_name = part("newName", if old_name.is_some() { new_name } else { "" });
    let image =
        json!({"name": name, "newName": new_name, "newTag": part("newTag", tag), "digest": part("digest", digest)});
    kustomization.merge_named("images", image);
}

fn add_common(
    kustomization: &mut Kustomization,
    source: &AppSource,
    (field, force): (&str, &str),
    mut entries: Map<String, Value>,
) -> Built<()> {
    let mut all = kustomization.fields[field].as_object().cloned().unwrap_or_default();
    if let Some(key) = entries.keys().find(|key| all.contains_key(*key) && source.fields["kustomize"][force] != true) {
        let why = format!("the kustomization sets {key} too; take it out of one, or set `{force}`");
        return Err(Unbuilt::fails(why).at(source.at.at().field("kustomize").field(field)));
    }
    if !entries.is_empty() {
        all.append(&mut entries);
        kustomization.fields[field] = all.into();
    }
    Ok(())
}
