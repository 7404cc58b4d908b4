//! What a chart is told of its cluster.

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use super::output::Manifest;
use crate::{
    cluster::{KindLookup, Resource},
    engine::{DEFINITIONS, Discovery, Engine},
    manifest::Value,
    model::group_of,
    release::Release,
};

pub struct Capabilities {
    pub release: Release,
    /// The cluster serves nothing else.
    pub is_complete: bool,
    /// As `group/version` and as `group/version/Kind`.
    api_versions: BTreeSet<String>,
    was_asked: AtomicBool,
}

impl Capabilities {
    pub fn new(engine: &Engine, discovery: &Discovery) -> Self {
        let (release, was_asked) = (discovery.target.release(), AtomicBool::new(false));
        let is_complete = engine.knows_all(DEFINITIONS.0, DEFINITIONS.1);
        let snapshot = engine.state.snapshot.as_ref();
        // Of Kubernetes' own kinds a snapshot can speak for its release alone.
        let is_served = |resource: &Resource| match snapshot.filter(|it| it.nearest_release() == release) {
            Some(snapshot) if discovery.is_built_in(resource.group) => {
                snapshot.serves(resource.api_version, resource.kind)
            }
            _ => true,
        };
        let mut capabilities = Self { release, is_complete, api_versions: BTreeSet::new(), was_asked };
        discovery
            .resources()
            .filter(is_served)
            .for_each(|resource| _ = capabilities.add(resource.api_version, resource.kind));
        for (api_version, kinds) in
            snapshot.iter().flat_map(|it| &it.served).filter(|(it, _)| !discovery.is_built_in(group_of(it)))
        {
            kinds.iter().for_each(|kind| _ = capabilities.add(api_version, kind));
        }
        capabilities
    }

    /// Tells whether it is new.
    pub fn add(&mut self, api_version: &str, kind: &str) -> bool {
        self.api_versions.insert(api_version.to_owned());
        self.api_versions.insert(format!("{api_version}/{kind}"))
    }

    /// Tells whether the definition brings anything new.
    pub fn add_definition(&mut self, definition: &Manifest) -> bool {
        let Some(spec) = definition.object().get("spec") else { return false };
        let kind = spec.get("names").map_or("", |names| names.text_of("kind"));
        let versions = spec.get("versions").map_or(&[][..], |versions| versions.items()).iter();
        let served = versions.filter(|it| it.get("served").is_some_and(|it| matches!(it.value, Value::Bool(true))));
        served
            .filter(|version| self.add(&format!("{}/{}", spec.text_of("group"), version.text_of("name")), kind))
            .count()
            > 0
    }

    pub fn api_versions(&self) -> &BTreeSet<String> {
        self.was_asked.store(true, Relaxed);
        &self.api_versions
    }

    /// Whether some chart's output may depend on the served APIs.
    pub fn was_asked(&self) -> bool {
        self.was_asked.load(Relaxed)
    }
}
