//! The values of the parts that expressions share. Each use is charged as if the part had run again, so sharing
//! changes no answer.

use std::cell::{Cell, RefCell};

use foldhash::HashMap;

use super::{Machine, Outcome, Scope, Value, meter::Charge};
use crate::cel::tree::SharedPart;

/// Past this, no further value is kept.
const MAX_BYTES: u64 = 8 << 20;
const USUAL_PARTS: usize = 56;

/// For the runs on one request.
#[derive(Default)]
pub struct Memo<'a> {
    /// By fingerprint, and by the parameters if they are read.
    values: RefCell<HashMap<(u64, usize), Remembered<'a>>>,
    bytes: Cell<u64>,
}

struct Remembered<'a> {
    value: Value<'a>,
    /// Without that of its variable, which each policy pays for once.
    charge: Charge,
    has_read_variable: bool,
}

impl<'a> Machine<'_, 'a> {
    pub(super) fn shared(&mut self, part: &'a SharedPart, scope: Scope<'_, 'a>) -> Outcome<Value<'a>> {
        let Some((memo, params)) = self.globals.memo() else { return self.value(&part.expr, scope) };
        let key = (part.fingerprint.hash, if part.fingerprint.reads_params { params } else { 0 });
        let known = memo.values.borrow().get(&key).map(|it| (it.value.clone(), it.charge, it.has_read_variable));
        if let Some((value, charge, has_read_variable)) = known {
            let variable = part.variable.as_deref().filter(|_| has_read_variable);
            if variable.is_none_or(|name| self.variable(name).is_ok()) {
                return self.meter.repeat(charge).map(|()| value);
            }
        }

        let (before, of_variables, reads) = (self.meter.left(), self.of_variables, self.variable_reads);
        let value = self.value(&part.expr, scope)?;
        // A value may hold all that its run has built.
        let bytes = memo.bytes.get() + self.meter.allocated() + size_of::<Remembered>() as u64;
        if bytes <= MAX_BYTES && self.globals.memo().is_some() {
            let charge = before - self.meter.left() - (self.of_variables - of_variables);
            let has_read_variable = self.variable_reads != reads;
            let mut values = memo.values.borrow_mut();
            if values.is_empty() {
                values.reserve(USUAL_PARTS);
            }
            values.insert(key, Remembered { value: value.clone(), charge, has_read_variable });
            memo.bytes.set(bytes);
        }
        Ok(value)
    }

    /// A field of `variables`.
    pub(super) fn variable(&mut self, name: &str) -> Outcome<Value<'a>> {
        let before = self.meter.left();
        let value = self.globals.variable(name, self.meter);
        self.of_variables = self.of_variables + (before - self.meter.left());
        self.variable_reads += 1;
        value
    }
}
