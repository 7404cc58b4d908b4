//! One version of a kind, and the releases that serve it.

use std::{marker::PhantomData, sync::Arc};

use serde::Serialize;

use crate::{
    cluster::Resource,
    engine::validator::{BuiltIn, Validator},
    model::group_and_version,
    release::{Feature, Release, Releases, Target},
    rules::Kind,
};

/// A kind that can be judged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KindInfo {
    /// Such as `apps/v1`.
    pub api_version: String,
    /// Such as `Deployment`.
    pub kind: String,
    /// Whether its objects live in a namespace.
    pub namespaced: bool,
    /// A release that has it: the default one if it does, or else the newest. `openshift` and `custom` kinds are judged
    /// under any.
    pub release: &'static str,
    /// Every release that has it, oldest first; empty for those that are judged under any.
    pub releases: Vec<&'static str>,
    /// The subresources whose updates can be judged.
    pub subresources: &'static [&'static str],
    /// The JSON name of its member of the `Resource` message; empty for a custom kind.
    pub resource_field: &'static str,
}

pub const OPENSHIFT: &str = "openshift";
pub const CUSTOM: &str = "custom";

#[derive(Clone)]
pub struct Entry {
    pub info: KindInfo,
    /// Its name in URLs, rules and quotas.
    pub plural: String,
    pub validator: Arc<dyn Validator>,
    /// A custom kind can have versions that are not. They are found, to be refused, but never listed.
    pub is_served: bool,
    pub availability: Availability,
}

/// Which clusters have a kind.
#[derive(Clone, Copy)]
pub struct Availability {
    pub releases: Releases,
    /// The gate that must be open too.
    pub gate: Option<Feature>,
}

impl Availability {
    pub const EVERYWHERE: Self = Self { releases: Releases::ALL, gate: None };
}

/// A namespaced kind, of every release from 1.30 on unless `since` or `until` is added.
pub fn namespaced<T: Kind + 'static>(api_version: &str, kind: &str) -> Entry {
    Entry::of::<T>(api_version, kind, true)
}

/// A cluster-scoped kind, of every release from 1.30 on unless `since` or `until` is added.
pub fn cluster_scoped<T: Kind + 'static>(api_version: &str, kind: &str) -> Entry {
    Entry::of::<T>(api_version, kind, false)
}

/// Every built-in kind follows English, but for `Endpoints`, which is a plural already.
pub fn plural_of(kind: &str) -> String {
    let name = kind.to_ascii_lowercase();
    match name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o'])) {
        Some(stem) => format!("{stem}ies"),
        None if name.ends_with("ss") => name + "es",
        None if name.ends_with('s') => name,
        None => name + "s",
    }
}

impl Entry {
    fn of<T: Kind + 'static>(api_version: &str, kind: &str, namespaced: bool) -> Self {
        let info = KindInfo {
            api_version: api_version.to_owned(),
            kind: kind.to_owned(),
            namespaced,
            release: Release::DEFAULT.name(),
            releases: Vec::new(),
            subresources: T::SUBRESOURCES,
            resource_field: T::RESOURCE_FIELD,
        };
        let validator = Arc::new(BuiltIn::<T>(PhantomData));
        Self { info, plural: plural_of(kind), validator, is_served: true, availability: Availability::EVERYWHERE }
            .in_releases(Releases::since(Release::OLDEST_WHOLE))
    }

    pub fn resource(&self) -> Resource<'_> {
        let KindInfo { api_version, kind, namespaced, .. } = &self.info;
        let (group, version) = group_and_version(api_version);
        Resource { api_version, group, version, kind, plural: &self.plural, namespaced: *namespaced }
    }

    pub fn since(self, first: &str) -> Self {
        self.in_releases(Releases::since(Release::called(first)))
    }

    pub fn until(self, last: &str) -> Self {
        let releases = self.availability.releases.until(Release::called(last));
        self.in_releases(releases)
    }

    pub fn gated(mut self, gate: Feature) -> Self {
        self.availability.gate = Some(gate);
        self
    }

    pub fn in_releases(mut self, releases: Releases) -> Self {
        let chosen = releases.iter().max_by_key(|release| (*release == Release::DEFAULT, *release));
        self.info.release = chosen.unwrap_or_default().name();
        self.info.releases = releases.iter().map(Release::name).collect();
        self.availability.releases = releases;
        self
    }

    pub fn of_openshift(mut self) -> Self {
        (self.info.release, self.info.releases, self.availability) = (OPENSHIFT, Vec::new(), Availability::EVERYWHERE);
        self
    }

    pub fn is_in(&self, target: Target) -> bool {
        let Availability { releases, gate } = self.availability;
        releases.contains(target.release()) && gate.is_none_or(|gate| target.has(gate))
    }
}
