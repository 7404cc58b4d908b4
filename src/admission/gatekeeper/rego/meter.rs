//! What bounds a run of Rego: its steps, its memory, its stack, and the interrupt.
//!
//! The interpreter reads a clock every few steps, and [`Clock`] is that clock. The rewritten program passes all that it
//! builds through [`hold`]. Both end a run by unwinding, as the interpreter goes on after an error in a function.

use std::{
    cell::RefCell,
    mem,
    num::NonZeroU32,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::Once,
    time::{Duration, Instant},
};

use regorus::{
    Engine, Value,
    utils::limits::{ExecutionTimerConfig, TimeSource, set_time_source},
};

use crate::{
    interrupt,
    pattern::{Matcher, Pattern},
};

/// For one object. A step is about one expression.
const MAX_STEPS: usize = 10_000_000;
/// One step can compare two large values, so the steps alone do not bound the time.
const MAX_TIME: Duration = Duration::from_secs(10);
/// All that one run builds, freed or not. A value that is there twice counts twice.
const MAX_BYTES: usize = 32 << 20;
const MAX_STACK_BYTES: usize = 1 << 20;
const MAX_VALUE_DEPTH: usize = 200;
pub const BYTES_PER_VALUE: usize = 48;
const BYTES_PER_STEP: usize = 256;
const STEPS_PER_READING: NonZeroU32 = NonZeroU32::new(32).unwrap();

const WORN_OUT: RegoStop = RegoStop::Unknown("its Rego takes more work or memory than one object is given");

thread_local! {
    static CURRENT: RefCell<Option<RegoRun>> = const { RefCell::new(None) };
}

/// Why a run has ended early.
#[derive(Clone, Copy)]
pub enum RegoStop {
    /// It reads `data.inventory`, and was given none.
    NeedsInventory,
    Unknown(&'static str),
}

/// What the Rego of all constraints has used for one object.
#[derive(Default)]
pub struct RegoUsage {
    steps: usize,
    first_run: Option<Instant>,
    matcher: Matcher,
}

struct RegoRun {
    usage: RegoUsage,
    bytes: usize,
    stack_start: usize,
    inventory: Option<Value>,
}

struct Clock;

impl TimeSource for Clock {
    fn now(&self) -> Option<Duration> {
        with(|run| {
            run.work(STEPS_PER_READING.get() as usize);
            let is_late = run.usage.first_run.is_some_and(|start| start.elapsed() > MAX_TIME);
            if is_late || interrupt::is_due() || run.stack_start.abs_diff(stack_position()) > MAX_STACK_BYTES {
                stop(WORN_OUT);
            }
        });
        Some(Duration::ZERO)
    }
}

/// An interpreter that is bounded within [`run`].
pub fn engine() -> Engine {
    static CLOCK: Once = Once::new();
    CLOCK.call_once(|| _ = set_time_source(&Clock));
    let mut engine = Engine::new();
    engine.set_execution_timer_config(ExecutionTimerConfig { limit: Duration::MAX, check_interval: STEPS_PER_READING });
    engine
}

pub fn run<T>(usage: &mut RegoUsage, inventory: Option<Value>, work: impl FnOnce() -> T) -> Result<T, RegoStop> {
    usage.first_run.get_or_insert_with(Instant::now);
    CURRENT.set(Some(RegoRun { usage: mem::take(usage), bytes: 0, stack_start: stack_position(), inventory }));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    *usage = CURRENT.take().map(|run| run.usage).unwrap_or_default();
    outcome.map_err(|cause| cause.downcast_ref().copied().unwrap_or(RegoStop::Unknown("the Rego interpreter failed")))
}

pub fn stop(why: RegoStop) -> ! {
    resume_unwind(Box::new(why))
}

pub fn inventory() -> Value {
    with(|run| run.inventory.clone()).flatten().unwrap_or_else(|| stop(RegoStop::NeedsInventory))
}

/// Pays for going through a value, and gives its size.
pub fn scan(value: &Value) -> usize {
    let mut bytes = 0;
    add_size(value, 0, &mut bytes);
    with(|run| run.work(bytes / BYTES_PER_STEP));
    bytes
}

/// Pays for a value that was built.
pub fn hold(value: Value) -> Value {
    allocate(scan(&value));
    value
}

/// Pays for what is about to be built.
pub fn allocate(bytes: usize) {
    with(|run| {
        run.bytes = run.bytes.saturating_add(bytes);
        if run.bytes > MAX_BYTES {
            stop(WORN_OUT);
        }
    });
}

pub fn is_match(pattern: &Pattern, text: &str) -> bool {
    let found = with(|run| {
        run.work(pattern.source().len() + pattern.steps().saturating_mul(text.len()) / BYTES_PER_VALUE);
        run.usage.matcher.is_match(pattern, text)
    });
    found.flatten().unwrap_or_else(|| stop(WORN_OUT))
}

impl RegoRun {
    fn work(&mut self, steps: usize) {
        self.usage.steps = self.usage.steps.saturating_add(steps);
        if self.usage.steps > MAX_STEPS {
            stop(WORN_OUT);
        }
    }
}

fn with<T>(change: impl FnOnce(&mut RegoRun) -> T) -> Option<T> {
    CURRENT.with_borrow_mut(|run| run.as_mut().map(change))
}

fn add_size(value: &Value, depth: usize, bytes: &mut usize) {
    *bytes += BYTES_PER_VALUE;
    if *bytes > MAX_BYTES || depth > MAX_VALUE_DEPTH {
        stop(WORN_OUT);
    }
    match value {
        Value::String(text) => *bytes += text.len(),
        Value::Array(items) => items.iter().for_each(|item| add_size(item, depth + 1, bytes)),
        Value::Set(items) => items.iter().for_each(|item| add_size(item, depth + 1, bytes)),
        Value::Object(members) => {
            members.iter().flat_map(|(key, value)| [key, value]).for_each(|part| add_size(part, depth + 1, bytes));
        }
        _ => {}
    }
}

#[inline(never)]
fn stack_position() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}
