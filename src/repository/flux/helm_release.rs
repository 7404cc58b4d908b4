//! What a HelmRelease deploys.

use std::sync::{Arc, LazyLock};

use ring::digest::{SHA256, digest};
use serde_json::{Value, json};

use super::{helm_chart, helm_values, options};
use crate::field::Path::Root;
use crate::{
    admission::User,
    engine::{Method, Sender},
    manifest::FieldValidation,
    repository::{
        delivery::{Context, DefinitionPolicy, Delivery, Deployer, HelmTool, TestFilter},
        render::{Built, HelmRequest, Manifest, Role, kustomization::Kustomization},
        yaml::{items, text, text_or},
    },
};

const MAX_NAME_BYTES: usize = 53;
/// What a longer name keeps before its hash.
const KEPT_NAME_BYTES: usize = 40;

pub fn helm_release(context: &Context, deployer: &Deployer) -> Delivery {
    let (spec, tool) = (deployer.spec(), Arc::new(tool(deployer)));
    let mut delivery = options::delivery(deployer, tool.clone());
    delivery.namespace.clone_from(&tool.namespace);
    delivery.waits = spec["install"]["disableWait"] != true;
    delivery.objects = build(context, deployer, &tool, &mut delivery).map_err(|unbuilt| match spec.get("chartRef") {
        Some(_) => unbuilt.at(Root("spec.chartRef")),
        None => unbuilt.at(Root("spec.chart")),
    });
    delivery
}

fn tool(deployer: &Deployer) -> HelmTool {
    static NOBODY: LazyLock<User> = LazyLock::new(User::default);
    let (spec, (user, is_authorized)) = (deployer.spec(), options::user(deployer, "helm-controller"));
    let actions @ [install, upgrade] = [&spec["install"], &spec["upgrade"]];
    let is_server_side = install["serverSideApply"] != false;
    let upgrade_method = match text(&upgrade["serverSideApply"]) {
        "enabled" => Method::ServerSideApply,
        "" | "auto" if is_server_side => Method::ServerSideApply,
        _ if upgrade["force"] == true => Method::Replace,
        _ => Method::ThreeWayMerge,
    };
    let definitions = |action: &Value| match text(&action["crds"]) {
        "CreateReplace" => DefinitionPolicy::CreateReplace,
        "Skip" => DefinitionPolicy::Skip,
        _ => DefinitionPolicy::Create,
    };
    let tests = |are_excluded: bool| {
        let filters = items(&spec["test"]["filters"]).iter().filter(|it| (it["exclude"] == true) == are_excluded);
        filters.map(|it| text(&it["name"]).to_owned()).collect()
    };
    // On the client's side, the server only warns of a field that it does not know.
    let sender = Sender::new(&NOBODY, Method::ServerSideApply, FieldValidation::Warn, "helm-controller");
    HelmTool {
        name: release_name(deployer),
        namespace: text_or(&spec["targetNamespace"], deployer.namespace()).to_owned(),
        sender: Sender { is_authorized, forces_conflicts: true, ..sender },
        user: Some(user),
        methods: [if is_server_side { Method::ServerSideApply } else { Method::ThreeWayMerge }, upgrade_method],
        definitions: actions.map(definitions),
        runs_hooks: actions.map(|action| action["disableHooks"] != true),
        takes_ownership: actions.map(|action| action["disableTakeOwnership"] != true),
        tests: (spec["test"]["enable"] == true).then(|| TestFilter { included: tests(false), excluded: tests(true) }),
    }
}

fn release_name(deployer: &Deployer) -> String {
    let name = match ["releaseName", "targetNamespace"].map(|field| text(&deployer.spec()[field])) {
        ["", ""] => deployer.name().to_owned(),
        ["", namespace] => format!("{namespace}-{}", deployer.name()),
        [name, _] => name.to_owned(),
    };
    if name.len() <= MAX_NAME_BYTES {
        return name;
    }
    let hash: String =
        digest(&SHA256, name.as_bytes()).as_ref()[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}-{hash}", &name[..name.floor_char_boundary(KEPT_NAME_BYTES)])
}

fn build(context: &Context, deployer: &Deployer, tool: &HelmTool, delivery: &mut Delivery) -> Built {
    let (spec, renderer) = (deployer.spec(), context.surroundings.renderer);
    let (chart, unstamped) = helm_chart::of(context, deployer, delivery)?;
    let storage = text_or(&spec["storageNamespace"], deployer.namespace());
    let target = json!([tool.name, tool.namespace, storage]).to_string();
    let installed = deployer.before.and_then(|before| before.install.as_ref());
    // A chart of another name makes another release, unless that is to be updated in place.
    let keeps_release = spec["upgrade"]["chartNameChangeStrategy"] == "InPlaceUpdate";
    let kept = installed.map(|it| it.release.clone()).filter(|release| keeps_release && release.starts_with(&target));
    let release = kept.unwrap_or_else(|| format!("{target} {}", chart.metadata()["name"]));
    let mut request = HelmRequest::new(chart, &tool.name, &tool.namespace, context.capabilities);
    helm_values::add(context, deployer, &mut request, delivery)?;
    delivery.installs(&mut request, release, deployer.before);
    // What is not known to be an upgrade may be either.
    let skips_schema = |action: &str| spec[action]["disableSchemaValidation"] == true;
    if skips_schema("upgrade") || (!request.is_upgrade && skips_schema("install")) {
        request.arguments.push("--skip-schema-validation".into());
    }
    if request.is_upgrade && spec["upgrade"]["preserveValues"] == true {
        request.values.splice(0..0, installed.into_iter().flat_map(|it| it.values.clone()));
    }
    delivery.install.iter_mut().for_each(|install| install.chart.clone_from(&unstamped));

    let mut rendered = renderer.helm(&request, &mut delivery.trace)?;
    rendered.retain(|it| it.role != Role::ChartDefinition || it.is_definition() || it.kind().is_empty());
    let spares_hooks = spec["postRenderStrategy"] == "nohooks";
    let is_post_rendered = |it: &Manifest| it.role == Role::Ordinary && !(spares_hooks && delivery.tool.is_hook(it));
    let (mut manifests, others): (Vec<_>, Vec<_>) = rendered.into_iter().partition(is_post_rendered);
    for (index, post_renderer) in items(&spec["postRenderers"]).iter().enumerate() {
        let mut kustomization = Kustomization::of_resources(Vec::new());
        for field in ["patches", "images"] {
            kustomization.append(field, items(&post_renderer["kustomize"][field]).iter().cloned());
        }
        let transformed = renderer.transform(&manifests, kustomization, &delivery.trace);
        manifests = transformed.map_err(|unbuilt| unbuilt.at(Root("spec.postRenderers").index(index)))?;
    }
    for manifest in &mut manifests {
        options::mark(manifest, deployer);
        tool.mark(manifest);
    }
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": tool.namespace, "labels": {"name": tool.namespace}}});
    let namespace = Manifest { role: Role::CreatedNamespace, ..Manifest::made_of(&namespace) };
    Ok((spec["install"]["createNamespace"] == true)
        .then_some(namespace)
        .into_iter()
        .chain(others)
        .chain(manifests)
        .collect())
}
