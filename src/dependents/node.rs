//! What the API server accepts in a Pod, and a kubelet or its runtime then refuses.

use crate::{
    admission::is_safe_sysctl,
    field::{Path, Path::Root, Warnings},
    model::core_v1::{Container, PodSpec},
    rules::core::pod::image::Reference,
};

const SPEC: Path = Root("spec");
const REFUSED: &str = "node-refused";

pub fn check(spec: &PodSpec, w: &mut Warnings) {
    spec.each_lasting_container(SPEC, |at, container| {
        if Reference::parse(&container.image).is_none() {
            let why = "no node can pull this, as it is no image name; write [host/]path[:tag][@digest], with a lower-case path";
            w.add(at.field("image"), REFUSED, why);
        }
        if !spec.is_for_windows() {
            mounts(w, at, container);
            user(w, at, container, spec);
        }
    });
    sysctls(w, spec);
}

fn mounts(w: &mut Warnings, at: Path, container: &Container) {
    for (at, mount) in at.field("volumeMounts").each(&container.volume_mounts) {
        if mount.mount_path.split('/').all(|part| matches!(part, "" | "." | "..")) {
            w.add(
                at.field("mountPath"),
                REFUSED,
                "no runtime mounts a volume over the container's root; choose a folder",
            );
        }
    }
}

fn user(w: &mut Warnings, at: Path, container: &Container, spec: &PodSpec) {
    let (own, of_pod) = (container.security_context.as_deref(), spec.security_context.as_deref());
    let own_user = own.and_then(|it| it.run_as_user);
    let is_root = own_user.or(of_pod.and_then(|it| it.run_as_user)) == Some(0);
    if is_root && own.and_then(|it| it.run_as_non_root).or(of_pod.and_then(|it| it.run_as_non_root)) == Some(true) {
        let why = format_args!(
            "with runAsNonRoot no kubelet starts the container {:?} as user 0; choose another user, or set that to false",
            container.name
        );
        w.add(if own_user.is_some() { &at } else { &SPEC }.field("securityContext.runAsUser"), REFUSED, why);
    }
}

fn sysctls(w: &mut Warnings, spec: &PodSpec) {
    let sysctls = spec.security_context.as_ref().map_or(&[][..], |context| &context.sysctls);
    for (at, sysctl) in SPEC.field("securityContext.sysctls").each(sysctls) {
        let (at, name) = (at.field("name"), sysctl.name.replace('/', "."));
        if name.starts_with("vm.") || (name.starts_with("fs.") && !name.starts_with("fs.mqueue.")) {
            w.add(
                at,
                REFUSED,
                format_args!("{name} holds for the whole node, so no kubelet lets a pod set it; set it on the node"),
            );
        } else if !is_safe_sysctl(&name, w.target().release().minor()) {
            let why = format_args!(
                "a kubelet refuses the pod unless its allowedUnsafeSysctls has {name}; add it there, or remove this"
            );
            w.add(at, "unsafe-sysctl", why);
        }
    }
}
