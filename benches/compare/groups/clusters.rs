//! The memory of one service for many clusters that have the same CRDs and policies.

use serde_json::{Value, json};

use crate::{load::Load, objects, report, service::Service, snapshot, usage::resident_mebibytes};

const CLUSTERS: usize = 50;
const DEFINITIONS: usize = 200;
const NAMESPACES: usize = 10;

pub fn run() {
    let file = objects::scratch("clusters").join("cluster.yaml");
    snapshot::write(&file, NAMESPACES, 1, DEFINITIONS);
    // A schema or a policy is compiled when an object needs it, so each cluster is asked about all of them.
    let (route, workloads) = (&objects::read("route.yaml")[0], objects::Objects::read("workloads.yaml"));
    let routes = (0..DEFINITIONS).map(|index| {
        let mut route = route.clone();
        route["apiVersion"] = json!(format!("{}/v1", snapshot::group(index)));
        route
    });
    let workloads = workloads.all.iter().filter(|object| object.is_valid).map(|object| object.value.clone());
    let mut asked: Vec<Value> = routes.chain(workloads).collect();
    asked.iter_mut().for_each(|object| object["metadata"]["namespace"] = snapshot::namespace(0).into());

    let [many, one] = [CLUSTERS, 1].map(|count| {
        let flags: Vec<_> = (0..count).map(|index| format!("--cluster=c{index}={}", file.display())).collect();
        let service = Service::kubeverdict(&flags.iter().map(String::as_str).collect::<Vec<_>>());
        (0..count).for_each(|index| service.call_once(&Load::valid_for(&format!("c{index}"), &asked)));
        resident_mebibytes(&service.process)
    });
    let measure =
        format!("Memory for {CLUSTERS} clusters with the same {DEFINITIONS} CRDs and 40 policies, against one");
    report::times(&measure, many, one, "MiB");
}
