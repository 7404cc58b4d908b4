//! The validating webhook: each constraint that matches is run with the code of its template.

use super::{
    cel::CelRuns,
    constraint::{Constraint, Enforcement},
    expansion::{self, ExpandedObject},
    matching::{Selected, UNKNOWN_LABELS},
    objects::{self, CONSTRAINTS, TEMPLATE, is_own_group},
    own_objects,
    rego::RegoRuns,
    review::{ObjectReview, Violation},
    scope,
    template::{self, TemplateCode},
};
use crate::{
    admission::{
        AdmissionRequest, Subject,
        policy::{
            input::Stage,
            matching::{GROUP, operation},
        },
    },
    cluster::{ClusterState, ObjectKey, StoredObject},
    field::{ErrorType, Findings, Refusal},
    interrupt,
};

pub fn validate(request: &AdmissionRequest, subject: &dyn Subject, findings: &mut Findings) {
    if is_own_group(request.resource.group) && !request.is_delete {
        own_objects::check(request.resource, &subject.tree(), &mut findings.errors);
    }
    let cluster = request.cluster.of_policies();
    let mut kinds = Vec::from_iter(cluster.kinds_held().filter(|(group, _)| *group == CONSTRAINTS));
    if kinds.is_empty() || !scope::is_called(request, subject, Stage::Validating) {
        return;
    }
    kinds.sort_unstable();
    kinds.dedup();
    let constraints = Vec::from_iter(kinds.into_iter().flat_map(|kind| objects::all(cluster, kind)));
    let mut runs = ConstraintRuns::default();
    runs.judge(&ObjectReview::new(request, subject, false), &constraints, None, findings);
    for expanded in expansion::expand(request, subject, findings) {
        runs.rego.begin_object();
        runs.judge(
            &ObjectReview::new(&expanded.request(request), &expanded, true),
            &constraints,
            Some(&expanded),
            findings,
        );
    }
}

/// All that one request's constraints may use.
#[derive(Default)]
struct ConstraintRuns {
    cel: CelRuns,
    rego: RegoRuns,
}

impl ConstraintRuns {
    fn judge(
        &mut self,
        review: &ObjectReview,
        constraints: &[&StoredObject],
        expanded: Option<&ExpandedObject>,
        findings: &mut Findings,
    ) {
        let request = review.request();
        let (cluster, release) = (request.cluster.of_policies(), request.target().release());
        for stored in constraints.iter().take_while(|_| !interrupt::is_due()) {
            let constraint = Constraint::of(stored, release);
            let selected = review.is_selected_by(&constraint.criteria);
            if selected == Selected::No {
                continue;
            }
            let (kind, name) = (stored.tree().text_of("kind"), stored.tree().name());
            let template = objects::named(cluster, TEMPLATE, &kind.to_ascii_lowercase());
            let code = template.and_then(|template| Some((template, TemplateCode::of(template.tree())?)));
            let by_policy = constraint
                .by_policy
                .filter(|_| expanded.is_none() && code.as_ref().is_some_and(|(_, it)| it.generates_policy()));
            let enforcement = match expanded.map_or("", |expanded| expanded.enforcement_action) {
                "" => constraint.by_webhook.max(by_policy),
                action => Enforcement::named(action),
            };
            let is_covered = template.is_none_or(|template| template::covers(template.tree(), operation(request)));
            let Some(enforcement) = enforcement.filter(|_| is_covered) else { continue };
            let objections = match &code {
                Some((template, code)) => {
                    let parameters = constraint.parameters(template, release, cluster.budget);
                    match code {
                        TemplateCode::Cel(source, _) => {
                            self.cel.objections(review, (template, source), parameters.as_deref())
                        }
                        TemplateCode::Rego(source) => {
                            self.rego.objections(review, (template, source), parameters.as_deref())
                        }
                    }
                }
                None if is_without_template(cluster, kind) => continue,
                None => vec![Violation::unknown("the state lacks its template")],
            };
            for mut objection in objections {
                objection.doubt = objection.doubt.or((selected == Selected::Perhaps).then(|| UNKNOWN_LABELS.into()));
                objection.at =
                    expanded.map_or(objection.at.clone(), |expanded| expanded.origin.clone().join(&objection.at));
                // The server runs the generated policy before it calls any webhook.
                let is_by_policy = by_policy == Some(Enforcement::Deny)
                    && (constraint.by_webhook != by_policy || has_binding(cluster, kind, name));
                let refusal = if is_by_policy { Refusal::Invalid } else { Refusal::Forbidden };
                findings.by_rule(name, |findings| report(findings, (kind, name), (enforcement, refusal), objection));
            }
        }
    }
}

/// A constraint comes after its template, and goes with it.
fn is_without_template(cluster: ClusterState, kind: &str) -> bool {
    let key = ObjectKey { group: TEMPLATE.0, kind: TEMPLATE.1, namespace: "", name: &kind.to_ascii_lowercase() };
    key == cluster.judged || cluster.is_sure_to_lack_key(key)
}

fn has_binding(cluster: ClusterState, kind: &str, constraint: &str) -> bool {
    let names = [format!("gatekeeper-{}-{constraint}", kind.to_ascii_lowercase()), format!("gatekeeper-{constraint}")];
    let key = ObjectKey { group: GROUP, kind: "ValidatingAdmissionPolicyBinding", ..ObjectKey::default() };
    names.iter().any(|name| cluster.is_defined(ObjectKey { name, ..key }))
}

fn report(
    findings: &mut Findings,
    (kind, name): (&str, &str),
    (enforcement, refusal): (Enforcement, Refusal),
    Violation { at, message, doubt }: Violation,
) {
    let (at, title) = (at.at(), format_args!("the constraint {name:?} ({kind})"));
    let Some(doubt) = doubt else {
        let message = message.unwrap_or_default();
        return match enforcement {
            Enforcement::Warn => findings.warnings.add(at, "policy-warning", format_args!("{title} warns: {message}")),
            Enforcement::Deny => findings.errors.refusing(refusal, |e| {
                e.add(at, ErrorType::Forbidden, None, &format_args!("{title} denies this: {message}"));
            }),
        };
    };
    let otherwise = message.map(|message| format!("; by what is known, it says: {message}")).unwrap_or_default();
    let why = format_args!("{title} was not evaluated, so Gatekeeper may still object: {doubt}{otherwise}");
    findings.warnings.add(at, "unevaluated-rule", why);
}
