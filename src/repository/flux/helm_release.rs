//! What a HelmRelease deploys.

use std::sync::{Arc, LazyLock};

use ring::digest::{SHA256, digest};
use serde_json::{Value, json};

use super::{helm_chart, options};
use crate::field::Path::Root;
use crate::{
    admission::User,
    cluster::ObjectKey,
    engine::{Method, Sender},
    manifest::FieldValidation,
    repository::{
        delivery::{Context, DefinitionPolicy, Delivery, Deployer, HelmTool, Lookup, data_of},
        files::Blob,
        render::{Built, HelmRequest, Manifest, Role, Unbuilt, kustomization::Kustomization},
        yaml::{self, items, text, text_or},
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
    let definitions = |action: &Value, usual| match text(&action["crds"]) {
        "CreateReplace" => DefinitionPolicy::CreateReplace,
        "Create" => DefinitionPolicy::Create,
        "" if action["skipCRDs"] != true => usual,
        _ => DefinitionPolicy::Skip,
    };
    // On the client's side, the server only warns of a field that it does not know.
    let sender = Sender::new(&NOBODY, Method::ServerSideApply, FieldValidation::Warn, "helm-controller");
    HelmTool {
        name: release_name(deployer),
        namespace: text_or(&spec["targetNamespace"], deployer.namespace()).to_owned(),
        sender: Sender { is_authorized, forces_conflicts: true, ..sender },
        user: Some(user),
        methods: [if is_server_side { Method::ServerSideApply } else { Method::ThreeWayMerge }, upgrade_method],
        definitions: [definitions(install, DefinitionPolicy::Create), definitions(upgrade, DefinitionPolicy::Skip)],
        runs_hooks: actions.map(|action| action["disableHooks"] != true),
        takes_ownership: actions.map(|action| action["disableTakeOwnership"] != true),
        runs_tests: spec["test"]["enable"] == true,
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
    let chart_name = chart.metadata()["name"].clone();
    let keeps_release = spec["upgrade"]["chartNameChangeStrategy"] == "InPlaceUpdate";
    let release = json!([tool.name, tool.namespace, storage, Some(chart_name).filter(|_| !keeps_release)]).to_string();
    let mut request = HelmRequest::new(chart, &tool.name, &tool.namespace, context.capabilities);
    for (index, source) in items(&spec["valuesFrom"]).iter().enumerate() {
        let added = add_values_from(context, deployer, source, &mut request, delivery);
        added.map_err(|unbuilt| unbuilt.at(Root("spec.valuesFrom").index(index)))?;
    }
    request.add_inline_values(&spec["values"]);
    if spec["install"]["disableSchemaValidation"] == true || spec["upgrade"]["disableSchemaValidation"] == true {
        request.arguments.push("--skip-schema-validation".into());
    }
    delivery.installs(&mut request, release, deployer.before);
    delivery.install.iter_mut().for_each(|install| install.chart.clone_from(&unstamped));

    let rendered = renderer.helm(&request, &mut delivery.trace)?;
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

fn add_values_from(
    context: &Context,
    deployer: &Deployer,
    source: &Value,
    request: &mut HelmRequest,
    delivery: &mut Delivery,
) -> Built<()> {
    let (kind, namespace, name) = (text(&source["kind"]), deployer.namespace(), text(&source["name"]));
    let (key, target) = (text_or(&source["valuesKey"], "values.yaml"), text(&source["targetPath"]));
    let (what, is_optional) = (format!("{kind} {namespace}/{name}"), source["optional"] == true);
    let value = match context.find(deployer, ObjectKey { group: "", kind, namespace, name }, delivery) {
        Lookup::Found(found) => {
            delivery.trace.influences.extend(found.origin.file().filter(|_| kind != "Secret").cloned());
            match data_of(&found).remove(key) {
                None if is_optional => return Ok(()),
                None => return Err(Unbuilt::fails(format!("the {what} has no key {key}; mend `valuesKey`"))),
                Some(value) => value,
            }
        }
        Lookup::Absent | Lookup::Unknown if is_optional => return Ok(()),
        Lookup::Absent => return Err(Unbuilt::fails(format!("there is no {what}; add it, or mend the name"))),
        Lookup::Opaque | Lookup::Unknown => None,
    };
    match (target, value) {
        ("", Some(values)) => {
            let secrets = (kind == "Secret").then(|| yaml::to_json(&values).ok()).flatten();
            secrets.iter().for_each(|secrets| delivery.trace.keep_secret(secrets, true));
            request.values.push(Blob::new(values));
        }
        ("", None) => {
            let why = format!("the values in the {what} are encrypted, or are not in the repository");
            return Err(Unbuilt::not_rendered(format!("{why}; take single values from it with `targetPath`")));
        }
        (target, Some(value)) if kind != "Secret" => {
            let quoted = ['"', '\''].iter().find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote));
            request.arguments.push(match quoted {
                _ if source["literal"] == true => format!("--set-literal={target}={value}"),
                Some(text) => format!("--set-string={target}={text}"),
                None => format!("--set={target}={value}"),
            });
        }
        // Other users of the machine can read a command's arguments.
        (target, _) => {
            request
                .arguments
                .push(format!("--set-string={target}={}", context.surroundings.stand_ins.for_variable(key)));
        }
    }
    Ok(())
}
