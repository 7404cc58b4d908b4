//! What an Application deploys.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use serde_json::{Value, json};

use super::{
    application_set::{LOCAL_NAME, LOCAL_SERVER},
    directory,
    exclusions::Exclusions,
    helm::{self, ValuePlaces},
    kustomize,
    project::Project,
    source::{AppSource, setting},
    sync_tool::SyncTool,
};
use crate::{
    cluster::ObjectKey,
    field::{ErrorType, FieldError, Path::Root, Warning},
    repository::{
        annotations::words,
        delivery::{Checkout, Context, Delivery, Deployer, Lookup, RegisteredCluster, service_account},
        render::{Built, Chart, ChartReference, Manifest, Role, Unbuilt, kustomization::Kustomization},
        yaml::{self, items, json_of, text, text_or, texts},
    },
};

pub fn application(context: &Context, deployer: &Deployer) -> Delivery {
    let spec = deployer.spec();
    let sources: Vec<_> = match items(&spec["sources"]) {
        [] => vec![(spec["source"].clone(), Root("spec.source").into())],
        several => several.iter().cloned().zip((0..).map(|index| Root("spec.sources").index(index).into())).collect(),
    };
    let sources: Vec<_> = sources.into_iter().map(|(fields, at)| AppSource { context, deployer, fields, at }).collect();
    let (cluster, mut errors) = (destination(context, &spec["destination"]), Vec::new());
    errors.extend(fault_of_destination(&spec["destination"]));
    let project = project(context, deployer, (&sources, &cluster), &mut errors);
    let tool = Arc::new(tool(context, deployer, (project, &cluster), &mut errors));
    let mut delivery = Delivery { errors, ..deployer.delivery(tool.clone()) };
    if cluster.server != LOCAL_SERVER {
        delivery.destination = if cluster.name.is_empty() { cluster.server } else { cluster.name };
    }
    text(&spec["destination"]["namespace"]).clone_into(&mut delivery.namespace);
    delivery.is_suspended |=
        deployer.manifest.object().metadata_entry("annotations", "argocd.argoproj.io/skip-reconcile") == "true";
    delivery.objects = build(sources, &mut delivery).map(|mut manifests| {
        keep_last_of_each(&mut manifests, &mut delivery);
        let is_declared = manifests.iter().any(|it| it.is("", "Namespace") && it.name() == delivery.namespace);
        if tool.has("CreateNamespace=true") && !delivery.namespace.is_empty() && !is_declared {
            let mut metadata = json!({"name": delivery.namespace});
            yaml::merge(
                &mut metadata,
                json!(spec["syncPolicy"]["managedNamespaceMetadata"].as_object().cloned().unwrap_or_default()),
            );
            let namespace = Manifest::made_of(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}));
            manifests.insert(0, Manifest { role: Role::CreatedNamespace, ..namespace });
        }
        manifests.iter_mut().for_each(|manifest| context.surroundings.stand_ins.decrypt(manifest));
        manifests
    });
    delivery
}

/// An Application names its cluster in one way, and a project may in the other.
fn destination(context: &Context, destination: &Value) -> RegisteredCluster {
    let (name, server) = (text(&destination["name"]), text(&destination["server"]).trim_end_matches('/'));
    let local = RegisteredCluster { name: LOCAL_NAME.into(), server: LOCAL_SERVER.into(), ..Default::default() };
    let mut known = context.surroundings.registered_clusters.iter().chain([&local]);
    let found = known.find(|cluster| cluster.name == name || (cluster.server == server && !server.is_empty())).cloned();
    found.unwrap_or_else(|| RegisteredCluster { name: name.into(), server: server.into(), ..Default::default() })
}

fn fault_of_destination(destination: &Value) -> Option<FieldError> {
    let (error_type, why) = match ["name", "server"].map(|key| text(&destination[key]).is_empty()) {
        [true, true] => (ErrorType::Required, "it names no cluster; give a name or a server"),
        [false, false] => (ErrorType::Invalid, "it has both a name and a server; keep one"),
        _ => return None,
    };
    Some(FieldError::new(error_type, why, None).at(Root("spec.destination")))
}

fn project(
    context: &Context,
    deployer: &Deployer,
    (sources, cluster): (&[AppSource], &RegisteredCluster),
    errors: &mut Vec<FieldError>,
) -> Option<Project> {
    let (name, near) = (text_or(&deployer.spec()["project"], "default"), deployer.manifest.path().unwrap_or_default());
    // An Application may be in another namespace than Argo CD and its projects.
    let find = |namespace| {
        context.inventory.find(ObjectKey { group: "argoproj.io", kind: "AppProject", namespace, name }, near)
    };
    let found = match (find(deployer.namespace()), find("argocd")) {
        (Lookup::Found(found), _) | (_, Lookup::Found(found)) => found,
        (Lookup::Absent, Lookup::Absent) if name != "default" => {
            let why = format!("there is no project {name}; add it, or name another");
            errors.push(FieldError::new(ErrorType::NotFound, why, None).at(Root("spec.project")));
            return None;
        }
        _ => return None,
    };
    let project =
        Project { name: name.to_owned(), spec: json_of(found.object().get("spec")?), cluster: cluster.clone() };
    errors.extend(sources.iter().filter_map(|it| project.refusal_of_source(text(&it.fields["repoURL"]), it.at.at())));
    errors.extend(
        project.refusal_of_namespace(text(&deployer.spec()["destination"]["namespace"]), Root("spec.destination")),
    );
    // Its objects would only repeat that.
    errors.is_empty().then_some(project)
}

/// The account that a sync impersonates, if it does.
fn account<'p>(
    context: &Context,
    deployer: &Deployer,
    project: &'p Project,
    errors: &mut Vec<FieldError>,
) -> Option<&'p str> {
    let says = |key, value| setting(context, deployer, key).is_some_and(|it| it == value);
    let namespace = text(&deployer.spec()["destination"]["namespace"]);
    match project.service_account(namespace) {
        _ if !says("application.sync.impersonation.enabled", "true") => None,
        None if !project.cluster.server.is_empty() && !says("application.sync.impersonation.enforced", "false") => {
            let why = format!(
                "a sync impersonates, and the project {} has no account for {namespace:?}; add one to its destinationServiceAccounts",
                project.name
            );
            errors.push(FieldError::new(ErrorType::Forbidden, why, None).at(Root("spec.destination")));
            None
        }
        account => account,
    }
}

fn tool(
    context: &Context,
    deployer: &Deployer,
    (project, cluster): (Option<Project>, &RegisteredCluster),
    errors: &mut Vec<FieldError>,
) -> SyncTool {
    let (spec, namespace) = (deployer.spec(), text(&deployer.spec()["destination"]["namespace"]));
    let (policy, automated) = (&spec["syncPolicy"], &spec["syncPolicy"]["automated"]);
    let account = project.as_ref().and_then(|project| account(context, deployer, project, errors));
    let (account_namespace, account_name) = match account {
        Some(account) => account.split_once(':').unwrap_or((namespace, account)),
        None => (deployer.namespace(), "argocd-application-controller"),
    };
    let compares_with =
        |option| words(deployer.manifest.object(), "argocd.argoproj.io/compare-options").any(|it| it == option);
    let mut finalizers = texts(&deployer.object["metadata"]["finalizers"]);
    SyncTool {
        name: deployer.name().to_owned(),
        user: service_account(account_namespace, account_name),
        is_authorized: account.is_some(),
        options: texts(&policy["syncOptions"]).map(str::to_owned).collect(),
        ignored_differences: items(&spec["ignoreDifferences"]).to_vec(),
        prunes: automated["prune"] == true && automated["enabled"] != false,
        allows_empty: automated["allowEmpty"] == true,
        cascades: finalizers.any(|finalizer| finalizer.starts_with("resources-finalizer.argocd.argoproj.io")),
        manages_namespace: policy["managedNamespaceMetadata"].is_object(),
        compares_on_server: !compares_with("ServerSideDiff=false")
            && (compares_with("ServerSideDiff=true")
                || texts(&policy["syncOptions"]).any(|it| it == "ServerSideApply=true")),
        exclusions: Exclusions::of(context, deployer, &cluster.server),
        project,
    }
}

/// Every source is tried, so that all inputs are traced.
fn build(sources: Vec<AppSource>, delivery: &mut Delivery) -> Built {
    let mut references = HashMap::new();
    for (source, name) in sources.iter().filter_map(|source| Some((source, source.fields["ref"].as_str()?))) {
        let mut values = sources.iter().flat_map(|source| texts(&source.fields["helm"]["valueFiles"]));
        let wanted = values.find_map(|path| path.strip_prefix('$')?.strip_prefix(name)?.strip_prefix('/'));
        references.insert(name.to_owned(), source.checkout(&source.fields, wanted.unwrap_or_default(), delivery));
    }
    let is_only_for_values = |it: &AppSource| {
        it.fields["ref"].is_string() && ["path", "chart"].iter().all(|field| text(&it.fields[field]).is_empty())
    };
    let built = sources.into_iter().filter(|source| !is_only_for_values(source)).map(|source| {
        let at = source.at.clone();
        build_source(source, &references, delivery).map_err(|unbuilt| unbuilt.at(at.at()))
    });
    Ok(built.collect::<Vec<_>>().into_iter().collect::<Built<Vec<_>>>()?.concat())
}

fn build_source(
    mut source: AppSource,
    references: &HashMap<String, Built<Checkout>>,
    delivery: &mut Delivery,
) -> Built {
    let (renderer, url) = (source.context.surroundings.renderer, text(&source.fields["repoURL"]));
    if url.is_empty() {
        return Err(Unbuilt::not_rendered("it names no repository; a hydrated source is not followed"));
    }
    match ["path", "chart", "targetRevision"].map(|field| text(&source.fields[field]).is_empty()) {
        [true, true, _] => return Err(Unbuilt::fails("a source needs a path or a chart; the root is the path `.`")),
        [_, false, true] => return Err(Unbuilt::fails("a chart needs a targetRevision; the latest is `*`")),
        _ => {}
    }
    if source.fields["chart"].is_string() || url.starts_with("oci://") {
        let url = if url.contains("://") { url.to_owned() } else { format!("oci://{url}") };
        let (repository, name) =
            source.fields["chart"].as_str().map_or(url.rsplit_once('/').unwrap_or_default(), |name| (&*url, name));
        let version = Some(text(&source.fields["targetRevision"])).filter(|it| !["*", "HEAD"].contains(it));
        let reference = ChartReference { repository, name, version: version.unwrap_or_default(), is_plain_http: false };
        let chart = renderer.remote_chart(&reference).map_err(|it| it.at(source.at.at().field("targetRevision")))?;
        return helm::render(&source, chart, &ValuePlaces { own: None, references }, &mut delivery.trace);
    }
    let wanted = text(&source.fields["path"]).to_owned();
    let checkout = source.checkout(&source.fields, &wanted, delivery)?;
    let folder = &checkout.folder(&wanted).map_err(|unbuilt| unbuilt.at(source.at.at().field("path")))?;
    let (tree, trace) = (&checkout.tree, &mut delivery.trace);
    trace.folders.extend(tree.is_users().then(|| folder.clone()));
    for name in [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", source.deployer.name())] {
        if let Some(file) = tree.find(folder, &name) {
            trace.influenced_by(&file);
            let overrides = yaml::to_json(file.blob.text()).map_err(|why| Unbuilt::fails(why).at_words(&file, ""))?;
            json_patch::merge(&mut source.fields, &if overrides.is_object() { overrides } else { json!({}) });
        }
    }
    let explicit: Vec<_> = ["helm", "kustomize", "directory", "plugin"]
        .into_iter()
        .filter(|it| says_something(&source.fields[it]))
        .collect();
    match explicit[..] {
        _ if source.fields["plugin"].is_object() => {
            Err(Unbuilt::not_rendered("a plugin renders it, and a repository may run no program; pipe its output in"))
        }
        ["helm"] | [] if !explicit.is_empty() || Chart::is_in(tree, folder) => {
            let chart = renderer.local_chart(tree, folder, trace)?;
            helm::render(&source, chart, &ValuePlaces { own: Some((&checkout, folder)), references }, trace)
        }
        ["kustomize"] | [] if !explicit.is_empty() || Kustomization::read(tree, folder).is_some() => {
            kustomize::render(&source, tree, folder, trace)
        }
        [] | [_] => directory::render(&source, tree, folder, trace),
        _ => Err(Unbuilt::fails(format!("a source has one type; keep one of {}", explicit.join(" and ")))),
    }
}

/// Argo CD drops options that are all empty before it tells a source's type by them.
fn says_something(options: &Value) -> bool {
    match options {
        Value::Object(fields) => fields.values().any(says_something),
        Value::Array(items) => !items.is_empty(),
        other => !other.is_null() && *other != false && *other != "",
    }
}

fn keep_last_of_each(manifests: &mut Vec<Manifest>, delivery: &mut Delivery) {
    let mut seen = HashSet::new();
    manifests.reverse();
    manifests.retain(|it| {
        let namespace = if it.namespace().is_empty() { &delivery.namespace } else { it.namespace() };
        let is_last =
            it.name().is_empty() || seen.insert([it.group(), it.kind(), namespace, it.name()].map(str::to_owned));
        if !is_last {
            let why =
                format!("its sources define {} {} more than once, and only the last is sent", it.kind(), it.name());
            delivery.warnings.push(Warning::new("duplicate-object", why, None).at(Root("spec")));
        }
        is_last
    });
    manifests.reverse();
}
