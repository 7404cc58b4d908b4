//! What the restricted standard adds to the baseline: a pod must give up all that it does not need.

use super::checks::{InspectedPod, ReportViolation};
use crate::{model::Viewed, release::Feature};

const VOLUME_TYPES: &[&str] =
    &["configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "persistentVolumeClaim", "projected", "secret"];

/// A `hostPath` is the baseline's to report.
pub fn volume_types(pod: &InspectedPod, report: ReportViolation) {
    let is_allowed = |member: &str| {
        VOLUME_TYPES.contains(&member)
            || ["name", "hostPath"].contains(&member)
            || (member == "image" && pod.target.has(Feature::RestrictedImageVolumes))
    };
    for (at, volume) in pod.at.field("volumes").each(&pod.spec.volumes) {
        for member in volume.view().keys().into_iter().filter(|member| !is_allowed(member)) {
            report(at.field(member), &"reach this storage through a PersistentVolumeClaim");
        }
    }
}

pub fn privilege_escalation(pod: &InspectedPod, report: ReportViolation) {
    pod.each_container_context(|at, context| {
        if context.allow_privilege_escalation != Some(false) && pod.needs_linux_settings() {
            report(at.field("allowPrivilegeEscalation"), &"set this to false");
        }
    });
}

pub fn non_root(pod: &InspectedPod, report: ReportViolation) {
    if pod.trusts_user_namespace() {
        return;
    }
    pod.each_context(|at, context| {
        if context.run_as_non_root == Some(false) {
            report(at.field("runAsNonRoot"), &"set this to true");
        }
    });
    let of_pod = pod.spec.security_context.as_ref().and_then(|context| context.run_as_non_root);
    pod.each_container_context(|at, context| {
        if context.run_as_non_root.or(of_pod).is_none() {
            report(at.field("runAsNonRoot"), &"set this to true, here or for the whole pod");
        }
    });
}

pub fn non_root_user(pod: &InspectedPod, report: ReportViolation) {
    pod.each_context(|at, context| {
        if context.run_as_user == Some(0) && !pod.trusts_user_namespace() {
            report(at.field("runAsUser"), &"run as another user than 0");
        }
    });
}

/// Which profiles are allowed is the baseline's to say.
pub fn seccomp_is_set(pod: &InspectedPod, report: ReportViolation) {
    let has_own = pod.spec.security_context.as_ref().is_some_and(|context| context.seccomp_profile.is_some());
    pod.each_container_context(|at, context| {
        if !has_own && context.seccomp_profile.is_none() && pod.needs_linux_settings() {
            report(at.field("seccompProfile"), &"set its type to \"RuntimeDefault\", here or for the whole pod");
        }
    });
}

pub fn dropped_capabilities(pod: &InspectedPod, report: ReportViolation) {
    pod.each_container_context(|at, context| {
        let drops_all = context.capabilities.as_ref().is_some_and(|it| it.drop.iter().any(|name| name == "ALL"));
        if !drops_all && pod.needs_linux_settings() {
            report(at.field("capabilities.drop"), &"list \"ALL\" here");
        }
    });
}
