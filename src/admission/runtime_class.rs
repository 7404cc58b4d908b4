//! RuntimeClass: a new Pod takes its overhead, and the nodes that it can run on, from its class.

use super::{AdmissionRequest, Subject};
use crate::{
    field::{Errors, Findings, Path, Path::Root},
    manifest::Value,
    model::{
        core_v1::{Pod, PodSpec, Toleration},
        node_v1::RuntimeClass,
    },
};

const OVERHEAD: Path = Root("spec.overhead");
const NO_OWN_OVERHEAD: &str = "a pod has the overhead of its RuntimeClass and no other; remove this";
/// Past this many, tolerations are not compared with each other, which takes quadratic time and changes no meaning.
const MOST_TOLERATIONS_MERGED: usize = 1000;

pub fn fill_in(request: &AdmissionRequest, subject: &mut dyn Subject, findings: &mut Findings) {
    let Some((Pod { spec, .. }, None)) = subject.typed_mut::<Pod>() else { return };
    let e = &mut findings.errors;
    let Some(class) = class_of(request, spec, e) else { return };
    if let Some(overhead) = &class.overhead {
        if spec.overhead.is_empty() {
            spec.overhead.clone_from(&overhead.pod_fixed);
        } else if spec.overhead != overhead.pod_fixed {
            e.forbidden(OVERHEAD, NO_OWN_OVERHEAD);
        }
    }
    let Some(scheduling) = &class.scheduling else { return };
    for (key, value) in &scheduling.node_selector {
        if spec.node_selector.entry(key.clone()).or_insert_with(|| value.clone()) != value {
            let why = format_args!("the RuntimeClass {:?} selects {value:?}; remove this", class.metadata.name);
            e.forbidden(Root("spec.nodeSelector").key(key), why);
        }
    }
    spec.tolerations.extend_from_slice(&scheduling.tolerations);
    if spec.tolerations.len() <= MOST_TOLERATIONS_MERGED {
        spec.tolerations = without_redundant(&spec.tolerations);
    }
}

pub fn check(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    let Some((Pod { spec, .. }, None)) = subject.typed::<Pod>() else { return };
    let e = &mut findings.errors;
    let class = class_of(request, spec, e);
    // The server takes even `overhead: {}` for an overhead.
    let written = request.object.get("spec").and_then(|spec| spec.get("overhead"));
    let has_own = !spec.overhead.is_empty() || written.is_some_and(|it| matches!(it.value, Value::Map(_)));
    match class.and_then(|class| class.overhead.as_ref()) {
        Some(overhead) if spec.overhead != overhead.pod_fixed => e.forbidden(OVERHEAD, NO_OWN_OVERHEAD),
        None if class.is_some() == spec.runtime_class_name.is_some() && has_own => {
            e.forbidden(OVERHEAD, NO_OWN_OVERHEAD);
        }
        _ => {}
    }
}

fn class_of<'a>(request: &AdmissionRequest<'a>, spec: &PodSpec, e: &mut Errors) -> Option<&'a RuntimeClass> {
    let name = spec.runtime_class_name.as_ref()?;
    let class = request.cluster.find::<RuntimeClass>("", name);
    if class.is_none() && request.cluster.is_sure_to_lack::<RuntimeClass>("", name) {
        e.not_found(
            Root("spec.runtimeClassName"),
            name,
            format_args!("the cluster has no RuntimeClass {name:?}; create it, or name another"),
        );
    }
    class
}

/// Drops each toleration that another covers. Of two equal ones the first stays.
fn without_redundant(all: &[Toleration]) -> Vec<Toleration> {
    let mut kept: Vec<Toleration> = Vec::new();
    for (index, toleration) in all.iter().enumerate() {
        let later = all.iter().skip(index + 1).filter(|other| *other != toleration);
        if !kept.iter().chain(later).any(|other| covers(other, toleration)) {
            kept.push(toleration.clone());
        }
    }
    kept
}

fn covers(wide: &Toleration, narrow: &Toleration) -> bool {
    let key = wide.key == narrow.key || (wide.key.is_empty() && wide.operator == "Exists");
    let effect = wide.effect == narrow.effect || wide.effect.is_empty();
    let most_seconds = wide.toleration_seconds.filter(|_| wide.effect == "NoExecute");
    let seconds = most_seconds.is_none_or(|most| narrow.toleration_seconds.is_some_and(|seconds| seconds <= most));
    let value = match wide.operator.as_str() {
        "" | "Equal" => narrow.operator == "Equal" && narrow.value == wide.value,
        operator => operator == "Exists",
    };
    wide == narrow || (key && effect && seconds && value)
}
