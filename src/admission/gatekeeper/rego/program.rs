//! The Rego of one template, ready to run.

use std::{
    num::{NonZeroU32, NonZeroUsize},
    panic::catch_unwind,
};

use regorus::{
    Engine, PolicyLengthConfig, Value,
    unstable::{Rule, RuleHead},
};

use super::{
    functions,
    meter::{self, RegoStop, RegoUsage},
    rewrite::{Linkage, PACKAGE},
    sync::InventoryReads,
    syntax::{self, RegoFault},
    terms::steps_of,
};
use crate::admission::gatekeeper::template::RegoSource;

const MAX_SOURCE_BYTES: usize = 256 << 10;
const RULE: &str = "violation";
/// In what the interpreter says of a rule or a function with two results. Gatekeeper denies for that.
const CONFLICTS: [&str; 3] = ["multiple outputs", "conflict", "multiple values"];

pub struct RegoProgram {
    engine: Engine,
    pub reads: InventoryReads,
}

impl RegoProgram {
    pub fn compile(source: &RegoSource) -> Result<Self, RegoFault> {
        if source.bytes() > MAX_SOURCE_BYTES {
            return Err(RegoFault::TOO_COMPLEX);
        }
        catch_unwind(|| Self::link(source)).unwrap_or(Err(RegoFault::BEYOND_THE_INTERPRETER))
    }

    fn link(source: &RegoSource) -> Result<Self, RegoFault> {
        let parsed = source.modules.iter().enumerate().map(|(number, text)| syntax::parse(number, text, source.is_v1));
        let (modules, mut linkage) = (parsed.collect::<Result<Vec<_>, _>>()?, Linkage::default());
        if !modules.iter().take(1).flat_map(|module| &module.policy).any(|rule| is_violation(rule)) {
            return Err(RegoFault::Invalid { module: 0, why: format!("give this Rego a rule named {RULE}") });
        }
        let mut engine = meter::engine();
        let (max_col, max_file_bytes, max_lines) = (NonZeroU32::MAX, NonZeroUsize::MAX, NonZeroUsize::MAX);
        engine.set_policy_length_config(PolicyLengthConfig { max_col, max_file_bytes, max_lines });
        engine.set_rego_v0(true);
        engine.set_strict_builtin_errors(true);
        for (number, text) in linkage.rewrite(&modules)?.into_iter().enumerate() {
            engine.add_policy(number.to_string(), text).map_err(|_| RegoFault::BEYOND_THE_INTERPRETER)?;
        }
        linkage.called.iter().for_each(|name| functions::add_to(&mut engine, name));
        // This orders the statements, once for all the copies of the engine.
        match engine.compile_with_entrypoint(&entry_point().into()).map_err(|error| error.to_string()) {
            Ok(_) => Ok(Self { engine, reads: linkage.reads }),
            Err(error) if syntax::last_words(&error).ends_with("is unsafe") => Err(RegoFault::of(&error)),
            Err(_) => Err(RegoFault::BEYOND_THE_INTERPRETER),
        }
    }

    /// The message of each violation.
    pub fn run(&self, input: Value, inventory: Option<Value>, usage: &mut RegoUsage) -> Result<Vec<String>, RegoStop> {
        let mut engine = self.engine.clone();
        engine.set_input(input);
        let message = |violation: &Value| violation["msg"].as_string().ok().map(|text| text.to_string());
        match meter::run(usage, inventory, || engine.eval_rule(entry_point()))? {
            Ok(Value::Set(violations)) => Ok(violations.iter().filter_map(message).collect()),
            Ok(Value::Object(violations)) => Ok(violations.keys_sorted().filter_map(message).collect()),
            Ok(_) => Ok(Vec::new()),
            Err(error) if CONFLICTS.iter().any(|words| syntax::last_words(&error.to_string()).contains(words)) => {
                Ok(vec!["its Rego fails on this object, as a rule or a function has two different results".into()])
            }
            Err(_) => Err(RegoStop::Unknown("its Rego does something that is not covered")),
        }
    }
}

fn entry_point() -> String {
    format!("data.{PACKAGE}.{RULE}")
}

fn is_violation(rule: &Rule) -> bool {
    let (Rule::Default { refr, .. }
    | Rule::Spec {
        head: RuleHead::Compr { refr, .. } | RuleHead::Set { refr, .. } | RuleHead::Func { refr, .. },
        ..
    }) = rule;
    steps_of(refr).0.span().text() == RULE
}
