//! The snapshot of a large cluster, laid out as `kubeverdict snapshot` writes one.

use std::{collections::BTreeMap, fs, path::Path};

use kubeverdict::{Engine, Release};
use serde_json::{Map, Value, json};

use crate::objects;

pub const DEFINITIONS: usize = 500;

/// The schemas hold the route's from once to this many times, as real ones differ in size.
const LARGEST: usize = 8;

const COMPLETE: [&str; 9] = [
    "ConfigMap",
    "CustomResourceDefinition.apiextensions.k8s.io",
    "LimitRange",
    "Namespace",
    "ResourceQuota",
    "Secret",
    "ServiceAccount",
    "ValidatingAdmissionPolicy.admissionregistration.k8s.io",
    "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io",
];

pub fn namespace(index: usize) -> String {
    format!("shop-{index}")
}

pub fn group(index: usize) -> String {
    format!("operator-{index}.example.com")
}

/// Each namespace holds what `shop` does in `cluster.yaml`.
pub fn write(file: &Path, namespaces: usize, copies_of_policies: usize, definitions: usize) {
    let is_of_shop = |value: &Value| value["metadata"]["namespace"] == "shop" || objects::name(value) == "shop";
    let (shop, rest): (Vec<_>, Vec<_>) = objects::read("cluster.yaml").into_iter().partition(is_of_shop);
    let (policies, route) = (objects::read("policies.yaml"), &objects::read("route-definition.yaml")[0]);

    let mut values = [vec![header(definitions)], rest, objects::read("parameters.yaml")].concat();
    values
        .extend([("ConfigMap", "settings"), ("Secret", "database")].map(|(kind, name)| names(kind, name, namespaces)));
    values.extend((0..namespaces).flat_map(|index| shop.iter().map(move |value| moved(value, index))));
    values.extend((0..copies_of_policies).flat_map(|index| policies.iter().map(move |value| copied(value, index))));
    let definitions: String = (0..definitions).map(|index| format!("---\n{}\n", definition(route, index))).collect();
    fs::write(file, format!("{}{definitions}# The end of the snapshot.\n", objects::yaml(&values))).unwrap();
}

fn header(definitions: usize) -> Value {
    let (release, mut served) = (Release::default().name(), BTreeMap::<_, Vec<_>>::new());
    for kind in Engine::new().kinds().filter(|kind| kind.releases.contains(&release)) {
        served.entry(kind.api_version.clone()).or_default().push(kind.kind.clone());
    }
    served.extend((0..definitions).map(|index| (format!("{}/v1", group(index)), vec!["WebRoute".into()])));
    json!({
        "apiVersion": "kubeverdict/v1", "kind": "Snapshot", "kubernetesVersion": format!("v{release}"),
        "complete": COMPLETE, "served": served,
    })
}

fn names(kind: &str, name: &str, namespaces: usize) -> Value {
    let names: Map<_, _> = (0..namespaces).map(|index| (namespace(index), json!([name]))).collect();
    json!({"apiVersion": "kubeverdict/v1", "kind": "Names", "for": {"apiVersion": "v1", "kind": kind}, "names": names})
}

fn moved(value: &Value, index: usize) -> Value {
    serde_json::from_str(&value.to_string().replace("\"shop\"", &format!("\"{}\"", namespace(index)))).unwrap()
}

/// A policy, or the binding of the same name.
fn copied(value: &Value, index: usize) -> Value {
    let mut copy = objects::numbered(value, index);
    if value["spec"]["policyName"].is_string() {
        copy["spec"]["policyName"] = objects::name(&copy).into();
    }
    copy
}

fn definition(route: &Value, index: usize) -> Value {
    let mut copy = route.clone();
    copy["metadata"]["name"] = format!("webroutes.{}", group(index)).into();
    copy["spec"]["group"] = group(index).into();
    let members = &mut copy["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"];
    for part in 0..index % LARGEST {
        members[format!("draft{part}")] = members["spec"].clone();
    }
    copy
}
