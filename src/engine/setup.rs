//! The engine: the kinds, the state and the defaults of one cluster.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    definitions::{self, Catalog},
    discovery::Discovery,
    document::Source,
    error::{CrdError, RequestError, StateError},
    options::Options,
    registry::{KindInfo, Registry},
    state,
};
use crate::{
    cluster::Store,
    field::formats::DNS_LABEL,
    manifest::Limits,
    release::{Release, Target},
};

/// Judges objects. It keeps no state between calls, so one engine serves any number of threads.
#[derive(Clone)]
pub struct Engine {
    pub(super) registry: Arc<Registry>,
    pub(super) catalog: Arc<Catalog>,
    pub(crate) default_release: Release,
    pub(super) defaults: ClusterDefaults,
    pub(crate) limits: Limits,
    pub(crate) state: Arc<Store<'static>>,
    /// Callers are strangers: their objects may add refusals, but lift none, and replace nothing that the engine has.
    pub(super) is_state_fixed: bool,
    /// Where some of the state was read from a cluster, an engine with only what the operator wrote.
    #[cfg(feature = "server")]
    pub(super) as_written: Option<Arc<Engine>>,
}

/// What the operator says of the cluster, for every request.
#[derive(Clone, Default)]
pub(crate) struct ClusterDefaults {
    /// Of the default release.
    pub feature_gates: BTreeMap<String, bool>,
    pub admission: bool,
    pub state_is_complete: bool,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// An engine that knows the built-in kinds.
    pub fn new() -> Self {
        Self {
            registry: Arc::new(Registry::built_in()),
            catalog: Arc::default(),
            default_release: Release::default(),
            defaults: ClusterDefaults::default(),
            limits: Limits::default(),
            state: Arc::default(),
            is_state_fixed: false,
            #[cfg(feature = "server")]
            as_written: None,
        }
    }

    /// Judges by this release when a request names none.
    #[must_use]
    pub fn with_default_release(self, default_release: Release) -> Self {
        Self { default_release, ..self }
    }

    /// Refuses objects past these limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Also judges the kinds of the CustomResourceDefinitions in these texts. Other documents are passed over, and of
    /// two definitions of one kind the later holds.
    pub fn with_crds(self, sources: &[Source]) -> Result<Self, CrdError> {
        let release = self.default_release;
        self.with_definitions(sources, Some(release))
    }

    /// Takes these texts for what the cluster holds, in place of any earlier state. Requests with
    /// [`Options::admission`] are judged against it, and its CustomResourceDefinitions hold for all. An object that
    /// names no namespace is in `namespace`, or if that is empty in `default`.
    pub fn with_state(self, sources: &[Source], namespace: &str) -> Result<Self, StateError> {
        #[cfg(feature = "server")]
        let as_written = self.without_snapshot_among(sources, namespace)?;
        let (engine, mut store) = (self.with_definitions(sources, None)?, Store::default());
        #[cfg(feature = "server")]
        let engine = Self { as_written, ..engine };
        let options = Options { namespace: namespace.to_owned(), ..Options::default() };
        for source in sources {
            let discovery = engine.discovery(&options).map_err(|error| StateError {
                source: source.name.to_owned(),
                position: None,
                field: String::new(),
                detail: error.to_string(),
            })?;
            state::read(&discovery, (source, engine.limits), &mut store, Ok::<_, StateError>)?;
        }
        Ok(Self { state: Arc::new(store), ..engine })
    }

    /// Every kind that can be judged, under any release.
    pub fn kinds(&self) -> impl Iterator<Item = &KindInfo> {
        self.registry.entries().map(|entry| &entry.info)
    }

    /// The kinds that a request with these options finds.
    pub(crate) fn discovery<'a>(&'a self, options: &'a Options) -> Result<Discovery<'a>, RequestError> {
        let namespace = &options.namespace;
        if !namespace.is_empty() && !DNS_LABEL.accepts(namespace) {
            return Err(RequestError::invalid(format_args!("the namespace option: {}", DNS_LABEL.explain(namespace))));
        }
        Ok(Discovery { registry: &self.registry, catalog: &self.catalog, target: self.target(options)?, namespace })
    }

    /// Whether a request with these options runs the admission plugins.
    pub(crate) fn admits(&self, options: &Options) -> bool {
        options.admission || self.defaults.admission
    }

    /// Whether it has a state that callers may neither change nor read.
    pub(crate) fn protects_state(&self) -> bool {
        self.is_state_fixed && !self.state.is_empty()
    }

    pub(super) fn with_registry(&self, registry: Registry) -> Self {
        Self { registry: Arc::new(registry), ..self.clone() }
    }

    fn with_definitions(self, sources: &[Source], judged_by: Option<Release>) -> Result<Self, CrdError> {
        let mut kinds = Vec::new();
        for source in sources {
            kinds.extend(definitions::load(source, self.limits, judged_by)?);
        }
        Ok(if kinds.is_empty() { self } else { self.with_registry(self.registry.with_custom(kinds)) })
    }

    /// The engine's gates hold as far as the release lets them be set, and a request's are laid over them.
    fn target(&self, options: &Options) -> Result<Target, RequestError> {
        let release = match options.kubernetes_version.as_str() {
            "" => self.default_release,
            version => version.parse()?,
        };
        if self.defaults.feature_gates.is_empty() {
            return Ok(Target::new(release, &options.feature_gates)?);
        }
        let mut gates = Target::settable(release, &self.defaults.feature_gates);
        gates.extend(options.feature_gates.clone());
        Ok(Target::new(release, &gates)?)
    }
}

/// What only the program's flags set.
#[cfg(feature = "cli")]
impl Engine {
    pub(crate) fn with_defaults(self, defaults: ClusterDefaults) -> Self {
        Self { defaults, ..self }
    }

    /// Judges by these schemas the kinds that it has no definition of.
    pub(crate) fn with_catalog(self, catalog: Catalog) -> Self {
        Self { catalog: Arc::new(catalog), ..self }
    }

    #[cfg(feature = "server")]
    pub(crate) fn with_fixed_state(self, is_state_fixed: bool) -> Self {
        Self { is_state_fixed, ..self }
    }

    /// The same kinds and release, and nothing that the cluster holds.
    pub(crate) fn without_state(&self) -> Self {
        let defaults = ClusterDefaults { state_is_complete: false, ..self.defaults.clone() };
        Self { defaults, state: Arc::default(), ..self.with_registry(self.registry.with_custom(Vec::new())) }
    }

    pub(crate) fn has_custom_kinds(&self) -> bool {
        self.kinds().any(|kind| kind.release == super::registry::CUSTOM)
    }

    /// Whether what the state lacks of a kind does not exist.
    pub(crate) fn knows_all(&self, group: &str, kind: &str) -> bool {
        self.defaults.state_is_complete
            || self.state.snapshot.as_ref().is_some_and(|it| it.is_complete_for(group, kind))
    }
}
