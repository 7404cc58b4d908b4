//! Checks the names and types of a syntax tree, and makes of it the tree that runs.

mod calls;
mod literals;
mod macros;
mod names;
mod structs;

use std::fmt::Display;

use cel::{IdedExpr, common::ast};

use super::{
    CompileError, Returns,
    library::Dialect,
    need::{Need, Users},
    properties::Property,
    syntax,
    tree::{Access, Expr, Op, Sort},
    types::{Type, optional},
};
use crate::{
    interrupt,
    release::{Feature, Target},
};
use names::{dotted_name, no_such_field};

/// Each `{x: x}` doubles a type, so a short expression could ask for a vast one.
const MAX_TYPE_SIZE: usize = 64;

/// A name in scope.
pub type Variable<'s> = (&'static str, Type<'s>);

pub struct Typed<'s> {
    pub expr: Expr,
    pub ty: Type<'s>,
}

type Checked<'s> = Result<Typed<'s>, CompileError>;

pub struct Checker<'c, 's> {
    globals: &'c [Variable<'s>],
    target: Target,
    locals: Vec<(String, Type<'s>)>,
    /// The names of the globals that were met, each once.
    pub used: Vec<&'static str>,
    /// The fault of a constant that the server meets only after its checks, as it builds the program.
    pub late_fault: Option<String>,
    /// Why only a stored expression may be like this one.
    pub too_new: Option<String>,
    /// About how much memory the tree takes.
    pub bytes: usize,
    pub dialect: Dialect,
    /// `cel.bind` is declared.
    pub can_bind: bool,
    /// The structs and functions that make a patch are declared.
    pub can_patch: bool,
    depth: usize,
    /// Of the tree.
    pub max_depth: usize,
    /// Within a call of `format`, a list may mix types.
    is_formatting: bool,
}

impl<'c, 's> Checker<'c, 's> {
    pub fn new(globals: &'c [Variable<'s>], target: Target) -> Self {
        Self {
            globals,
            target,
            too_new: None,
            locals: Vec::new(),
            used: Vec::new(),
            late_fault: None,
            bytes: 0,
            dialect: Dialect::Kubernetes,
            can_bind: false,
            can_patch: false,
            depth: 0,
            max_depth: 0,
            is_formatting: false,
        }
    }

    pub fn compile(&mut self, source: &str, returns: Returns) -> Checked<'s> {
        if interrupt::is_due_now() {
            return Err(CompileError::INTERRUPTED);
        }
        let tree = syntax::parse(source)?;
        if syntax::has_quoted_name(source) {
            self.demand(Need::Feature(Feature::CelQuotedFields), "puts a name in backticks")?;
        }
        let typed = self.check(&tree)?;
        match (returns, &typed.ty) {
            (Returns::Object, Type::Record(record)) if record.name == structs::OBJECT => Ok(typed),
            (Returns::JsonPatches, Type::List(item)) if item.to_string() == structs::JSON_PATCH => Ok(typed),
            (Returns::Object, ty) => invalid(format_args!("gives {ty}; make it give Object{{...}}")),
            (Returns::JsonPatches, ty) => invalid(format_args!("gives {ty}; make it give a list of JSONPatch{{...}}")),
            (Returns::Any, _)
            | (_, Type::Free)
            | (Returns::Bool, Type::Bool | Type::Any)
            | (Returns::String | Returns::StringOrNull, Type::String)
            | (Returns::StringOrNull, Type::Null) => Ok(typed),
            (Returns::Bool, Type::Dyn) => invalid("gives a value of unknown type; compare it, as with `== true`"),
            (_, Type::Dyn) => invalid("gives a value of unknown type; convert it with string()"),
            (Returns::Bool, ty) => invalid(format_args!("gives {ty}; make it a condition that is true or false")),
            (_, ty) => invalid(format_args!("gives {ty}; make it give a string")),
        }
    }

    /// `what` says what the expression does that has this need.
    fn demand(&mut self, need: Need, what: impl Display) -> Result<(), CompileError> {
        let (target, users) = (self.target, need.users(self.target));
        let why = || format!("{what}, {}", need.explain(target));
        match users {
            Users::None => return invalid(why()),
            Users::Stored => _ = self.too_new.get_or_insert_with(why),
            Users::All => {}
        }
        Ok(())
    }

    fn check(&mut self, node: &IdedExpr) -> Checked<'s> {
        if interrupt::is_due() {
            return Err(CompileError::INTERRUPTED);
        }
        self.depth += 1;
        self.max_depth = self.max_depth.max(self.depth);
        let checked = self.node(node);
        self.depth -= 1;
        checked.inspect(|typed| self.bytes += typed.expr.own_bytes())
    }

    fn node(&mut self, node: &IdedExpr) -> Checked<'s> {
        match &node.expr {
            ast::Expr::Literal(literal) => literals::scalar(literal),
            ast::Expr::List(list) => self.list(list),
            ast::Expr::Map(map) => self.map(map),
            ast::Expr::Ident(name) => self.name(name).unwrap_or_else(|| self.undeclared(name)),
            ast::Expr::Select(select) if select.test => self.select(&select.operand, &select.field, Access::Presence),
            ast::Expr::Select(select) => match dotted_name(node).and_then(|name| self.name(&name)) {
                Some(named) => named,
                None => self.select(&select.operand, &select.field, Access::Value),
            },
            ast::Expr::Call(call) => self.call(call),
            ast::Expr::Comprehension(expanded) => self.expanded_macro(expanded),
            ast::Expr::Struct(message) => self
                .r#struct(message)
                .or_else(|| self.name(&message.type_name).filter(Result::is_err))
                .unwrap_or_else(|| {
                    invalid(format_args!("builds a {}, which is not declared; write a map instead", message.type_name))
                }),
            ast::Expr::Unspecified => Err(CompileError::Unsupported("its syntax is not understood")),
        }
    }

    fn select(&mut self, operand: &IdedExpr, written: &str, access: Access) -> Checked<'s> {
        let (operand, property) = (self.check(operand)?, Property::new(written));
        let (holder, is_optional) = match &operand.ty {
            Type::Optional(holder) => (&**holder, true),
            holder => (holder, access == Access::Optional),
        };
        let Some(field) = holder.field(&property) else { return Err(no_such_field(holder, written)) };
        if matches!(holder, Type::Object(_)) && syntax::RESERVED_WORDS.contains(&written) {
            let what = format_args!("reads the field {written:?} without writing it as __{written}__");
            self.demand(Need::Library(Feature::CelReservedPropertyNames), what)?;
        }
        let ty = match access {
            Access::Presence => Type::Bool,
            _ if is_optional => optional(field),
            _ => field,
        };
        typed(Op::Select(Box::new(operand.expr), property, access), ty)
    }

    fn condition(&mut self, node: &IdedExpr) -> Result<Expr, CompileError> {
        match self.check(node)? {
            Typed { expr, ty } if ty.join(&Type::Bool).is_some() => Ok(expr),
            Typed { ty, .. } => invalid(format_args!("uses {ty} as a condition; compare it with something")),
        }
    }
}

fn typed(op: Op, ty: Type) -> Checked {
    if ty.size() > MAX_TYPE_SIZE {
        return Err(CompileError::Unsupported("its types are nested too deeply"));
    }
    Ok(Typed { expr: Expr { op, sort: sort_of(&ty) }, ty })
}

fn sort_of(ty: &Type) -> Sort {
    match ty {
        Type::Bool | Type::Int | Type::Uint | Type::Double | Type::Duration | Type::Timestamp => Sort::Scalar,
        Type::Optional(value) if matches!(sort_of(value), Sort::Scalar | Sort::OptionalScalar) => Sort::OptionalScalar,
        Type::Opaque(name) => Sort::Opaque(name),
        Type::List(item) => Sort::List { of_text: matches!(**item, Type::String | Type::Bytes) },
        Type::Map(_) | Type::Object(_) | Type::Record(_) => Sort::Keyed,
        _ => Sort::Other,
    }
}

fn invalid<T>(why: impl Display) -> Result<T, CompileError> {
    Err(CompileError::invalid(why.to_string()))
}
