//! What bounds a run.
//!
//! Cost is counted in the server's units, and never higher than there, so that a rule it accepts passes here. Those
//! units make some large steps cheap, such as comparing two deep objects, so real work and memory have bounds too.

use std::{
    borrow::Cow,
    mem,
    ops::{Add, Sub},
};

use super::{Value, value::Text};
use crate::{
    interrupt,
    pattern::Matcher,
    release::{Feature, Target},
};

const MAX_RULE_COST: u64 = 1_000_000;
const MAX_OBJECT_COST: u64 = 10_000_000;
/// In steps of about one operator or one item compared.
const MAX_OBJECT_WORK: u64 = 40_000_000;
/// Between two looks at the interrupt.
const STEPS_PER_LOOK: u64 = 1 << 13;
const BYTES_PER_STEP: usize = 16;
/// All that one run allocates, freed or not.
const MAX_RULE_BYTES: u64 = 64 << 20;

pub type Outcome<T> = Result<T, Failure>;

/// Why a run gave no answer. It displays as a clause.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Error(Cow<'static, str>),
    /// The server runs no further rule of the object.
    #[error("it costs too much to run")]
    TooCostly,
    /// The server may have an answer.
    #[error("{0}")]
    Unsupported(&'static str),
}

impl Failure {
    pub const MISMATCH: Self = Self::error("it meets a value of a type that it cannot use");
    pub const OVERFLOW: Self = Self::error("a result is out of range");

    pub const fn error(why: &'static str) -> Self {
        Self::Error(Cow::Borrowed(why))
    }
}

/// What the rules of one object may still use.
pub struct Budget {
    cost: u64,
    /// Its work and its patterns carry over from run to run.
    meter: Meter,
}

/// What one run may still use.
pub struct Meter {
    pub(in crate::cel) target: Target,
    cost: u64,
    work: u64,
    bytes: u64,
    pub(in crate::cel) matcher: Matcher,
}

/// An amount of all that a meter counts.
#[derive(Clone, Copy, Default)]
pub(super) struct Charge {
    cost: u64,
    work: u64,
    bytes: u64,
}

impl Add for Charge {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { cost: self.cost + other.cost, work: self.work + other.work, bytes: self.bytes + other.bytes }
    }
}

impl Sub for Charge {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            cost: self.cost.saturating_sub(other.cost),
            work: self.work.saturating_sub(other.work),
            bytes: self.bytes.saturating_sub(other.bytes),
        }
    }
}

impl Budget {
    pub fn new(target: Target) -> Self {
        let meter = Meter { target, cost: 0, work: MAX_OBJECT_WORK, bytes: 0, matcher: Matcher::default() };
        Self { cost: MAX_OBJECT_COST, meter }
    }

    pub fn spend<T>(&mut self, run: impl FnOnce(&mut Meter) -> T) -> T {
        let allowed = self.cost.min(MAX_RULE_COST);
        (self.meter.cost, self.meter.bytes) = (allowed, MAX_RULE_BYTES);
        let outcome = run(&mut self.meter);
        self.cost -= allowed - self.meter.cost;
        outcome
    }
}

impl Meter {
    /// Whether the server that runs the expression has this feature.
    pub fn has(&self, feature: Feature) -> bool {
        self.target.has(feature)
    }

    /// Runs an expression under a limit on cost of its own, and tells what it cost. Work and memory stay shared.
    pub fn apart<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (T, u64) {
        let outer = mem::replace(&mut self.cost, MAX_RULE_COST);
        let outcome = run(self);
        (outcome, MAX_RULE_COST - mem::replace(&mut self.cost, outer))
    }

    /// Whether it has reached one of the bounds that the server lacks.
    pub fn is_worn_out(&self) -> bool {
        self.work == 0 || self.bytes == 0
    }

    pub(super) fn left(&self) -> Charge {
        Charge { cost: self.cost, work: self.work, bytes: self.bytes }
    }

    /// By this run.
    pub(super) fn allocated(&self) -> u64 {
        MAX_RULE_BYTES - self.bytes
    }

    pub(super) fn repeat(&mut self, Charge { cost, work, bytes }: Charge) -> Outcome<()> {
        self.charge(cost)?;
        self.work(work as usize)?;
        take(&mut self.bytes, bytes)
    }

    #[inline]
    pub fn charge(&mut self, cost: u64) -> Outcome<()> {
        take(&mut self.cost, cost)
    }

    #[inline]
    pub fn work(&mut self, steps: usize) -> Outcome<()> {
        if self.work % STEPS_PER_LOOK < steps as u64 {
            self.heed_interrupt();
        }
        take(&mut self.work, steps as u64)
    }

    #[cold]
    fn heed_interrupt(&mut self) {
        if interrupt::is_due_now() {
            self.work = 0;
        }
    }

    /// One step that goes through some bytes.
    #[inline]
    pub fn scan(&mut self, bytes: usize) -> Outcome<()> {
        self.work(1 + bytes / BYTES_PER_STEP)
    }

    pub fn allocate(&mut self, bytes: usize) -> Outcome<()> {
        self.scan(bytes)?;
        take(&mut self.bytes, bytes as u64)
    }

    pub fn allocate_values(&mut self, count: usize) -> Outcome<()> {
        self.allocate(count.saturating_mul(size_of::<Value>()))
    }

    /// A new string. One that can be far longer than its inputs must be allocated for before it is built.
    pub fn text<'a>(&mut self, text: impl Into<String>) -> Outcome<Value<'a>> {
        let text = text.into();
        self.allocate(text.len()).map(|()| text.into())
    }

    pub fn texts<'a, 't>(&mut self, texts: impl IntoIterator<Item = &'t str>) -> Outcome<Value<'a>> {
        let items = texts.into_iter().map(|text| {
            self.allocate_values(1)?;
            self.allocate(text.len()).map(|()| Value::String(Text::Shared(text.into())))
        });
        items.collect::<Outcome<Vec<_>>>().map(Value::from)
    }

    pub fn bytes<'a>(&mut self, bytes: Vec<u8>) -> Outcome<Value<'a>> {
        self.allocate(bytes.len()).map(|()| Value::Bytes(bytes.into()))
    }
}

#[inline]
fn take(left: &mut u64, amount: u64) -> Outcome<()> {
    let is_enough = amount <= *left;
    *left = left.saturating_sub(amount);
    if is_enough { Ok(()) } else { Err(Failure::TooCostly) }
}

#[cfg(test)]
mod tests {
    use crate::{
        Interrupt,
        cel::{Budget, Environment, Failure, Meter, Returns, Value},
        release::Target,
    };

    #[test]
    fn an_interrupt_stops_a_compile_and_a_run() {
        let source = format!("[{0}].all(a, [{0}].all(b, a == b))", "1,".repeat(100));
        let compile = || Environment::default().compile(&source, Returns::Bool, Target::default()).ok();
        let (program, interrupt) = (compile().unwrap(), Interrupt::default());
        let run = || program.run(&|_: &str, _: &mut Meter| Err(Failure::MISMATCH), &mut Budget::new(Target::default()));
        assert!(matches!(interrupt.scope(run), Ok(Value::Bool(true))));
        interrupt.cancel();
        assert!(matches!(interrupt.scope(run), Err(Failure::TooCostly)));
        assert!(interrupt.scope(compile).is_none());
    }
}
