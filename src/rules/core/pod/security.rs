//! The security contexts of a pod and of its containers, and the host's namespaces.

use super::{profiles, spec::PodContext, sysctl, tolerated::Tolerated, windows};
use crate::{
    model::core_v1::{Container, PodSecurityContext, PodSpec},
    rules::{core::user_or_group, prelude::*},
};

impl PodSpec {
    pub(super) fn has_user_namespace(&self) -> bool {
        self.host_users == Some(false)
    }
}

impl Container {
    pub(super) fn is_privileged(&self) -> bool {
        self.security_context.as_ref().is_some_and(|context| context.privileged == Some(true))
    }
}

/// `at` is the path of the spec.
pub fn pod(e: &mut Errors, at: Path, spec: &PodSpec, tolerated: &Tolerated) {
    if let Some(context) = &spec.security_context {
        pod_context(e, at.field("securityContext"), context, spec, tolerated);
    }
    if spec.host_pid && spec.share_process_namespace == Some(true) {
        let why = "with hostPID the containers already share the host's processes; remove one of the two";
        let (context, is_direct) = (at.field("securityContext"), e.has(Feature::ProcessNamespacePath));
        e.invalid(if is_direct { &at } else { &context }.field("shareProcessNamespace"), true, why);
    }
    if spec.has_user_namespace() {
        user_namespace(e, at, spec, tolerated);
    }
}

fn pod_context(e: &mut Errors, at: Path, context: &PodSecurityContext, spec: &PodSpec, tolerated: &Tolerated) {
    user_or_group(e, at.field("runAsUser"), context.run_as_user);
    user_or_group(e, at.field("runAsGroup"), context.run_as_group);
    user_or_group(e, at.field("fsGroup"), context.fs_group);
    for (at, group) in at.field("supplementalGroups").each(&context.supplemental_groups) {
        user_or_group(e, at, Some(*group));
    }
    if let Some(policy) = &context.supplemental_groups_policy {
        e.one_of(at.field("supplementalGroupsPolicy"), policy, &["Merge", "Strict"]);
    }
    if let Some(policy) = &context.fs_group_change_policy {
        e.one_of(at.field("fsGroupChangePolicy"), policy, &["Always", "OnRootMismatch"]);
    }
    if let Some(policy) = &context.se_linux_change_policy {
        let may_mount = e.has(Feature::SELinuxMount) || tolerated.any_se_linux_change_policy;
        let choices: &[_] = if may_mount { &["Recursive", "MountOption"] } else { &["Recursive"] };
        e.one_of(at.field("seLinuxChangePolicy"), policy, choices);
    }
    sysctl::validate(e, at.field("sysctls"), &context.sysctls, spec, tolerated);
    profiles::validate(e, at, context.seccomp_profile.as_deref(), context.app_armor_profile.as_deref(), tolerated);
    windows::options(e, at.field("windowsOptions"), context.windows_options.as_deref());
}

fn user_namespace(e: &mut Errors, at: Path, spec: &PodSpec, tolerated: &Tolerated) {
    const WHY: &str = "a pod with hostUsers: false cannot have this; remove one of the two";
    let has_host_network = spec.host_network && !e.has(Feature::UserNamespacesHostNetworkSupport);
    // The capitals are the server's.
    for (field, is_set) in [("hostNetwork", has_host_network), ("HostPID", spec.host_pid), ("HostIPC", spec.host_ipc)] {
        if is_set {
            e.forbidden(at.field(field), WHY);
        }
    }
    let may_have_devices = !e.has(Feature::NoDevicesInUserNamespace) || tolerated.devices_in_user_namespace;
    spec.each_container(at, |at, container| {
        if !container.volume_devices.is_empty() && !may_have_devices {
            e.forbidden(at.field("volumeDevices"), WHY);
        }
    });
}

/// `at` is the path of the container's security context.
pub fn container(e: &mut Errors, at: Path, container: &Container, scope: &PodContext) {
    let Some(context) = container.security_context.as_deref() else { return };
    user_or_group(e, at.field("runAsUser"), context.run_as_user);
    user_or_group(e, at.field("runAsGroup"), context.run_as_group);
    if container.is_privileged() && scope.cx.deny_privileged {
        e.forbidden(at.field("privileged"), "the cluster does not allow privileged containers; remove this");
    }
    if context.allow_privilege_escalation == Some(false) {
        let mut added = context.capabilities.iter().flat_map(|capabilities| &capabilities.add);
        if container.is_privileged() {
            e.invalid(at, context, "privileged: true contradicts allowPrivilegeEscalation: false; remove one");
        }
        if added.any(|capability| capability == "CAP_SYS_ADMIN") {
            e.invalid(at, context, "adding CAP_SYS_ADMIN contradicts allowPrivilegeEscalation: false; remove one");
        }
    }
    if let Some(mode) = &context.proc_mount {
        e.one_of(at.field("procMount"), mode, &["Default", "Unmasked"]);
        if mode == "Unmasked" && !scope.spec.has_user_namespace() {
            e.invalid(at.field("procMount"), mode, "it needs a user namespace; set the pod's hostUsers to false");
        }
    }
    profiles::validate(
        e,
        at,
        context.seccomp_profile.as_deref(),
        context.app_armor_profile.as_deref(),
        scope.tolerated,
    );
    windows::options(e, at.field("windowsOptions"), context.windows_options.as_deref());
}
