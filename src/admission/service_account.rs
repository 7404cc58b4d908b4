//! ServiceAccount: a new Pod runs as an account, which lends it a token and pull secrets.

use super::{AdmissionRequest, Subject, Subresource};
use crate::{
    field::{Errors, Findings, Path, Path::Root, Seen},
    model::core_v1::{
        ConfigMapProjection, DownwardAPIProjection, DownwardAPIVolumeFile, KeyToPath, ObjectFieldSelector, Pod,
        PodSpec, ProjectedVolumeSource, ServiceAccount, ServiceAccountTokenProjection, Volume, VolumeMount,
        VolumeProjection,
    },
    rules::core::pod::{DEFAULT_ACCOUNT, MIRROR, TOKEN_VOLUME_PREFIX},
    rules::core::service_account::MOUNTABLE_SECRETS,
};

const SPEC: Path = Root("spec");
const TOKEN_PATH: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

pub fn fill_in(request: &AdmissionRequest, subject: &mut dyn Subject, findings: &mut Findings) {
    let Some((pod, None)) = subject.typed_mut::<Pod>() else { return };
    if !pod.metadata.annotations.contains_key(MIRROR) {
        let spec = &mut pod.spec;
        if spec.service_account_name.is_empty() {
            (spec.service_account_name, spec.service_account) = (DEFAULT_ACCOUNT.into(), DEFAULT_ACCOUNT.into());
        }
        let account = request.cluster.find::<ServiceAccount>(request.namespace, &spec.service_account_name);
        let by_account = account.and_then(|account| account.automount_service_account_token);
        if spec.automount_service_account_token.or(by_account).unwrap_or(true) {
            mount_token(spec);
        }
        if let Some(account) = account.filter(|_| spec.image_pull_secrets.is_empty()) {
            spec.image_pull_secrets.clone_from(&account.image_pull_secrets);
        }
    }
    check(request, subject, findings);
}

/// Runs before validation, and again after it, since a policy may have changed the account.
pub fn check(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    let adds_containers = request.is_create() || request.subresource == Subresource::EphemeralContainers;
    let Some((pod, _)) = subject.typed::<Pod>().filter(|_| adds_containers) else { return };
    let (e, name) = (&mut findings.errors, &pod.spec.service_account_name);
    if request.is_create() && pod.metadata.annotations.contains_key(MIRROR) {
        return mirror_has_no_credentials(e, &pod.spec);
    }
    match request.cluster.find::<ServiceAccount>(request.namespace, name) {
        Some(account) if is_true(account.metadata.annotations.get(MOUNTABLE_SECRETS)) => {
            // Of a running Pod only the ephemeral containers are looked at.
            let added =
                || PodSpec { ephemeral_containers: pod.spec.ephemeral_containers.clone(), ..PodSpec::default() };
            only_listed_secrets(e, &if request.is_create() { pod.spec.clone() } else { added() }, account);
        }
        None if request.cluster.is_sure_to_lack::<ServiceAccount>(request.namespace, name) => {
            let why = format_args!("the namespace has no ServiceAccount {name:?}; create it, or name another");
            e.not_found(SPEC.field("serviceAccountName"), name, why);
        }
        _ => {}
    }
}

fn is_true(annotation: Option<&String>) -> bool {
    annotation.is_some_and(|text| matches!(text.as_str(), "1" | "t" | "T" | "true" | "True" | "TRUE"))
}

fn mount_token(spec: &mut PodSpec) {
    let present = spec.volumes.iter().map(|volume| &volume.name).find(|name| name.starts_with(TOKEN_VOLUME_PREFIX));
    // The server draws the suffix at random.
    let name = present.cloned().unwrap_or_else(|| format!("{TOKEN_VOLUME_PREFIX}xxxxx"));
    let mount = VolumeMount { name, read_only: true, mount_path: TOKEN_PATH.into(), ..Default::default() };
    let mut is_mounted = false;
    for container in spec.init_containers.iter_mut().chain(&mut spec.containers) {
        if !container.volume_mounts.iter().any(|mount| mount.mount_path == TOKEN_PATH) {
            container.volume_mounts.push(mount.clone());
            is_mounted = true;
        }
    }
    if is_mounted && present.is_none() {
        spec.volumes.push(Volume { name: mount.name, projected: Some(token_files().into()), ..Default::default() });
    }
}

#[allow(clippy::needless_update, reason = "releases add members")]
fn token_files() -> ProjectedVolumeSource {
    let token =
        ServiceAccountTokenProjection { path: "token".into(), expiration_seconds: Some(3607), ..Default::default() };
    let authority = ConfigMapProjection {
        name: "kube-root-ca.crt".into(),
        items: vec![KeyToPath { key: "ca.crt".into(), path: "ca.crt".into(), ..Default::default() }],
        ..Default::default()
    };
    let field = ObjectFieldSelector { api_version: "v1".into(), field_path: "metadata.namespace".into() };
    let file = DownwardAPIVolumeFile { path: "namespace".into(), field_ref: Some(field.into()), ..Default::default() };
    let namespace = DownwardAPIProjection { items: vec![file] };
    let sources = vec![
        VolumeProjection { service_account_token: Some(token.into()), ..Default::default() },
        VolumeProjection { config_map: Some(authority.into()), ..Default::default() },
        VolumeProjection { downward_api: Some(namespace.into()), ..Default::default() },
    ];
    ProjectedVolumeSource { sources, default_mode: Some(0o644), ..Default::default() }
}

fn only_listed_secrets(e: &mut Errors, spec: &PodSpec, account: &ServiceAccount) {
    let mut demand = |at: Path, name: &str, listed: &Seen<&str>, list: &str| {
        if !listed.contains(&name) {
            let account = &account.metadata.name;
            e.forbidden(at, format_args!("the ServiceAccount {account:?} allows only its {list}; add {name:?} there"));
        }
    };
    let secrets = account.secrets.iter().map(|secret| secret.name.as_str()).collect();
    each_mounted_secret(spec, &mut |at, name| demand(at, name, &secrets, "secrets"));
    let pull_secrets = account.image_pull_secrets.iter().map(|secret| secret.name.as_str()).collect();
    for (at, secret) in SPEC.field("imagePullSecrets").each(&spec.image_pull_secrets) {
        demand(at.field("name"), &secret.name, &pull_secrets, "imagePullSecrets");
    }
}

/// The Secrets of `secret` volumes and of the environment.
fn each_mounted_secret(spec: &PodSpec, visit: &mut dyn FnMut(Path, &str)) {
    for (at, volume) in SPEC.field("volumes").each(&spec.volumes) {
        if let Some(secret) = &volume.secret {
            visit(at.field("secret.secretName"), &secret.secret_name);
        }
    }
    spec.each_container(SPEC, |at, container| {
        for (at, variable) in at.field("env").each(&container.env) {
            if let Some(key) = variable.value_from.as_ref().and_then(|source| source.secret_key_ref.as_ref()) {
                visit(at.field("valueFrom.secretKeyRef.name"), &key.name);
            }
        }
        for (at, source) in at.field("envFrom").each(&container.env_from) {
            if let Some(secret) = &source.secret_ref {
                visit(at.field("secretRef.name"), &secret.name);
            }
        }
    });
}

/// A mirror Pod stands for one that a node runs by itself, with no access to the cluster.
fn mirror_has_no_credentials(e: &mut Errors, spec: &PodSpec) {
    let mut refuse = |at: Path, name: &str| {
        if !name.is_empty() {
            e.forbidden(at, "a mirror pod can use no account, token or Secret; remove this");
        }
    };
    refuse(SPEC.field("serviceAccountName"), &spec.service_account_name);
    each_mounted_secret(spec, &mut refuse);
    for (at, secret) in SPEC.field("imagePullSecrets").each(&spec.image_pull_secrets) {
        refuse(at.field("name"), &secret.name);
    }
    for (at, volume) in SPEC.field("volumes").each(&spec.volumes) {
        driver_secrets(volume).for_each(|name| refuse(at, name));
        let sources = volume.projected.as_ref().map_or(&[][..], |projected| &projected.sources);
        for (at, source) in at.field("projected.sources").each(sources) {
            source.secret.iter().for_each(|secret| refuse(at.field("secret"), &secret.name));
            source.service_account_token.iter().for_each(|_| refuse(at.field("serviceAccountToken"), "token"));
        }
    }
}

/// The Secrets that a volume's driver logs in with.
fn driver_secrets(volume: &Volume) -> impl Iterator<Item = &str> {
    let references = [
        volume.cephfs.as_ref().map(|source| &source.secret_ref),
        volume.cinder.as_ref().map(|source| &source.secret_ref),
        volume.csi.as_ref().map(|source| &source.node_publish_secret_ref),
        volume.flex_volume.as_ref().map(|source| &source.secret_ref),
        volume.iscsi.as_ref().map(|source| &source.secret_ref),
        volume.rbd.as_ref().map(|source| &source.secret_ref),
        volume.scale_io.as_ref().map(|source| &source.secret_ref),
        volume.storageos.as_ref().map(|source| &source.secret_ref),
    ];
    let azure = volume.azure_file.iter().map(|source| source.secret_name.as_str());
    references.into_iter().flatten().flatten().map(|secret| secret.name.as_str()).chain(azure)
}
