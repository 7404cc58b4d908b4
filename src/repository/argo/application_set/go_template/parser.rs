//! From tokens to a tree of statements.

use super::{
    super::{
        error::{SetError, check_depth, refused, unsupported},
        value::GoValue,
    },
    functions::{self, TemplateFunction},
    tokens::{self, TemplateToken},
};

pub enum TemplateStatement<'t> {
    Text(&'t str),
    Action(TemplatePipeline<'t>),
    /// `if`, `with` or `range`.
    Control {
        keyword: &'t str,
        pipeline: TemplatePipeline<'t>,
        body: Vec<Self>,
        otherwise: Vec<Self>,
    },
    Break,
    Continue,
}

pub struct TemplatePipeline<'t> {
    pub variables: Vec<&'t str>,
    /// Whether the variables are declared with `:=`, and not assigned with `=`.
    pub declares: bool,
    pub commands: Vec<TemplateOperand<'t>>,
}

pub enum TemplateOperand<'t> {
    Literal(GoValue),
    /// A variable, or `""` for the dot, and the dotted fields after it.
    Reference(&'t str, &'t str),
    Nested(TemplatePipeline<'t>, &'t str),
    Call(&'static TemplateFunction, Vec<Self>),
}

pub fn parse(text: &str) -> Result<Vec<TemplateStatement<'_>>, SetError> {
    let tokens = tokens::split(text)?;
    let mut parser = TemplateParser { rest: &tokens, variables: vec!["$"], loops: 0 };
    let statements = parser.statements(0)?;
    if parser.rest.is_empty() { Ok(statements) } else { refused("an else or an end has no if, with or range") }
}

struct TemplateParser<'p, 't> {
    rest: &'p [TemplateToken<'t>],
    /// Those in scope. Go refuses any other, even in a branch that is not taken.
    variables: Vec<&'t str>,
    loops: usize,
}

impl<'t> TemplateParser<'_, 't> {
    fn take(&mut self, tokens: &[TemplateToken]) -> bool {
        let is_next = self.rest.starts_with(tokens);
        if is_next {
            self.rest = &self.rest[tokens.len()..];
        }
        is_next
    }

    fn expect(&mut self, mark: &str) -> Result<(), SetError> {
        if self.take(&[TemplateToken::Mark(mark)]) { Ok(()) } else { refused(format!("{mark} is expected")) }
    }

    /// Up to an `else`, an `end`, or the end of the template.
    fn statements(&mut self, depth: usize) -> Result<Vec<TemplateStatement<'t>>, SetError> {
        use TemplateToken::{Mark, Text, Word};
        let mut statements = Vec::new();
        loop {
            statements.push(match self.rest {
                [] | [_, Word("else" | "end"), ..] => return Ok(statements),
                [Text(text), rest @ ..] => {
                    self.rest = rest;
                    TemplateStatement::Text(text)
                }
                [_, Word(keyword @ ("if" | "with" | "range")), rest @ ..] => {
                    self.rest = rest;
                    self.control(keyword, depth + 1)?
                }
                [_, Word(keyword @ ("break" | "continue")), Mark("}}"), rest @ ..] => {
                    if self.loops == 0 {
                        return refused(format!("{keyword} stands outside a range"));
                    }
                    self.rest = rest;
                    if *keyword == "break" { TemplateStatement::Break } else { TemplateStatement::Continue }
                }
                [_, Word("define" | "template" | "block"), ..] => {
                    return unsupported("named templates are not implemented");
                }
                [_, rest @ ..] => {
                    self.rest = rest;
                    TemplateStatement::Action(self.pipeline("}}", 1, depth)?)
                }
            });
        }
    }

    fn control(&mut self, keyword: &'t str, depth: usize) -> Result<TemplateStatement<'t>, SetError> {
        use TemplateToken::{Mark, Word};
        let (scope, loops) = (self.variables.len(), usize::from(keyword == "range"));
        let pipeline = self.pipeline("}}", 1 + loops, depth)?;
        self.loops += loops;
        let body = self.statements(depth)?;
        self.loops -= loops;
        let otherwise = if loops == 0 && self.take(&[Mark("{{"), Word("else"), Word(keyword)]) {
            vec![self.control(keyword, depth + 1)?]
        } else {
            let has_else = self.take(&[Mark("{{"), Word("else"), Mark("}}")]);
            let otherwise = if has_else { self.statements(depth)? } else { Vec::new() };
            if !self.take(&[Mark("{{"), Word("end"), Mark("}}")]) {
                return refused(format!("{keyword} has no end; each string is a template of its own"));
            }
            otherwise
        };
        self.variables.truncate(scope);
        Ok(TemplateStatement::Control { keyword, pipeline, body, otherwise })
    }

    fn pipeline(&mut self, end: &str, most_variables: usize, depth: usize) -> Result<TemplatePipeline<'t>, SetError> {
        use TemplateToken::{Mark, Reference};
        check_depth(depth)?;
        let (variables, mark, rest) = match self.rest {
            [Reference(only), Mark(mark @ (":=" | "=")), rest @ ..] => (vec![*only], *mark, rest),
            [Reference(key), Mark(","), Reference(value), Mark(mark @ (":=" | "=")), rest @ ..] => {
                (vec![*key, *value], *mark, rest)
            }
            rest => (Vec::new(), "", rest),
        };
        if variables.len() > most_variables || variables.iter().any(|name| name.contains('.')) {
            return refused("only one variable can be set here");
        }
        self.rest = rest;
        self.variables.extend(&variables);
        let mut commands = vec![self.command(depth)?];
        while self.take(&[Mark("|")]) && self.rest.first() != Some(&Mark(end)) {
            match self.command(depth)? {
                call @ TemplateOperand::Call(..) => commands.push(call),
                _ => return refused("only a function can follow a |"),
            }
        }
        self.expect(end)?;
        Ok(TemplatePipeline { variables, declares: mark == ":=", commands })
    }

    fn command(&mut self, depth: usize) -> Result<TemplateOperand<'t>, SetError> {
        let Some(mut first) = self.operand(depth)? else { return refused("a value is missing") };
        if matches!(first, TemplateOperand::Literal(GoValue::Nil)) {
            return refused("nil can only be an argument");
        }
        while let Some(argument) = self.operand(depth)? {
            match &mut first {
                TemplateOperand::Call(_, arguments) => arguments.push(argument),
                _ => return refused("only a function takes arguments"),
            }
        }
        Ok(first)
    }

    fn operand(&mut self, depth: usize) -> Result<Option<TemplateOperand<'t>>, SetError> {
        let (operand, rest) = match self.rest {
            [TemplateToken::Literal(value), rest @ ..] => (TemplateOperand::Literal(value.clone()), rest),
            [TemplateToken::Word("nil"), rest @ ..] => (TemplateOperand::Literal(GoValue::Nil), rest),
            [TemplateToken::Word(name), rest @ ..] => {
                (TemplateOperand::Call(functions::named(name)?, Vec::new()), rest)
            }
            [TemplateToken::Reference(path), rest @ ..] => {
                let (variable, fields) = path.split_once('.').unwrap_or((path, ""));
                if !variable.is_empty() && !self.variables.contains(&variable) {
                    return refused(format!("the variable {variable:.60} is not declared"));
                }
                (TemplateOperand::Reference(variable, fields), rest)
            }
            [TemplateToken::Mark("("), rest @ ..] => {
                self.rest = rest;
                let pipeline = self.pipeline(")", 1, depth + 1)?;
                match self.rest {
                    [TemplateToken::Fields(fields), rest @ ..] => {
                        (TemplateOperand::Nested(pipeline, &fields[1..]), rest)
                    }
                    rest => (TemplateOperand::Nested(pipeline, ""), rest),
                }
            }
            _ => return Ok(None),
        };
        self.rest = rest;
        Ok(Some(operand))
    }
}
