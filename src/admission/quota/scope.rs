//! Which objects a quota counts. Only Pods and claims can be in a scope.

use std::any::Any;

use crate::{
    admission::AdmissionRequest,
    model::core_v1::{PersistentVolumeClaim, Pod, PodAffinityTerm, PodSpec, ResourceQuotaSpec},
    release::Feature,
    rules::core::pod::qos_class,
};

pub fn covers(request: &AdmissionRequest, quota: &ResourceQuotaSpec, object: &dyn Any) -> bool {
    let plain = quota.scopes.iter().map(|scope| (scope, "Exists", &[][..]));
    let expressions = quota.scope_selector.iter().flat_map(|selector| &selector.match_expressions);
    let mut scopes = plain.chain(expressions.map(|it| (&it.scope_name, it.operator.as_str(), it.values.as_slice())));
    scopes.all(|(scope, operator, values)| {
        if let Some(Pod { spec, .. }) = object.downcast_ref() {
            return match scope.as_str() {
                "Terminating" => is_terminating(spec),
                "NotTerminating" => !is_terminating(spec),
                "BestEffort" => qos_class(spec, request.target()) == "BestEffort",
                "NotBestEffort" => qos_class(spec, request.target()) != "BestEffort",
                "CrossNamespacePodAffinity" => looks_into_other_namespaces(spec),
                "PriorityClass" => selects(operator, values, &[Some(&spec.priority_class_name)]),
                _ => false,
            };
        }
        object.downcast_ref().is_some_and(|PersistentVolumeClaim { spec, status, .. }| {
            let pending = status.modify_volume_status.as_ref().map(|it| &it.target_volume_attributes_class_name);
            let classes = [
                spec.volume_attributes_class_name.as_ref(),
                status.current_volume_attributes_class_name.as_ref(),
                pending,
            ];
            scope == "VolumeAttributesClass"
                && request.has(Feature::VolumeAttributesClass)
                && selects(operator, values, &classes)
        })
    })
}

pub fn is_terminating(spec: &PodSpec) -> bool {
    spec.active_deadline_seconds.is_some_and(|seconds| seconds >= 0)
}

/// Whether an expression holds for one of an object's classes, or for its having none.
fn selects(operator: &str, values: &[String], classes: &[Option<&String>]) -> bool {
    let mut classes = classes.iter().flatten().filter(|name| !name.is_empty()).peekable();
    let has_none = classes.peek().is_none();
    match operator {
        "Exists" => !has_none,
        "DoesNotExist" => has_none,
        "In" => classes.any(|name| values.contains(name)),
        "NotIn" => has_none || classes.any(|name| !values.contains(name)),
        _ => false,
    }
}

fn looks_into_other_namespaces(spec: &PodSpec) -> bool {
    let crosses = |term: &PodAffinityTerm| !term.namespaces.is_empty() || term.namespace_selector.is_some();
    macro_rules! any_crosses {
        ($terms:expr) => {
            $terms.as_ref().is_some_and(|terms| {
                let preferred = &terms.preferred_during_scheduling_ignored_during_execution;
                terms.required_during_scheduling_ignored_during_execution.iter().any(crosses)
                    || preferred.iter().any(|weighted| crosses(&weighted.pod_affinity_term))
            })
        };
    }
    spec.affinity.as_ref().is_some_and(|it| any_crosses!(it.pod_affinity) || any_crosses!(it.pod_anti_affinity))
}
