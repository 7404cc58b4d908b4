//! `matches`, `find` and `findAll`.

use std::ops::ControlFlow;

use super::prelude::*;
use crate::pattern::Pattern;

/// Matching is mostly far quicker than its bound, so this many of its steps count as one.
const STEPS_AT_ONCE: usize = 32;
const STEPS_PER_SOURCE_BYTE: usize = 4;
const TOO_LARGE: Failure = Failure::Unsupported("its regular expressions are too large");

pub fn overloads() -> Vec<Overload> {
    let overloads = [
        function("matches", [Str, Str], Bool).costs(Cost::GlobalMatch).runs(|call| search(call, matches)),
        method("matches", [Str, Str], Bool).costs(Cost::Match).runs(|call| search(call, matches)),
        method("find", [Str, Str], Str).costs(Cost::Find).runs(|call| search(call, find)),
        method("findAll", [Str, Str], list(Str)).costs(Cost::Find).runs(|call| search(call, find_all)),
        method("findAll", [Str, Str, Int], list(Str)).costs(Cost::Find).runs(|call| search(call, find_all)),
    ];
    overloads.map(|overload| overload.prepared(Preparation::Pattern)).into()
}

/// Runs a search with the second argument, which is read now unless it is a constant.
fn search<'a>(
    call: Arguments<'_, 'a>,
    search: fn(Arguments<'_, 'a>, &Pattern) -> Outcome<Value<'a>>,
) -> Outcome<Value<'a>> {
    let computed;
    let pattern = match call.value(1)? {
        Value::Pattern(pattern, _) => *pattern,
        _ => {
            call.meter.work(call.text(1)?.len().saturating_mul(STEPS_PER_SOURCE_BYTE))?;
            computed = Pattern::parse(call.text(1)?, call.meter.target)
                .or(Err(Failure::error("a regular expression is malformed")))?;
            &computed
        }
    };
    call.meter.work(call.text(0)?.len().saturating_mul(pattern.steps()) / STEPS_AT_ONCE)?;
    search(call, pattern)
}

fn matches<'a>(call: Arguments<'_, 'a>, pattern: &Pattern) -> Outcome<Value<'a>> {
    let text = call.text(0)?;
    call.meter.matcher.is_match(pattern, text).map(Value::from).ok_or(TOO_LARGE)
}

fn find<'a>(call: Arguments<'_, 'a>, pattern: &Pattern) -> Outcome<Value<'a>> {
    let (text, mut first) = (call.text(0)?, "");
    let keep = |found| {
        first = text.get(found).unwrap_or("");
        ControlFlow::Break(())
    };
    call.meter.matcher.each_match(pattern, text, keep).ok_or(TOO_LARGE)?;
    call.meter.text(first)
}

fn find_all<'a>(call: Arguments<'_, 'a>, pattern: &Pattern) -> Outcome<Value<'a>> {
    let (text, limit, mut all) = (call.text(0)?, call.limit(2)?, Vec::new());
    let mut matcher = std::mem::take(&mut call.meter.matcher);
    let searched = matcher.each_match(pattern, text, |found| {
        // To settle each match, the search may have read to the end.
        let is_paid = call.meter.scan(text.len() - found.end).is_ok();
        all.extend(text.get(found));
        if is_paid && all.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    call.meter.matcher = matcher;
    searched.ok_or(TOO_LARGE)?;
    call.meter.texts(all.into_iter().take(limit))
}
