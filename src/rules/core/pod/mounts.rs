//! How a container reaches its pod's volumes: as mounts, or as block devices.

use std::fmt::{self, Display};

use super::spec::PodContext;
use crate::{
    field::nearest,
    model::core_v1::{Container, VolumeDevice, VolumeMount},
    rules::{core::volume::paths, prelude::*},
};

/// How many of a pod's volumes an error looks through for its hint.
const VOLUMES_SEARCHED: usize = 64;

/// `at` is the path of the container.
pub fn validate(e: &mut Errors, at: Path, container: &Container, scope: &PodContext) {
    mounts(e, at.field("volumeMounts"), container, scope);
    if !container.volume_devices.is_empty() {
        devices(e, at.field("volumeDevices"), container, scope);
    }
}

fn mounts(e: &mut Errors, list: Path, container: &Container, scope: &PodContext) {
    let devices = Uses::of(container.volume_devices.iter().map(|device| (&*device.name, &*device.device_path)));
    let mut taken = Seen::default();
    for (at, mount) in list.each(&container.volume_mounts) {
        volume_name(e, at.field("name"), &mount.name, scope);
        e.present(at.field("mountPath"), &mount.mount_path);
        if !taken.insert(&mount.mount_path) {
            e.invalid(at.field("mountPath"), &mount.mount_path, "an earlier mount has this path; choose another");
        }
        devices.exclude(e, at, &mount.name, ("mountPath", &mount.mount_path));
        if !mount.sub_path.is_empty() && !mount.sub_path_expr.is_empty() {
            e.invalid(at.field("subPathExpr"), &mount.sub_path_expr, "use subPath or subPathExpr, not both");
        }
        if !e.has(Feature::ImageVolumeSubPaths) && scope.volumes.is_image(&mount.name) {
            let parts = [("subPath", &mount.sub_path), ("subPathExpr", &mount.sub_path_expr)];
            for (field, path) in parts.into_iter().filter(|(_, path)| !path.is_empty()) {
                e.invalid(at.field(field), path, "before Kubernetes 1.33 an image is mounted whole; remove this");
            }
        }
        // The server reports these without the mount's index.
        for (field, path) in [("subPath", &mount.sub_path), ("subPathExpr", &mount.sub_path_expr)] {
            e.about(at.field(field), |e| paths::descending(e, list.field(field), path));
        }
        e.about(at.field("mountPropagation"), |e| propagation(e, list.field("mountPropagation"), mount, container));
        e.about(at.field("recursiveReadOnly"), |e| recursive_read_only(e, list.field("recursiveReadOnly"), mount));
    }
}

fn propagation(e: &mut Errors, at: Path, mount: &VolumeMount, container: &Container) {
    let Some(mode) = &mount.mount_propagation else { return };
    e.one_of(at, mode, &["None", "HostToContainer", "Bidirectional"]);
    if mode == "Bidirectional" && !container.is_privileged() {
        e.forbidden(at, "\"Bidirectional\" needs a privileged container; use \"HostToContainer\", or make it one");
    }
}

fn recursive_read_only(e: &mut Errors, at: Path, mount: &VolumeMount) {
    let Some(mode) = &mount.recursive_read_only else { return };
    if e.one_of(at, mode, &["Disabled", "IfPossible", "Enabled"]) && mode != "Disabled" {
        if !mount.read_only {
            e.forbidden(at, "it is for a mount that is read-only; set readOnly: true");
        }
        if mount.mount_propagation.as_ref().is_some_and(|propagation| propagation != "None") {
            e.forbidden(at, "it cannot cover mounts that arrive later; remove mountPropagation");
        }
    }
}

fn devices(e: &mut Errors, at: Path, container: &Container, scope: &PodContext) {
    let mounts = Uses::of(container.volume_mounts.iter().map(|mount| (&*mount.name, &*mount.mount_path)));
    let (mut names, mut taken) = (Seen::default(), Seen::default());
    for (at, VolumeDevice { name, device_path }) in at.each(&container.volume_devices) {
        if volume_name(e, at.field("name"), name, scope) && !scope.volumes.is_claim(name) {
            e.invalid(at.field("name"), name, "a device needs a persistentVolumeClaim or an ephemeral volume");
        }
        if !name.is_empty() && !names.insert(name) {
            e.invalid(at.field("name"), name, "an earlier device uses this volume; remove one");
        }
        e.present(at.field("devicePath"), device_path);
        paths::no_backsteps(e, at.field("devicePath"), device_path);
        if !taken.insert(device_path) {
            e.invalid(at.field("devicePath"), device_path, "an earlier device has this path; choose another");
        }
        mounts.exclude(e, at, name, ("devicePath", device_path));
    }
}

/// Tells whether the pod has a sound volume of this name.
fn volume_name(e: &mut Errors, at: Path, name: &str, scope: &PodContext) -> bool {
    e.present(at, name);
    let is_declared = scope.volumes.contains(name);
    if !is_declared {
        e.not_found(at, name, why_not_found(name, scope));
    }
    is_declared
}

fn why_not_found(name: &str, scope: &PodContext) -> impl Display {
    fmt::from_fn(move |f| {
        let names = || scope.spec.volumes.iter().take(VOLUMES_SEARCHED).map(|volume| volume.name.as_str());
        if names().any(|known| known == name) {
            return f.write_str("the volume of this name has an error; mend that first");
        }
        f.write_str("the pod has no volume of this name; add it to volumes")?;
        nearest(name, names()).map_or(Ok(()), |guess| write!(f, ", or did you mean {guess:?}?"))
    })
}

/// The volumes and paths of a container's mounts, or of its devices.
#[derive(Default)]
struct Uses<'a> {
    names: Seen<&'a str>,
    paths: Seen<&'a str>,
}

impl<'a> Uses<'a> {
    /// Of a volume that is used twice, the server remembers only the last path.
    fn of(uses: impl DoubleEndedIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut all = Self::default();
        for (name, path) in uses.rev() {
            if all.names.insert(name) {
                all.paths.insert(path);
            }
        }
        all
    }

    fn exclude(&self, e: &mut Errors, at: Path, name: &'a str, (path_field, path): (&str, &'a str)) {
        if self.names.contains(&name) {
            e.invalid(at.field("name"), name, "a container uses a volume as a mount or as a device; remove one");
        }
        if self.paths.contains(&path) {
            e.invalid(at.field(path_field), path, "a mount and a device both have this path; change one");
        }
    }
}
