use super::scope::{self, PolicyScope};
use crate::{
    cel::{Environment, Returns},
    field::ErrorType,
    model::admissionregistration_v1::{MutatingAdmissionPolicy, Mutation},
    rules::prelude::*,
};

const SPEC: Path = Root("spec");

impl Kind for MutatingAdmissionPolicy {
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
        let stored = old.spec.mutations.iter().flat_map(|it| {
            it.apply_configuration.iter().map(|it| &it.expression).chain(it.json_patch.iter().map(|it| &it.expression))
        });
        let environment = PolicyScope::from(spec).validate(e, &PolicyScope::from(&old.spec), stored).with_patches();
        if let Some(constraints) = &spec.match_constraints {
            constraints.can_be_mutated(e, SPEC.field("matchConstraints"));
        }
        e.required_one_of(SPEC.field("reinvocationPolicy"), &spec.reinvocation_policy, &["IfNeeded", "Never"]);
        e.not_empty(SPEC.field("mutations"), &spec.mutations);
        SPEC.field("mutations").each(&spec.mutations).for_each(|(at, entry)| mutation(e, at, entry, &environment));
    }
}

fn mutation(e: &mut Errors, at: Path, mutation: &Mutation, environment: &Environment<'static>) {
    let Mutation { patch_type, apply_configuration: apply, json_patch } = mutation;
    if !e.required_one_of(at.field("patchType"), patch_type, &["ApplyConfiguration", "JSONPatch"]) {
        return;
    }
    for (its_type, field, expression, returns) in [
        ("ApplyConfiguration", "applyConfiguration", apply.as_ref().map(|it| &it.expression), Returns::Object),
        ("JSONPatch", "jsonPatch", json_patch.as_ref().map(|it| &it.expression), Returns::JsonPatches),
    ] {
        let at = at.field(field);
        match (patch_type == its_type, expression.map(|text| text.trim())) {
            (true, Some(expression)) => {
                if e.present(at.field("expression"), expression) {
                    environment.check(e, at.field("expression"), expression, returns);
                }
            }
            (true, None) => e.required(at, format_args!("the patchType {patch_type} needs this; add it")),
            (false, Some(_)) => {
                e.add(
                    at,
                    ErrorType::Invalid,
                    None,
                    &format_args!("does not apply to the patchType {patch_type}; remove it"),
                );
            }
            (false, None) => {}
        }
    }
}
