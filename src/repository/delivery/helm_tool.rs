//! How Helm installs and upgrades a release, by itself or inside Flux.

use super::tool::{Circumstances, Owner, Stage, Tool};
use crate::{
    admission::User,
    engine::{Action, Method, Sender, Step},
    field::{ErrorType, FieldError, Path::Root},
    repository::{
        annotations::{HELM_HOOKS, is_kept_by_helm, words},
        render::{Manifest, Role},
    },
};

const DEFINITIONS: i8 = 0;
const PRE_HOOKS: i8 = 1;
const RESOURCES: i8 = 2;
const POST_HOOKS: i8 = 3;
const TESTS: i8 = 4;

pub struct HelmTool {
    pub name: String,
    pub namespace: String,
    /// Its user is replaced by `user`, if there is one, and its method by one of `methods`.
    pub sender: Sender<'static>,
    pub user: Option<User>,
    /// Each pair is for an install and for an upgrade.
    pub methods: [Method; 2],
    pub definitions: [DefinitionPolicy; 2],
    pub runs_hooks: [bool; 2],
    /// It takes over an object that is not the release's.
    pub takes_ownership: [bool; 2],
    /// `None` if the chart's tests are not run.
    pub tests: Option<TestFilter>,
}

/// The names of tests.
pub struct TestFilter {
    /// If there is none, all are run that are not excluded.
    pub included: Vec<String>,
    pub excluded: Vec<String>,
}

/// What becomes of a chart's `crds/`.
#[derive(Clone, Copy, PartialEq)]
pub enum DefinitionPolicy {
    Skip,
    Create,
    CreateReplace,
}

impl TestFilter {
    fn has(&self, name: &str) -> bool {
        let is_in = |names: &[String]| names.iter().any(|it| it == name);
        (self.included.is_empty() || is_in(&self.included)) && !is_in(&self.excluded)
    }
}

impl HelmTool {
    /// Gives an object the namespace and the marks that Helm gives it.
    pub fn mark(&self, manifest: &mut Manifest) {
        if manifest.role == Role::Ordinary && !self.is_hook(manifest) {
            manifest.set_metadata(&["labels", "app.kubernetes.io/managed-by"], "Helm");
            manifest.set_metadata(&["annotations", "meta.helm.sh/release-name"], &self.name);
            manifest.set_metadata(&["annotations", "meta.helm.sh/release-namespace"], &self.namespace);
        }
    }

    fn runs(&self, hook: &Manifest, is_installed: Option<bool>) -> bool {
        words(hook.object(), HELM_HOOKS.hook).any(|event| match event {
            "pre-install" | "post-install" => self.runs_hooks[0] && is_installed != Some(true),
            "pre-upgrade" | "post-upgrade" => self.runs_hooks[1] && is_installed != Some(false),
            "test" | "test-success" => self.tests.as_ref().is_some_and(|tests| tests.has(hook.name())),
            _ => false,
        })
    }

    fn refusal_to_adopt(&self, manifest: &Manifest, known: &Circumstances) -> Option<FieldError> {
        let owner = match &known.owner {
            Owner::Unknown => return None,
            own if *own == self.owner() => return None,
            Owner::HelmRelease(release) => format!("belongs to the release {release}"),
            Owner::Other | Owner::Application(_) => "belongs to no release".to_owned(),
        };
        let detail = format!(
            "{} exists and {owner}, so Helm will not let {}/{} take it; rename it or leave it out",
            manifest.name(),
            self.namespace,
            self.name
        );
        Some(FieldError::new(ErrorType::Duplicate, detail, None).at(Root("metadata.name")))
    }
}

impl Tool for HelmTool {
    fn step<'a>(&'a self, manifest: &Manifest, known: &Circumstances<'a, '_>) -> Step<'a> {
        let action = usize::from(known.is_installed == Some(true));
        let user = self.user.as_ref().unwrap_or(self.sender.user);
        let mut sender = Sender { user, method: self.methods[action], ..self.sender };
        let mut errors = Vec::new();
        let action = match (manifest.role, self.definitions[action]) {
            (Role::ChartDefinition, DefinitionPolicy::Skip) => Action::NotSent,
            (Role::ChartDefinition, DefinitionPolicy::CreateReplace) => known.create_or_update(),
            (Role::ChartDefinition | Role::CreatedNamespace, _) if known.exists => Action::NotSent,
            (Role::ChartDefinition | Role::CreatedNamespace, _) => Action::Create,
            _ if self.is_hook(manifest) => {
                sender.generates_name = true;
                match known.old_object() {
                    _ if !self.runs(manifest, known.is_installed) => Action::NotSent,
                    Some(old) if !manifest.is_definition() && HELM_HOOKS.deletes_first(manifest.object(), old) => {
                        Action::Create
                    }
                    _ => known.create_or_update(),
                }
            }
            _ => {
                errors.extend(self.refusal_to_adopt(manifest, known).filter(|_| !self.takes_ownership[action]));
                known.create_or_update()
            }
        };
        Step { errors, ..Step::new(manifest.document.clone(), action, sender, "") }
    }

    fn stage(&self, manifest: &Manifest) -> Stage {
        stage_of(manifest, words(manifest.object(), HELM_HOOKS.hook))
    }

    fn stage_when(&self, manifest: &Manifest, is_installed: bool) -> Stage {
        let action = if is_installed { "-upgrade" } else { "-install" };
        let events = words(manifest.object(), HELM_HOOKS.hook);
        stage_of(manifest, events.map(|event| if event.ends_with(action) { event } else { "" }))
    }

    /// Helm looks up the kinds of all that is no hook before it sends any.
    fn needs_kind_at(&self, manifest: &Manifest, _: bool) -> Stage {
        if self.is_hook(manifest) { self.stage(manifest) } else { Stage::start_of(PRE_HOOKS) }
    }

    fn is_hook(&self, manifest: &Manifest) -> bool {
        HELM_HOOKS.is_hook(manifest.object())
    }

    fn prunes_last(&self, _: &Manifest) -> bool {
        true
    }

    fn prunes(&self, manifest: &Manifest) -> bool {
        manifest.role == Role::Ordinary && !self.is_hook(manifest) && !is_kept_by_helm(manifest.object())
    }

    fn uninstalls(&self, manifest: &Manifest) -> bool {
        self.prunes(manifest)
    }

    fn owner(&self) -> Owner {
        Owner::HelmRelease(format!("{}/{}", self.namespace, self.name))
    }
}

/// A hook's is that of its earliest event, and one that is no part of an install or upgrade comes last.
fn stage_of<'e>(manifest: &Manifest, events: impl Iterator<Item = &'e str>) -> Stage {
    let phase_of = |event| match event {
        "pre-install" | "pre-upgrade" => PRE_HOOKS,
        "post-install" | "post-upgrade" => POST_HOOKS,
        _ => TESTS,
    };
    match events.map(phase_of).min() {
        _ if manifest.role != Role::Ordinary => Stage::start_of(DEFINITIONS),
        Some(phase) => {
            let weight = manifest.object().metadata_entry("annotations", "helm.sh/hook-weight");
            Stage::of(manifest, phase, weight.trim().parse().unwrap_or(0))
        }
        None => Stage::of(manifest, RESOURCES, 0),
    }
}
