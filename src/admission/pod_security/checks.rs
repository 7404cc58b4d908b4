//! The checks of the Pod Security Standards, and the versions of the standards that have each.

use std::{fmt::Display, ops::Range};

use super::{
    baseline,
    policy::{
        Level::{self, Baseline, Restricted},
        VersionedLevel,
    },
    restricted,
};
use crate::{
    field::{Path, Path::Root},
    model::{
        core_v1::{
            AppArmorProfile, Container, Pod, PodSpec, SELinuxOptions, SeccompProfile, SecurityContext,
            WindowsSecurityContextOptions,
        },
        meta_v1::ObjectMeta,
    },
    release::{Feature, Target},
};

const TODAY: u64 = u64::MAX;

/// A check's name in Kubernetes, the lowest level that has it, the `N` of the versions `v1.N` that have it, and the check.
type Check = (&'static str, Level, Range<u64>, fn(&InspectedPod, ReportViolation));

const CHECKS: &[Check] = &[
    ("hostNamespaces", Baseline, 0..TODAY, baseline::host_namespaces),
    ("privileged", Baseline, 0..TODAY, baseline::privileged),
    ("windowsHostProcess", Baseline, 0..TODAY, baseline::host_process),
    ("capabilities_baseline", Baseline, 0..TODAY, baseline::added_capabilities),
    ("hostPathVolumes", Baseline, 0..TODAY, baseline::host_paths),
    ("hostPorts", Baseline, 0..TODAY, baseline::host_ports),
    ("hostProbesAndHostLifecycle", Baseline, 34..TODAY, baseline::probed_hosts),
    ("appArmorProfile", Baseline, 0..TODAY, baseline::app_armor),
    ("seLinuxOptions", Baseline, 0..TODAY, baseline::se_linux),
    ("procMount", Baseline, 0..TODAY, baseline::proc_mount),
    ("seccompProfile_baseline", Baseline, 0..19, baseline::seccomp_annotations),
    ("seccompProfile_baseline", Baseline, 19..TODAY, baseline::seccomp),
    ("sysctls", Baseline, 0..TODAY, baseline::sysctls),
    ("restrictedVolumes", Restricted, 0..TODAY, restricted::volume_types),
    ("allowPrivilegeEscalation", Restricted, 8..TODAY, restricted::privilege_escalation),
    ("runAsNonRoot", Restricted, 0..TODAY, restricted::non_root),
    ("runAsUser", Restricted, 23..TODAY, restricted::non_root_user),
    ("seccompProfile_restricted", Restricted, 19..TODAY, restricted::seccomp_is_set),
    ("capabilities_restricted", Restricted, 22..TODAY, restricted::dropped_capabilities),
];

/// Takes the field to mend, and how.
pub type ReportViolation<'r> = &'r mut dyn FnMut(Path, &dyn Display);

/// A Pod or a template.
#[derive(Clone, Copy)]
pub struct PodOrTemplate<'a> {
    pub at: Path<'a>,
    pub metadata: &'a ObjectMeta,
    pub spec: &'a PodSpec,
}

impl<'a> PodOrTemplate<'a> {
    pub fn of_pod(pod: &'a Pod) -> Self {
        Self { at: Root(""), metadata: &pod.metadata, spec: &pod.spec }
    }

    /// Reports each violation, after the name of its check.
    pub fn inspect(&self, policy: VersionedLevel, target: Target, report: &mut dyn FnMut(&str, Path, &dyn Display)) {
        // A server knows no version after its own.
        let own = target.release().minor();
        let version = policy.pinned.map_or(own, |pinned| pinned.min(own));
        let inspection = InspectedPod {
            at: self.at.field("spec"),
            at_annotations: self.at.field("metadata.annotations"),
            metadata: self.metadata,
            spec: self.spec,
            level: policy.level,
            version,
            target,
        };
        for (name, level, versions, check) in CHECKS {
            if *level <= policy.level && versions.contains(&version) {
                check(&inspection, &mut |at, why| report(name, at, why));
            }
        }
    }
}

/// What a check reads.
pub struct InspectedPod<'a> {
    /// The path of the spec.
    pub at: Path<'a>,
    pub at_annotations: Path<'a>,
    pub metadata: &'a ObjectMeta,
    pub spec: &'a PodSpec,
    pub level: Level,
    pub version: u64,
    pub target: Target,
}

/// What the security contexts of a pod and of a container have in common.
pub struct Shared<'a> {
    pub app_armor: Option<&'a AppArmorProfile>,
    pub seccomp: Option<&'a SeccompProfile>,
    pub se_linux: Option<&'a SELinuxOptions>,
    pub windows: Option<&'a WindowsSecurityContextOptions>,
    pub run_as_user: Option<i64>,
    pub run_as_non_root: Option<bool>,
}

macro_rules! shared {
    ($context:expr) => {
        Shared {
            app_armor: $context.app_armor_profile.as_deref(),
            seccomp: $context.seccomp_profile.as_deref(),
            se_linux: $context.se_linux_options.as_deref(),
            windows: $context.windows_options.as_deref(),
            run_as_user: $context.run_as_user,
            run_as_non_root: $context.run_as_non_root,
        }
    };
}

impl InspectedPod<'_> {
    pub fn each_container(&self, visit: impl FnMut(Path, &Container)) {
        self.spec.each_container(self.at, visit);
    }

    /// The security context of each container, which is empty where there is none.
    pub fn each_container_context(&self, mut visit: impl FnMut(Path, &SecurityContext)) {
        let unset = SecurityContext::default();
        self.each_container(|at, container| {
            visit(at.field("securityContext"), container.security_context.as_deref().unwrap_or(&unset));
        });
    }

    /// The security context of the pod, and then those of its containers.
    pub fn each_context(&self, mut visit: impl FnMut(Path, Shared)) {
        if let Some(context) = &self.spec.security_context {
            visit(self.at.field("securityContext"), shared!(context));
        }
        self.each_container_context(|at, context| visit(at, shared!(context)));
    }

    /// From v1.25 on, a Windows pod need not set what only Linux has.
    pub fn needs_linux_settings(&self) -> bool {
        self.version < 25 || !self.spec.is_for_windows()
    }

    /// Whether the standard takes into account that root in a user namespace is not the node's root.
    pub fn trusts_user_namespace(&self) -> bool {
        self.spec.host_users == Some(false) && (self.version >= 35 || self.has_early_trust())
    }

    /// Before v1.35 a gate gave that trust, to every version and level.
    pub fn has_early_trust(&self) -> bool {
        self.target.has(Feature::UserNamespacesPodSecurityStandards)
    }
}
