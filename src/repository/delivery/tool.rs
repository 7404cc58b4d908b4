//! What the plan must know of a tool that sends objects.

use std::sync::Arc;

use crate::{
    admission::User,
    cluster::ObjectKey,
    engine::{Action, Document, Step},
    manifest::Node,
    repository::render::Manifest,
};

/// A tool with the options of one delivery.
pub trait Tool: Send + Sync {
    /// How it sends an object, and what it says of it itself.
    fn step<'a>(&'a self, manifest: &Manifest, known: &Circumstances<'a, '_>) -> Step<'a>;

    fn stage(&self, manifest: &Manifest) -> Stage {
        Stage::of(manifest, 0, 0)
    }

    /// For a tool whose hooks differ between an install and an upgrade.
    fn stage_when(&self, manifest: &Manifest, _is_installed: bool) -> Stage {
        self.stage(manifest)
    }

    /// It gets no further than this stage while the object's kind is not served. `is_defined_beside` says that the
    /// same delivery brings the definition.
    fn needs_kind_at(&self, manifest: &Manifest, _is_defined_beside: bool) -> Stage {
        self.stage(manifest)
    }

    /// It moves a definition or a Namespace ahead of the first of its objects that needs that.
    fn hoists_prerequisites(&self) -> bool {
        false
    }

    /// It sends nothing of a stage until all of the stage passes a dry run.
    fn tries_stage_first(&self) -> bool {
        false
    }

    /// A hook is run by a change, and makes none.
    fn is_hook(&self, _manifest: &Manifest) -> bool {
        false
    }

    /// Whether it takes an object for unchanged although it differs from the old one.
    fn overlooks_change(&self, _manifest: &Manifest, _old: &Node) -> bool {
        false
    }

    /// It prunes this object only once it has applied all the others.
    fn prunes_last(&self, _manifest: &Manifest) -> bool {
        false
    }

    /// Whether it deletes an object that it no longer delivers.
    fn prunes(&self, manifest: &Manifest) -> bool;

    /// Whether it deletes an object once what deploys it is deleted.
    fn uninstalls(&self, manifest: &Manifest) -> bool;

    /// Why it would rather stop than prune all that it has delivered.
    fn objection_to_emptying(&self) -> Option<&'static str> {
        None
    }

    fn owner(&self) -> Owner {
        Owner::Unknown
    }
}

/// What is known when an object is sent.
#[derive(Default)]
pub struct Circumstances<'a, 'r> {
    pub old: Option<Arc<Document<'a>>>,
    /// The cluster has one of its name, even if there is no `old` to judge by.
    pub exists: bool,
    /// The state has all objects of its kind, and none of its name.
    pub is_known_absent: bool,
    pub owner: Owner,
    /// `None` for an unknown kind.
    pub is_namespaced: Option<bool>,
    /// Whether the delivery has been made before, if that is known.
    pub is_installed: Option<bool>,
    /// Nothing has changed in the delivery but hooks, and what its tool overlooks.
    pub is_in_sync: bool,
    /// The base has the very same object.
    pub is_unchanged: bool,
    /// The Roles and ServiceAccounts that come with it, and that the cluster does not have yet.
    pub newcomers: &'r [ObjectKey<'a>],
}

/// Whose an object is, by the marks on it.
#[derive(Clone, Default, PartialEq)]
pub enum Owner {
    #[default]
    Unknown,
    /// It has no marks of Helm or Argo CD.
    Other,
    /// As `namespace/name`.
    HelmRelease(String),
    Application(String),
}

/// When an object is sent, among those of its delivery.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    /// The tool waits for the workloads of one phase and wave before it starts the next.
    pub phase: i8,
    pub wave: i64,
    /// In a wave, every tool sends definitions and namespaces first.
    pub is_late: bool,
}

impl Stage {
    pub fn of(manifest: &Manifest, phase: i8, wave: i64) -> Self {
        Self { phase, wave, is_late: !manifest.is_definition() && !manifest.is("", "Namespace") }
    }

    pub fn wave_of_phase(self) -> (i8, i64) {
        (self.phase, self.wave)
    }

    pub fn start_of(phase: i8) -> Self {
        Self { phase, wave: i64::MIN, is_late: false }
    }
}

impl<'a> Circumstances<'a, '_> {
    pub fn create_or_update(&self) -> Action<'a> {
        self.old.clone().map_or(Action::Create, Action::Update)
    }

    pub fn old_object(&self) -> Option<&Node<'a>> {
        self.old.as_ref()?.object()
    }
}

impl Owner {
    /// `is_whole` says that the object has all its labels and annotations.
    pub fn by_marks(object: &Node, is_whole: bool) -> Self {
        let annotation = |key| object.metadata_entry("annotations", key);
        match (annotation("meta.helm.sh/release-name"), annotation("argocd.argoproj.io/tracking-id").split_once(':')) {
            ("", Some((application, _))) => Self::Application(application.to_owned()),
            ("", None)
                if is_whole || !object.metadata_entry("labels", "kustomize.toolkit.fluxcd.io/name").is_empty() =>
            {
                Self::Other
            }
            ("", None) => Self::Unknown,
            (name, _) => Self::HelmRelease(format!("{}/{name}", annotation("meta.helm.sh/release-namespace"))),
        }
    }
}

pub fn service_account(namespace: &str, name: &str) -> User {
    let groups =
        ["system:serviceaccounts".into(), format!("system:serviceaccounts:{namespace}"), "system:authenticated".into()];
    User { name: format!("system:serviceaccount:{namespace}:{name}"), groups: groups.into() }
}
