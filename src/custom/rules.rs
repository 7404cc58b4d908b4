//! Runs the rules of `x-kubernetes-validations` over an object.

use super::{
    Inspection, Past, Rule, Schema,
    inspection::{or_no_field, quotable},
    past::OldItems,
    schema::Expression,
};
use crate::{
    cel::{
        Budget, CompileError, Detail, Environment, Failure, Meter, Outcome, Program, Returns, Value, as_message,
        excerpt, names_variable,
        types::{Type, optional},
    },
    field::{ErrorType, Path},
    manifest::Node,
    release::Target,
};

/// Of compiling an expression.
const STEPS_PER_SOURCE_BYTE: usize = 4;
pub(super) const OLD_SELF: &str = "oldSelf";

/// Where in a schema an expression stands.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    /// Of `self` and `oldSelf`.
    pub schema: &'a Schema,
    pub optional_old_self: bool,
}

impl Site<'_> {
    pub fn compile(self, source: &str, returns: Returns, target: Target) -> Result<Program, CompileError> {
        let ty = Type::of(self.schema.shape(target)).ok_or(CompileError::Unsupported("its value has no type"))?;
        let old = if self.optional_old_self { optional(ty.clone()) } else { ty.clone() };
        Environment::default().with("self", ty).with(OLD_SELF, old).compile(source, returns, target)
    }
}

/// The values that an expression runs on.
#[derive(Clone, Copy)]
struct RuleInput<'a> {
    site: Site<'a>,
    target: Target,
    new: &'a Node<'a>,
    old: Option<&'a Node<'a>>,
}

impl<'a> RuleInput<'a> {
    fn of(self, program: &'a Program, budget: &mut Budget) -> Outcome<Value<'a>> {
        let shape = self.site.schema.shape(self.target);
        let globals = |name: &str, meter: &mut Meter| {
            if name != OLD_SELF {
                return Value::read(self.new, shape, meter);
            }
            match self.old.map(|old| Value::read(old, shape, meter)).transpose()? {
                old if self.site.optional_old_self => Ok(Value::optional(old)),
                old => old.ok_or(Failure::error("it reads oldSelf, which has no value")),
            }
        };
        program.run(&globals, budget)
    }
}

impl Inspection {
    pub fn run_rules(&mut self, at: Path, schema: &Schema, node: &Node, past: Past) {
        if node.is_null() || !self.steps.take(schema.rules.len()) {
            return;
        }
        for rule in &schema.rules {
            self.run_rule(at, schema, rule, node, past);
        }
        if let Some(inner) = schema.items.as_deref().filter(|inner| inner.holds.rules) {
            let old_items = OldItems::new(schema, past.old);
            for (at, item) in at.each(node.items()) {
                self.run_rules(at, inner, item, past.step(inner, item, old_items.of(item)));
            }
        }
        for entry in node.entries() {
            if let Some((inner, at)) = schema.member_at(&at, &entry.key).filter(|(inner, _)| inner.holds.rules) {
                self.run_rules(at, inner, &entry.node, past.member(&entry.key, inner, &entry.node));
            }
        }
    }

    fn run_rule(&mut self, at: Path, schema: &Schema, rule: &Rule, node: &Node, past: Past) {
        let expression = match &rule.program {
            _ if self.rule_budget.is_none() => return,
            Ok(expression) => expression,
            Err(_) if rule.written.rule.trim().is_empty() => return,
            Err(CompileError::Invalid(why)) => return self.does_not_compile(at, rule, why),
            Err(CompileError::Unsupported(why)) => return self.no_answer(at, rule, Failure::Unsupported(why)),
        };
        let (old, is_transition) = (past.old.filter(|old| !old.is_null()), expression.uses_old_self);
        if is_transition && old.is_none() && rule.written.optional_old_self != Some(true) {
            return;
        }
        let run = RuleInput { site: rule.site(schema), target: self.errors().target(), new: node, old };
        let holds = |value: Value| matches!(value, Value::Bool(true));
        match self.evaluate(run, expression, (&rule.written.rule, Returns::Bool), holds) {
            Ok(true) => {}
            Ok(false) => {
                let message = self.message(run, rule);
                let at = rule.field_path.as_ref().map_or(or_no_field(at), |path| Path::Steps(&at, path));
                if past.is_unchanged && !is_transition {
                    let why = format_args!("tolerated only while it stays unchanged: {message}");
                    return self.warnings().add(at, "ratcheted-rule", why);
                }
                let value = quotable(node).filter(|_| rule.field_path.is_none());
                self.errors().add(at, rule.error_type(), value, &message);
            }
            Err(failure) => self.no_answer(at, rule, failure),
        }
    }

    fn evaluate<T>(
        &mut self,
        run: RuleInput,
        expression: &Expression,
        (source, returns): (&str, Returns),
        read: impl FnOnce(Value) -> T,
    ) -> Outcome<T> {
        let budget = self.rule_budget.as_mut().ok_or(Failure::TooCostly)?;
        match &expression.program {
            Some(program) => run.of(program, budget).map(read),
            None if self.steps.take(source.len() * STEPS_PER_SOURCE_BYTE) => {
                run.of(&run.site.compile(source, returns, run.target).or(Err(Failure::TooCostly))?, budget).map(read)
            }
            None => Err(Failure::TooCostly),
        }
    }

    /// The first of `messageExpression`, `message` and the rule itself that gives a line of text.
    fn message(&mut self, run: RuleInput, rule: &Rule) -> String {
        let line = |value: Value| match value {
            Value::String(text) => as_message(&text).map(String::from),
            _ => None,
        };
        if let Some(Ok(expression)) = &rule.message
            && let Ok(Some(text)) =
                self.evaluate(run, expression, (&rule.written.message_expression, Returns::String), line)
        {
            return text;
        }
        self.steps.take(rule.written.message.len());
        let message = rule.written.message.trim();
        if message.is_empty() { format!("breaks the rule {}", excerpt(&rule.written.rule)) } else { message.into() }
    }

    #[cold]
    fn does_not_compile(&mut self, at: Path, rule: &Rule, why: &Detail) {
        let name = excerpt(&rule.written.rule);
        self.errors().add(or_no_field(at), ErrorType::Invalid, None, &format_args!("the rule {name} {why}"));
    }

    #[cold]
    fn no_answer(&mut self, at: Path, rule: &Rule, failure: Failure) {
        let name = excerpt(&rule.written.rule);
        if let Failure::Unsupported(why) = failure {
            let why = format_args!("the rule {name} was not evaluated, so the API server may still object: {why}");
            return self.warnings().add(at, "unevaluated-rule", why);
        }
        if matches!(failure, Failure::TooCostly) {
            self.rule_budget = None;
        }
        let why = format_args!("the rule {name} gives no answer: {failure}");
        self.errors().add(or_no_field(at), ErrorType::Invalid, None, &why);
    }
}

impl Rule {
    /// By its text alone, for a rule that has no program.
    pub fn names_old_self(&self) -> bool {
        names_variable(&self.written.rule, OLD_SELF)
    }

    fn site<'a>(&self, schema: &'a Schema) -> Site<'a> {
        Site { schema, optional_old_self: self.written.optional_old_self == Some(true) }
    }

    fn error_type(&self) -> ErrorType {
        match self.written.reason.as_deref() {
            Some("FieldValueDuplicate") => ErrorType::Duplicate,
            Some("FieldValueForbidden") => ErrorType::Forbidden,
            Some("FieldValueRequired") => ErrorType::Required,
            _ => ErrorType::Invalid,
        }
    }
}
