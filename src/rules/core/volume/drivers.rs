//! The sources that a storage driver serves. Many come in two structs: one for a pod, one for a PersistentVolume.

use std::sync::LazyLock;

use regex::Regex;

use super::{VolumeOrigin, paths};
use crate::{
    field::{ErrorType, Format},
    model::core_v1::*,
    rules::prelude::*,
};

const MAX_CSI_DRIVER_BYTES: usize = 63;
const MAX_ISCSI_INTERFACE_BYTES: usize = 64;
const MAX_QUOBYTE_TENANT_BYTES: usize = 64;
const MAX_LUN: i64 = 255;
const MAX_PARTITION: i64 = 255;

const HOST_PATH_TYPES: &[&str] =
    &["", "BlockDevice", "CharDevice", "Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket"];

const ISCSI_NAME: Format = Format {
    max_len: usize::MAX,
    matches: is_iscsi_name,
    hint: "use a name such as \"iqn.2001-04.com.example:disk\", or \"eui.\" and 16 or \"naa.\" and 32 hex digits",
};

/// Gives one body of rules to each of the structs named before it.
macro_rules! sources {
    ($($($type:ty),+ => |$source:ident, $e:ident, $at:ident| $rules:block)*) => {$($(
        impl VolumeOrigin for $type {
            fn check(&self, $e: &mut Errors, $at: Path) {
                let $source = self;
                $rules
            }
        }
    )+)*};
}

sources! {
    HostPathVolumeSource => |host, e, at| {
        if e.present(at.field("path"), &host.path) {
            paths::no_backsteps(e, at.field("path"), &host.path);
            e.one_of(at.field("type"), host.r#type.as_deref().unwrap_or_default(), HOST_PATH_TYPES);
        }
    }

    LocalVolumeSource => |local, e, at| {
        e.present(at.field("path"), &local.path);
        paths::no_backsteps(e, at.field("path"), &local.path);
    }

    GitRepoVolumeSource => |git, e, at| {
        e.present(at.field("repository"), &git.repository);
        paths::descending(e, at.field("directory"), &git.directory);
    }

    NFSVolumeSource => |nfs, e, at| {
        e.present(at.field("server"), &nfs.server);
        e.present(at.field("path"), &nfs.path);
        if !nfs.path.starts_with('/') {
            e.invalid(at.field("path"), &nfs.path, "start the path of the export with '/'");
        }
    }

    CSIVolumeSource => |csi, e, at| {
        csi_driver_name(e, at.field("driver"), &csi.driver);
        if let Some(secret) = &csi.node_publish_secret_ref
            && e.present(at.field("nodePublishSecretRef.name"), &secret.name)
        {
            // The server leaves nodePublishSecretRef out of this path.
            e.format(at.field("name"), &secret.name, &DNS_SUBDOMAIN);
        }
    }

    CSIPersistentVolumeSource => |csi, e, at| {
        csi_driver_name(e, at.field("driver"), &csi.driver);
        e.present(at.field("volumeHandle"), &csi.volume_handle);
        // The server does not check nodeStageSecretRef.
        csi_secret(e, at.field("controllerPublishSecretRef"), csi.controller_publish_secret_ref.as_deref());
        csi_secret(e, at.field("controllerExpandSecretRef"), csi.controller_expand_secret_ref.as_deref());
        csi_secret(e, at.field("nodePublishSecretRef"), csi.node_publish_secret_ref.as_deref());
        csi_secret(e, at.field("nodeExpandSecretRef"), csi.node_expand_secret_ref.as_deref());
    }

    ISCSIVolumeSource, ISCSIPersistentVolumeSource => |iscsi, e, at| {
        e.present(at.field("targetPortal"), &iscsi.target_portal);
        e.required_format(at.field("iqn"), &iscsi.iqn, &ISCSI_NAME);
        e.between(at.field("lun"), iscsi.lun, 0, MAX_LUN);
        if (iscsi.chap_auth_discovery || iscsi.chap_auth_session) && iscsi.secret_ref.is_none() {
            e.required(at.field("secretRef"), "name the Secret that holds the CHAP credentials");
        }
        if let Some(initiator) = &iscsi.initiator_name {
            e.format(at.field("initiatorname"), initiator, &ISCSI_NAME);
        }
    }

    FCVolumeSource => |fc, e, at| {
        match (fc.target_wwns.is_empty(), fc.wwids.is_empty()) {
            (true, true) => e.required(at.field("targetWWNs"), "name the disk by targetWWNs and lun, or by wwids"),
            (false, false) => e.invalid(at.field("targetWWNs"), &fc.target_wwns, "use targetWWNs or wwids, not both"),
            _ => {}
        }
        if !fc.target_wwns.is_empty() {
            if fc.lun.is_none() {
                e.required(at.field("lun"), "targetWWNs need a lun; add one");
            }
            e.between(at.field("lun"), fc.lun, 0, MAX_LUN);
        }
    }

    GCEPersistentDiskVolumeSource => |disk, e, at| {
        e.present(at.field("pdName"), &disk.pd_name);
        e.between(at.field("partition"), disk.partition, 0, MAX_PARTITION);
    }

    AWSElasticBlockStoreVolumeSource => |disk, e, at| {
        e.present(at.field("volumeID"), &disk.volume_id);
        e.between(at.field("partition"), disk.partition, 0, MAX_PARTITION);
    }

    AzureDiskVolumeSource => |disk, e, at| {
        e.present(at.field("diskName"), &disk.disk_name);
        e.present(at.field("diskURI"), &disk.disk_uri);
        let [caching_mode, kind] = [&disk.caching_mode, &disk.kind].map(|text| text.as_deref().unwrap_or_default());
        e.one_of(at.field("cachingMode"), caching_mode, &["None", "ReadOnly", "ReadWrite"]);
        e.one_of(at.field("kind"), kind, &["Dedicated", "Managed", "Shared"]);
        let (start, why) = match kind {
            "Managed" => ("/subscriptions/", "a managed disk's URI starts with \"/subscriptions/\""),
            _ => ("https://", "use a blob's \"https://\" URL, or set kind to \"Managed\" for a managed disk"),
        };
        if !disk.disk_uri.starts_with(start) {
            e.add(at.field("diskURI"), ErrorType::NotSupported, Some(&disk.disk_uri), &why);
        }
    }

    AzureFileVolumeSource => |file, e, at| {
        e.present(at.field("secretName"), &file.secret_name);
        e.present(at.field("shareName"), &file.share_name);
    }

    AzureFilePersistentVolumeSource => |file, e, at| {
        e.present(at.field("secretName"), &file.secret_name);
        e.present(at.field("shareName"), &file.share_name);
        if let Some(namespace) = &file.secret_namespace {
            e.present(at.field("secretNamespace"), namespace);
        }
    }

    CephFSVolumeSource, CephFSPersistentVolumeSource => |ceph, e, at| {
        e.not_empty(at.field("monitors"), &ceph.monitors);
    }

    RBDVolumeSource, RBDPersistentVolumeSource => |rbd, e, at| {
        e.not_empty(at.field("monitors"), &rbd.monitors);
        e.present(at.field("image"), &rbd.image);
    }

    CinderVolumeSource, CinderPersistentVolumeSource => |cinder, e, at| {
        e.present(at.field("volumeID"), &cinder.volume_id);
        if let Some(secret) = &cinder.secret_ref {
            secret.check(e, at.field("secretRef"));
        }
    }

    StorageOSVolumeSource, StorageOSPersistentVolumeSource => |storage, e, at| {
        e.required_format(at.field("volumeName"), &storage.volume_name, &DNS_LABEL);
        e.optional_format(at.field("volumeNamespace"), &storage.volume_namespace, &DNS_LABEL);
        if let Some(secret) = &storage.secret_ref {
            secret.check(e, at.field("secretRef"));
        }
    }

    LocalObjectReference => |secret, e, at| {
        e.present(at.field("name"), &secret.name);
    }

    SecretReference, ObjectReference => |secret, e, at| {
        e.present(at.field("name"), &secret.name);
        e.present(at.field("namespace"), &secret.namespace);
    }

    FlexVolumeSource, FlexPersistentVolumeSource => |flex, e, at| {
        e.present(at.field("driver"), &flex.driver);
        for key in flex.options.keys().filter(|key| is_reserved_option(key)) {
            let why = "keys under kubernetes.io and k8s.io are kept for Kubernetes; use a domain of your own";
            e.invalid(at.field("options").key(key), key, why);
        }
    }

    FlockerVolumeSource => |flocker, e, at| {
        match (flocker.dataset_name.is_empty(), flocker.dataset_uuid.is_empty()) {
            (true, true) => e.required(at, "give a datasetName or a datasetUUID"),
            (false, false) => e.invalid(at, flocker, "give a datasetName or a datasetUUID, not both"),
            _ => {}
        }
        if flocker.dataset_name.contains('/') {
            e.invalid(at.field("datasetName"), &flocker.dataset_name, "leave out '/'");
        }
    }

    GlusterfsVolumeSource => |gluster, e, at| {
        e.present(at.field("endpoints"), &gluster.endpoints);
        e.present(at.field("path"), &gluster.path);
    }

    GlusterfsPersistentVolumeSource => |gluster, e, at| {
        e.present(at.field("endpoints"), &gluster.endpoints);
        e.present(at.field("path"), &gluster.path);
        if let Some(namespace) = &gluster.endpoints_namespace {
            e.format(at.field("endpointsNamespace"), namespace, &DNS_LABEL);
        }
    }

    QuobyteVolumeSource => |quobyte, e, at| {
        e.present(at.field("volume"), &quobyte.volume);
        if quobyte.registry.is_empty() {
            e.required(at.field("registry"), "give the registry's host and port");
        } else if quobyte.tenant.len() > MAX_QUOBYTE_TENANT_BYTES {
            e.required(at.field("tenant"), format_args!("use a UUID of up to {MAX_QUOBYTE_TENANT_BYTES} characters"));
        } else if !quobyte.registry.split(',').all(is_host_and_port) {
            e.invalid(at.field("registry"), &quobyte.registry, "write host:port, or several with ',' between them");
        }
    }

    ScaleIOVolumeSource, ScaleIOPersistentVolumeSource => |scale, e, at| {
        e.present(at.field("gateway"), &scale.gateway);
        e.present(at.field("system"), &scale.system);
        e.present(at.field("volumeName"), &scale.volume_name);
    }

    VsphereVirtualDiskVolumeSource => |disk, e, at| {
        e.present(at.field("volumePath"), &disk.volume_path);
    }

    PhotonPersistentDiskVolumeSource => |disk, e, at| {
        e.present(at.field("pdID"), &disk.pd_id);
    }

    PortworxVolumeSource => |portworx, e, at| {
        e.present(at.field("volumeID"), &portworx.volume_id);
    }
}

/// A subdomain in any letter case.
pub fn csi_driver_name(e: &mut Errors, at: Path, name: &str) {
    if !e.present(at, name) && e.has(Feature::EmptyDriverNameIsOnlyRequired) {
        return;
    }
    e.max_bytes(at, name, MAX_CSI_DRIVER_BYTES);
    if !DNS_SUBDOMAIN.accepts_in_any_case(name) {
        e.invalid(at, name, "use a domain name such as \"disk.csi.example.com\"");
    }
}

fn csi_secret(e: &mut Errors, at: Path, secret: Option<&SecretReference>) {
    if let Some(secret) = secret {
        e.required_format(at.field("name"), &secret.name, &DNS_SUBDOMAIN);
        e.required_format(at.field("namespace"), &secret.namespace, &DNS_LABEL);
    }
}

/// With an `initiatorName`, the kubelet names an iSCSI interface after the volume and its portal.
pub fn iscsi_interface_name(e: &mut Errors, at: Path, volume_name: &str, portal: &str) {
    let room = MAX_ISCSI_INTERFACE_BYTES - ":".len();
    if volume_name.len() + portal.len() > room {
        let why = format_args!("with an initiatorName, keep the volume's name and targetPortal to {room} characters");
        e.invalid(at, volume_name, why);
    }
}

/// As loose as the server's: any character may follow `eui` and `naa`, and any text may precede the `iqn.` part.
fn is_iscsi_name(text: &str) -> bool {
    const FORMS: &str = concat!(
        r"^iqn(?s:.*iqn)?\.[0-9]{4}-[0-9]{2}\.[[:alnum:].-]+:[^,;*&$|\t\n\f\r ]+$",
        r"|^eui.[[:alnum:]]{16}$",
        r"|^naa.[[:alnum:]]{32}$",
    );
    static NAME: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(FORMS).ok());
    NAME.as_ref().is_some_and(|name| name.is_match(text))
}

fn is_reserved_option(key: &str) -> bool {
    let domain = key.split_once('/').map_or(key, |(domain, _)| domain);
    let mut labels = domain.rsplit('.');
    let mut next_is =
        |names: &[&str]| labels.next().is_some_and(|label| names.iter().any(|name| label.eq_ignore_ascii_case(name)));
    next_is(&["io"]) && next_is(&["kubernetes", "k8s"])
}

/// Only the shape counts: either part may be empty, and a host with ':' stands in brackets.
fn is_host_and_port(text: &str) -> bool {
    let Some((host, port)) = text.rsplit_once(':') else { return false };
    let is_host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(bracketed) => !bracketed.contains(['[', ']']),
        None => !host.contains([':', '[', ']']),
    };
    is_host && !port.contains(['[', ']'])
}
