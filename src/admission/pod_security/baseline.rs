//! The baseline standard: no known way to take over the node.

use super::{
    checks::{InspectedPod, ReportViolation},
    policy::Level,
};
use crate::{
    field::{Choices, Path},
    model::core_v1::{HTTPGetAction, TCPSocketAction},
    rules::core::pod::{APP_ARMOR_PREFIX, SECCOMP_OF_POD, SECCOMP_PREFIX},
};

const CAPABILITIES: &[&str] = &[
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];

/// Each with the first version that allows it.
const SE_LINUX_TYPES: &[(&str, u64)] =
    &[("", 0), ("container_t", 0), ("container_init_t", 0), ("container_kvm_t", 0), ("container_engine_t", 31)];
const SYSCTLS: &[(&str, u64)] = &[
    ("kernel.shm_rmid_forced", 0),
    ("net.ipv4.ip_local_port_range", 0),
    ("net.ipv4.ip_unprivileged_port_start", 0),
    ("net.ipv4.ping_group_range", 0),
    ("net.ipv4.tcp_syncookies", 0),
    ("net.ipv4.ip_local_reserved_ports", 27),
    ("net.ipv4.tcp_fin_timeout", 29),
    ("net.ipv4.tcp_keepalive_intvl", 29),
    ("net.ipv4.tcp_keepalive_probes", 29),
    ("net.ipv4.tcp_keepalive_time", 29),
    ("net.ipv4.tcp_rmem", 32),
    ("net.ipv4.tcp_wmem", 32),
    ("net.ipv4.tcp_notsent_lowat", 37),
    ("net.ipv4.tcp_slow_start_after_idle", 37),
];

const CONFINED: [&str; 2] = ["RuntimeDefault", "Localhost"];
const USE_A_PROFILE: &str = "use \"RuntimeDefault\" or \"Localhost\"";
const USE_A_NAMED_PROFILE: &str = "use \"runtime/default\", or \"localhost/\" and a profile's name";

fn allows(table: &[(&str, u64)], name: &str, version: u64) -> bool {
    table.iter().any(|(allowed, since)| *allowed == name && *since <= version)
}

pub fn host_namespaces(pod: &InspectedPod, report: ReportViolation) {
    let spec = pod.spec;
    for (field, is_shared) in
        [("hostNetwork", spec.host_network), ("hostPID", spec.host_pid), ("hostIPC", spec.host_ipc)]
    {
        if is_shared {
            report(pod.at.field(field), &"remove this, which shares a namespace with the node");
        }
    }
}

pub fn privileged(pod: &InspectedPod, report: ReportViolation) {
    pod.each_container_context(|at, context| {
        if context.privileged == Some(true) {
            report(at.field("privileged"), &"run the container without privileges");
        }
    });
}

pub fn host_process(pod: &InspectedPod, report: ReportViolation) {
    pod.each_context(|at, context| {
        if context.windows.is_some_and(|windows| windows.host_process == Some(true)) {
            report(at.field("windowsOptions.hostProcess"), &"run no container as a process of the node");
        }
    });
}

/// The restricted standard has a shorter list from v1.22 on.
pub fn added_capabilities(pod: &InspectedPod, report: ReportViolation) {
    let allowed =
        if pod.level == Level::Restricted && pod.version >= 22 { &["NET_BIND_SERVICE"] } else { CAPABILITIES };
    pod.each_container_context(|at, context| {
        let added = context.capabilities.as_ref().map_or(&[][..], |capabilities| &capabilities.add);
        for (at, name) in at.field("capabilities.add").each(added) {
            if !allowed.contains(&name.as_str()) {
                report(at, &format_args!("remove {name:.64?}, and add only {}", Choices(allowed)));
            }
        }
    });
}

pub fn host_paths(pod: &InspectedPod, report: ReportViolation) {
    for (at, volume) in pod.at.field("volumes").each(&pod.spec.volumes) {
        if volume.host_path.is_some() {
            report(at.field("hostPath"), &"mount no path of the node, but an emptyDir or a claim");
        }
    }
}

pub fn host_ports(pod: &InspectedPod, report: ReportViolation) {
    pod.each_container(|at, container| {
        for (at, _) in at.field("ports").each(&container.ports).filter(|(_, port)| port.host_port != 0) {
            report(at.field("hostPort"), &"open no port on the node, and expose the pod by a Service");
        }
    });
}

pub fn probed_hosts(pod: &InspectedPod, report: ReportViolation) {
    let mut action = |at: Path, http: Option<&HTTPGetAction>, tcp: Option<&TCPSocketAction>| {
        for (field, host) in [("httpGet.host", http.map(|it| &it.host)), ("tcpSocket.host", tcp.map(|it| &it.host))] {
            if host.is_some_and(|host| !host.is_empty()) {
                report(at.field(field), &"remove this, so that the node calls the pod and no other host");
            }
        }
    };
    pod.each_container(|at, container| {
        for (field, probe) in container.probes() {
            action(at.field(field), probe.http_get.as_deref(), probe.tcp_socket.as_deref());
        }
        let Some(lifecycle) = &container.lifecycle else { return };
        for (field, hook) in
            [("lifecycle.postStart", &lifecycle.post_start), ("lifecycle.preStop", &lifecycle.pre_stop)]
        {
            hook.iter().for_each(|hook| action(at.field(field), hook.http_get.as_deref(), hook.tcp_socket.as_deref()));
        }
    });
}

pub fn app_armor(pod: &InspectedPod, report: ReportViolation) {
    pod.each_context(|at, context| {
        if context.app_armor.is_some_and(|profile| !CONFINED.contains(&profile.r#type.as_str())) {
            report(at.field("appArmorProfile.type"), &USE_A_PROFILE);
        }
    });
    for (key, value) in pod.metadata.annotations.iter().filter(|(key, _)| key.starts_with(APP_ARMOR_PREFIX)) {
        if !value.is_empty() && !names_a_profile(value) {
            report(pod.at_annotations.key(key), &USE_A_NAMED_PROFILE);
        }
    }
}

fn names_a_profile(annotation: &str) -> bool {
    annotation == "runtime/default" || annotation.starts_with("localhost/")
}

pub fn se_linux(pod: &InspectedPod, report: ReportViolation) {
    pod.each_context(|at, context| {
        let (at, Some(options)) = (at.field("seLinuxOptions"), context.se_linux) else { return };
        if !allows(SE_LINUX_TYPES, &options.r#type, pod.version) {
            report(at.field("type"), &"use a type for containers, such as \"container_t\"");
        }
        for (field, _) in [("user", &options.user), ("role", &options.role)].iter().filter(|(_, it)| !it.is_empty()) {
            report(at.field(field), &"remove this, and leave it to the runtime");
        }
    });
}

pub fn proc_mount(pod: &InspectedPod, report: ReportViolation) {
    if pod.trusts_user_namespace() && (pod.level == Level::Baseline || pod.has_early_trust()) {
        return;
    }
    pod.each_container_context(|at, context| {
        if context.proc_mount.as_deref().is_some_and(|mount| mount != "Default") {
            report(at.field("procMount"), &"use \"Default\", which masks parts of /proc");
        }
    });
}

pub fn seccomp_annotations(pod: &InspectedPod, report: ReportViolation) {
    let of_containers = pod.spec.container_names().map(|name| format!("{SECCOMP_PREFIX}{name}"));
    for key in of_containers.chain([SECCOMP_OF_POD.into()]) {
        if pod.metadata.annotations.get(&key).is_some_and(|value| !names_a_profile(value) && value != "docker/default")
        {
            report(pod.at_annotations.key(&key), &USE_A_NAMED_PROFILE);
        }
    }
}

pub fn seccomp(pod: &InspectedPod, report: ReportViolation) {
    pod.each_context(|at, context| {
        if context.seccomp.is_some_and(|profile| !CONFINED.contains(&profile.r#type.as_str())) {
            report(at.field("seccompProfile.type"), &USE_A_PROFILE);
        }
    });
}

/// Kubelets of the release `1.N` allow the same ones by default.
pub fn is_safe_sysctl(name: &str, version: u64) -> bool {
    allows(SYSCTLS, name, version)
}

pub fn sysctls(pod: &InspectedPod, report: ReportViolation) {
    let sysctls = pod.spec.security_context.as_ref().map_or(&[][..], |context| &context.sysctls);
    for (at, sysctl) in pod.at.field("securityContext.sysctls").each(sysctls) {
        if !is_safe_sysctl(&sysctl.name, pod.version) {
            report(
                at.field("name"),
                &format_args!("remove {:.256?}, which is not among the safe sysctls", sysctl.name),
            );
        }
    }
}
