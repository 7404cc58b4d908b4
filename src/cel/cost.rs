//! What the server charges for each step of an expression. A run and an estimate use the same prices.

use super::{
    run::{List, Value},
    tree::Gives,
};

/// Of building a literal.
pub const LIST_COST: u64 = 10;
pub const MAP_COST: u64 = 30;

/// How a function's cost depends on its first two arguments. Several have one price, and differ only in the size
/// that an estimate gives to their result.
#[derive(Clone, Copy, PartialEq)]
pub enum Cost {
    Unit,
    /// `dyn()`
    Identity,
    Index,
    /// `+` of lists.
    Append,
    /// One pass over the first.
    Scan,
    /// The same, for a result that is no longer.
    Rewrite,
    /// The same, in the releases that give a URL a size.
    Url,
    /// One step, for a result that is at most so many times as large as the URL.
    UrlPart(u64),
    Encode,
    Quote,
    DoubleScan,
    Replace,
    Split,
    Join,
    Concat,
    /// `startsWith` and `endsWith`
    Affix,
    Contains,
    Compare,
    /// The same, but one step for the types of libraries.
    Equals,
    Match,
    Find,
    Validate,
    /// So much for comparing addresses, and a scan of the second if it is text.
    Range(u64),
    Membership,
    /// One pass over a list or a string.
    Traverse,
    /// Each item of one list with each of another, so many times.
    Pairs(u64),
    /// `matches` as a function, which some releases take for one step.
    GlobalMatch,
    /// The rest build a list. This one compares each item with each other.
    Sort {
        of_text: bool,
    },
    Reverse,
    Slice,
    Flatten,
    Count,
}

/// Ten characters cost one unit.
#[inline]
pub fn scan(size: u64) -> u64 {
    // The server works in doubles, whose rounding is part of the price of larger sizes.
    const EXACT: u64 = 1 << 40;
    if size < EXACT { size.div_ceil(10) } else { (size as f64 * 0.1).ceil() as u64 }
}

/// A call that gives a new list after so many steps.
pub fn built_list(steps: u64) -> u64 {
    steps.saturating_add(LIST_COST + 1)
}

impl Cost {
    /// The price for arguments of these sizes, where they alone decide it. Each is asked for only if needed.
    pub fn of_sizes(self, first: impl Fn() -> u64, second: impl Fn() -> u64) -> u64 {
        match self {
            Self::Unit | Self::Identity | Self::Index | Self::Append | Self::GlobalMatch | Self::UrlPart(_) => 1,
            Self::Scan | Self::Rewrite | Self::Url | Self::Encode | Self::Quote | Self::Affix | Self::Traverse => {
                scan(first())
            }
            Self::DoubleScan | Self::Replace | Self::Split => scan(first().saturating_mul(2)),
            Self::Concat => scan(first().saturating_add(second())),
            Self::Contains => scan(first()).saturating_mul(scan(second())),
            Self::Compare | Self::Equals => scan(first().min(second())),
            Self::Match | Self::Find => scan(first().saturating_add(1)).saturating_mul(second().div_ceil(4)),
            Self::Validate => scan(second()).saturating_mul(32),
            Self::Range(base) => base,
            Self::Membership => second(),
            Self::Pairs(times) => first().saturating_mul(second()).saturating_mul(times).saturating_add(1),
            Self::Join => 0,
            Self::Sort { of_text } => {
                let pairs = first().saturating_mul(first()) as f64;
                built_list((pairs * if of_text { 2.1 } else { 2.0 }).ceil() as u64)
            }
            Self::Reverse | Self::Flatten => built_list(first()),
            Self::Slice | Self::Count => built_list(0),
        }
    }

    /// What a call costs at the least.
    #[inline]
    pub fn of_call(self, arguments: &[Value]) -> u64 {
        let size = |index: usize| arguments.get(index).map_or(0, |value| value.size() as u64);
        match (self, arguments) {
            (Self::Unit, _) => 1,
            // Up to ten bytes are up to ten characters, which spares counting them.
            (Self::Compare | Self::Equals, [Value::String(one), Value::String(other)])
                if let shorter @ ..=10 = one.len().min(other.len()) =>
            {
                scan(shorter as u64)
            }
            // A constant list becomes a set, and a short string in a list counts for nothing.
            (Self::Membership, [_, Value::List(List::Built(..) | List::Constant(_))]) | (Self::Traverse, _) => 0,
            (Self::Validate, _) => scan(size(1)),
            (Self::Range(_), _) => 1,
            (Self::Count, [Value::Int(length)]) => built_list((*length).try_into().unwrap_or(0)),
            (Self::Flatten, [_, Value::Int(..=0)]) => built_list(0),
            _ => self.of_sizes(|| size(0), || size(1)),
        }
    }
}

impl Gives {
    /// What the fold that a macro stands for adds to each turn.
    pub fn cost_per_turn(self) -> u64 {
        match self {
            Self::ExistsOne | Self::Entries => 2,
            Self::All | Self::Map => 3,
            Self::Exists => 4,
            Self::List | Self::Sorted => LIST_COST + 2,
        }
    }
}
