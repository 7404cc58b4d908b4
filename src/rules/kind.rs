use super::Subresource;
use super::gated::Gated;
use crate::{
    field::{Errors, Warnings},
    manifest::Decode,
    model::Object,
    release::{Feature, Target},
};

/// The rules of one kind. The engine calls them in this order, as the API server does:
///
/// - create: `set_defaults`, `warnings_as_written`, `prepare_create`, `validate`, `warnings`
/// - update: `set_defaults`, `inherit`, `prepare_update`, `validate_update`, `update_warnings`
/// - status update: `set_defaults`, `validate_status`, `status_warnings`
/// - update of another part: `set_defaults`, `keep_only`, `prepare_update`, `validate_part`
///
/// The engine itself fills in the namespace, a generated name and the uid, resets or keeps the status, and checks what
/// all metadata has in common. A kind checks the format of its name, with [`super::meta::identity`].
pub trait Kind: Object + Decode + Gated {
    const METADATA: MetadataRules = MetadataRules::Always;
    /// `metadata.generation` starts at 1, whatever was sent.
    const COUNTS_GENERATIONS: bool = false;
    /// A create or an update writes `status` too, instead of ignoring it.
    const WRITES_STATUS: bool = false;
    /// `validate_status` is written, so updates of the `status` subresource can be judged.
    const HAS_STATUS_RULES: bool = false;
    /// The subresources whose updates can be judged.
    const SUBRESOURCES: &[&str] = if Self::HAS_STATUS_RULES { &["status"] } else { &[] };

    /// For a kind that counts generations in some releases only.
    fn counts_generations(_cx: &Context) -> bool {
        Self::COUNTS_GENERATIONS
    }

    /// Also runs on the old object of an update.
    fn set_defaults(&mut self, _cx: &Context) {}

    /// Warns about what `prepare_create` is about to rewrite. Runs on a create, valid or not.
    fn warnings_as_written(&self, _w: &mut Warnings) {}

    /// Drops what an odd feature gate drops (see [`super::gated`]), and fills in what creation generates.
    fn prepare_create(&mut self, _cx: &Context) {}

    /// Completes an old object that is a manifest, and has had `prepare_create`, to what a cluster would hold by now.
    fn assume_stored(&mut self, _cx: &Context) {}

    /// Takes over what the cluster filled in on the old object. Runs on a replacement without `resourceVersion`,
    /// which stands for an apply whose side is not known, and never after a real merge.
    /// Unless the old one `is_live`, its author wrote all that creation did not generate.
    fn inherit(&mut self, _old: &Self, _is_live: bool, _cx: &Context) {}

    /// Drops what an odd feature gate drops unless the old object uses it, and keeps what an update cannot set.
    fn prepare_update(&mut self, _old: &Self, _cx: &Context) {}

    fn validate(&self, e: &mut Errors, cx: &Context);

    /// Runs instead of `validate`, since the server relaxes or skips many rules on update.
    fn validate_update(&self, _old: &Self, e: &mut Errors, cx: &Context) {
        self.validate(e, cx);
    }

    /// `self` is the old object with the new metadata and status.
    fn validate_status(&self, _old: &Self, _e: &mut Errors, _cx: &Context) {}

    /// Takes from the old object all that this subresource does not write.
    fn keep_only(&mut self, _part: Subresource, _old: &Self, _cx: &Context) {}

    fn validate_part(&self, _part: Subresource, _old: &Self, _e: &mut Errors, _cx: &Context) {}

    /// Runs on a valid object only.
    fn warnings(&self, _w: &mut Warnings) {}

    fn update_warnings(&self, _old: &Self, w: &mut Warnings) {
        self.warnings(w);
    }

    fn status_warnings(&self, _w: &mut Warnings) {}

    /// Rewrites what the server stores in another form than it judges. Runs last, and only for `normalized`.
    fn canonicalize(&mut self, _old: Option<&Self>) {}
}

/// When the rules that all metadata shares are checked.
#[derive(Clone, Copy, PartialEq)]
pub enum MetadataRules {
    Always,
    /// On a create, only once the kind's own rules pass.
    OnceValid,
    Never,
}

/// What rules may know beyond the object.
#[derive(Clone, Copy)]
pub struct Context {
    pub target: Target,
    pub deny_privileged: bool,
    /// The server says nothing of the fields that a closed gate drops, so only a report on an upgrade asks.
    pub tells_dropped_fields: bool,
}

impl Context {
    pub fn new(target: Target) -> Self {
        Self { target, deny_privileged: false, tells_dropped_fields: false }
    }

    /// Whether the cluster that the object is judged for has this feature.
    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.target.has(feature)
    }
}
