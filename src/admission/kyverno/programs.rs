//! The expressions of one variant of a policy, compiled when a request first matches it.

use super::policy::{KyvernoPolicy, PolicySpec, cel_target};
use crate::{
    admission::policy::{
        mutating::{expression, is_json_patch},
        programs::{Compiled, Compiler, Programs},
    },
    cel::{Dialect, Environment, Failure, Returns},
    field::{Errors, Path, Path::Root},
    model::{Map, admissionregistration_v1::MatchCondition},
    release::Target,
};

pub type KyvernoPrograms = Programs<PolicyBody>;

pub struct PolicyBody {
    /// The match conditions that Kyverno copies into its webhook, for the API server to run first.
    pub of_server: Programs<Vec<MatchCondition>>,
    /// For each match condition, whether it is one of those.
    pub is_of_server: Vec<bool>,
    /// Each with its `messageExpression`.
    pub validations: Vec<(Compiled, Option<Compiled>)>,
    pub mutations: Vec<Compiled>,
    pub annotations: Vec<Compiled>,
    /// Some expression is invalid.
    pub has_fault: bool,
}

pub fn compiler(dialect: Dialect) -> Compiler {
    Compiler::with(Environment::kyverno(dialect), cel_target())
}

/// `server` is the cluster's own release.
pub fn compile(policy: &KyvernoPolicy, spec: &PolicySpec, server: Target) -> KyvernoPrograms {
    let mut compiler = compiler(policy.dialect);
    // Only the conditions of a mutating policy may read its variables.
    let (conditions, variables) = if policy.is_mutating {
        compiler.change(Environment::with_patches);
        let variables = compiler.variables(&spec.variables);
        (compiler.conditions(&spec.conditions), variables)
    } else {
        (compiler.conditions(&spec.conditions), compiler.variables(&spec.variables))
    };
    let validations = Vec::from_iter(spec.validations.iter().map(|it| {
        let message = Some(&it.message_expression).filter(|source| !source.is_empty());
        (
            compiler.compile(&it.expression, Returns::Bool),
            message.map(|source| compiler.compile(source, Returns::String)),
        )
    }));
    let mutations = Vec::from_iter(spec.mutations.iter().map(|mutation| {
        compiler
            .compile(expression(mutation), if is_json_patch(mutation) { Returns::JsonPatches } else { Returns::Object })
    }));
    let annotations =
        spec.annotations.iter().map(|it| compiler.compile(&it.value_expression, Returns::StringOrNull)).collect();
    let (of_server, is_of_server) = conditions_of_server(&spec.conditions, server);
    let body = PolicyBody { of_server, is_of_server, validations, mutations, annotations, has_fault: false };
    let (mut programs, mut faults) = (compiler.finish(conditions, variables, body), Errors::new(server));
    report_faults(spec, &programs, &mut faults);
    programs.body.has_fault = !faults.is_empty();
    programs
}

/// Those that the API server can compile, and that do not need the Namespace, which it withholds from them.
fn conditions_of_server(all: &[MatchCondition], server: Target) -> (Programs<Vec<MatchCondition>>, Vec<bool>) {
    let (mut compiler, mut written, mut conditions) = (Compiler::new(server), Vec::new(), Vec::new());
    let is_of_server = Vec::from_iter(all.iter().map(|condition| {
        let program = compiler.compile(&condition.expression, Returns::Bool);
        let is_of_server = program.as_ref().is_ok_and(|program| !program.uses("namespaceObject"));
        if is_of_server {
            written.push(condition.clone());
            conditions.push(program);
        }
        is_of_server
    }));
    (compiler.finish(conditions, Map::new(), written), is_of_server)
}

/// What Kyverno refuses of a policy when it is applied.
pub fn check(policy: &KyvernoPolicy, e: &mut Errors) {
    let spec = &policy.as_written.spec;
    report_faults(spec, &compile(policy, spec, e.target()), e);
    if spec.constraints.resource_rules.is_empty() {
        e.required(Root("spec.matchConstraints"), "list at least one rule in resourceRules");
    }
}

fn report_faults(spec: &PolicySpec, programs: &KyvernoPrograms, e: &mut Errors) {
    let mut report = |(list, index): (&str, usize), field, source: &str, program: &Compiled| {
        if let Err(Failure::Error(why)) = program {
            e.invalid(Path::Field(&Root(list).index(index), field), source, why.trim_start_matches("it "));
        }
    };
    for (index, (written, program)) in spec.conditions.iter().zip(&programs.conditions).enumerate() {
        report(("spec.matchConditions", index), "expression", &written.expression, program);
    }
    for (index, written) in spec.variables.iter().enumerate() {
        if let Some((_, program)) = programs.variables.get(&written.name) {
            report(("spec.variables", index), "expression", &written.expression, program);
        }
    }
    for (index, (written, (program, message))) in spec.validations.iter().zip(&programs.body.validations).enumerate() {
        report(("spec.validations", index), "expression", &written.expression, program);
        if let Some(message) = message {
            report(("spec.validations", index), "messageExpression", &written.message_expression, message);
        }
    }
    for (index, (written, program)) in spec.mutations.iter().zip(&programs.body.mutations).enumerate() {
        let field = if is_json_patch(written) { "jsonPatch.expression" } else { "applyConfiguration.expression" };
        report(("spec.mutations", index), field, expression(written), program);
    }
    for (index, (written, program)) in spec.annotations.iter().zip(&programs.body.annotations).enumerate() {
        report(("spec.auditAnnotations", index), "valueExpression", &written.value_expression, program);
    }
}
