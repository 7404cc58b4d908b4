//! PodSecurity: a Namespace's labels hold its Pods to a standard, and warn of templates that miss one.

mod baseline;
mod checks;
mod policy;
mod restricted;

pub use baseline::is_safe_sysctl;
use checks::PodOrTemplate;
use policy::{ENFORCE, LEVELS, Level, VersionedLevel};

use super::{AdmissionRequest, Subject};
use crate::{
    field::{Choices, DidYouMean, Errors, Findings, Path, Path::Root, Refusal, Warnings},
    model::core_v1::{Namespace, Pod, PodSpec},
    rules::template_of,
};

const LABELS: Path = Root("metadata.labels");
const WARNING: &str = "pod-security";

pub fn check(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    let labels = || request.cluster.find::<Namespace>("", request.namespace).map(|it| &it.metadata.labels);
    if let Some((namespace, old)) = subject.typed::<Namespace>() {
        if findings.errors.passes(|e| readable_labels(e, namespace, old))
            && let Some(old) = old
        {
            pods_left_behind(request, &mut findings.warnings, namespace, old);
        }
    } else if let Some((pod, old)) = subject.typed::<Pod>()
        && old.is_none_or(|old| runs_other_images(&pod.spec, &old.spec))
        && let Some(labels) = labels()
    {
        let (candidate, policy) = (PodOrTemplate::of_pod(pod), VersionedLevel::enforced(labels));
        let is_admitted = findings.errors.passes(|e| {
            candidate.inspect(policy, request.target(), &mut |check, at, why| {
                e.by_rule(check, |e| {
                    e.forbidden(at, format_args!("{why}; the namespace enforces the {policy} standard"))
                });
            });
        });
        if is_admitted {
            warn(request, findings, candidate, VersionedLevel::warned(labels));
        }
    } else if let Some((at, template)) = subject.structs().and_then(|(object, _)| template_of(object))
        && let Some(labels) = labels()
    {
        let candidate = PodOrTemplate { at: Root(at), metadata: &template.metadata, spec: &template.spec };
        warn(request, findings, candidate, VersionedLevel::warned(labels));
    }
}

fn warn(request: &AdmissionRequest, findings: &mut Findings, candidate: PodOrTemplate, policy: VersionedLevel) {
    candidate.inspect(policy, request.target(), &mut |check, at, why| {
        let why = format_args!("{why}; the namespace asks for the {policy} standard");
        findings.by_rule(check, |findings| findings.warnings.add(at, WARNING, why));
    });
}

/// Any other update of a Pod passes, so that a Pod from before the label can still be managed.
fn runs_other_images(new: &PodSpec, old: &PodSpec) -> bool {
    fn images(spec: &PodSpec) -> impl Iterator<Item = &String> {
        let lasting = spec.init_containers.iter().chain(&spec.containers).map(|container| &container.image);
        lasting.chain(spec.ephemeral_containers.iter().map(|container| &container.image))
    }
    !images(new).eq(images(old))
}

/// An update may keep the very labels that were malformed before.
fn readable_labels(e: &mut Errors, namespace: &Namespace, old: Option<&Namespace>) {
    let malformed = policy::malformed(&namespace.metadata.labels);
    if old.is_some_and(|old| policy::malformed(&old.metadata.labels) == malformed) {
        return;
    }
    e.refusing(Refusal::Invalid, |e| {
        for (key, value) in malformed {
            if key.ends_with("-version") {
                e.invalid(LABELS.key(key), value, "use \"latest\", or a version such as \"v1.34\"");
            } else {
                e.invalid(
                    LABELS.key(key),
                    value,
                    format_args!("use {}{}", Choices(&LEVELS), DidYouMean(value, &LEVELS)),
                );
            }
        }
    });
}

/// A stricter label evicts no Pod, but its replacement would be refused.
fn pods_left_behind(request: &AdmissionRequest, w: &mut Warnings, namespace: &Namespace, old: &Namespace) {
    let (policy, before) =
        (VersionedLevel::enforced(&namespace.metadata.labels), VersionedLevel::enforced(&old.metadata.labels));
    if policy.level == Level::Privileged || (policy.pinned == before.pinned && policy.level <= before.level) {
        return;
    }
    for pod in request.cluster.before_plan().list::<Pod>(&namespace.metadata.name) {
        let mut first = None;
        PodOrTemplate::of_pod(pod).inspect(policy, request.target(), &mut |_, at, _| {
            first.get_or_insert_with(|| at.to_string());
        });
        if let Some(field) = first {
            let why = format_args!("the Pod {:?} misses the {policy} standard at {field}", pod.metadata.name);
            w.add(LABELS.key(ENFORCE.level), WARNING, why);
        }
    }
}
