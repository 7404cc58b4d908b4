//! When a container restarts, where that differs from its pod's policy.

use super::spec::PodContext;
use crate::{
    model::core_v1::{Container, ContainerRestartRule, PodSpec},
    rules::prelude::*,
};

const MAX_RULES: usize = 20;
const MAX_EXIT_CODES: usize = 255;
const RESTART_ALL: &str = "RestartAllContainers";

/// `at` is the path of the container, here and below.
pub fn regular(e: &mut Errors, at: Path, container: &Container, scope: &PodContext) {
    if e.has(Feature::OwnRestartPolicies) {
        policy_and_rules(e, at, container, scope);
    } else if container.restart_policy.is_some() {
        e.forbidden(at.field("restartPolicy"), "before Kubernetes 1.35 only a sidecar has its own; remove this");
    }
}

pub fn init(e: &mut Errors, at: Path, container: &Container, scope: &PodContext) {
    let Some(policy) = &container.restart_policy else {
        if e.has(Feature::InitRestartRulesNeedPolicy) {
            policy_for_rules(e, at, container);
        }
        return;
    };
    if !e.has(Feature::OwnRestartPolicies) {
        e.one_of(at.field("restartPolicy"), policy, &["Always"]);
    } else if container.is_sidecar() && !container.restart_policy_rules.is_empty() && !may_restart_all(scope) {
        e.forbidden(at.field("restartPolicyRules"), "a sidecar always restarts; remove the rules");
    } else {
        policy_and_rules(e, at, container, scope);
    }
}

fn may_restart_all(scope: &PodContext) -> bool {
    scope.cx.has(Feature::RestartAllContainersOnContainerExits) || scope.tolerated.restart_of_all
}

/// Whether it has what only the gate for restarting all containers allows.
pub fn restarts_all(spec: &PodSpec) -> bool {
    spec.init_containers.iter().any(|init| init.is_sidecar() && !init.restart_policy_rules.is_empty())
        || spec.any_container(|container| container.restart_policy_rules.iter().any(|rule| rule.action == RESTART_ALL))
}

fn policy_and_rules(e: &mut Errors, at: Path, container: &Container, scope: &PodContext) {
    match &container.restart_policy {
        Some(policy) => {
            e.one_of(at.field("restartPolicy"), policy, &["Always", "OnFailure", "Never"]);
        }
        None => policy_for_rules(e, at, container),
    }
    let rules = at.field("restartPolicyRules");
    if container.restart_policy_rules.len() > MAX_RULES {
        e.forbidden(rules, format_args!("keep {MAX_RULES} rules or fewer"));
    }
    rules.each(&container.restart_policy_rules).for_each(|(at, each)| rule(e, at, each, scope));
}

/// For a container without a policy.
fn policy_for_rules(e: &mut Errors, at: Path, container: &Container) {
    if !container.restart_policy_rules.is_empty() {
        e.required(at.field("restartPolicy"), "say what happens when none of the restartPolicyRules applies");
    }
}

fn rule(e: &mut Errors, at: Path, rule: &ContainerRestartRule, scope: &PodContext) {
    let actions: &[_] = if may_restart_all(scope) { &["Restart", RESTART_ALL] } else { &["Restart"] };
    e.one_of(at.field("action"), &rule.action, actions);
    let at = at.field("exitCodes");
    let Some(codes) = &rule.exit_codes else { return e.required(at, "say which exit codes the rule is for") };
    e.one_of(at.field("operator"), &codes.operator, &["In", "NotIn"]);
    e.at_most(at.field("values"), &codes.values, MAX_EXIT_CODES);
}
