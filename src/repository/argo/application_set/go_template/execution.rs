//! Runs a template.

use super::{
    super::{
        error::{STEP_BYTES, SetError, WorkLeft, refused, unsupported},
        value::GoValue,
    },
    arguments::TemplateArguments,
    functions::TemplateFunction,
    parser::{self, TemplateOperand, TemplatePipeline, TemplateStatement},
};

/// Parsing looks up each variable among those declared, so its time can grow with the square of the length.
const LONGEST_TEMPLATE: usize = 256 << 10;

/// The option `missingkey`.
#[derive(Clone, Copy, PartialEq)]
pub enum MissingKey {
    NoValue,
    Zero,
    Error,
}

/// How a list of statements ended.
#[derive(PartialEq)]
enum LoopSignal {
    Done,
    Break,
    Continue,
}

pub struct Execution<'e> {
    missing_key: MissingKey,
    work: &'e mut WorkLeft,
    variables: Vec<(&'e str, GoValue)>,
    output: String,
    /// Whether it failed for want of a key.
    pub met_missing_key: bool,
}

impl<'e> Execution<'e> {
    pub fn new(missing_key: MissingKey, work: &'e mut WorkLeft) -> Self {
        Self { missing_key, work, variables: Vec::new(), output: String::new(), met_missing_key: false }
    }

    pub fn render(&mut self, text: &'e str, parameters: &GoValue) -> Result<String, SetError> {
        if text.len() > LONGEST_TEMPLATE {
            return unsupported(&format!("a template is longer than {} KiB", LONGEST_TEMPLATE >> 10));
        }
        self.variables = vec![("$", parameters.clone())];
        let outcome = parser::parse(text).and_then(|statements| self.run(&statements, parameters));
        outcome.map_err(|error| if text.contains('\n') { error } else { error.at(&format!("in `{text:.100}`")) })?;
        Ok(std::mem::take(&mut self.output))
    }

    fn run(&mut self, statements: &[TemplateStatement<'e>], dot: &GoValue) -> Result<LoopSignal, SetError> {
        for statement in statements {
            match statement {
                TemplateStatement::Text(text) => {
                    self.work.charge(STEP_BYTES + text.len())?;
                    self.output.push_str(text);
                }
                TemplateStatement::Action(pipeline) => match self.pipeline(pipeline, dot)? {
                    _ if !pipeline.variables.is_empty() => {}
                    GoValue::Nil => self.output.push_str("<no value>"),
                    value => {
                        value.charge(self.work, 0)?;
                        self.output.push_str(&value.to_string());
                    }
                },
                TemplateStatement::Control { keyword, pipeline, body, otherwise } => {
                    let scope = self.variables.len();
                    let value = self.pipeline(pipeline, dot)?;
                    let signal = match *keyword {
                        "range" if self.range(&value, &pipeline.variables, body)? => LoopSignal::Done,
                        "if" if !value.is_empty() => self.run(body, dot)?,
                        "with" if !value.is_empty() => self.run(body, &value)?,
                        _ => self.run(otherwise, dot)?,
                    };
                    self.variables.truncate(scope);
                    if signal != LoopSignal::Done {
                        return Ok(signal);
                    }
                }
                TemplateStatement::Break => return Ok(LoopSignal::Break),
                TemplateStatement::Continue => return Ok(LoopSignal::Continue),
            }
        }
        Ok(LoopSignal::Done)
    }

    /// Returns whether the body ran.
    fn range(&mut self, over: &GoValue, variables: &[&str], body: &[TemplateStatement<'e>]) -> Result<bool, SetError> {
        let items: Box<dyn Iterator<Item = (GoValue, GoValue)>> = match over {
            GoValue::Nil => return Ok(false),
            GoValue::Int(count) if variables.len() < 2 => Box::new((0..*count).map(|at| (at.into(), at.into()))),
            GoValue::List(items) => Box::new((0..).map(GoValue::Int).zip(items.iter().cloned())),
            GoValue::Map(map) | GoValue::StringMap(map) => {
                Box::new(map.iter().map(|(key, value)| (key.as_str().into(), value.clone())))
            }
            other => return refused(format!("range cannot go over {}", other.describe())),
        };
        let (scope, mut has_run) = (self.variables.len(), false);
        for (key, item) in items {
            key.charge(self.work, 0)?;
            has_run = true;
            for (name, value) in variables.iter().rev().zip([item.clone(), key]) {
                *self.variable(name)? = value;
            }
            let signal = self.run(body, &item)?;
            self.variables.truncate(scope);
            if signal == LoopSignal::Break {
                break;
            }
        }
        Ok(has_run)
    }

    fn variable(&mut self, name: &str) -> Result<&mut GoValue, SetError> {
        self.work.charge(self.variables.len())?;
        match self.variables.iter_mut().rfind(|(declared, _)| *declared == name) {
            Some((_, value)) => Ok(value),
            None => refused(format!("the variable {name:.60} is not declared")),
        }
    }

    fn pipeline(&mut self, pipeline: &TemplatePipeline<'e>, dot: &GoValue) -> Result<GoValue, SetError> {
        let mut piped = None;
        for command in &pipeline.commands {
            piped = Some(self.operand(command, dot, piped)?);
        }
        let value = piped.unwrap_or(GoValue::Nil);
        for name in &pipeline.variables {
            match pipeline.declares {
                true => self.variables.push((name, value.clone())),
                false => *self.variable(name)? = value.clone(),
            }
        }
        Ok(value)
    }

    fn operand(
        &mut self,
        operand: &TemplateOperand<'e>,
        dot: &GoValue,
        piped: Option<GoValue>,
    ) -> Result<GoValue, SetError> {
        self.work.charge(STEP_BYTES)?;
        let (start, fields) = match operand {
            TemplateOperand::Literal(value) => return Ok(value.clone()),
            TemplateOperand::Call(function, operands) => return self.call(function, operands, dot, piped),
            TemplateOperand::Reference("", fields) => (dot.clone(), fields),
            TemplateOperand::Reference(name, fields) => (self.variable(name)?.clone(), fields),
            TemplateOperand::Nested(pipeline, fields) => (self.pipeline(pipeline, dot)?, fields),
        };
        self.work.charge(fields.len())?;
        // `None` is a missing value, whose fields are missing too. A field of a null that is in a map is an error.
        let mut found = Some(start).filter(|start| *start != GoValue::Nil);
        for key in fields.split_terminator('.') {
            found = self.field(found, key)?;
        }
        Ok(found.unwrap_or(GoValue::Nil))
    }

    fn field(&mut self, holder: Option<GoValue>, key: &str) -> Result<Option<GoValue>, SetError> {
        if let Some(other) = holder.as_ref().filter(|holder| holder.entries().is_none()) {
            self.met_missing_key = *other != GoValue::Nil;
            return refused(format!("the key {key:.100} is looked up in {}", other.describe()));
        }
        match (holder.as_ref().and_then(|holder| holder.entries()?.get(key)), self.missing_key, &holder) {
            (Some(value), ..) => Ok(Some(value.clone())),
            (None, MissingKey::Error, _) => {
                self.met_missing_key = holder.is_some();
                refused(format!("the key {key:.100} is missing, and goTemplateOptions has missingkey=error"))
            }
            (None, MissingKey::Zero, Some(GoValue::StringMap(_))) => Ok(Some("".into())),
            (None, MissingKey::Zero, Some(_)) => Ok(Some(GoValue::Nil)),
            (None, ..) => Ok(None),
        }
    }

    fn call(
        &mut self,
        &(name, ref counts, body): &TemplateFunction,
        operands: &[TemplateOperand<'e>],
        dot: &GoValue,
        piped: Option<GoValue>,
    ) -> Result<GoValue, SetError> {
        let count = operands.len() + usize::from(piped.is_some());
        if !counts.contains(&count) {
            return refused(format!("{name} cannot take {count} arguments"));
        }
        let mut values = Vec::new();
        for operand in operands {
            let value = self.operand(operand, dot, None)?;
            if name == if value.is_empty() { "and" } else { "or" } {
                return Ok(value);
            }
            values.push(value);
        }
        values.extend(piped);
        // A lookup does not read the whole map, which is often all the parameters.
        if !matches!(name, "index" | "dig" | "get" | "hasKey") {
            values.iter().try_for_each(|value| value.charge(self.work, 0))?;
        }
        let result = body(TemplateArguments(&values)).map_err(|error| error.at(name))?;
        result.charge(self.work, 0)?;
        // Sprig changes the first argument of these in place, and values here are immutable.
        if matches!(name, "set" | "unset" | "merge" | "mergeOverwrite") {
            match operands.first() {
                Some(TemplateOperand::Reference(variable, "")) if variable.len() > 1 => {
                    *self.variable(variable)? = result.clone();
                }
                Some(TemplateOperand::Reference(..)) => {
                    return unsupported(&format!("{name} changes the parameters in place (give it a deepCopy)"));
                }
                _ => {}
            }
        }
        Ok(result)
    }
}
