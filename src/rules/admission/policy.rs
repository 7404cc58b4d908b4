use super::scope::{self, PolicyScope};
use crate::{
    cel::{Environment, Returns},
    model::admissionregistration_v1::{AuditAnnotation, ValidatingAdmissionPolicy, Validation},
    rules::prelude::*,
};

const SPEC: Path = Root("spec");
/// The API reference also names `Unauthorized`, which the server refuses.
const REASONS: &[&str] = &["Forbidden", "Invalid", "RequestEntityTooLarge"];
const MAX_AUDIT_ANNOTATIONS: usize = 20;
const MAX_AUDIT_EXPRESSION_BYTES: usize = 5 << 10;

impl Kind for ValidatingAdmissionPolicy {
    const COUNTS_GENERATIONS: bool = true;

    fn set_defaults(&mut self, _: &Context) {
        scope::set_defaults(&mut self.spec.failure_policy, &mut self.spec.match_constraints);
    }

    fn validate(&self, e: &mut Errors, cx: &Context) {
        self.validate_update(&Self::default(), e, cx);
    }

    fn validate_update(&self, old: &Self, e: &mut Errors, _: &Context) {
        let spec = &self.spec;
        meta::name(e, &self.metadata, &DNS_SUBDOMAIN);
        let stored = old.spec.validations.iter().flat_map(|it| [&it.expression, &it.message_expression]);
        let stored = stored.chain(old.spec.audit_annotations.iter().map(|it| &it.value_expression));
        let environment = PolicyScope::from(spec).validate(e, &PolicyScope::from(&old.spec), stored);
        if spec.validations.is_empty() && spec.audit_annotations.is_empty() {
            for field in ["validations", "auditAnnotations"] {
                e.required(SPEC.field(field), "list at least one validation or one audit annotation");
            }
        }
        validations(e, SPEC.field("validations"), &spec.validations, &environment);
        audit_annotations(
            e,
            SPEC.field("auditAnnotations"),
            &spec.audit_annotations,
            &self.metadata.name,
            &environment,
        );
    }
}

fn validations(e: &mut Errors, at: Path, validations: &[Validation], environment: &Environment<'static>) {
    const BLANK: &str = "is only white space; write something, or leave it out";
    let for_messages = environment.clone().without_authorizer();
    for (at, Validation { expression, message, message_expression, reason }) in at.each(validations) {
        if e.present(at.field("expression"), expression.trim()) {
            environment.check(e, at.field("expression"), expression, Returns::Bool);
        }
        match message_expression.trim() {
            _ if message_expression.is_empty() => {}
            "" => e.invalid(at.field("messageExpression"), message_expression, BLANK),
            _ => for_messages.check(e, at.field("messageExpression"), message_expression, Returns::String),
        }
        match message.trim() {
            "" if !message.is_empty() => e.invalid(at.field("message"), message, BLANK),
            text if text.contains(['\n', '\r']) => e.invalid(at.field("message"), message, "write it on one line"),
            _ => {}
        }
        if let Some(reason) = reason {
            e.one_of(at.field("reason"), reason, REASONS);
        }
    }
}

fn audit_annotations(
    e: &mut Errors,
    at: Path,
    annotations: &[AuditAnnotation],
    policy: &str,
    environment: &Environment<'static>,
) {
    if annotations.len() > MAX_AUDIT_ANNOTATIONS {
        e.invalid(at, annotations.len() as i64, format_args!("keep {MAX_AUDIT_ANNOTATIONS} or fewer"));
    }
    let mut keys = Seen::default();
    for (at, AuditAnnotation { key, value_expression }) in at.each(annotations) {
        if !DNS_SUBDOMAIN.accepts(policy) {
            e.invalid(at.field("key"), key, "takes the policy's name as its prefix; give the policy a valid name");
        } else if key.is_empty() || !LABEL_VALUE.accepts(key) {
            e.invalid(at.field("key"), key, LABEL_VALUE.explain(key));
        }
        e.unique(at.field("key"), key, &mut keys);
        let (at, expression) = (at.field("valueExpression"), value_expression.trim());
        if expression.len() > MAX_AUDIT_EXPRESSION_BYTES {
            e.required(at, format_args!("is too long; shorten it to {MAX_AUDIT_EXPRESSION_BYTES} bytes or fewer"));
        } else if e.present(at, expression) {
            environment.check(e, at, expression, Returns::StringOrNull);
        }
    }
}
