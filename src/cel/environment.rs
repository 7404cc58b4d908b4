//! What an expression may refer to.

use std::{collections::HashSet, sync::Arc};

use super::{
    CompileError, Dialect, Program, Returns,
    check::{Checker, Variable},
    types::{Type, list, map, record},
};
use crate::{
    field::{ErrorType, Errors, Path},
    release::Target,
};

pub(super) const VARIABLES: &str = "variables";

/// The variables that an expression may use.
#[derive(Clone, Default)]
pub struct Environment<'s> {
    globals: Vec<Variable<'s>>,
    dialect: Dialect,
    can_bind: bool,
    can_patch: bool,
    stored: Arc<HashSet<String>>,
}

/// An expression whose names and types are right.
struct Checked<'s> {
    program: Program,
    ty: Type<'s>,
    /// The fault of a constant that the server meets only after its checks, as it builds the program.
    late_fault: Option<String>,
}

impl Checked<'_> {
    fn into_program(self) -> Result<Program, CompileError> {
        self.late_fault.map_or(Ok(self.program), |why| Err(CompileError::invalid(why)))
    }
}

impl<'s> Environment<'s> {
    pub fn with(mut self, name: &'static str, ty: Type<'s>) -> Self {
        self.globals.push((name, ty));
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.globals.retain(|global| global.0 != name);
        self
    }

    /// Adds the libraries of a policy engine.
    pub fn in_dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// Allows `cel.bind`.
    pub fn with_bind(self) -> Self {
        Self { can_bind: true, ..self }
    }

    /// Allows `Object{}`, `JSONPatch{}` and `jsonpatch.escapeKey`.
    pub fn with_patches(self) -> Self {
        Self { can_patch: true, ..self }
    }

    /// The expressions of the old object of an update. They may use what no new expression may yet.
    pub fn with_stored<'e>(self, sources: impl IntoIterator<Item = &'e String>) -> Self {
        Self { stored: Arc::new(sources.into_iter().map(|source| source.trim().to_owned()).collect()), ..self }
    }

    /// Adds `variables`, which has no fields until [`Self::declare`] gives it some.
    pub fn with_variables(self) -> Self {
        self.with(VARIABLES, record(VARIABLES, &[], []))
    }

    /// Compiles an expression to be run, as one that is stored.
    pub fn compile(&self, source: &str, returns: Returns, target: Target) -> Result<Program, CompileError> {
        self.checked(source, returns, target)?.into_program()
    }

    /// Invalid unless the expression compiles, or is beyond what can be checked.
    pub fn check(&self, e: &mut Errors, at: Path, source: &str, returns: Returns) {
        self.accept(e, at, source, returns);
    }

    /// The same, and gives the program of an expression that is valid and new.
    pub fn accept(&self, e: &mut Errors, at: Path, source: &str, returns: Returns) -> Option<Program> {
        self.judge(e, at, source, returns).0
    }

    fn judge(&self, e: &mut Errors, at: Path, source: &str, returns: Returns) -> (Option<Program>, Type<'s>) {
        let is_new = !self.stored.contains(source.trim());
        match self.checked(source, returns, e.target()) {
            Ok(Checked { program: Program { too_new: Some(why), .. }, .. }) if is_new => e.invalid(at, source, why),
            Ok(Checked { program, ty, late_fault: None }) => return (is_new.then_some(program), ty),
            Err(CompileError::Unsupported(_)) => return (None, Type::Free),
            Err(CompileError::Invalid(why)) => e.invalid(at, source, why),
            Ok(Checked { late_fault: Some(why), .. }) => e.add(at, ErrorType::Internal, None, &why),
        }
        (None, Type::Dyn)
    }

    fn checked(&self, source: &str, returns: Returns, target: Target) -> Result<Checked<'s>, CompileError> {
        let mut checker = Checker::new(&self.globals, target);
        (checker.dialect, checker.can_bind, checker.can_patch) = (self.dialect, self.can_bind, self.can_patch);
        let typed = checker.compile(source, returns)?;
        let Checker { used, too_new, late_fault, bytes, max_depth: depth, .. } = checker;
        Ok(Checked { program: Program { expr: typed.expr, used, too_new, bytes, depth }, ty: typed.ty, late_fault })
    }
}

impl Environment<'static> {
    /// Checks an expression, and lets later ones use its value as a field of `variables`.
    pub fn declare(&mut self, e: &mut Errors, at: Path, name: &str, source: &str) {
        let (_, ty) = self.judge(e, at, source, Returns::Any);
        self.add_variable(name, &ty);
    }

    /// The same as [`Self::declare`], for an expression that is to be run.
    pub fn define(&mut self, name: &str, source: &str, target: Target) -> Result<Program, CompileError> {
        let checked = self.checked(source, Returns::Any, target);
        match &checked {
            Ok(checked) => self.add_variable(name, &checked.ty),
            Err(_) => self.add_variable(name, &Type::Free),
        }
        checked?.into_program()
    }

    fn add_variable(&mut self, name: &str, ty: &Type<'static>) {
        let ty = if self.dialect == Dialect::Kubernetes { declared_as(ty) } else { ty.clone() };
        if let Some((_, Type::Record(variables))) = self.globals.iter_mut().find(|global| global.0 == VARIABLES) {
            Arc::make_mut(variables).fields.insert(name.to_owned(), ty);
        }
    }
}

/// The server keeps only the plain types of a variable.
fn declared_as(ty: &Type<'static>) -> Type<'static> {
    match ty {
        Type::List(item) => list(declared_as(item)),
        Type::Map(parts) => map(declared_as(&parts[0]), declared_as(&parts[1])),
        Type::Opaque(_) | Type::Meta | Type::Optional(_) | Type::Object(_) | Type::Record(_) => Type::Dyn,
        plain => plain.clone(),
    }
}
