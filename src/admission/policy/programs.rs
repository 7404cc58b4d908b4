//! The expressions of a policy or a webhook, compiled when a request first matches it.

use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::{
    cel::{CompileError, Environment, Failure, Fingerprint, Outcome, Program, Returns},
    cluster::StoredObject,
    interrupt,
    model::{
        Map,
        admissionregistration_v1::{MatchCondition, Variable},
    },
    release::Target,
};

const MAX_POLICY_BYTES: usize = 64 << 20;
/// Past this, a policy is compiled anew for each object. That is slow, but the verdict stays the same.
const MAX_KEPT_BYTES: usize = 256 << 20;
const STEPS_PER_SOURCE_BYTE: usize = 4;

/// What the programs of all policies take, in the whole process.
static KEPT_BYTES: AtomicUsize = AtomicUsize::new(0);

/// A program, or what each of its runs comes to.
pub type Compiled = Outcome<Program>;

/// By name, each with its number.
pub type Variables = Map<(usize, Compiled)>;

pub struct Programs<B> {
    pub conditions: Vec<Compiled>,
    pub variables: Variables,
    pub body: B,
    /// Of compiling them. Every request is charged for it, so that no verdict depends on an earlier one.
    pub steps: usize,
    bytes: usize,
}

pub struct Compiler {
    environment: Environment<'static>,
    target: Target,
    steps: usize,
    bytes: usize,
    /// Of the variables so far, by name. `None` while parts are not shared.
    fingerprints: Option<Map<Option<Fingerprint>>>,
}

impl<B: Send + Sync + 'static> Programs<B> {
    /// `spare` holds them when they cannot be kept.
    pub fn kept_with<'s>(
        stored: &'s StoredObject,
        target: Target,
        spare: &'s mut Option<Self>,
        compile: impl FnOnce() -> Self,
    ) -> &'s Self {
        Self::kept_in(stored.once(target.release(), OnceLock::<Self>::new), spare, compile)
    }

    pub fn kept_in<'s>(
        cell: &'s OnceLock<Self>,
        spare: &'s mut Option<Self>,
        compile: impl FnOnce() -> Self,
    ) -> &'s Self {
        if let Some(kept) = cell.get() {
            return kept;
        }
        let programs = compile();
        if interrupt::is_due_now() || KEPT_BYTES.load(Relaxed) > MAX_KEPT_BYTES {
            return spare.insert(programs);
        }
        cell.get_or_init(|| programs)
    }
}

impl<B> Drop for Programs<B> {
    fn drop(&mut self) {
        KEPT_BYTES.fetch_sub(self.bytes, Relaxed);
    }
}

impl Compiler {
    pub fn new(target: Target) -> Self {
        Self::with(Environment::admission(), target)
    }

    pub fn with(environment: Environment<'static>, target: Target) -> Self {
        Self { environment, target, steps: 0, bytes: 0, fingerprints: None }
    }

    /// The expressions from here on are run with a [`Memo`](crate::cel::Memo).
    pub fn share_parts(&mut self) {
        self.fingerprints = Some(Map::new());
    }

    /// For the expressions from here on.
    pub fn change(&mut self, change: fn(Environment<'static>) -> Environment<'static>) {
        self.environment = change(std::mem::take(&mut self.environment));
    }

    pub fn compile(&mut self, source: &str, returns: Returns) -> Compiled {
        self.within_bounds(source, None, |environment, target| environment.compile(source, returns, target))
    }

    pub fn conditions(&mut self, conditions: &[MatchCondition]) -> Vec<Compiled> {
        conditions.iter().map(|condition| self.compile(&condition.expression, Returns::Bool)).collect()
    }

    pub fn variables(&mut self, variables: &[Variable]) -> Variables {
        self.change(Environment::with_variables);
        let define = |Variable { name, expression }: &Variable| {
            let define = |environment: &mut Environment<'static>, target| environment.define(name, expression, target);
            (name.clone(), self.within_bounds(expression, Some(name), define))
        };
        let by_name: Map<_> = variables.iter().map(define).collect();
        by_name.into_iter().enumerate().map(|(number, (name, program))| (name, (number, program))).collect()
    }

    pub fn finish<B>(self, conditions: Vec<Compiled>, variables: Variables, body: B) -> Programs<B> {
        KEPT_BYTES.fetch_add(self.bytes, Relaxed);
        Programs { conditions, variables, body, steps: self.steps, bytes: self.bytes }
    }

    fn within_bounds(
        &mut self,
        source: &str,
        variable: Option<&String>,
        compile: impl FnOnce(&mut Environment<'static>, Target) -> Result<Program, CompileError>,
    ) -> Compiled {
        if self.bytes > MAX_POLICY_BYTES || interrupt::is_due() {
            return Err(Failure::Unsupported("its expressions are too large to compile"));
        }
        self.steps += source.len() * STEPS_PER_SOURCE_BYTE;
        let mut program = compile(&mut self.environment, self.target).map_err(|error| match error {
            CompileError::Invalid(why) => Failure::Error(format!("it {why}").into()),
            CompileError::Unsupported(why) => Failure::Unsupported(why),
        })?;
        if let Some(known) = &mut self.fingerprints {
            let fingerprint = program.share(variable.is_some(), &|name| known.get(name).copied().flatten());
            known.extend(variable.map(|name| (name.clone(), fingerprint)));
        }
        self.bytes += program.bytes();
        Ok(program)
    }
}
