//! Writes a module anew, so that the interpreter gives OPA's answers and can be bounded. Each statement stays on its line.
//!
//! - Built-in functions and arithmetic go through `functions`, and all that is built goes through the `meter`.
//! - An imported function is called by its full name, which is the only one that the interpreter finds.
//! - The operands of a `not` are worked out before it, as in OPA: an undefined one fails the rule, and is not negated.
//! - What a rule or a comprehension gives is worked out at the end of its body.

use std::{
    collections::{BTreeMap, BTreeSet},
    ptr,
};

use regorus::unstable::{
    ArithOp, AssignOp, BinOp, BoolOp, Expr, Literal, LiteralStmt, Module, Query, Ref, Rule, RuleAssign, RuleBody,
    RuleHead, Span,
};

use super::{
    functions::{self, PREFIX},
    sync::InventoryReads,
    syntax::RegoFault,
    terms::{RefStep, is_constant, is_scalar, path_of, steps_of, variables_in},
    values::may_be_unknown,
};
use crate::model::Json;

/// The template's own package, whatever it calls itself.
pub const PACKAGE: &str = "template";
const MAX_DEPTH: usize = 48;
/// A literal beside `=` may be a pattern, so it cannot be metered. In one rule, such literals may multiply the size of a
/// value so many times.
const MAX_GROWTH: usize = 256;
/// The functions of OPA that are not covered and have no dot in their name. Any other such name is a slip.
const UNCOVERED: &str = "assign cast_array cast_boolean cast_null cast_object cast_set cast_string eq equal \
                         external_data gt gte lt lte neq product";

/// What the modules of one template define and use.
#[derive(Default)]
pub struct Linkage {
    /// How many arguments each takes, by its full name.
    defined: BTreeMap<String, usize>,
    pub called: BTreeSet<String>,
    pub reads: InventoryReads,
}

struct Rewriter<'l> {
    linkage: &'l mut Linkage,
    number: usize,
    package: String,
    imports: BTreeMap<String, String>,
    out: String,
    line: u32,
    depth: usize,
    growth: usize,
    /// The terms of the current rule that a variable stands for, each by its place here.
    named: BTreeMap<*const Expr, usize>,
    variables: usize,
    fault: Option<RegoFault>,
}

impl Linkage {
    pub fn rewrite(&mut self, modules: &[Module]) -> Result<Vec<String>, RegoFault> {
        let packages = Vec::from_iter(modules.iter().enumerate().map(|(number, module)| match number {
            0 => PACKAGE.to_owned(),
            _ => path_of(&module.package.refr).unwrap_or_default(),
        }));
        for (module, package) in modules.iter().zip(&packages) {
            for rule in &module.policy {
                if let Rule::Spec { head: RuleHead::Func { refr, args, .. }, .. } | Rule::Default { refr, args, .. } =
                    &**rule
                {
                    self.defined.extend(path_of(refr).map(|name| (format!("data.{package}.{name}"), args.len())));
                }
            }
        }
        let rewrite = |(number, (module, package))| {
            let (imports, out, named) = Default::default();
            let (line, depth, growth, variables, fault) = (1, 0, 1, 0, None);
            Rewriter { linkage: self, number, package, imports, out, line, depth, growth, named, variables, fault }
                .module(module)
        };
        modules.iter().zip(packages).enumerate().map(rewrite).collect()
    }
}

impl Rewriter<'_> {
    fn module(mut self, module: &Module) -> Result<String, RegoFault> {
        if self.number > 0 && !self.package.starts_with("lib.") {
            self.invalid(&module.package.span, "give a library a package below lib, such as lib.helpers");
        }
        self.out = format!("package {} import future.keywords", self.package);
        for import in &module.imports {
            let path = path_of(&import.refr).unwrap_or_default();
            match path.split('.').next() {
                Some("future" | "rego") => continue,
                _ if format!("{path}.").starts_with("data.lib.") => {}
                _ => self.invalid(&import.span, "a template can import only its libraries, from data.lib"),
            }
            let name = import.r#as.as_ref().map_or(path.rsplit('.').next().unwrap_or_default(), Span::text);
            self.out += &format!(" import {path} as {name}");
            self.imports.insert(name.to_owned(), path.clone());
        }
        module.policy.iter().for_each(|rule| self.rule(rule));
        self.fault.map_or(Ok(self.out), Err)
    }

    fn rule(&mut self, rule: &Rule) {
        self.go_to(rule.span());
        match rule {
            Rule::Default { refr, args, value, .. } => {
                self.push("default ").rule_name(refr, &mut Vec::new());
                if !args.is_empty() {
                    self.list(["(", ")"], args, Self::term);
                }
                self.push(" := ").term(value);
            }
            Rule::Spec { head, bodies, .. } if bodies.is_empty() => self.definition(head, &[]),
            // Several bodies without `else` are several definitions.
            Rule::Spec { head, bodies, .. } => {
                let chains = bodies.chunk_by(|_, next| next.span.text().starts_with("else"));
                chains.for_each(|chain| self.definition(head, chain));
            }
        }
    }

    fn definition(&mut self, head: &RuleHead, bodies: &[RuleBody]) {
        let mut outputs = Vec::new();
        self.growth = 1;
        match head {
            RuleHead::Set { refr, key: Some(key), .. } => {
                self.rule_name(refr, &mut outputs);
                self.push(" contains ").output(key, &mut outputs);
            }
            RuleHead::Set { .. } => self.fail(RegoFault::BEYOND_THE_INTERPRETER),
            RuleHead::Compr { refr, assign, .. } => {
                self.rule_name(refr, &mut outputs);
                self.result(assign, &mut outputs);
            }
            RuleHead::Func { refr, args, assign, .. } => {
                self.rule_name(refr, &mut outputs);
                self.list(["(", ")"], args, Self::pattern);
                self.result(assign, &mut outputs);
            }
        }
        self.push(" if { ").body(bodies.first().map(|body| &*body.query), outputs);
        self.push(" } ");
        for RuleBody { assign, query, .. } in bodies.iter().skip(1) {
            let mut outputs = Vec::new();
            self.push("else").result(assign, &mut outputs);
            self.push(" if { ").body(Some(query), outputs);
            self.push(" } ");
        }
    }

    fn rule_name<'e>(&mut self, name: &'e Expr, outputs: &mut Vec<(usize, &'e Expr)>) {
        match name {
            Expr::RefDot { refr, field: (field, _), .. } => {
                self.rule_name(refr, outputs);
                self.push(".").push(field.text());
            }
            Expr::RefBrack { refr, index, .. } => {
                self.rule_name(refr, outputs);
                self.push("[").output(index, outputs);
                self.push("]");
            }
            root => _ = self.push(root.span().text()),
        }
    }

    fn result<'e>(&mut self, assign: &'e Option<RuleAssign>, outputs: &mut Vec<(usize, &'e Expr)>) {
        match assign {
            Some(RuleAssign { value, .. }) => self.push(" := ").output(value, outputs),
            None => _ = self.push(" := true"),
        }
    }

    /// Writes a variable in place of a term that the body is to work out.
    fn output<'e>(&mut self, term: &'e Expr, outputs: &mut Vec<(usize, &'e Expr)>) {
        if is_scalar(term) {
            return self.term(term);
        }
        self.variables += 1;
        outputs.push((self.variables, term));
        self.variable(self.variables);
    }

    fn body(&mut self, query: Option<&Query>, outputs: Vec<(usize, &Expr)>) {
        let statements = query.map_or(&[][..], |query| &query.stmts);
        if statements.is_empty() {
            self.push("true");
        }
        for (place, statement) in statements.iter().enumerate() {
            self.push(if place > 0 { "; " } else { "" }).statement(statement);
        }
        for (number, term) in outputs {
            self.push("; ").variable(number);
            self.push(" := ").held(term);
        }
    }

    fn statement(&mut self, statement: &LiteralStmt) {
        self.go_to(&statement.span);
        match &statement.literal {
            Literal::SomeVars { vars, .. } => {
                self.push("some ").push(&Vec::from_iter(vars.iter().map(Span::text)).join(", "));
            }
            Literal::SomeIn { key, value, collection, .. } => {
                self.list(["some ", " in "], key.iter().chain([value]), Self::pattern);
                self.built_in("internal.collection", [collection]);
            }
            Literal::Every { key, value, domain, query, .. } => {
                self.work_out(domain, statement, |this| this.built_in("internal.collection", [domain]));
                let names = Vec::from_iter(key.iter().chain([value]).map(Span::text)).join(", ");
                self.push("every ").push(&names).push(" in ").term(domain);
                self.push(" { ").body(Some(query), Vec::new());
                self.push(" }");
            }
            Literal::Expr { expr, .. } => self.expression(expr),
            Literal::NotExpr { expr, .. } => {
                self.work_out_operands(expr, statement);
                self.push("not ").expression(expr);
            }
        }
        self.modifiers(statement);
    }

    fn modifiers(&mut self, statement: &LiteralStmt) {
        for modifier in &statement.with_mods {
            let target = path_of(&modifier.refr).unwrap_or_default();
            if target.split('.').next() != Some("input") {
                self.fail(RegoFault::BEYOND_THE_INTERPRETER);
            }
            self.push(" with ").push(&target).push(" as ").held(&modifier.r#as);
        }
    }

    fn work_out_operands(&mut self, negated: &Expr, statement: &LiteralStmt) {
        let is_reference = |term: &Expr| matches!(term, Expr::Var { .. } | Expr::RefDot { .. } | Expr::RefBrack { .. });
        let operands: Vec<&Expr> = match negated {
            // Only an equation keeps its references.
            Expr::BoolExpr { op: BoolOp::Eq, lhs, rhs, .. } | Expr::AssignExpr { lhs, rhs, .. } => {
                let (references, others): (Vec<&Expr>, _) =
                    [&**lhs, &**rhs].into_iter().partition(|it| is_reference(it));
                references.into_iter().for_each(|reference| self.work_out_operands(reference, statement));
                others
            }
            Expr::BoolExpr { lhs, rhs, .. } => vec![lhs, rhs],
            Expr::Call { params, .. } => params.iter().map(|it| &**it).collect(),
            Expr::Membership { key, value, collection, .. } => {
                key.iter().chain([value, collection]).map(|it| &**it).collect()
            }
            reference if is_reference(reference) => {
                let (root, steps) = steps_of(reference);
                let parts = steps.into_iter().filter_map(RefStep::index).chain([root]);
                parts.filter(|part| !matches!(part, Expr::Var { .. })).collect()
            }
            _ => Vec::new(),
        };
        for operand in operands.into_iter().filter(|it| !is_constant(it) && it.span().text() != "_") {
            self.work_out(operand, statement, |this| this.term(operand));
        }
    }

    /// Adds a statement that gives a term's value to a variable, which then stands for the term.
    fn work_out(&mut self, term: &Expr, statement: &LiteralStmt, write: impl FnOnce(&mut Self)) {
        self.variables += 1;
        let number = self.variables;
        self.named.remove(&ptr::from_ref(term));
        self.variable(number);
        write(self.push(" := "));
        self.modifiers(statement);
        self.push("; ").named.insert(term, number);
    }

    fn expression(&mut self, expression: &Expr) {
        match expression {
            Expr::AssignExpr { op: AssignOp::ColEq, lhs, rhs, .. } => {
                self.pattern(lhs);
                self.push(" := ").term(rhs);
            }
            Expr::AssignExpr { lhs, rhs, .. } => {
                self.side(lhs);
                self.push(" = ").side(rhs);
            }
            Expr::Call { fcn, params, .. } => self.call(fcn, params),
            term => self.term(term),
        }
    }

    /// One side of `=`.
    fn side(&mut self, side: &Expr) {
        self.growth = self.growth.saturating_mul(variables_in(side).max(1));
        if self.growth > MAX_GROWTH {
            self.fail(RegoFault::TOO_COMPLEX);
        }
        self.pattern(side);
    }

    /// A term whose variables may be yet to be bound.
    fn pattern(&mut self, pattern: &Expr) {
        let part = |this: &mut Self, part: &Expr| match part {
            Expr::Var { .. } | Expr::Array { .. } | Expr::Object { .. } => this.pattern(part),
            other => this.held(other),
        };
        match pattern {
            Expr::Array { .. } | Expr::Object { .. } if !self.named.contains_key(&ptr::from_ref(pattern)) => {
                self.literal(pattern, part);
            }
            term => self.term(term),
        }
    }

    fn held(&mut self, term: &Expr) {
        match term {
            _ if is_scalar(term) => self.term(term),
            Expr::Array { .. } | Expr::Set { .. } | Expr::Object { .. } => {
                self.function("internal.hold").push("(").literal(term, Self::term);
                self.push(")");
            }
            _ => {
                self.function("internal.hold").push("(").term(term);
                self.push(")");
            }
        }
    }

    fn literal(&mut self, literal: &Expr, part: fn(&mut Self, &Expr)) {
        match literal {
            Expr::Array { items, .. } => self.list(["[", "]"], items, part),
            Expr::Set { items, .. } if items.is_empty() => _ = self.push("set()"),
            Expr::Set { items, .. } => self.list(["{", "}"], items, part),
            Expr::Object { fields, .. } => {
                self.push("{");
                for (place, (_, key, value)) in fields.iter().enumerate() {
                    part(self.push(if place > 0 { ", " } else { "" }), key);
                    part(self.push(": "), value);
                }
                self.push("}");
            }
            other => self.term(other),
        }
    }

    fn term(&mut self, term: &Expr) {
        if let Some(number) = self.named.get(&ptr::from_ref(term)) {
            return self.variable(*number);
        }
        if self.depth == MAX_DEPTH {
            return self.fail(RegoFault::TOO_COMPLEX);
        }
        self.depth += 1;
        match term {
            Expr::String { value, .. } | Expr::RawString { value, .. } => {
                self.text(value.as_string().map_or("", |text| text));
            }
            Expr::Number { span, .. } | Expr::Bool { span, .. } | Expr::Null { span, .. } => _ = self.push(span.text()),
            Expr::Var { .. } | Expr::RefDot { .. } | Expr::RefBrack { .. } => self.reference(term),
            Expr::Array { .. } | Expr::Set { .. } | Expr::Object { .. } if is_constant(term) => {
                self.literal(term, Self::term);
            }
            Expr::Array { .. } | Expr::Set { .. } | Expr::Object { .. } => self.held(term),
            Expr::ArrayCompr { term, query, .. } => self.comprehension(["[", "]"], &[term], query),
            Expr::SetCompr { term, query, .. } => self.comprehension(["{", "}"], &[term], query),
            Expr::ObjectCompr { key, value, query, .. } => self.comprehension(["{", "}"], &[key, value], query),
            Expr::Call { fcn, params, .. } => self.call(fcn, params),
            Expr::UnaryExpr { expr, .. } => {
                self.function("minus").push("(0, ").term(expr);
                self.push(")");
            }
            Expr::BinExpr { op: BinOp::Union, lhs, rhs, .. } => self.built_in("or", [lhs, rhs]),
            Expr::BinExpr { lhs, rhs, .. } => self.built_in("and", [lhs, rhs]),
            Expr::ArithExpr { op, lhs, rhs, .. } => self.built_in(function_of(op), [lhs, rhs]),
            Expr::BoolExpr { op, lhs, rhs, .. } => {
                self.push("(").term(lhs);
                self.push(symbol_of(op)).term(rhs);
                self.push(")");
            }
            Expr::Membership { key, value, collection, .. } => {
                self.list(["(", " in "], key.iter().chain([value]), Self::term);
                self.term(collection);
                self.push(")");
            }
            Expr::AssignExpr { .. } => self.fail(RegoFault::BEYOND_THE_INTERPRETER),
        }
        self.depth -= 1;
    }

    fn comprehension(&mut self, [open, close]: [&str; 2], terms: &[&Ref<Expr>], query: &Query) {
        let mut outputs = Vec::new();
        for (term, before) in terms.iter().zip([open, ": "]) {
            self.push(before).output(term, &mut outputs);
        }
        self.push(" | ").body(Some(query), outputs);
        self.push(close);
    }

    fn reference(&mut self, reference: &Expr) {
        let (root, steps) = steps_of(reference);
        let is_watched = |step: &&RefStep| step.key().is_some_and(may_be_unknown);
        steps.iter().filter(is_watched).for_each(|_| _ = self.function("internal.known").push("("));
        let mut rest = &steps[..];
        match (root, steps.first().and_then(RefStep::key)) {
            (Expr::Var { span, .. }, first) if span.text() != "data" || first == Some("lib") => {
                self.push(span.text());
            }
            (Expr::Var { .. }, Some("inventory")) => {
                rest = &steps[1..];
                self.linkage.reads.add(&Vec::from_iter(rest.iter().map(RefStep::key)));
                self.function("internal.inventory").push("()");
            }
            (Expr::Var { span, .. }, _) => self.invalid(span, "a template can read only data.inventory and data.lib"),
            (other, _) => self.term(other),
        }
        for step in rest {
            self.push("[");
            match step {
                // The interpreter takes a literal key as it is spelled, with its escapes.
                RefStep::Key(key) if key.contains(|it: char| it.is_control() || "\"\\".contains(it)) => {
                    self.function("internal.hold").push("(").text(key);
                    self.push(")");
                }
                RefStep::Key(key) => self.text(key),
                RefStep::Index(index) => self.pattern(index),
            }
            self.push(if is_watched(&step) { "])" } else { "]" });
        }
    }

    fn call(&mut self, function: &Expr, arguments: &[Ref<Expr>]) {
        let name = path_of(function).unwrap_or_default();
        let root = name.split('.').next().unwrap_or_default();
        let full_name = match self.imports.get(root) {
            Some(import) => format!("{import}{}", &name[root.len()..]),
            None if root == "data" => name.clone(),
            None => format!("data.{}.{name}", self.package),
        };
        let is_of_template = root == "data" || self.imports.contains_key(root);
        let defined = self.linkage.defined.get(&full_name).copied();
        let Some(arity) = defined.or_else(|| functions::arity(&name)) else {
            if ["print", "trace"].contains(&&*name) {
                self.push("true");
            } else if is_of_template || (root == name && !UNCOVERED.split(' ').any(|known| known == name)) {
                self.invalid(function.span(), &format!("the function {name} is not defined"));
            } else {
                // The arguments keep the call behind the statements that bind them.
                self.function("internal.missing").list(["([", "])"], arguments, Self::term);
            }
            return;
        };
        // One more argument takes the result.
        let Some((inputs, output @ ([] | [_]))) = arguments.split_at_checked(arity) else {
            return self.invalid(function.span(), &format!("the function {name} takes {arity} arguments"));
        };
        for output in output {
            self.pattern(output);
            self.push(" = ");
        }
        if defined.is_some() { self.push(&full_name) } else { self.function(&name) }.list(
            ["(", ")"],
            inputs,
            Self::term,
        );
        if defined.is_none() && name == "walk" {
            self.push("[_]");
        }
    }

    fn built_in<const N: usize>(&mut self, name: &str, arguments: [&Ref<Expr>; N]) {
        self.function(name).list(["(", ")"], arguments, Self::term);
    }

    fn function(&mut self, name: &str) -> &mut Self {
        self.linkage.called.insert(name.to_owned());
        self.push(PREFIX).push(name)
    }

    fn list<'e>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl IntoIterator<Item = &'e Ref<Expr>>,
        write: fn(&mut Self, &Expr),
    ) {
        self.push(open);
        for (place, item) in items.into_iter().enumerate() {
            write(self.push(if place > 0 { ", " } else { "" }), item);
        }
        self.push(close);
    }

    fn text(&mut self, text: &str) {
        self.linkage.reads.add_key(text);
        self.push(&Json::from(text).to_string());
    }

    fn variable(&mut self, number: usize) {
        self.push(&format!("__value{number}"));
    }

    fn go_to(&mut self, span: &Span) {
        self.out += " ";
        self.out.extend((self.line..span.line).map(|_| '\n'));
        self.line = self.line.max(span.line);
    }

    fn push(&mut self, text: &str) -> &mut Self {
        self.out += text;
        self
    }

    fn invalid(&mut self, span: &Span, why: &str) {
        self.fail(RegoFault::at(self.number, span.line, why));
    }

    fn fail(&mut self, fault: RegoFault) {
        self.fault.get_or_insert(fault);
    }
}

fn function_of(operator: &ArithOp) -> &'static str {
    match operator {
        ArithOp::Add => "plus",
        ArithOp::Sub => "minus",
        ArithOp::Mul => "mul",
        ArithOp::Div => "div",
        ArithOp::Mod => "rem",
    }
}

fn symbol_of(operator: &BoolOp) -> &'static str {
    match operator {
        BoolOp::Lt => " < ",
        BoolOp::Le => " <= ",
        BoolOp::Eq => " == ",
        BoolOp::Ge => " >= ",
        BoolOp::Gt => " > ",
        BoolOp::Ne => " != ",
    }
}
