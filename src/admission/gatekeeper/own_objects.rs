//! What Gatekeeper asks of its own objects, beyond their schemas.
//!
//! It takes a template whose code does not compile, and then enforces nothing or denies everything. That is an error here.

use super::{
    cel,
    constraint::GENERATED_POLICY,
    matching::MatchCriteria,
    mutation::Mutator,
    objects::{CONFIG, CONSTRAINTS, MUTATIONS, TEMPLATE},
    rego, schemas,
    scope::VALIDATION,
    template::{self, KIND, SCHEMA, TemplateCode, path_of_source},
};
use crate::{
    cluster::Resource,
    custom::Compiler,
    field::{Errors, FieldPath, Path::Root, PathStep, Refusal},
    manifest::{
        Decoder, FieldValidation, Node,
        dotted::{self, items_at, text_at},
    },
    model::apiextensions_v1::CustomResourceDefinition,
    rules::{Context, Kind, meta},
};

const TARGET: &str = "admission.k8s.gatekeeper.sh";
const MAX_NAME_BYTES: usize = 63;
const ACTIONS: [&str; 4] = ["deny", "dryrun", "warn", "scoped"];
const ENFORCEMENT_POINTS: [&str; 5] = [VALIDATION, "audit.gatekeeper.sh", "gator.gatekeeper.sh", GENERATED_POLICY, "*"];

pub fn check(Resource { group, kind, .. }: Resource, object: &Node, e: &mut Errors) {
    e.refusing(Refusal::Invalid, |e| match (group, kind) {
        TEMPLATE => check_template(object, e),
        CONFIG => _ = e.one_of(Root("metadata.name"), object.name(), &["config"]),
        (CONSTRAINTS, _) => {
            let MatchCriteria { label_selector, namespace_selector, .. } = MatchCriteria::of(object);
            meta::selector(e, Root("spec.match.labelSelector"), &label_selector);
            meta::selector(e, Root("spec.match.namespaceSelector"), &namespace_selector);
        }
        (MUTATIONS, _) => _ = Mutator::read(object, e),
        _ => {}
    });
    e.refusing(Refusal::Internal, |e| {
        if group == CONSTRAINTS {
            check_actions(object, e);
        }
        if group != "status.gatekeeper.sh" {
            e.max_bytes(Root("metadata.name"), object.name(), MAX_NAME_BYTES);
        }
    });
}

fn check_template(template: &Node, e: &mut Errors) {
    let (kind, targets) = (template::kind_of(template), Root("spec.targets"));
    if e.present(Root(KIND), kind) && !kind.eq_ignore_ascii_case(template.name()) {
        let why = format_args!("a template is named by its kind in lower case: {:?}", kind.to_lowercase());
        e.invalid(Root("metadata.name"), template.name(), why);
    }
    let [target] = items_at(template, "spec.targets") else {
        return e.required(targets, format_args!("give exactly one target, {TARGET:?}"));
    };
    e.one_of(targets.index(0).field("target"), target.text_of("target"), &[TARGET]);
    check_definition(template, e);
    match TemplateCode::of(template) {
        Some(TemplateCode::Cel(source, place)) => cel::check(e, path_of_source(Some(place)).at(), source),
        Some(TemplateCode::Rego(source)) => rego::check(e, &source),
        None => e.required(targets.index(0), "give the template's rego, or its code for Rego or K8sNativeValidation"),
    }
}

/// The definition of its constraints must be one that the server takes.
fn check_definition(template: &Node, e: &mut Errors) {
    let Some(json) = schemas::constraint_definition(template) else { return };
    let (mut decoder, context) = (Decoder::new(FieldValidation::Ignore, e.target()), Context::new(e.target()));
    let mut definition: CustomResourceDefinition = decoder.read(&Node::from(&json), Root(""));
    definition.set_defaults(&context);
    definition.prepare_create(&context);
    definition.compile(&mut decoder.errors, &mut Compiler::default());
    for error in decoder.errors.finish().0 {
        let parameters = error.path.steps().position(|step| step == PathStep::Key("parameters"));
        let at = parameters
            .map_or(Root(KIND).into(), |place| FieldPath::from(Root(SCHEMA)).join(&error.path.after(place + 1)));
        e.add(at.at(), error.error_type, None, &error.detail);
    }
}

fn check_actions(constraint: &Node, e: &mut Errors) {
    let (action, at) = (text_at(constraint, "spec.enforcementAction"), Root("spec.scopedEnforcementActions"));
    if action.is_empty() || !e.one_of(Root("spec.enforcementAction"), action, &ACTIONS) || action != "scoped" {
        return;
    }
    if dotted::at(constraint, "spec.scopedEnforcementActions").is_none() {
        e.required(at, "say what to do at each enforcement point");
    }
    for (at, scoped) in at.each(items_at(constraint, "spec.scopedEnforcementActions")) {
        e.one_of(at.field("action"), scoped.text_of("action"), &ACTIONS[..3]);
        let (at, points) = (at.field("enforcementPoints"), items_at(scoped, "enforcementPoints"));
        e.not_empty(at, points);
        at.each(points)
            .for_each(|(at, point)| _ = e.one_of(at.field("name"), point.text_of("name"), &ENFORCEMENT_POINTS));
    }
}
