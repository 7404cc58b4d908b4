//! Webhooks are never called. Each one that the server would call is named in a note, unless an engine stands in for it.

use std::collections::BTreeMap;

use super::{
    activation::conditions_hold,
    input::{PolicyInputs, Stage},
    matching::{GROUP, Matcher, Rule},
    programs::{Compiled, Compiler, Programs},
};
use crate::{
    admission::{AdmissionRequest, Subject, policy_engine::PolicyEngine},
    cel::Budget,
    cluster::Stored,
    field::{Findings, Note},
    interrupt,
    model::{
        Map,
        admissionregistration_v1::{
            MatchCondition, MutatingWebhookConfiguration, RuleWithOperations, ValidatingWebhookConfiguration,
        },
        meta_v1::LabelSelector,
    },
};

/// What decides whether a webhook is called.
struct Webhook<'w> {
    name: &'w str,
    rules: &'w [RuleWithOperations],
    match_policy: Option<&'w str>,
    of_namespace: Option<&'w LabelSelector>,
    of_object: Option<&'w LabelSelector>,
    conditions: &'w [MatchCondition],
}

trait Configuration: Stored {
    fn webhooks(&self) -> impl Iterator<Item = Webhook<'_>>;
}

macro_rules! configurations {
    ($($kind:ty),*) => {$(
        impl Configuration for $kind {
            fn webhooks(&self) -> impl Iterator<Item = Webhook<'_>> {
                self.webhooks.iter().map(|webhook| Webhook {
                    name: &webhook.name,
                    rules: &webhook.rules,
                    match_policy: webhook.match_policy.as_deref(),
                    of_namespace: webhook.namespace_selector.as_deref(),
                    of_object: webhook.object_selector.as_deref(),
                    conditions: &webhook.match_conditions,
                })
            }
        }
    )*};
}

configurations!(MutatingWebhookConfiguration, ValidatingWebhookConfiguration);

pub fn name_mutating(
    request: &AdmissionRequest,
    subject: &dyn Subject,
    engines: &[PolicyEngine],
    findings: &mut Findings,
) {
    name::<MutatingWebhookConfiguration>(request, subject, engines, Stage::Mutating, findings);
}

pub fn name_validating(
    request: &AdmissionRequest,
    subject: &dyn Subject,
    engines: &[PolicyEngine],
    findings: &mut Findings,
) {
    name::<ValidatingWebhookConfiguration>(request, subject, engines, Stage::Validating, findings);
}

/// Whether the server calls the webhook of this name. `None` if no configuration has one.
pub fn is_called(request: &AdmissionRequest, subject: &dyn Subject, stage: Stage, name: &str) -> Option<bool> {
    let (mut exists, mut is_called) = (false, false);
    let is_wanted = |_: &str, webhook: &str| {
        exists |= webhook == name;
        webhook == name
    };
    let found = |_: &str, _: &str| is_called = true;
    match stage {
        Stage::Mutating => each_called::<MutatingWebhookConfiguration>(request, subject, stage, is_wanted, found),
        Stage::Validating => each_called::<ValidatingWebhookConfiguration>(request, subject, stage, is_wanted, found),
    }
    exists.then_some(is_called)
}

fn name<C: Configuration>(
    request: &AdmissionRequest,
    subject: &dyn Subject,
    engines: &[PolicyEngine],
    stage: Stage,
    findings: &mut Findings,
) {
    let is_foreign = |owner: &str, name: &str| !engines.iter().any(|it| (it.stands_in_for)(request, owner, name));
    each_called::<C>(request, subject, stage, is_foreign, |owner, name| {
        findings.notes.push(Note { text: note(name, C::KIND, owner), may_mutate: stage == Stage::Mutating });
    });
}

/// Both functions get the names of a configuration and of its webhook.
fn each_called<C: Configuration>(
    request: &AdmissionRequest,
    subject: &dyn Subject,
    stage: Stage,
    mut is_wanted: impl FnMut(&str, &str) -> bool,
    mut found: impl FnMut(&str, &str),
) {
    let (cluster, target) = (request.cluster.of_policies(), request.target());
    let configurations = cluster.objects(GROUP, C::KIND, "");
    // No webhook sees the objects that configure admission.
    if configurations.is_empty() || request.resource.group == GROUP {
        return;
    }
    let matcher = Matcher::new(request, subject);
    let (mut inputs, mut budget) = (PolicyInputs::new(request, subject, stage), Budget::new(target));
    for stored in configurations.into_iter().take_while(|_| !interrupt::is_due()) {
        let configuration: &C = cluster.typed(stored);
        let owner = configuration.metadata().map_or("", |metadata| &metadata.name);
        let matches = |(index, webhook): (usize, Webhook<'_>)| {
            if !is_wanted(owner, webhook.name) {
                return None;
            }
            let resource = matcher.by_rules(webhook.rules.iter().map(Rule::from), webhook.match_policy)?;
            matcher.by_selectors(resource, webhook.of_namespace, webhook.of_object).map(|it| (index, it.resource))
        };
        let matching: BTreeMap<_, _> = configuration.webhooks().enumerate().filter_map(matches).collect();
        if matching.is_empty() {
            continue;
        }
        let mut spare = None;
        let programs =
            Programs::kept_with(stored, target, &mut spare, || compile(configuration, Compiler::new(target)));
        for (index, (webhook, conditions)) in configuration.webhooks().zip(&programs.body).enumerate() {
            let Some(input) = matching.get(&index).map(|resource| inputs.of(*resource)) else { continue };
            let holds = budget.spend(|meter| conditions_hold(input, None, (webhook.conditions, conditions), meter));
            if !matches!(holds, Ok(false)) {
                found(owner, webhook.name);
            }
        }
    }
}

fn compile(configuration: &impl Configuration, mut compiler: Compiler) -> Programs<Vec<Vec<Compiled>>> {
    let conditions = configuration.webhooks().map(|webhook| compiler.conditions(webhook.conditions)).collect();
    compiler.finish(Vec::new(), Map::new(), conditions)
}

fn note(webhook: &str, kind: &str, configuration: &str) -> String {
    format!("the cluster would also call the webhook {webhook:?} of the {kind} {configuration:?}, which may object")
}
