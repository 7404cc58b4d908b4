//! Regular, init and ephemeral containers.

use super::{env, mounts, ports, probe, restart, security, spec::PodContext};
use crate::{
    model::{
        Viewed,
        core_v1::{Container, EphemeralContainer, PodSpec},
    },
    rules::{core::resources, prelude::*},
};

/// What an ephemeral container may not set, since the pod's ports, resources and health are settled by then.
const NOT_FOR_EPHEMERAL: &[&str] = &[
    "ports",
    "resources",
    "resizePolicy",
    "restartPolicy",
    "restartPolicyRules",
    "livenessProbe",
    "readinessProbe",
    "startupProbe",
    "lifecycle",
];

/// `at` is the path of the spec.
pub fn all(e: &mut Errors, at: Path, scope: &PodContext) {
    let spec = scope.spec;
    let mut names = Seen::default();
    e.not_empty(at.field("containers"), &spec.containers);
    for (at, container) in at.field("containers").each(&spec.containers) {
        e.unique(at.field("name"), container.name.as_str(), &mut names);
        common(e, at, container, scope);
        restart::regular(e, at, container, scope);
        probe::hooks_and_probes(e, at, container, scope);
    }
    for (at, container) in at.field("initContainers").each(&spec.init_containers) {
        // Two init containers without a name are no duplicates of each other.
        if !container.name.is_empty() || names.contains(&"") {
            e.unique(at.field("name"), container.name.as_str(), &mut names);
        }
        common(e, at, container, scope);
        init(e, at, container, scope);
    }
    if spec.ephemeral_containers.is_empty() {
        return;
    }
    let lasting = || spec.containers.iter().chain(&spec.init_containers).map(|container| container.name.as_str());
    let (targets, mut names): (Seen<_>, Seen<_>) = (lasting().collect(), lasting().collect());
    for (at, container) in at.field("ephemeralContainers").each(&spec.ephemeral_containers) {
        e.unique(at.field("name"), container.name.as_str(), &mut names);
        let target = container.target_container_name.as_str();
        if !target.is_empty() && !targets.contains(&target) {
            e.not_found(at.field("targetContainerName"), target, "name one of the pod's containers or initContainers");
        }
        ephemeral(e, at, container, scope);
    }
}

fn common(e: &mut Errors, at: Path, container: &Container, scope: &PodContext) {
    e.required_format(at.field("name"), &container.name, &DNS_LABEL);
    e.present(at.field("image"), &container.image);
    e.one_of(at.field("imagePullPolicy"), &container.image_pull_policy, &["Always", "IfNotPresent", "Never"]);
    let message_policy = &container.termination_message_policy;
    e.one_of(at.field("terminationMessagePolicy"), message_policy, &["File", "FallbackToLogsOnError"]);
    ports::validate(e, at.field("ports"), &container.ports);
    env::validate(e, at, container, scope.variable_name);
    mounts::validate(e, at, container, scope);
    resources::requirements(e, at.field("resources"), &container.resources, scope.resources);
    resources::claims(e, at.field("resources.claims"), &container.resources.claims, &scope.claims);
    resize_policies(e, at.field("resizePolicy"), container, scope.spec);
    security::container(e, at.field("securityContext"), container, scope);
}

fn init(e: &mut Errors, at: Path, container: &Container, scope: &PodContext) {
    restart::init(e, at, container, scope);
    let policies = at.field("resizePolicy");
    if !container.resize_policy.is_empty() && !e.has(Feature::SidecarResize) {
        e.invalid(policies, &container.resize_policy, "before Kubernetes 1.33 an init container has none; remove it");
    }
    if container.is_sidecar() {
        return probe::hooks_and_probes(e, at, container, scope);
    }
    if e.has(Feature::InitContainersResizeInPlace) && !scope.tolerated.init_restart_on_resize {
        for (at, policy) in policies.each(&container.resize_policy) {
            if policy.restart_policy == "RestartContainer" {
                let why = "an init container that is no sidecar cannot restart; use \"NotRequired\"";
                e.invalid(at.field("restartPolicy"), &policy.restart_policy, why);
            }
        }
    }
    let hooks = container.lifecycle.is_some().then_some("lifecycle");
    for field in container.probes().map(|(field, _)| field).chain(hooks) {
        e.forbidden(at.field(field), "remove it, or make this init container a sidecar with restartPolicy: Always");
    }
}

fn ephemeral(e: &mut Errors, at: Path, ephemeral: &EphemeralContainer, scope: &PodContext) {
    const WHY: &str = "an ephemeral container cannot have this; remove it";
    let container = ephemeral.to_container();
    common(e, at, &container, scope);
    trimmed_image(e, at, &container);
    for field in ephemeral.view().keys().into_iter().filter(|field| NOT_FOR_EPHEMERAL.contains(field)) {
        e.forbidden(at.field(field), WHY);
    }
    for (at, mount) in at.field("volumeMounts").each(&container.volume_mounts) {
        for (field, path) in [("subPath", &mount.sub_path), ("subPathExpr", &mount.sub_path_expr)] {
            if !path.is_empty() {
                e.forbidden(at.field(field), WHY);
            }
        }
    }
}

/// Templates are spared this rule, though the pods made from them are not.
pub fn trimmed_image(e: &mut Errors, at: Path, container: &Container) {
    if container.image.trim() != container.image {
        e.invalid(at.field("image"), &container.image, "remove the white space around it");
    }
}

/// The server reports all but a duplicate at the list.
fn resize_policies(e: &mut Errors, at: Path, container: &Container, spec: &PodSpec) {
    let mut seen = Seen::default();
    for (item, policy) in at.each(&container.resize_policy) {
        e.unique(item, &policy.resource_name, &mut seen);
        e.required_one_of(at, &policy.resource_name, &["cpu", "memory"]);
        e.required_one_of(at, &policy.restart_policy, &["NotRequired", "RestartContainer"]);
        if spec.restart_policy == "Never" && policy.restart_policy != "NotRequired" {
            e.invalid(at, &policy.restart_policy, "this pod's containers never restart; use \"NotRequired\"");
        }
    }
}
