//! What a run asks of the code that started it.

use super::{Failure, Memo, Meter, Outcome, Trail, Value};
use crate::{cel::library::Lookup, manifest::Node};

/// One call of a function that reads other objects.
#[derive(Clone, Copy)]
pub struct LookupCall<'c, 'a> {
    pub lookup: Lookup,
    pub arguments: &'c [Value<'a>],
    /// The apiVersion and the resource are written out, so the expression's text shows which kind it reads.
    pub is_of_literal_kind: bool,
}

pub trait Globals<'a> {
    /// The value of a declared variable, each time that it is read.
    fn get(&self, name: &str, meter: &mut Meter) -> Outcome<Value<'a>>;

    /// A field of `variables`, which is worked out only if it is read.
    fn variable(&self, _name: &str, _meter: &mut Meter) -> Outcome<Value<'a>> {
        Err(Failure::MISMATCH)
    }

    /// Stands in for a member that a map of the data lacks or has as null, or fails if its value cannot be known.
    fn stand_in(&self, _holder: &Node, _name: &str) -> Outcome<Option<Value<'a>>> {
        Ok(None)
    }

    fn look_up(&self, _call: LookupCall<'_, 'a>, _meter: &mut Meter) -> Outcome<Value<'a>> {
        Err(Failure::MISMATCH)
    }

    /// Where the values of shared parts are kept, and what tells this run's `params` from those of the others.
    fn memo(&self) -> Option<(&'a Memo<'a>, usize)> {
        None
    }

    fn trail(&self) -> Option<&Trail> {
        None
    }
}

impl<'a, F: Fn(&str, &mut Meter) -> Outcome<Value<'a>>> Globals<'a> for F {
    fn get(&self, name: &str, meter: &mut Meter) -> Outcome<Value<'a>> {
        self(name, meter)
    }
}
