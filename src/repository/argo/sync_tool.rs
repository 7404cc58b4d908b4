//! How Argo CD syncs an Application.

use std::sync::Arc;

use serde_json::Value;

use super::{exclusions::Exclusions, ignored, project::Project};
use crate::{
    admission::User,
    engine::{Action, Document, Method, Sender, Step},
    field::{ErrorType, FieldError, Path::Root, Warning},
    manifest::{FieldValidation, Node, sorted},
    repository::{
        annotations::{ARGO_HOOKS, HELM_HOOKS, has_sync_option, is_kept_by_helm, words},
        delivery::{Circumstances, Owner, Stage, Tool},
        render::{Manifest, Role},
    },
};

const DRY_RUN: i8 = -2;
const PRE_SYNC: i8 = -1;
const SYNC: i8 = 0;
const POST_SYNC: i8 = 1;

pub struct SyncTool {
    pub name: String,
    pub user: User,
    pub is_authorized: bool,
    pub options: Vec<String>,
    pub ignored_differences: Vec<Value>,
    /// `None` if it is not known.
    pub project: Option<Project>,
    pub prunes: bool,
    pub allows_empty: bool,
    /// It has the finalizer that deletes its objects.
    pub cascades: bool,
    pub manages_namespace: bool,
    pub compares_on_server: bool,
    pub exclusions: Exclusions,
}

impl SyncTool {
    pub fn has(&self, option: &str) -> bool {
        self.options.iter().any(|own| own == option)
    }

    fn either_has(&self, manifest: &Manifest, option: &str) -> bool {
        self.has(option) || has_sync_option(manifest.object(), option)
    }

    /// An object's own annotation comes before the Application's option.
    fn is_on(&self, manifest: &Manifest, option: &str, is_on_by_default: bool) -> bool {
        let [on, off] = [true, false].map(|value| format!("{option}={value}"));
        match [&on, &off].map(|setting| has_sync_option(manifest.object(), setting)) {
            [false, false] => self.has(&on) || (is_on_by_default && !self.has(&off)),
            [is_on, _] => is_on,
        }
    }

    /// The first phase of a sync that has the object. `None` for a hook of something else, such as a deletion.
    fn phase(&self, manifest: &Manifest) -> Option<i8> {
        let phase_of = |event| match event {
            "PreSync" | "pre-install" | "pre-upgrade" => Some(PRE_SYNC),
            "Sync" | "crd-install" => Some(SYNC),
            "PostSync" | "post-install" | "post-upgrade" => Some(POST_SYNC),
            _ => None,
        };
        let mut annotations = [ARGO_HOOKS.hook, HELM_HOOKS.hook].into_iter();
        match annotations.find(|annotation| words(manifest.object(), annotation).next().is_some()) {
            Some(annotation) => words(manifest.object(), annotation).filter_map(phase_of).min(),
            None => Some(SYNC),
        }
    }

    /// The comparison is a dry run of a server-side apply, and no sync starts while that fails.
    fn is_compared_by_server(&self, manifest: &Manifest, known: &Circumstances) -> bool {
        self.compares_on_server && known.exists && !self.is_hook(manifest)
    }

    /// Whether a sync passes over the objects that it finds unchanged, or does not start at all.
    fn spares_unchanged(&self, known: &Circumstances) -> bool {
        known.is_in_sync || self.has("ApplyOutOfSyncOnly=true")
    }

    fn sender(&self, manifest: &Manifest, known: &Circumstances) -> Sender<'_> {
        let is_server_side = self.is_on(manifest, "ServerSideApply", false) || manifest.role == Role::CreatedNamespace;
        let is_compared = self.is_compared_by_server(manifest, known);
        // These two count on the live object too.
        let [is_marked_to_replace, is_forced] = ["Replace=true", "Force=true"].map(|option| {
            known.old_object().into_iter().chain([manifest.object()]).any(|object| has_sync_option(object, option))
        });
        let is_spared = known.is_unchanged && self.spares_unchanged(known);
        let method = match self.has("Replace=true") || is_marked_to_replace {
            true if !is_compared && !is_spared => Method::Replace,
            _ if is_server_side || is_compared => Method::ServerSideApply,
            _ => Method::ClientSideApply,
        };
        let may_delete = match method {
            Method::Replace => !manifest.is_definition() && !manifest.is("", "Namespace"),
            other => other != Method::ServerSideApply,
        };
        let validation =
            if self.either_has(manifest, "Validate=false") { FieldValidation::Ignore } else { FieldValidation::Warn };
        Sender {
            is_authorized: self.is_authorized,
            forces_conflicts: true,
            generates_name: self.is_hook(manifest),
            recreates_if_refused: is_forced && may_delete,
            ..Sender::new(&self.user, method, validation, "argocd-controller")
        }
    }

    fn objections(&self, manifest: &Manifest, known: &Circumstances) -> Vec<FieldError> {
        // A namespace that is only to be created is not sent if it exists.
        let is_sent = manifest.role == Role::Ordinary || self.manages_namespace || known.is_known_absent;
        let project = self.project.as_ref().filter(|_| is_sent).zip(known.is_namespaced);
        let mut errors =
            Vec::from_iter(project.and_then(|(it, is_namespaced)| it.refusal_of_object(manifest, is_namespaced)));
        if known.is_namespaced == Some(true) && manifest.namespace().is_empty() && !self.is_hook(manifest) {
            let why = "Argo CD has no default namespace; give one here, or in the Application's destination";
            errors.push(FieldError::new(ErrorType::Required, why, None).at(Root("metadata.namespace")));
        }
        if let Owner::Application(other) = &known.owner
            && *other != self.name
            && self.has("FailOnSharedResource=true")
        {
            let why = format!("the Application {other} has this object too, and {} fails on a shared one", self.name);
            errors.push(FieldError::new(ErrorType::Duplicate, why, None).at(Root("metadata.name")));
        }
        errors
    }

    fn why_not_deployed(&self, manifest: &Manifest, known: &Circumstances) -> Option<&'static str> {
        let is_overlooked = || {
            self.spares_unchanged(known)
                && !self.is_compared_by_server(manifest, known)
                && known.old_object().is_some_and(|old| self.overlooks_change(manifest, old))
        };
        if known.is_unchanged {
            None
        } else if self.exclusions.has(manifest) {
            Some("the settings of Argo CD exclude its kind, so it is never sent")
        } else if self.is_hook(manifest) {
            known.is_in_sync.then_some(
                "only hooks have changed, so the Application stays in sync, and this runs with its next change",
            )
        } else {
            is_overlooked().then_some("only ignored fields have changed, so it counts as in sync and is not sent now")
        }
    }
}

impl Tool for SyncTool {
    fn step<'a>(&'a self, manifest: &Manifest, known: &Circumstances<'a, '_>) -> Step<'a> {
        let mut step = Step::new(manifest.document.clone(), known.create_or_update(), self.sender(manifest, known), "");
        let is_plain_namespace = manifest.role == Role::CreatedNamespace && !self.manages_namespace;
        if self.phase(manifest).is_none() || (is_plain_namespace && known.exists) {
            return Step { action: Action::NotSent, ..step };
        }
        let why = self.why_not_deployed(manifest, known);
        if why.is_some() || self.exclusions.has(manifest) {
            let warning = why.map(|why| Warning::new("change-not-deployed", why, None).at(Root("metadata.name")));
            return Step { action: Action::NotSent, warnings: warning.into_iter().collect(), ..step };
        }
        if self.is_hook(manifest) && !manifest.is_definition() {
            step.action = Action::Create;
        } else if let Some(old) = known.old_object().filter(|_| self.has("RespectIgnoreDifferences=true"))
            && let Some(object) = ignored::with_old_values(&self.ignored_differences, manifest, old)
        {
            step.document = Arc::new(Document { tree: Ok(object), ..(*step.document).clone() });
        }
        let mut errors = self.objections(manifest, known);
        let is_replaced = step.sender.method == Method::Replace
            && !step.sender.recreates_if_refused
            && !self.is_hook(manifest)
            && (known.old.is_some() || known.is_unchanged);
        errors.extend(refusal_to_replace(manifest).filter(|_| is_replaced));
        Step { errors, ..step }
    }

    fn stage(&self, manifest: &Manifest) -> Stage {
        let number = |key| manifest.object().metadata_entry("annotations", key).trim().parse().ok();
        let wave = number("argocd.argoproj.io/sync-wave").or_else(|| number("helm.sh/hook-weight"));
        match manifest.role {
            Role::CreatedNamespace => Stage::start_of(PRE_SYNC),
            _ => Stage::of(manifest, self.phase(manifest).unwrap_or(POST_SYNC), wave.unwrap_or(0)),
        }
    }

    /// Every object is tried in a dry run before any is sent, but for these.
    fn needs_kind_at(&self, manifest: &Manifest, is_defined_beside: bool) -> Stage {
        match is_defined_beside || self.either_has(manifest, "SkipDryRunOnMissingResource=true") {
            true => self.stage(manifest),
            false => Stage::start_of(DRY_RUN),
        }
    }

    fn hoists_prerequisites(&self) -> bool {
        true
    }

    fn is_hook(&self, manifest: &Manifest) -> bool {
        ARGO_HOOKS.is_hook(manifest.object())
            || words(manifest.object(), HELM_HOOKS.hook).any(|event| event != "crd-install")
    }

    fn overlooks_change(&self, manifest: &Manifest, old: &Node) -> bool {
        ignored::with_old_values(&self.ignored_differences, manifest, old).is_some_and(|it| sorted::equal(&it, old))
    }

    fn prunes_last(&self, manifest: &Manifest) -> bool {
        self.either_has(manifest, "PruneLast=true")
    }

    fn prunes(&self, manifest: &Manifest) -> bool {
        // Argo CD puts no mark of its own on a definition, so it does not know one again.
        let is_kept = has_sync_option(manifest.object(), "Prune=confirm")
            || self.has("Prune=confirm")
            || manifest.is_definition()
            || self.exclusions.has(manifest);
        self.prunes
            && manifest.role == Role::Ordinary
            && !self.is_hook(manifest)
            && !is_kept
            && self.is_on(manifest, "Prune", true)
    }

    fn uninstalls(&self, manifest: &Manifest) -> bool {
        let is_kept = manifest.is_definition() || is_kept_by_helm(manifest.object()) || self.is_hook(manifest);
        self.cascades && manifest.role == Role::Ordinary && !is_kept && self.is_on(manifest, "Delete", true)
    }

    fn objection_to_emptying(&self) -> Option<&'static str> {
        let why = "it has no objects left, and an automated sync does not prune all; set `allowEmpty`, or delete it";
        (self.prunes && !self.allows_empty).then_some(why)
    }

    fn owner(&self) -> Owner {
        Owner::Application(self.name.clone())
    }
}

/// A manifest that replaces a Job lacks the selector which the server has generated.
fn refusal_to_replace(manifest: &Manifest) -> Option<FieldError> {
    let spec = manifest.object().get("spec").filter(|_| manifest.is("batch", "Job"))?;
    let why = "`Replace=true` would take away the selector that the Job was given; annotate it with `Force=true` too";
    spec.get("selector").is_none().then(|| FieldError::new(ErrorType::Required, why, None).at(Root("spec.selector")))
}
