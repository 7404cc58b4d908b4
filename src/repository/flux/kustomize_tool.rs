//! How kustomize-controller sends and prunes objects.

use crate::{
    admission::User,
    engine::{Action, Method, Sender, Step},
    field::{ErrorType, FieldError, Path::Root},
    manifest::FieldValidation,
    repository::{
        annotations::{has_flux_mark, is_forced_by_flux, is_kept_by_flux, is_left_alone_by_flux},
        delivery::{Circumstances, Owner, Tool},
        render::Manifest,
    },
};

/// The API groups of client-go, less their `.k8s.io`.
const TYPED_GROUPS: &str = "admissionregistration certificates coordination discovery events flowcontrol.apiserver \
    networking node rbac.authorization resource scheduling storage";

pub struct KustomizeTool {
    pub user: User,
    pub is_authorized: bool,
    pub forces: bool,
    pub prunes: bool,
    pub prunes_on_deletion: bool,
}

impl Tool for KustomizeTool {
    fn step<'a>(&'a self, manifest: &Manifest, known: &Circumstances<'a, '_>) -> Step<'a> {
        let (new, old) = (manifest.object(), known.old_object());
        let sender = Sender {
            is_authorized: self.is_authorized,
            forces_conflicts: true,
            drops_unknown_fields: is_normalized(manifest),
            recreates_if_refused: self.forces || is_forced_by_flux(new, old),
            ..Sender::new(&self.user, Method::ServerSideApply, FieldValidation::Strict, "kustomize-controller")
        };
        if is_left_alone_by_flux(new, old) || (known.exists && has_flux_mark(new, "ssa", "IfNotPresent")) {
            return Step::new(manifest.document.clone(), Action::NotSent, sender, "");
        }
        let mut step = Step::new(manifest.document.clone(), known.create_or_update(), sender, "");
        if known.is_namespaced == Some(true) && manifest.namespace().is_empty() {
            let why = "Flux has no default namespace; give one here, in the kustomization or as `targetNamespace`";
            step.errors.push(FieldError::new(ErrorType::Required, why, None).at(Root("metadata.namespace")));
        }
        // A whole stage is tried in a dry run before any of it is applied. ClusterRoles have an earlier one.
        let looked_up = match (manifest.group(), manifest.kind()) {
            ("rbac.authorization.k8s.io", "RoleBinding") => "Role",
            ("", "Pod") => "ServiceAccount",
            _ => "",
        };
        step.not_yet.extend(known.newcomers.iter().filter(|it| it.kind == looked_up));
        step
    }

    fn tries_stage_first(&self) -> bool {
        true
    }

    fn prunes_last(&self, _: &Manifest) -> bool {
        true
    }

    fn prunes(&self, manifest: &Manifest) -> bool {
        self.prunes && !is_kept_by_flux(manifest.object())
    }

    fn uninstalls(&self, manifest: &Manifest) -> bool {
        self.prunes_on_deletion && !is_kept_by_flux(manifest.object())
    }

    fn owner(&self) -> Owner {
        Owner::Other
    }
}

/// Flux reads a kind of client-go, but for roles, into its struct and sends that. So unknown fields are lost.
fn is_normalized(manifest: &Manifest) -> bool {
    let is_typed = match manifest.group().strip_suffix(".k8s.io") {
        Some(group) => TYPED_GROUPS.split_whitespace().any(|typed| typed == group),
        None => !manifest.group().contains('.'),
    };
    is_typed && !["Role", "ClusterRole"].contains(&manifest.kind())
}
