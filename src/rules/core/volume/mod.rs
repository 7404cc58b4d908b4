//! A pod's `volumes`, and the sources that it shares with a PersistentVolume.

mod certificates;
mod defaults;
mod drivers;
mod files;
pub mod paths;
mod source;
mod warnings;

pub use defaults::set_defaults;
pub(super) use defaults::set_driver_defaults;
pub use drivers::csi_driver_name;
pub(super) use drivers::iscsi_interface_name;
pub use files::token_lifetime;
pub(super) use source::{VolumeOrigin, exactly_one, given};
pub(super) use warnings::removed_drivers;
pub use warnings::warnings;

use super::claim_spec;
use crate::{
    model::core_v1::{
        EmptyDirVolumeSource, EphemeralVolumeSource, ImageVolumeSource, PersistentVolumeClaimVolumeSource, Volume,
    },
    rules::prelude::*,
};

/// The volumes that a mount or a device may name. The server counts only those without an error.
#[derive(Default)]
pub struct Declared<'a> {
    names: Seen<&'a str>,
    claims: Seen<&'a str>,
    images: Seen<&'a str>,
}

impl<'a> Declared<'a> {
    pub fn contains(&self, name: &'a str) -> bool {
        self.names.contains(&name)
    }

    /// Whether the volume comes from a claim, as a block device must.
    pub fn is_claim(&self, name: &'a str) -> bool {
        self.claims.contains(&name)
    }

    pub fn is_image(&self, name: &'a str) -> bool {
        self.images.contains(&name)
    }

    fn add(&mut self, volume: &'a Volume) {
        self.names.insert(&volume.name);
        if volume.persistent_volume_claim.is_some() || volume.ephemeral.is_some() {
            self.claims.insert(&volume.name);
        } else if volume.image.is_some() {
            self.images.insert(&volume.name);
        }
    }
}

/// `pod_name` is `None` for a template, and `old` is empty for a create.
pub fn volumes<'a>(
    e: &mut Errors,
    at: Path,
    volumes: &'a [Volume],
    pod_name: Option<&str>,
    old: &[Volume],
) -> Declared<'a> {
    let had_no_reference = old.iter().flat_map(|volume| &volume.image).any(|image| image.reference.is_empty());
    let needs_reference = pod_name.is_some() || (e.has(Feature::ImageReferenceInTemplates) && !had_no_reference);
    let pod_name = pod_name.unwrap_or_default();
    let token_paths = files::TokenPaths::after(old);
    let mut declared = Declared::default();
    for (at, volume) in at.each(volumes) {
        let is_valid = e.passes(|e| {
            e.required_format(at.field("name"), &volume.name, &DNS_LABEL);
            if declared.contains(&volume.name) {
                e.duplicate(at.field("name"), &volume.name);
            }
            let chosen = source(e, at, volume, token_paths);
            if let Some(iscsi) = volume.iscsi.as_ref().filter(|iscsi| iscsi.initiator_name.is_some()) {
                drivers::iscsi_interface_name(e, at.field("name"), &volume.name, &iscsi.target_portal);
            }
            if let Some(image) = volume.image.as_ref().filter(|_| chosen == Some("image") && needs_reference) {
                e.present(at.field("image.reference"), &image.reference);
            }
            if chosen == Some("ephemeral") && !pod_name.is_empty() && !volume.name.is_empty() {
                generated_claim_name(e, at.field("name"), pod_name, &volume.name);
            }
        });
        if is_valid {
            declared.add(volume);
        }
    }
    if !pod_name.is_empty() {
        no_generated_claim_is_named(e, at, volumes, pod_name);
    }
    declared
}

fn source(e: &mut Errors, at: Path, volume: &Volume, token_paths: files::TokenPaths) -> Option<&'static str> {
    let projected = volume.projected.as_deref().map(|source| files::Projected { source, token_paths });
    let sources = [
        ("emptyDir", given(&volume.empty_dir)),
        ("hostPath", given(&volume.host_path)),
        ("gitRepo", given(&volume.git_repo)),
        ("gcePersistentDisk", given(&volume.gce_persistent_disk)),
        ("awsElasticBlockStore", given(&volume.aws_elastic_block_store)),
        ("secret", given(&volume.secret)),
        ("nfs", given(&volume.nfs)),
        ("iscsi", given(&volume.iscsi)),
        ("glusterfs", given(&volume.glusterfs)),
        ("flocker", given(&volume.flocker)),
        ("persistentVolumeClaim", given(&volume.persistent_volume_claim)),
        ("rbd", given(&volume.rbd)),
        ("cinder", given(&volume.cinder)),
        ("cephfs", given(&volume.cephfs)),
        ("quobyte", given(&volume.quobyte)),
        ("downwardAPI", given(&volume.downward_api)),
        ("fc", given(&volume.fc)),
        ("flexVolume", given(&volume.flex_volume)),
        ("configMap", given(&volume.config_map)),
        ("azureFile", given(&volume.azure_file)),
        ("vsphereVolume", given(&volume.vsphere_volume)),
        ("photonPersistentDisk", given(&volume.photon_persistent_disk)),
        ("portworxVolume", given(&volume.portworx_volume)),
        ("azureDisk", given(&volume.azure_disk)),
        ("storageos", given(&volume.storageos)),
        ("projected", projected.as_ref().map(|projected| projected as &dyn VolumeOrigin)),
        ("scaleIO", given(&volume.scale_io)),
        ("csi", given(&volume.csi)),
        ("ephemeral", given(&volume.ephemeral)),
        ("image", given(&volume.image)),
    ];
    exactly_one(e, at, &sources)
}

fn generated_claim_name(e: &mut Errors, at: Path, pod_name: &str, volume_name: &str) {
    let claim = format!("{pod_name}-{volume_name}");
    if !DNS_SUBDOMAIN.accepts(&claim) {
        let why = DNS_SUBDOMAIN.explain(&claim);
        e.invalid(
            at,
            volume_name,
            format_args!("its claim is named after the pod and the volume, and that name: {why}"),
        );
    }
}

fn no_generated_claim_is_named(e: &mut Errors, at: Path, volumes: &[Volume], pod_name: &str) {
    let ephemeral: Seen<_> = volumes.iter().filter(|volume| volume.ephemeral.is_some()).map(|v| &*v.name).collect();
    for (at, volume) in at.each(volumes) {
        if let Some(claim) = &volume.persistent_volume_claim
            && let Some(suffix) = claim.claim_name.strip_prefix(pod_name).and_then(|rest| rest.strip_prefix('-'))
            && ephemeral.contains(&suffix)
        {
            let why = "this claim belongs to an ephemeral volume of the pod; mount that volume instead";
            e.invalid(at.field("persistentVolumeClaim.claimName"), &claim.claim_name, why);
        }
    }
}

impl VolumeOrigin for EmptyDirVolumeSource {
    fn check(&self, e: &mut Errors, at: Path) {
        if self.size_limit.as_ref().is_some_and(|limit| limit.is_negative()) {
            e.forbidden(at.field("sizeLimit"), "use a size of 0 or more");
        }
        if let Some(mode) = self.mode.filter(|mode| !(0..=0o1777).contains(mode)) {
            let why = "use a mode from 0 to 01777 (1023 in decimal); only a leading 0 makes a YAML number octal";
            e.invalid(at.field("mode"), mode, why);
        }
    }
}

impl VolumeOrigin for PersistentVolumeClaimVolumeSource {
    fn check(&self, e: &mut Errors, at: Path) {
        e.present(at.field("claimName"), &self.claim_name);
    }
}

impl VolumeOrigin for EphemeralVolumeSource {
    fn check(&self, e: &mut Errors, at: Path) {
        let at = at.field("volumeClaimTemplate");
        let Some(template) = &self.volume_claim_template else {
            return e.required(at, "describe the claim to create for the pod");
        };
        meta::claim_template(e, at.field("metadata"), &template.metadata);
        claim_spec::validate(e, at.field("spec"), &template.spec, None);
    }
}

impl VolumeOrigin for ImageVolumeSource {
    fn check(&self, e: &mut Errors, at: Path) {
        e.required_one_of(at.field("pullPolicy"), &self.pull_policy, &["Always", "IfNotPresent", "Never"]);
    }
}
