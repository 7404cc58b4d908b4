//! Priority: a Pod's priority comes from its class, and one class at most is the default.

use super::{AdmissionRequest, Subject};
use crate::{
    field::{Errors, Findings, Path::Root},
    model::{
        core_v1::{Pod, PodSpec},
        scheduling_v1::PriorityClass,
    },
};

const PREEMPTS: &str = "PreemptLowerPriority";

pub fn fill_in(request: &AdmissionRequest, subject: &mut dyn Subject, findings: &mut Findings) {
    match subject.typed_mut::<Pod>() {
        Some((pod, None)) => take_from_class(request, &mut pod.spec, &mut findings.errors),
        Some((Pod { spec, .. }, Some(old))) => {
            spec.priority = spec.priority.or(old.spec.priority);
            spec.preemption_policy = spec.preemption_policy.take().or_else(|| old.spec.preemption_policy.clone());
        }
        None => {}
    }
}

fn take_from_class(request: &AdmissionRequest, spec: &mut PodSpec, e: &mut Errors) {
    let is_complete = request.cluster.is_sure_to_lack::<PriorityClass>("", &spec.priority_class_name);
    let class = match spec.priority_class_name.as_str() {
        "" => default_class(request),
        name => request.cluster.find::<PriorityClass>("", name),
    };
    let (priority, policy) =
        class.map_or((0, PREEMPTS), |class| (class.value, class.preemption_policy.as_deref().unwrap_or(PREEMPTS)));
    if let Some(class) = class {
        spec.priority_class_name.clone_from(&class.metadata.name);
    } else if is_complete && !spec.priority_class_name.is_empty() {
        let why =
            format_args!("the cluster has no PriorityClass {:?}; create it, or name another", spec.priority_class_name);
        return e.not_found(Root("spec.priorityClassName"), &spec.priority_class_name, why);
    }
    // A class that is not known is taken to agree with what the Pod says.
    let is_known = class.is_some() || is_complete;
    if *spec.priority.get_or_insert(priority) != priority && is_known {
        let why = format_args!("the pod's class gives it the priority {priority}; remove this, and name a class");
        e.forbidden(Root("spec.priority"), why);
    }
    if spec.preemption_policy.get_or_insert_with(|| policy.into()) != policy && is_known {
        let why = format_args!("the pod's class gives it the policy {policy}; remove this, and name a class");
        e.forbidden(Root("spec.preemptionPolicy"), why);
    }
}

/// Should a race have left several, the lowest counts.
fn default_class<'a>(request: &AdmissionRequest<'a>) -> Option<&'a PriorityClass> {
    let classes = request.cluster.list::<PriorityClass>("");
    classes.into_iter().filter(|class| class.global_default).min_by_key(|class| class.value)
}

pub fn check(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    if let Some((class, _)) = subject.typed::<PriorityClass>()
        && class.global_default
        && let Some(other) = default_class(request).filter(|other| other.metadata.name != class.metadata.name)
    {
        let why = format_args!("{:?} is the default class; only one of the two can be", other.metadata.name);
        findings.errors.forbidden(Root("globalDefault"), why);
    }
}
