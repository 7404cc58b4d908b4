//! Kyverno applies a policy on Pods to the workloads that make them, by replacing parts of its expressions' text.
//!
//! It does not parse them, so a path that it misses stays that of a Pod, and may then fail on every workload. The same
//! must happen here.

use super::policy::PolicySpec;
use crate::model::admissionregistration_v1::{MatchResources, NamedRuleWithOperations};

/// The path of a Pod template, and the group and resource of each workload that has it there.
const TEMPLATES: [(&str, &[(&str, &str)]); 2] = [
    (
        "spec.template",
        &[
            ("apps", "daemonsets"),
            ("apps", "deployments"),
            ("apps", "replicasets"),
            ("apps", "statefulsets"),
            ("batch", "jobs"),
        ],
    ),
    ("spec.jobTemplate.spec.template", &[("batch", "cronjobs")]),
];

/// With no list of `controllers`, it is for all of them.
pub fn specs(
    written: &PolicySpec,
    controllers: Option<&[String]>,
    is_mutating: bool,
) -> impl Iterator<Item = PolicySpec> {
    TEMPLATES.into_iter().filter_map(move |(template, workloads)| {
        let of_pods = rule_on_pods(&written.constraints)?;
        let chosen =
            workloads.iter().filter(|(_, plural)| controllers.is_none_or(|all| all.iter().any(|it| it == plural)));
        let rules = chosen.map(|(group, plural)| NamedRuleWithOperations {
            api_groups: vec![group.to_string()],
            resources: vec![plural.to_string()],
            scope: None,
            ..of_pods.clone()
        });
        let resource_rules = Some(Vec::from_iter(rules)).filter(|rules| !rules.is_empty())?;
        let mut spec = written.clone();
        spec.constraints.resource_rules = resource_rules;
        if is_mutating {
            rewrite_mutating(&mut spec, template)
        } else {
            rewrite_validating(&mut spec, template)
        }
        Some(spec)
    })
}

/// The one rule of a policy that matches all Pods and nothing else.
fn rule_on_pods(constraints: &MatchResources) -> Option<&NamedRuleWithOperations> {
    let [rule] = &constraints.resource_rules[..] else { return None };
    let is_on_pods = rule.api_groups == [""] && rule.api_versions == ["v1"] && rule.resources == ["pods"];
    let is_on_all = rule.resource_names.is_empty()
        && constraints.exclude_resource_rules.is_empty()
        && constraints.object_selector.as_ref().is_none_or(|selector| selector.is_empty());
    (is_on_pods && is_on_all).then_some(rule)
}

/// All of its texts change, messages too. Only the namespace stays that of the workload.
fn rewrite_validating(spec: &mut PolicySpec, template: &str) {
    let texts = (spec.conditions.iter_mut().map(|it| &mut it.expression))
        .chain(spec.variables.iter_mut().map(|it| &mut it.expression))
        .chain(
            spec.validations
                .iter_mut()
                .flat_map(|it| [&mut it.expression, &mut it.message, &mut it.message_expression]),
        )
        .chain(spec.annotations.iter_mut().map(|it| &mut it.value_expression));
    let is_moved = |_: &str, after: &str| after.strip_prefix(".namespace").is_none_or(|rest| rest.starts_with(is_word));
    for text in texts {
        for field in ["spec", "metadata"] {
            for root in ["object", "oldObject"] {
                *text = moved(text, (root, template, field), is_moved);
            }
        }
    }
}

/// Its variables and JSON patches do not change, nor does any metadata but labels and annotations.
fn rewrite_mutating(spec: &mut PolicySpec, template: &str) {
    let configurations =
        spec.mutations.iter_mut().filter_map(|it| it.apply_configuration.as_mut()).map(|it| &mut it.expression);
    for text in spec.conditions.iter_mut().map(|it| &mut it.expression).chain(configurations) {
        for field in ["spec", "metadata.labels", "metadata.annotations"] {
            for root in ["object", "oldObject", "Object"] {
                *text = moved(text, (root, template, field), |before, _| !before.ends_with(is_word));
            }
        }
        if let Some(nested) = nested(text, template) {
            *text = nested;
        }
    }
}

/// Puts the template's path between `root` and `field`, wherever the text before and after them allows it.
fn moved(text: &str, (root, template, field): (&str, &str, &str), is_moved: impl Fn(&str, &str) -> bool) -> String {
    let (mut rewritten, mut copied) = (String::new(), 0);
    for (start, found) in text.match_indices(&format!("{root}.{field}")) {
        if is_moved(&text[..start], &text[start + found.len()..]) {
            rewritten.extend([&text[copied..start + root.len()], ".", template]);
            copied = start + root.len();
        }
    }
    rewritten + &text[copied..]
}

/// An expression that starts with `Object{...}`, with those fields inside the template. Braces in strings count too.
fn nested(text: &str, template: &str) -> Option<String> {
    let inside = text.trim().strip_prefix("Object")?.trim_start().strip_prefix('{')?;
    let mut depth = 1;
    let end = inside.find(|letter: char| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    });
    let (fields, rest) = inside.split_at(end.filter(|end| *end > 0)?);
    let (mut name, mut opened, mut closed) = ("Object".to_owned(), "Object{".to_owned(), String::new());
    for step in template.split('.') {
        name.extend([".", step]);
        opened.extend([step, ": ", &name, "{"]);
        closed.push('}');
    }
    Some([&opened, fields, &closed, rest].concat())
}

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}
