//! Runs the expressions of one policy with one set of parameters, within the server's budget.

use std::{
    cell::{Cell, OnceCell},
    ptr,
};

use super::{
    input::{PolicyInput, SET_BY_THE_SERVER, STORED_METADATA, is_member},
    programs::{Compiled, Variables},
};
use crate::{
    cel::{self, Budget, Failure, Globals, LookupCall, Memo, Meter, Outcome, Shape, Spot, Trail, Value},
    field::FieldPath,
    manifest::Node,
    model::admissionregistration_v1::MatchCondition,
};

/// In the server's units, for all the conditions of a policy, and for all its validations or one mutation.
const CONDITIONS_BUDGET: u64 = 2_500_000;
const BUDGET: u64 = 10_000_000;
/// Of an expression and the variables that it is waiting for.
const MAX_DEPTH: usize = 200;
/// A variable takes about as much stack as so many levels of an expression.
const DEPTH_OF_A_VARIABLE: usize = 2;

pub const OVER_BUDGET: Failure = Failure::error("its expressions together cost more than the API server allows");
pub const WORN_OUT: Failure = Failure::Unsupported("the policies take more work or memory than one object is given");

pub static NO_VARIABLES: Variables = Variables::new();

/// A variable's value, and where its expression last looked.
type Evaluated<'a> = (Outcome<Value<'a>>, Option<Spot>);

/// What a policy engine's expressions have beyond those of the API server.
pub trait EngineGlobals {
    /// A variable that it adds or replaces.
    fn get<'a>(&'a self, name: &str) -> Option<&'a Node<'a>>;

    fn look_up<'a>(&'a self, call: LookupCall<'_, 'a>, meter: &mut Meter) -> Outcome<Value<'a>>;

    /// Fails for a member that an object which was looked up lacks here, but may have in the cluster.
    fn check_absence(&self, holder: &Node, name: &str) -> Outcome<()>;
}

pub struct Activation<'a, 's> {
    input: &'a PolicyInput<'s>,
    params: Option<&'a Node<'a>>,
    variables: &'a Variables,
    /// Of the variables that have been read, by number.
    values: OnceCell<Box<[OnceCell<Evaluated<'a>>]>>,
    /// The server gives match conditions a `namespaceObject` of null.
    is_for_conditions: bool,
    engine: Option<&'a dyn EngineGlobals>,
    trail: Option<&'a Trail>,
    memo: Option<&'a Memo<'a>>,
    cost: Cell<u64>,
    depth: Cell<usize>,
    has_guessed: Cell<bool>,
}

/// Whether all of a policy's or a webhook's `matchConditions` hold.
pub fn conditions_hold(
    input: &PolicyInput,
    params: Option<&Node>,
    (written, conditions): (&[MatchCondition], &[Compiled]),
    meter: &mut Meter,
) -> Outcome<bool> {
    if conditions.is_empty() {
        return Ok(true);
    }
    let activation = Activation { is_for_conditions: true, ..Activation::new(input, params, &NO_VARIABLES) };
    activation.all_hold(written.iter().zip(conditions), meter)
}

/// Names the expression in its error.
pub fn failure_of(source: &str, failure: Failure) -> Failure {
    match failure {
        Failure::Error(why) => Failure::Error(format!("{} gives no answer: {why}", cel::excerpt(source)).into()),
        unknown => unknown,
    }
}

impl<'a, 's> Activation<'a, 's> {
    pub fn new(input: &'a PolicyInput<'s>, params: Option<&'a Node<'a>>, variables: &'a Variables) -> Self {
        let (values, is_for_conditions, engine, trail, memo, cost, depth, has_guessed) = Default::default();
        Self { input, params, variables, values, is_for_conditions, engine, trail, memo, cost, depth, has_guessed }
    }

    pub fn of_engine(input: &'a PolicyInput<'s>, engine: &'a dyn EngineGlobals, variables: &'a Variables) -> Self {
        Self { engine: Some(engine), ..Self::new(input, None, variables) }
    }

    /// `memo` must be that of this input.
    pub fn with_memo(self, memo: Option<&'a Memo<'a>>) -> Self {
        Self { memo, ..self }
    }

    /// A false condition wins over one that gives no answer.
    pub fn all_hold(
        &self,
        conditions: impl Iterator<Item = (&'a MatchCondition, &'a Compiled)>,
        meter: &mut Meter,
    ) -> Outcome<bool> {
        let mut outcome = Ok(true);
        for (MatchCondition { expression, .. }, condition) in conditions {
            match self.test(condition, meter) {
                _ if self.is_over_budget() => return Err(OVER_BUDGET),
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(Failure::Error(_)) if outcome.is_err() => {}
                // What is unknown here may be false on the server, so it outranks an error.
                Err(failure) => outcome = Err(failure_of(expression, failure)),
            }
        }
        outcome
    }

    /// The same from the start, leaving a trail.
    pub fn traced(&self) -> Self {
        Self { trail: self.input.trail(), engine: self.engine, ..Self::new(self.input, self.params, self.variables) }
    }

    pub fn is_over_budget(&self) -> bool {
        self.cost.get() > if self.is_for_conditions { CONDITIONS_BUDGET } else { BUDGET }
    }

    /// A condition that a stand-in has made false is not known to be.
    pub fn test(&self, program: &'a Compiled, meter: &mut Meter) -> Outcome<bool> {
        match self.run(program, meter) {
            Ok(Value::Bool(true)) => Ok(true),
            _ if self.has_guessed.get() => Err(SET_BY_THE_SERVER),
            Ok(Value::Bool(false)) => Ok(false),
            outcome => outcome.and(Err(Failure::MISMATCH)),
        }
    }

    /// An expression that is over its own limit on cost fails like any other.
    pub fn run(&self, program: &'a Compiled, meter: &mut Meter) -> Outcome<Value<'a>> {
        let program = program.as_ref().map_err(Failure::clone)?;
        let outer = self.depth.get();
        if outer > 0 && outer + program.depth() > MAX_DEPTH {
            return Err(Failure::Unsupported("its variables are nested too deeply"));
        }
        if self.is_over_budget() {
            return Err(OVER_BUDGET);
        }
        self.depth.set(outer + program.depth() + DEPTH_OF_A_VARIABLE);
        let (outcome, cost) = meter.apart(|meter| program.run_within(self, meter));
        self.depth.set(outer);
        self.cost.set(self.cost.get() + cost);
        outcome.map_err(|failure| match failure {
            Failure::TooCostly if meter.is_worn_out() => WORN_OUT,
            Failure::TooCostly => Failure::error("it costs more than the API server allows"),
            other => other,
        })
    }

    /// The path in the object at which a run last looked.
    pub fn locate(&self, program: &'a Compiled, meter: &mut Meter) -> FieldPath {
        let Some((trail, object)) = self.trail.zip(self.input.object().ok()) else { return FieldPath::default() };
        if meter.work(trail.size()).is_err() {
            return FieldPath::default();
        }
        self.run(program, meter).ok();
        trail.take_path(object)
    }
}

impl<'a> Globals<'a> for Activation<'a, '_> {
    fn get(&self, name: &str, meter: &mut Meter) -> Outcome<Value<'a>> {
        let tree: Option<&'a Node<'a>> = match name {
            _ if let Some(own) = self.engine.and_then(|engine| engine.get(name)) => Some(own),
            "object" if self.input.request.is_delete => None,
            "object" => Some(self.input.object()?),
            "oldObject" => self.input.old()?,
            "params" => self.params,
            "request" => Some(self.input.attributes()),
            "namespaceObject" if self.is_for_conditions => None,
            "namespaceObject" => self.input.namespace(),
            "variables" => return Err(Failure::Unsupported("it uses `variables` as a whole")),
            _ => return Err(Failure::Unsupported("it asks the authorizer, whose answer cannot be known")),
        };
        tree.map_or(Ok(Value::Null), |tree| Value::read(tree, Shape::UNTYPED, meter))
    }

    fn variable(&self, name: &str, meter: &mut Meter) -> Outcome<Value<'a>> {
        let (number, program) = self.variables.get(name).ok_or(Failure::MISMATCH)?;
        if self.values.get().is_none() {
            meter.scan(self.variables.len())?;
        }
        let cell = &self.values.get_or_init(|| (0..self.variables.len()).map(|_| OnceCell::new()).collect())[*number];
        if let Some((value, spot)) = cell.get() {
            if let Some((trail, spot)) = self.trail.zip(spot.clone()) {
                trail.return_to(spot);
            }
            return value.clone();
        }
        let evaluated = Trail::follow(self.trail, || self.run(program, meter));
        cell.get_or_init(|| evaluated).0.clone()
    }

    fn stand_in(&self, holder: &Node, name: &str) -> Outcome<Option<Value<'a>>> {
        if let Some(value) = self.input.stand_in(name) {
            self.has_guessed.set(true);
            return Ok(Some(value));
        }
        if STORED_METADATA.contains(&name) && is_member(self.params, "metadata", holder) {
            return Err(SET_BY_THE_SERVER);
        }
        if let Some(engine) = self.engine {
            if matches!(name, "object" | "oldObject") && ptr::addr_eq(holder, self.input.attributes()) {
                let request = &self.input.request;
                let is_absent = if name == "object" { request.is_delete } else { request.is_create() };
                if is_absent {
                    return Ok(Some(Value::Null));
                }
                return Budget::new(request.target()).spend(|meter| self.get(name, meter)).map(Some);
            }
            engine.check_absence(holder, name)?;
        }
        self.input.check_absence(holder, name).map(|()| None)
    }

    fn look_up(&self, call: LookupCall<'_, 'a>, meter: &mut Meter) -> Outcome<Value<'a>> {
        self.engine.ok_or(Failure::MISMATCH)?.look_up(call, meter)
    }

    /// A value that rests on a stand-in is not shared, as the next run would not know of the guess.
    fn memo(&self) -> Option<(&'a Memo<'a>, usize)> {
        let params = self.params.map_or(0, |tree| ptr::from_ref(tree).addr());
        self.memo.filter(|_| !self.has_guessed.get()).map(|memo| (memo, params))
    }

    fn trail(&self) -> Option<&Trail> {
        self.trail
    }
}
