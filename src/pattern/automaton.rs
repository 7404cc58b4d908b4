//! A pattern as a lazy DFA of `regex-automata`. The `regex` crate would add literal searchers that can take megabytes,
//! and a cache for each pattern on each thread, and its search cannot be interrupted.

use std::{collections::BTreeSet, ops::Range};

use regex_automata::{
    Anchored, Input, MatchKind,
    hybrid::{
        LazyStateID,
        dfa::{Cache, DFA},
    },
    nfa::thompson::{self, WhichCaptures},
};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Dot, Hir, HirKind, Look, Repetition};

use super::{Pattern, translate};
use crate::interrupt;

/// Neither step can be interrupted, so each is kept to some tens of milliseconds.
const MAX_READING_BYTES: usize = 16 << 20;
const MAX_NFA_BYTES: usize = 4 << 20;
/// For the states that a search meets. A large NFA gets more, since each of them can name all of its own.
const MIN_STATE_BYTES: usize = 256 << 10;
/// How many states of the NFA a search may visit between two looks at the interrupt.
const VISITS_PER_LOOK: usize = 16 << 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Test,
    Find,
}

/// The characters beyond ASCII that a text has. Without the others, `\pL{1000}` takes kilobytes instead of megabytes.
#[derive(Default)]
pub struct Alphabet(BTreeSet<char>);

pub struct Built {
    /// `None` when it is too large or too deep.
    pub compiled: Option<CompiledPattern>,
    /// What it took to build, or to try.
    pub bytes: usize,
}

pub struct CompiledPattern {
    forward: Automaton,
    /// Leads from the end of a match to its start.
    backward: Option<Automaton>,
}

struct Automaton {
    dfa: DFA,
    cache: Cache,
    /// The most that the cache has held. It keeps that room when it is cleared.
    cache_bytes: usize,
}

pub fn build(pattern: &Pattern, purpose: Purpose, alphabet: &Alphabet) -> Built {
    let reading = translate::from_go(pattern.source()).ok().filter(|it| it.reading_bytes <= MAX_READING_BYTES);
    let Some(translation) = reading else { return Built { compiled: None, bytes: pattern.source.len() } };
    let compiled = regex_syntax::parse(&translation.text).ok().and_then(|hir| {
        let hir = alphabet.narrow(hir);
        let backward = if purpose == Purpose::Find { Some(Automaton::new(&hir, true)?) } else { None };
        Some(CompiledPattern { forward: Automaton::new(&alphabet.anywhere(hir), false)?, backward })
    });
    let bytes = compiled.as_ref().map_or(MAX_NFA_BYTES, CompiledPattern::bytes);
    Built { compiled, bytes: translation.reading_bytes + bytes }
}

impl Built {
    pub fn held_bytes(&self) -> usize {
        size_of::<Self>() + self.compiled.as_ref().map_or(0, CompiledPattern::bytes)
    }
}

impl CompiledPattern {
    pub fn is_match(&mut self, text: &str) -> bool {
        self.forward.end_of_match(text, 0, Purpose::Test).is_some()
    }

    pub fn find(&mut self, text: &str, from: usize) -> Option<Range<usize>> {
        let end = self.forward.end_of_match(text, from, Purpose::Find)?;
        Some(self.backward.as_mut()?.start_of_match(text, from..end)?..end)
    }

    fn bytes(&self) -> usize {
        // The cache reports the lengths of its vectors, which may have twice the room.
        let bytes = |it: &Automaton| size_of::<Automaton>() + it.dfa.get_nfa().memory_usage() + 2 * it.cache_bytes;
        bytes(&self.forward) + self.backward.as_ref().map_or(0, bytes)
    }
}

impl Automaton {
    fn new(hir: &Hir, is_backward: bool) -> Option<Self> {
        let nfa = thompson::Config::new()
            .reverse(is_backward)
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(MAX_NFA_BYTES));
        let nfa = thompson::Compiler::new().configure(nfa).build_from_hir(hir).ok()?;
        let config = DFA::config()
            .match_kind(if is_backward { MatchKind::All } else { MatchKind::LeftmostFirst })
            .cache_capacity(MIN_STATE_BYTES + nfa.memory_usage())
            .skip_cache_capacity_check(true);
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        let cache = dfa.create_cache();
        Some(Self { cache_bytes: cache.memory_usage(), dfa, cache })
    }

    fn end_of_match(&mut self, text: &str, from: usize, purpose: Purpose) -> Option<usize> {
        let input = Input::new(text).range(from..).anchored(Anchored::Yes);
        let start = self.dfa.start_state_forward(&mut self.cache, &input).ok()?;
        let mut end = None;
        self.walk(start, text.as_bytes()[from..].iter().copied(), |length| {
            end = Some(from + length);
            purpose == Purpose::Find
        });
        end
    }

    fn start_of_match(&mut self, text: &str, within: Range<usize>) -> Option<usize> {
        let input = Input::new(text).range(within.clone()).anchored(Anchored::Yes);
        let start = self.dfa.start_state_reverse(&mut self.cache, &input).ok()?;
        // The byte before the range settles `^` and `\b` at its start.
        let bytes = text.as_bytes()[within.start.saturating_sub(1)..within.end].iter().rev().copied();
        let mut longest = None;
        self.walk(start, bytes, |length| {
            longest = Some(length).filter(|length| *length <= within.len()).or(longest);
            true
        });
        Some(within.end - longest?)
    }

    /// Gives the length of each match to `goes_on`. A state tells of a match that ended one byte before it.
    fn walk(&mut self, start: LazyStateID, bytes: impl Iterator<Item = u8>, mut goes_on: impl FnMut(usize) -> bool) {
        let (dfa, cache) = (&self.dfa, &mut self.cache);
        let (mut state, mut visits, visits_per_byte) = (start, 0, dfa.get_nfa().states().len());
        for (length, byte) in bytes.map(Some).chain([None]).enumerate() {
            let next = match byte {
                Some(byte) => dfa.next_state(cache, state, byte),
                None => dfa.next_eoi_state(cache, state),
            };
            let Some(next) = next.ok().filter(|next| !next.is_dead()) else { break };
            (state, visits) = (next, visits + visits_per_byte);
            if state.is_match() && !goes_on(length) {
                break;
            }
            if visits > VISITS_PER_LOOK {
                (visits, self.cache_bytes) = (0, self.cache_bytes.max(cache.memory_usage()));
                if interrupt::is_due() {
                    break;
                }
            }
        }
        self.cache_bytes = self.cache_bytes.max(cache.memory_usage());
    }
}

impl Alphabet {
    pub fn of(text: &str) -> Self {
        let mut letters = BTreeSet::new();
        letters.extend(text.chars().filter(|letter| !letter.is_ascii()));
        Self(letters)
    }

    /// The same expression, without the ranges of characters that the text has no use for.
    fn narrow(&self, hir: Hir) -> Hir {
        let narrow_all = |parts: Vec<Hir>| parts.into_iter().map(|part| self.narrow(part)).collect();
        match hir.into_kind() {
            HirKind::Empty => Hir::empty(),
            HirKind::Literal(literal) => Hir::literal(literal.0),
            HirKind::Look(look) => Hir::look(look),
            HirKind::Class(Class::Unicode(class)) => {
                Hir::class(Class::Unicode(ClassUnicode::new(class.iter().filter_map(|range| self.needed(*range)))))
            }
            HirKind::Class(bytes) => Hir::class(bytes),
            HirKind::Repetition(repeat) => {
                Hir::repetition(Repetition { sub: Box::new(self.narrow(*repeat.sub)), ..repeat })
            }
            HirKind::Capture(group) => self.narrow(*group.sub),
            HirKind::Concat(parts) => Hir::concat(narrow_all(parts)),
            HirKind::Alternation(parts) => Hir::alternation(narrow_all(parts)),
        }
    }

    fn needed(&self, range: ClassUnicodeRange) -> Option<ClassUnicodeRange> {
        if self.0.range(range.start()..=range.end()).next().is_some() {
            return Some(range);
        }
        range.start().is_ascii().then(|| ClassUnicodeRange::new(range.start(), range.end().min('\x7f')))
    }

    /// Lets a match start at any character. The library's own way would also start one inside a character.
    fn anywhere(&self, hir: Hir) -> Hir {
        if hir.properties().look_set_prefix().contains(Look::Start) {
            return hir;
        }
        let sub = Box::new(self.narrow(Hir::dot(Dot::AnyChar)));
        Hir::concat(vec![Hir::repetition(Repetition { min: 0, max: None, greedy: false, sub }), hir])
    }
}
