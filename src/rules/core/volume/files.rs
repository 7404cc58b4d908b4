//! The sources whose files the kubelet writes from API objects.

use super::{VolumeOrigin, certificates, paths};
use crate::{
    model::core_v1::{
        ConfigMapVolumeSource, DownwardAPIVolumeFile, DownwardAPIVolumeSource, KeyToPath, ProjectedVolumeSource,
        SecretVolumeSource, ServiceAccountTokenProjection, Volume, VolumeProjection,
    },
    rules::{
        core::{downward_api, user_or_group},
        prelude::*,
    },
};

const MIN_TOKEN_SECONDS: i64 = 10 * 60;
const MAX_TOKEN_SECONDS: i64 = 1 << 32;

impl VolumeOrigin for SecretVolumeSource {
    fn check(&self, e: &mut Errors, at: Path) {
        e.present(at.field("secretName"), &self.secret_name);
        file_mode(e, at.field("defaultMode"), self.default_mode);
        user_or_group(e, at.field("defaultUser"), self.default_user);
        items(e, at.field("items"), &self.items);
    }
}

impl VolumeOrigin for ConfigMapVolumeSource {
    fn check(&self, e: &mut Errors, at: Path) {
        e.present(at.field("name"), &self.name);
        file_mode(e, at.field("defaultMode"), self.default_mode);
        user_or_group(e, at.field("defaultUser"), self.default_user);
        items(e, at.field("items"), &self.items);
    }
}

impl VolumeOrigin for DownwardAPIVolumeSource {
    fn check(&self, e: &mut Errors, at: Path) {
        file_mode(e, at.field("defaultMode"), self.default_mode);
        user_or_group(e, at.field("defaultUser"), self.default_user);
        downward_items(e, at, &self.items);
    }
}

fn file_mode(e: &mut Errors, at: Path, mode: Option<i32>) {
    if let Some(mode) = mode.filter(|mode| !(0..=0o777).contains(mode)) {
        e.invalid(at, mode, "use a mode from 0 to 0777 (511 in decimal); only a leading 0 makes a YAML number octal");
    }
}

fn items(e: &mut Errors, at: Path, items: &[KeyToPath]) {
    for (at, item) in at.each(items) {
        e.present(at.field("key"), &item.key);
        paths::file(e, at.field("path"), &item.path);
        file_mode(e, at.field("mode"), item.mode);
        user_or_group(e, at.field("user"), item.user);
    }
}

/// The server reports these at the source, without `items` or an index.
fn downward_items(e: &mut Errors, at: Path, items: &[DownwardAPIVolumeFile]) {
    for (index, item) in items.iter().enumerate() {
        paths::file(e, at.field("path"), &item.path);
        file_mode(e, at.field("mode"), item.mode);
        user_or_group(e, at.field("user"), item.user);
        match (&item.field_ref, &item.resource_field_ref) {
            (Some(field), resource) => {
                downward_api::field(e, at.field("fieldRef"), field, downward_api::Destination::File);
                if resource.is_some() {
                    e.invalid(at, item, format_args!("give item {index} a fieldRef or a resourceFieldRef, not both"));
                }
            }
            (None, Some(resource)) => {
                downward_api::resource(e, at.field("resourceFieldRef"), resource, downward_api::Destination::File);
            }
            (None, None) => e.required(at, format_args!("give item {index} a fieldRef or a resourceFieldRef")),
        }
    }
}

/// Where a service account token may be written.
#[derive(Clone, Copy, PartialEq)]
pub enum TokenPaths {
    InsideTheVolume,
    /// Allowed where the old object already has a path that leaves its volume.
    Anywhere,
}

impl TokenPaths {
    pub fn after(old: &[Volume]) -> Self {
        let projections = old.iter().flat_map(|volume| &volume.projected).flat_map(|projected| &projected.sources);
        let mut tokens = projections.flat_map(|projection| &projection.service_account_token);
        let all_inside = tokens.all(|token| Errors::passes_in_any_release(|e| paths::file(e, Root(""), &token.path)));
        if all_inside { Self::InsideTheVolume } else { Self::Anywhere }
    }
}

pub struct Projected<'a> {
    pub source: &'a ProjectedVolumeSource,
    pub token_paths: TokenPaths,
}

impl VolumeOrigin for Projected<'_> {
    fn check(&self, e: &mut Errors, volume: Path) {
        file_mode(e, volume.field("defaultMode"), self.source.default_mode);
        user_or_group(e, volume.field("defaultUser"), self.source.default_user);
        let mut written = Seen::default();
        for (at, projection) in volume.field("sources").each(&self.source.sources) {
            if projection.count() > 1 {
                e.forbidden(at, "an entry projects one source; give each an entry of its own");
            }
            if let Some(secret) = &projection.secret {
                e.present(at.field("secret.name"), &secret.name);
                items(e, at.field("secret.items"), &secret.items);
            }
            if let Some(config_map) = &projection.config_map {
                e.present(at.field("configMap.name"), &config_map.name);
                items(e, at.field("configMap.items"), &config_map.items);
            }
            if let Some(downward) = &projection.downward_api {
                downward_items(e, at.field("downwardAPI"), &downward.items);
            }
            if let Some(token) = &projection.service_account_token {
                self.token(e, volume, at.field("serviceAccountToken"), token);
            }
            if let Some(bundle) = &projection.cluster_trust_bundle {
                certificates::trust_bundle(e, at, bundle);
            }
            if let Some(certificate) = &projection.pod_certificate {
                certificates::pod_certificate(e, at, certificate);
            }
            for path in projection.paths_but_the_tokens().filter(|path| !path.is_empty() && !written.insert(*path)) {
                e.invalid(volume, path, "two items are written to this path; give each its own");
            }
        }
    }
}

impl Projected<'_> {
    /// The server reports the token's path at the volume.
    fn token(&self, e: &mut Errors, volume: Path, at: Path, token: &ServiceAccountTokenProjection) {
        token_lifetime(e, at.field("expirationSeconds"), token.expiration_seconds);
        user_or_group(e, at.field("user"), token.user);
        if token.path.is_empty() {
            e.required(volume.field("path"), "give the serviceAccountToken a path to be written to");
        } else if self.token_paths == TokenPaths::InsideTheVolume {
            paths::file(e, volume.field("path"), &token.path);
        }
    }
}

/// How long a service account token may be asked to last.
pub fn token_lifetime(e: &mut Errors, at: Path, seconds: Option<i64>) {
    e.between(at, seconds, MIN_TOKEN_SECONDS, MAX_TOKEN_SECONDS);
}

impl VolumeProjection {
    /// How many sources this entry sets.
    pub(super) fn count(&self) -> usize {
        let set = [
            self.secret.is_some(),
            self.config_map.is_some(),
            self.downward_api.is_some(),
            self.service_account_token.is_some(),
            self.cluster_trust_bundle.is_some(),
            self.pod_certificate.is_some(),
        ];
        set.into_iter().map(usize::from).sum()
    }

    /// A token's path may clash with another; the server only warns of that.
    pub(super) fn paths_but_the_tokens(&self) -> impl Iterator<Item = &str> {
        let secret = self.secret.iter().flat_map(|secret| &secret.items);
        let config_map = self.config_map.iter().flat_map(|config_map| &config_map.items);
        let downward = self.downward_api.iter().flat_map(|downward| &downward.items);
        (secret.chain(config_map).map(|item| item.path.as_str()))
            .chain(downward.map(|item| item.path.as_str()))
            .chain(self.cluster_trust_bundle.iter().map(|bundle| bundle.path.as_str()))
            .chain(self.pod_certificate.iter().flat_map(|certificate| certificate.files()).map(|(_, path)| path))
    }
}
