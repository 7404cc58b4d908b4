//! From a request to a verdict, without I/O. The server and the command line both call this.

mod built_in;
mod bundle;
mod cluster;
mod custom;
mod definitions;
mod input;
mod judge;
mod metadata;
mod options;
mod quick;
mod registry;
mod release;
mod removed;
mod unknown_kind;
mod verdict;

pub use bundle::{Bundle, Source, Summary};
pub use definitions::CrdError;
pub use input::Input;
pub use options::{Cluster, Options, RequestError};
pub use registry::KindInfo;
pub use release::Release;
pub use verdict::{ObjectReference, Operation, Outcome, Status, StatusCause, StatusDetails, Verdict};

use crate::manifest::Limits;
use judge::{Judge, Old};
use registry::Registry;

/// Judges objects. It keeps no state between calls, so one engine serves any number of threads.
pub struct Engine {
    registry: Registry,
    default_release: Release,
    limits: Limits,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// An engine that knows the built-in kinds.
    pub fn new() -> Self {
        Self { registry: Registry::built_in(), default_release: Release::default(), limits: Limits::default() }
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
        let mut kinds = Vec::new();
        for source in sources {
            kinds.extend(definitions::load(source, self.limits)?.into_iter().map(|definition| definition.entries));
        }
        Ok(Self { registry: self.registry.with_custom(kinds), ..self })
    }

    /// Judges the creation of one object.
    pub fn validate(&self, object: Input, options: &Options) -> Result<Verdict, RequestError> {
        Judge::new(self, options)?.document(&object.read("resource", self.limits)?, None)
    }

    /// Judges the replacement of `old` by `object`. `subresource` is empty or `status`.
    pub fn validate_update(
        &self,
        object: Input,
        old: Input,
        subresource: &str,
        options: &Options,
    ) -> Result<Verdict, RequestError> {
        let judge = Judge::new(self, options)?;
        let (object, old) = (object.read("resource", self.limits)?, old.read("old_resource", self.limits)?);
        judge.document(&object, Some(Old::new(&old, subresource)?))
    }

    /// Judges every object of some texts, and gives one verdict each, in order.
    pub fn validate_bundle(&self, bundle: &Bundle, options: &Options) -> Result<Vec<Verdict>, RequestError> {
        bundle::judge(self, bundle, options)
    }

    /// Every kind that can be judged, under any release.
    pub fn kinds(&self) -> impl Iterator<Item = &KindInfo> {
        self.registry.entries().map(|entry| &entry.info)
    }
}
