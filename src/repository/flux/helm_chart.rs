//! The chart that source-controller packs for a HelmRelease.

use std::sync::Arc;

use serde_json::{Value, json};

use super::source;
use crate::{
    field::{Path::Root, Warning},
    repository::{
        delivery::{Context, Delivery, Deployer},
        files::File,
        render::{Built, Chart, ChartReference, Unbuilt},
        yaml::{self, text, text_or, texts},
    },
};

/// A chart from git before it is stamped, with the fields that chose it.
type Unstamped = Option<Arc<(Chart, Value)>>;

pub fn of(context: &Context, deployer: &Deployer, delivery: &mut Delivery) -> Built<(Chart, Unstamped)> {
    let reference = &deployer.spec()["chartRef"];
    if !reference.is_object() {
        return of_spec(context, deployer, &deployer.spec()["chart"]["spec"], delivery);
    }
    let mut source = known_source(context, deployer, reference, delivery)?;
    match text(&reference["kind"]) {
        "HelmChart" if source["spec"]["sourceRef"].is_object() => {
            source["spec"]["sourceRef"]["namespace"] = text_or(&reference["namespace"], deployer.namespace()).into();
            of_spec(context, deployer, &source["spec"], delivery)
        }
        "OCIRepository" => {
            let (spec, is_plain_http) = (&source["spec"], source["spec"]["insecure"] == true);
            let (repository, name) = text(&spec["url"]).rsplit_once('/').unwrap_or_default();
            let version = ["digest", "semver", "tag"].iter().find_map(|key| spec["ref"][key].as_str());
            let version = version.filter(|version| *version != "latest").unwrap_or_default();
            let reference = ChartReference { repository, name, version, is_plain_http };
            let mut chart = context.surroundings.renderer.remote_chart(&reference)?;
            chart.set_build_metadata(&chart.fingerprint()[..12]);
            Ok((chart, None))
        }
        kind => Err(Unbuilt::not_rendered(format!("the chart of a {kind:.80} exists only in the cluster"))),
    }
}

fn known_source(context: &Context, deployer: &Deployer, reference: &Value, delivery: &mut Delivery) -> Built<Value> {
    source::find(context, deployer, reference, delivery)?.ok_or_else(|| {
        let (kind, name) = (text(&reference["kind"]), text(&reference["name"]));
        Unbuilt::not_rendered(format!("the {kind} {name} is not in the repository; add it, or give it with --state"))
    })
}

fn of_spec(context: &Context, deployer: &Deployer, spec: &Value, delivery: &mut Delivery) -> Built<(Chart, Unstamped)> {
    let (name, reference, renderer) = (text(&spec["chart"]), &spec["sourceRef"], context.surroundings.renderer);
    if reference["kind"] == "HelmRepository" {
        let source = known_source(context, deployer, reference, delivery)?;
        let (repository, is_plain_http) = (text(&source["spec"]["url"]), source["spec"]["insecure"] == true);
        let version = Some(text(&spec["version"])).filter(|version| *version != "*").unwrap_or_default();
        let mut chart = renderer.remote_chart(&ChartReference { repository, name, version, is_plain_http })?;
        let packed = chart.clone();
        replace_values(&mut chart, spec, &|path| packed.file(path.trim_start_matches("./")), delivery)?;
        return Ok((stamped(chart, spec), None));
    }
    let checkout = source::artifact(context, deployer, (reference, name), delivery)?;
    let mut chart = match checkout.tree.find(&checkout.root, name) {
        Some(archive) => renderer.packed_chart(&archive.blob)?,
        None => renderer.local_chart(&checkout.tree, &checkout.folder(name)?, &mut delivery.trace)?,
    };
    replace_values(&mut chart, spec, &|path| checkout.tree.find(&checkout.root, path), delivery)?;

    let before = deployer.before.and_then(|before| before.install.as_ref()?.chart.as_deref());
    if let Some((deployed, _)) =
        before.filter(|(_, chosen_by)| chosen_by == spec && spec["reconcileStrategy"] != "Revision")
        && deployed.metadata()["version"] == chart.metadata()["version"]
        && deployed.fingerprint() != chart.fingerprint()
    {
        let why = "the chart has changed and its version has not, so Flux keeps the old one; raise the version";
        delivery.warnings.push(Warning::new("change-not-deployed", why, None).at(Root("spec.chart.spec.chart")));
        chart = deployed.clone();
    }
    Ok((stamped(chart.clone(), spec), Some(Arc::new((chart, spec.clone())))))
}

/// `valuesFiles` take the place of the chart's own values.
fn replace_values(
    chart: &mut Chart,
    spec: &Value,
    find: &dyn Fn(&str) -> Option<File>,
    delivery: &mut Delivery,
) -> Built<()> {
    let mut values = Value::Null;
    for path in texts(&spec["valuesFiles"]) {
        let fault =
            |why: &str| Unbuilt::fails(format!("the values {path} {why}")).at(Root("spec.chart.spec.valuesFiles"));
        match find(path) {
            Some(file) => {
                delivery.trace.influenced_by(&file);
                let read = yaml::to_json(file.blob.text()).map_err(|why| fault(&format!("cannot be read: {why}")))?;
                yaml::merge(&mut values, if read.is_null() { json!({}) } else { read });
            }
            None if spec["ignoreMissingValuesFiles"] == true => {}
            None => return Err(fault("do not exist; mend the path")),
        }
    }
    if !values.is_null() {
        chart.replace("values.yaml", &values);
    }
    Ok(())
}

/// Flux adds the commit, and the generation of a chart whose values it has replaced, to the version.
fn stamped(mut chart: Chart, spec: &Value) -> Chart {
    let is_by_revision = spec["reconcileStrategy"] == "Revision" && spec["sourceRef"]["kind"] != "HelmRepository";
    let commit = is_by_revision.then(|| chart.fingerprint()[..12].to_owned());
    let parts: Vec<_> = commit.into_iter().chain(texts(&spec["valuesFiles"]).next().map(|_| "1".to_owned())).collect();
    if !parts.is_empty() {
        chart.set_build_metadata(&parts.join("."));
    }
    chart
}
