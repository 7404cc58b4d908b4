//! CEL's regex extension. It needs the groups of a match, which the matcher of [`Pattern`] does not keep.

use regex::bytes::{Captures, Regex, RegexBuilder};

use super::prelude::*;
use crate::pattern::Pattern;

const MAX_COMPILED_BYTES: usize = 256 << 10;
/// Of compiling an expression of that size, which each call does anew.
const STEPS_TO_COMPILE: usize = 20_000;
const BAD_GROUP: Failure = Failure::error("a replacement has a backslash that names no group of its pattern");

pub fn overloads() -> Vec<Overload> {
    vec![
        function("regex.extract", [Str, Str], optional(Str))
            .runs(|call| extract(call, 1).map(|mut found| Value::optional(found.pop()))),
        function("regex.extractAll", [Str, Str], list(Str)).runs(|call| extract(call, usize::MAX).map(Value::from)),
        function("regex.replace", [Str, Str, Str], Str).runs(replace),
        function("regex.replace", [Str, Str, Str, Int], Str).runs(replace),
    ]
}

/// The text, and its pattern with the steps that one search may take. On ASCII, Go and the `regex` crate agree.
fn prepare<'c>(call: &mut Arguments<'c, '_>) -> Outcome<(&'c str, Regex, usize)> {
    let (text, source) = (call.text(0)?, call.text(1)?);
    call.meter.work(STEPS_TO_COMPILE + source.len())?;
    let pattern =
        Pattern::parse(source, call.meter.target).or(Err(Failure::error("a regular expression is malformed")))?;
    let steps = 1 + text.len().saturating_mul(pattern.steps()) / 8;
    call.meter.work(steps)?;
    let compiled = RegexBuilder::new(source).unicode(false).size_limit(MAX_COMPILED_BYTES).build().ok();
    let why = Failure::Unsupported("it takes groups from a regular expression that is too large or goes beyond ASCII");
    Ok((text, compiled.filter(|_| text.is_ascii() && source.is_ascii()).ok_or(why)?, steps))
}

fn group<'t>(text: &'t str, found: &Captures, number: usize) -> &'t str {
    found.get(number).and_then(|group| text.get(group.range())).unwrap_or("")
}

/// Of each match, its one group, or all of it if it has none.
fn extract<'a>(mut call: Arguments<'_, 'a>, limit: usize) -> Outcome<Vec<Value<'a>>> {
    let (text, regex, steps) = prepare(&mut call)?;
    let number = regex.captures_len() - 1;
    if number > 1 {
        return Err(Failure::error("a pattern to extract by has more than one group"));
    }
    let mut parts = Vec::new();
    for found in regex.captures_iter(text.as_bytes()).take(limit) {
        call.meter.work(steps)?;
        let part = group(text, &found, number);
        if number == 0 || !part.is_empty() {
            parts.push(call.meter.text(part)?);
        }
    }
    Ok(parts)
}

fn replace<'a>(mut call: Arguments<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, regex, steps) = prepare(&mut call)?;
    let (template, mut replaced, mut end) = (call.text(2)?, String::new(), 0);
    for found in regex.captures_iter(text.as_bytes()).take(call.limit(3)?) {
        call.meter.work(steps + template.len())?;
        let whole = found.get_match().range();
        replaced.push_str(text.get(end..whole.start).unwrap_or(""));
        end = whole.end;
        let mut rest = template;
        while let Some((plain, escaped)) = rest.split_once('\\') {
            let part = match escaped.bytes().next() {
                Some(b'\\') => "\\",
                Some(digit @ b'0'..=b'9') if usize::from(digit - b'0') < found.len() => {
                    group(text, &found, (digit - b'0').into())
                }
                _ => return Err(BAD_GROUP),
            };
            call.meter.allocate(part.len())?;
            replaced.extend([plain, part]);
            rest = &escaped[1..];
        }
        call.meter.allocate(template.len())?;
        replaced.push_str(rest);
    }
    call.meter.text(replaced + text.get(end..).unwrap_or(""))
}
