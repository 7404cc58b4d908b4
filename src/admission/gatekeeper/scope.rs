//! Which requests reach Gatekeeper's webhooks, and when the state tells all that those would do.

use super::objects::{self, MUTATORS, TEMPLATE, is_own_group};
use crate::{
    admission::{
        AdmissionRequest, Subject,
        policy::{
            input::Stage,
            matching::{GROUP, namespace_of},
            webhooks,
        },
    },
    manifest::dotted::at,
    model::{admissionregistration_v1::MutatingWebhookConfiguration, core_v1::Namespace},
    rules::Subresource,
};

pub const VALIDATION: &str = "validation.gatekeeper.sh";
const MUTATION: &str = "mutation.gatekeeper.sh";
/// It refuses the [`IGNORE_LABEL`] on all namespaces but those that the controller's flags name.
const LABEL_CHECK: &str = "check-ignore-label.gatekeeper.sh";
const IGNORE_LABEL: &str = "admission.gatekeeper.sh/ignore";
const HOME: &str = "gatekeeper-system";
const ACCOUNT: &str = "system:serviceaccount:gatekeeper-system:gatekeeper-admin";

/// By the webhook's configuration, or if the state has none, by the one that Gatekeeper comes with.
pub fn is_called(request: &AdmissionRequest, subject: &dyn Subject, stage: Stage) -> bool {
    let (webhook, process) = match stage {
        Stage::Mutating => (MUTATION, "mutation-webhook"),
        Stage::Validating => (VALIDATION, "webhook"),
    };
    request.user.name != ACCOUNT
        && webhooks::is_called(request, subject, stage, webhook)
            .unwrap_or_else(|| is_called_as_shipped(request, subject, stage))
        && !objects::is_excluded(request.cluster.of_policies(), process, namespace_of(request))
}

fn is_called_as_shipped(request: &AdmissionRequest, subject: &dyn Subject, stage: Stage) -> bool {
    let resource = request.resource;
    let is_covered = match request.subresource {
        Subresource::None => !request.is_delete && resource.group != GROUP,
        _ if stage == Stage::Mutating => false,
        Subresource::Status => (resource.group, resource.kind) == ("", "Service"),
        _ => ["", "apps"].contains(&resource.group),
    };
    let namespace = match (resource.group, resource.kind) {
        ("", "Namespace") => subject.metadata(),
        _ => request.cluster.find::<Namespace>("", request.namespace).map(|namespace| &namespace.metadata),
    };
    is_covered && namespace_of(request) != HOME && !namespace.is_some_and(|it| it.labels.contains_key(IGNORE_LABEL))
}

/// Whether the mutating webhook asks to be called again.
pub fn may_repeat(request: &AdmissionRequest) -> bool {
    let configurations = request.cluster.of_policies().list::<MutatingWebhookConfiguration>("");
    let mut webhooks = configurations.iter().flat_map(|configuration| &configuration.webhooks);
    webhooks.any(|webhook| webhook.name == MUTATION && webhook.reinvocation_policy.as_deref() == Some("IfNeeded"))
}

pub fn stands_in_for(request: &AdmissionRequest, _: &str, webhook: &str) -> bool {
    let kinds = match webhook {
        VALIDATION => &[TEMPLATE][..],
        MUTATION => &MUTATORS,
        LABEL_CHECK => {
            return at(request.object, "metadata.labels").is_none_or(|it| it.get(IGNORE_LABEL).is_none());
        }
        _ => return false,
    };
    let cluster = request.cluster.of_policies();
    let is_complete = kinds.iter().any(|(group, kind)| cluster.is_complete_for(group, kind));
    match cluster.snapshot() {
        Some(snapshot) => is_complete && !snapshot.forbidden.iter().any(|name| is_own_group(name)),
        None => is_complete || cluster.kinds_held().any(|(group, _)| is_own_group(group)),
    }
}
