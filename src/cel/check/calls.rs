//! Operators and functions: which of their overloads a call can mean.

use std::fmt::{self, Display};

use cel::{
    IdedExpr,
    common::ast::{self, CallExpr, LiteralValue, operators},
};

use super::{Checked, Checker, Typed, dotted_name, invalid, literals::folded, macros, typed};
use crate::{
    cel::{
        CompileError,
        library::{self, Dialect, Overload, Preparation, template},
        need::Users,
        run::Value,
        tree::{Access, Expr, Op},
        types::Type,
    },
    field::nearest,
    pattern::Pattern,
    release::Feature,
};

impl<'s> Checker<'_, 's> {
    pub(super) fn call(&mut self, call: &CallExpr) -> Checked<'s> {
        let name = call.func_name.strip_prefix('.').unwrap_or(&call.func_name);
        match (call.target.as_deref(), name, call.args.as_slice()) {
            (None, operators::LOGICAL_AND | operators::LOGICAL_OR, terms) => {
                let terms = terms.iter().map(|term| self.condition(term)).collect::<Result<_, _>>()?;
                typed(Op::Logic { decisive: name == operators::LOGICAL_OR, terms }, Type::Bool)
            }
            (None, operators::CONDITIONAL, [condition, then, otherwise]) => {
                self.conditional(condition, then, otherwise)
            }
            (None, operators::OPT_SELECT, [operand, field]) => {
                self.select(operand, text_literal(field).unwrap_or(""), Access::Optional)
            }
            (None, _, arguments) => self.function(name, None, arguments),
            (Some(target), "format", [values]) => self.format(target, values),
            (Some(target), "orValue", arguments @ [_]) if self.dialect != Dialect::Kubernetes => {
                self.function(library::LENIENT_OR_VALUE, Some(target), arguments)
            }
            (Some(target), _, arguments) => self.r#macro(target, name, arguments).unwrap_or_else(|| {
                let qualified = dotted_name(target).map(|prefix| format!("{prefix}.{name}"));
                match qualified.filter(|name| self.dialect.declares(name)) {
                    Some(qualified) => self.function(&qualified, None, arguments),
                    None => self.function(name, Some(target), arguments),
                }
            }),
        }
    }

    fn conditional(&mut self, condition: &IdedExpr, then: &IdedExpr, otherwise: &IdedExpr) -> Checked<'s> {
        let (condition, then, otherwise) = (self.condition(condition)?, self.check(then)?, self.check(otherwise)?);
        match then.ty.join(&otherwise.ty) {
            Some(ty) => typed(Op::Conditional(Box::new([condition, then.expr, otherwise.expr])), ty),
            None => invalid(format_args!("chooses between {} and {}; give both one type", then.ty, otherwise.ty)),
        }
    }

    fn function(&mut self, name: &str, target: Option<&IdedExpr>, arguments: &[IdedExpr]) -> Checked<'s> {
        if name == library::ESCAPE_KEY && !self.can_patch {
            return invalid(format_args!("calls {name}(), which only a mutation's own expression may"));
        }
        if !self.dialect.declares(name) {
            return Err(CompileError::invalid(unknown_function(name.to_owned(), self.dialect)));
        }
        let arguments = target.into_iter().chain(arguments).map(|node| self.check(node)).collect::<Result<_, _>>()?;
        self.resolve(name, target.is_some(), arguments)
    }

    fn format(&mut self, target: &IdedExpr, values: &IdedExpr) -> Checked<'s> {
        let was_formatting = std::mem::replace(&mut self.is_formatting, true);
        let values = match (text_literal(target), &values.expr) {
            (Some(text), ast::Expr::List(literal)) => {
                let (items, types): (Vec<_>, Vec<_>) = self.items(literal)?.into_iter().unzip();
                if self.target.has(Feature::CelTemplateChecks) {
                    template::check(text, &types).or_else(invalid)?;
                }
                self.list_of(items, &types)?
            }
            _ => self.check(values)?,
        };
        let target = self.check(target)?;
        self.is_formatting = was_formatting;
        self.resolve("format", true, vec![target, values])
    }

    fn resolve(&mut self, name: &str, is_method: bool, arguments: Vec<Typed<'s>>) -> Checked<'s> {
        let (mut arguments, types): (Vec<_>, Vec<_>) = arguments.into_iter().map(|it| (it.expr, it.ty)).unzip();
        arguments.shrink_to_fit();
        let candidates = self.dialect.overloads(name).filter(|overload| overload.is_method == is_method);
        let mut fitting: Vec<_> =
            candidates.filter_map(|overload| Some((overload, overload.result_for(&types)?))).collect();
        let target = self.target;
        if let Some(need) = fitting.iter().map(|(overload, _)| overload.need).max_by_key(|need| need.users(target)) {
            self.demand(need, format_args!("calls {name}()"))?;
        }
        fitting.retain(|(overload, _)| overload.need.users(target) != Users::None);
        let (overloads, results): (Vec<&Overload>, Vec<_>) = fitting.into_iter().unzip();
        let (Some(first), [result, others @ ..]) = (overloads.first(), results.as_slice()) else {
            return invalid(no_overload(name, is_method, &types));
        };
        let ty = match others.iter().all(|other| !result.has_free_part() && result.matches(other)) {
            true => result.clone(),
            // The server would have settled a free type by now, and might be left with one overload.
            false if types.iter().any(Type::has_free_part) => Type::Free,
            false => Type::Dyn,
        };
        let is_checked_early = matches!((name, is_method), ("duration" | "timestamp", _) | ("matches", true))
            && arguments.last().is_some_and(|last| matches!(last.op, Op::Literal(_)));
        let (call, fault) = match first.preparation {
            Preparation::Pattern => {
                let fault = arguments.get_mut(1).and_then(|pattern| self.compile_pattern(pattern).err());
                (
                    typed(Op::Call(overloads, arguments), ty)?,
                    fault.map(|why| format!("has a bad regular expression: {why}")),
                )
            }
            Preparation::Conversion if arguments.iter().all(|argument| argument.constant().is_some()) => {
                let call = folded(typed(Op::Call(overloads, arguments), ty)?);
                let fault =
                    call.expr.constant().is_none().then(|| format!("gives {name}() a constant that it cannot convert"));
                (call, fault)
            }
            Preparation::Fallback { unwraps } => {
                let op = arguments
                    .try_into()
                    .map_or_else(|others| Op::Call(overloads, others), |options| Op::Fallback { unwraps, options });
                (typed(op, ty)?, None)
            }
            Preparation::Lookup(lookup) => (typed(Op::Lookup(lookup, arguments), ty)?, None),
            _ => (typed(Op::Call(overloads, arguments), ty)?, None),
        };
        match fault {
            Some(fault) if is_checked_early => return invalid(fault),
            _ => self.late_fault = self.late_fault.take().or(fault),
        }
        Ok(call)
    }

    fn compile_pattern(&mut self, argument: &mut Expr) -> Result<(), &'static str> {
        if let Some(Value::String(source)) = argument.constant() {
            let pattern = Box::new(Pattern::parse(source, self.target)?);
            self.bytes += size_of::<Pattern>() + source.len();
            let source =
                Expr { op: std::mem::replace(&mut argument.op, Op::Literal(Value::Null)), sort: argument.sort };
            argument.op = Op::Pattern(pattern, Box::new(source));
        }
        Ok(())
    }
}

fn text_literal(node: &IdedExpr) -> Option<&str> {
    match &node.expr {
        ast::Expr::Literal(LiteralValue::String(text)) => Some(text.inner()),
        _ => None,
    }
}

fn unknown_function(name: String, dialect: Dialect) -> impl Display {
    fmt::from_fn(move |f| match nearest(&name, dialect.names().chain(macros::NAMES)) {
        Some(near) if near == name => write!(f, "gives {name}() the wrong number of arguments"),
        Some(near) => write!(f, "calls {name}(), which is not declared; did you mean {near}()?"),
        None => write!(f, "calls {name}(), which is not declared"),
    })
}

fn no_overload(name: &str, is_method: bool, types: &[Type]) -> String {
    let names: Vec<_> = types.iter().map(Type::to_string).collect();
    match (name, names.as_slice()) {
        (operators::INDEX | operators::OPT_INDEX, [holder, key]) => format!("cannot index {holder} with {key}"),
        _ if name.ends_with('_') || name == operators::IN => {
            let operator = name.trim_matches(['_', '@']);
            format!("cannot apply `{operator}` to {}; check the types, or convert one", names.join(" and "))
        }
        (_, [target, rest @ ..]) if is_method => {
            format!("calls {target}.{name}({}), which is not declared", rest.join(", "))
        }
        _ => format!("calls {name}({}), which is not declared", names.join(", ")),
    }
}
