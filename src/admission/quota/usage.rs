//! What an object uses, under each name that a quota can limit it by.

use std::any::Any;

use crate::{
    admission::AdmissionRequest,
    cluster::Resource,
    field::{FieldPath, Path::Root},
    model::{
        Map, Quantity,
        core_v1::{PersistentVolumeClaim, Pod, Service},
        resource_v1::{DeviceClass, ResourceClaim},
    },
    release::Feature,
    rules::core::{pod::Totals, resources},
};

const ONE: Quantity = Quantity::from_units(1);
/// The kinds that are counted under their bare plural too.
const SHORT_COUNTS: &[&str] =
    &["configmaps", "persistentvolumeclaims", "replicationcontrollers", "resourcequotas", "secrets", "services"];
/// What a request for all devices of a class is charged, since no claim can hold more.
const MOST_DEVICES: i64 = 32;
/// With a class's name, the resource by which a container asks for its devices.
const DEVICE_CLASS_PREFIX: &str = "deviceclass.resource.kubernetes.io/";

pub fn is_counted(resource: Resource) -> bool {
    !matches!(
        (resource.group, resource.plural),
        ("" | "events.k8s.io", "events") | ("", "bindings") | ("authorization.k8s.io", _)
    )
}

pub fn of(request: &AdmissionRequest, object: &dyn Any) -> Map<Quantity> {
    let Resource { group, plural, .. } = request.resource;
    let mut usage = Map::new();
    usage.insert(if group.is_empty() { format!("count/{plural}") } else { format!("count/{plural}.{group}") }, ONE);
    if group.is_empty() && SHORT_COUNTS.contains(&plural) {
        usage.insert(plural.into(), ONE);
    }
    if let Some(pod) = object.downcast_ref() {
        of_pod(request, &mut usage, pod);
    } else if let Some(service) = object.downcast_ref() {
        of_service(&mut usage, service);
    } else if let Some(claim) = object.downcast_ref() {
        of_volume_claim(&mut usage, claim);
    } else if let Some(claim) = object.downcast_ref() {
        of_device_claim(request, &mut usage, claim);
    }
    usage
}

/// The field to mend when there is too little of a resource. For a count, that is the namespace.
pub fn path(object: &dyn Any, resource: &str) -> FieldPath {
    let mut field = FieldPath::from(Root(match resource {
        "services.loadbalancers" => "spec.type",
        "services.nodeports" => "spec.ports",
        _ if resource.ends_with("requests.storage") => "spec.resources.requests.storage",
        _ if object.is::<ResourceClaim>() && !resource.starts_with("count/") => "spec.devices.requests",
        _ => "metadata.namespace",
    }));
    if let Some(Pod { spec, .. }) = object.downcast_ref().filter(|_| !["pods", "count/pods"].contains(&resource)) {
        let limit = resource.strip_prefix("limits.");
        let name = limit.or(resource.strip_prefix("requests.")).unwrap_or(resource);
        Totals::at_largest_share(Root("spec"), spec, limit.is_some(), name, &mut |at| field = at.into());
    }
    field
}

fn of_pod(request: &AdmissionRequest, usage: &mut Map<Quantity>, pod: &Pod) {
    if matches!(pod.status.phase.as_str(), "Failed" | "Succeeded") {
        return;
    }
    usage.insert("pods".into(), ONE);
    let Totals { requests, mut limits } = Totals::with_overhead(&pod.spec);
    for (name, amount) in requests {
        if resources::is_standard(&name) {
            usage.insert(format!("requests.{name}"), amount.clone());
            usage.insert(name, amount);
        } else if resources::is_extended(&name)
            || (name.starts_with(DEVICE_CLASS_PREFIX) && request.has(Feature::DRAExtendedResource))
        {
            usage.insert(format!("requests.{name}"), amount);
        }
    }
    for name in resources::CONTAINER_RESOURCES {
        usage.extend(limits.remove(*name).map(|amount| (format!("limits.{name}"), amount)));
    }
}

fn of_service(usage: &mut Map<Quantity>, Service { spec, .. }: &Service) {
    let is_balanced = spec.r#type == "LoadBalancer";
    if is_balanced {
        usage.insert("services.loadbalancers".into(), ONE);
    }
    if is_balanced || spec.r#type == "NodePort" {
        let allocates = !is_balanced || spec.allocate_load_balancer_node_ports != Some(false);
        for _ in spec.ports.iter().filter(|port| allocates || port.node_port != 0) {
            add(usage, "services.nodeports".into(), &ONE);
        }
    }
}

/// After a failed expansion a claim may ask for less than it was given, and the larger counts.
fn of_volume_claim(usage: &mut Map<Quantity>, claim: &PersistentVolumeClaim) {
    let size = claim.spec.resources.requests.get("storage").max(claim.status.allocated_resources.get("storage"));
    let size = size.map_or(Quantity::ZERO, Quantity::rounded_up_to_units);
    if let Some(class) = claim.storage_class().filter(|class| !class.is_empty()) {
        usage.insert(format!("{class}.storageclass.storage.k8s.io/persistentvolumeclaims"), ONE);
        usage.insert(format!("{class}.storageclass.storage.k8s.io/requests.storage"), size.clone());
    }
    usage.insert("requests.storage".into(), size);
}

/// Of alternatives, each class is charged the most that could be taken of it.
fn of_device_claim(request: &AdmissionRequest, usage: &mut Map<Quantity>, claim: &ResourceClaim) {
    for devices in &claim.spec.devices.requests {
        let exact = devices.exactly.iter().map(|it| (&it.device_class_name, &it.allocation_mode, it.count));
        let alternatives =
            devices.first_available.iter().map(|it| (&it.device_class_name, &it.allocation_mode, it.count));
        let mut most = Map::<i64>::new();
        for (class, mode, count) in exact.chain(alternatives) {
            let most = most.entry(class.clone()).or_default();
            *most = (*most).max(if mode == "All" { MOST_DEVICES } else { count });
        }
        for (class, count) in most {
            let count = Quantity::from_units(count);
            add(usage, format!("{class}.deviceclass.resource.k8s.io/devices"), &count);
            if request.has(Feature::DRAExtendedResource) {
                add(usage, format!("requests.{DEVICE_CLASS_PREFIX}{class}"), &count);
                let class = request.cluster.find::<DeviceClass>("", &class);
                if let Some(name) = class.and_then(|class| class.spec.extended_resource_name.as_ref()) {
                    add(usage, format!("requests.{name}"), &count);
                }
            }
        }
    }
}

fn add(amounts: &mut Map<Quantity>, name: String, amount: &Quantity) {
    let total = amounts.entry(name).or_default();
    *total = &*total + amount;
}
