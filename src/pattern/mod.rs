//! Regular expressions in Go's syntax, which both a schema's `pattern` and CEL use.
//!
//! A [`Pattern`] is only its text. What it compiles to lives in a cache of bounded size on the thread that matches, so
//! no number of patterns can take more memory than that.

mod automaton;
mod cache;
mod translate;

use std::{
    ops::{ControlFlow, Range},
    sync::atomic::{AtomicU64, Ordering},
};

use automaton::{Alphabet, CompiledPattern, Purpose};
use foldhash::HashSet;

use crate::release::{Feature, Target};

/// What one object may have compiled in all, in bytes. It bounds the time as well.
const MAX_COMPILED_BYTES: usize = 128 << 20;

/// A well-formed expression.
pub struct Pattern {
    source: Box<str>,
    extent: translate::PatternExtent,
    id: u64,
}

impl Pattern {
    /// The error is a clause that says what Go finds wrong.
    pub fn parse(source: &str, target: Target) -> Result<Self, &'static str> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let translate::Translation { extent, has_alias, .. } = translate::from_go(source)?;
        if has_alias && !target.has(Feature::UnicodeClassAliases) {
            return Err("this release knows a class only by its short name in its own letter case, as in \\p{Lu}");
        }
        Ok(Self { source: source.into(), extent, id: NEXT_ID.fetch_add(1, Ordering::Relaxed) })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The most steps that matching takes for each byte of text.
    pub fn steps(&self) -> usize {
        self.extent.steps
    }
}

/// Matches for one object. It pays for compiling as if it began with an empty cache, so that no answer depends on
/// earlier requests. Its methods give `None` for a pattern that is too large, alone or after the others.
#[derive(Default)]
pub struct Matcher {
    spent_bytes: usize,
    /// What the cache can be expected to hold still, and its size.
    recent: HashSet<(u64, Purpose)>,
    recent_bytes: usize,
}

impl Matcher {
    pub fn is_match(&mut self, pattern: &Pattern, text: &str) -> Option<bool> {
        self.with(pattern, Purpose::Test, text, |compiled| compiled.is_match(text))
    }

    /// Visits the matches from the left, as Go finds them: none is empty and right behind another.
    pub fn each_match(
        &mut self,
        pattern: &Pattern,
        text: &str,
        mut visit: impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> Option<()> {
        self.with(pattern, Purpose::Find, text, |compiled| {
            let (mut from, mut last_end) = (0, None);
            while let Some(found) = (from <= text.len()).then(|| compiled.find(text, from)).flatten() {
                let is_new = last_end.replace(found.end) != Some(found.end);
                from = found.end;
                if found.is_empty() {
                    from += text.get(from..).and_then(|rest| rest.chars().next()).map_or(1, char::len_utf8);
                }
                if is_new && visit(found).is_break() {
                    break;
                }
            }
        })
    }

    fn with<T>(
        &mut self,
        pattern: &Pattern,
        purpose: Purpose,
        text: &str,
        search: impl FnOnce(&mut CompiledPattern) -> T,
    ) -> Option<T> {
        let is_paid = text.is_ascii() && self.recent.contains(&(pattern.id, purpose));
        if !is_paid && self.spent_bytes > MAX_COMPILED_BYTES {
            return None;
        }
        if !text.is_ascii() {
            let mut built = automaton::build(pattern, purpose, &Alphabet::of(text));
            self.spent_bytes += built.bytes + text.len();
            return built.compiled.as_mut().map(search);
        }
        cache::with(pattern, purpose, |built| {
            if !is_paid {
                self.pay((pattern.id, purpose), built.bytes);
            }
            built.compiled.as_mut().map(search)
        })
    }

    fn pay(&mut self, key: (u64, Purpose), bytes: usize) {
        if self.recent_bytes + bytes > cache::MAX_BYTES / 2 {
            self.recent.clear();
            self.recent_bytes = 0;
        }
        self.recent.insert(key);
        self.recent_bytes += bytes;
        self.spent_bytes += bytes;
    }
}

#[cfg(test)]
mod tests;
