//! Bounds on one document, charged while its tree is built.

use super::tree::{Node, Place, Unreadable, Value};
use crate::field::ErrorType;

const BYTES: &str = "bytes (--max-object-bytes)";
const VALUES: &str = "values (--max-values)";

/// How large one object may be. An object past a limit is invalid, with an error that names the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Its size as compact JSON, after YAML aliases are expanded.
    pub object_bytes: usize,
    /// How deep its lists and maps nest. Values above [`Limits::DEEPEST`] count as that.
    pub depth: usize,
    /// How many scalars, lists and maps it holds.
    pub values: usize,
}

impl Limits {
    /// The deepest nesting that is safe on a thread's default stack.
    pub const DEEPEST: usize = 120;

    /// Refuses a tree that was not read but put together.
    pub(crate) fn check(self, tree: &Node) -> Result<(), Unreadable> {
        TreeBudget::new(self).tree(tree, 0)
    }

    /// Words a refusal under wider limits in terms of these.
    pub(super) fn restate(self, wider: Unreadable) -> Unreadable {
        let own = [(self.object_bytes, BYTES), (self.values, VALUES)];
        match own.into_iter().find(|(_, what)| wider.detail.ends_with(what)) {
            Some((limit, what)) => Unreadable { place: wider.place, ..refusal(wider.error_type, limit, what) },
            None => wider,
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { object_bytes: 3 << 20, depth: 100, values: 250_000 }
    }
}

/// What a tree, or a part of one, has taken.
#[derive(Clone, Copy, Default)]
pub(super) struct TreeCost {
    pub bytes: usize,
    pub values: usize,
}

pub(super) struct TreeBudget {
    limits: Limits,
    pub spent: TreeCost,
}

impl TreeBudget {
    pub fn new(limits: Limits) -> Self {
        Self { limits: Limits { depth: limits.depth.min(Limits::DEEPEST), ..limits }, spent: TreeCost::default() }
    }

    /// Charges a string, with its quotes and the comma after it.
    pub fn string(&mut self, len: usize) -> Result<(), Unreadable> {
        self.charge(TreeCost { bytes: len + 3, values: 1 })
    }

    /// Charges a key, with its quotes and colon.
    pub fn key(&mut self, len: usize) -> Result<(), Unreadable> {
        self.charge(TreeCost { bytes: len + 3, values: 0 })
    }

    /// Charges any other value the least that it can take.
    pub fn value(&mut self) -> Result<(), Unreadable> {
        self.charge(TreeCost { bytes: 2, values: 1 })
    }

    /// Charges a list or map that has `depth` others around it.
    pub fn collection(&mut self, depth: usize) -> Result<(), Unreadable> {
        self.reach(depth + 1)?;
        self.value()
    }

    /// In a large document, gives back the spare room of a finished list or map, which may be three quarters of it.
    pub fn trim<T>(&self, items: &mut Vec<T>) {
        const MANY_VALUES: usize = 50_000;
        if self.spent.values > MANY_VALUES {
            items.shrink_to_fit();
        }
    }

    /// Charges a tree that is already built.
    pub fn tree(&mut self, node: &Node, depth: usize) -> Result<(), Unreadable> {
        match &node.value {
            Value::String(text) => self.string(text.len()),
            Value::List(items) => {
                self.collection(depth)?;
                items.iter().try_for_each(|item| self.tree(item, depth + 1))
            }
            Value::Map(entries) => {
                self.collection(depth)?;
                entries
                    .iter()
                    .try_for_each(|entry| self.key(entry.key.len()).and_then(|()| self.tree(&entry.node, depth + 1)))
            }
            _ => self.value(),
        }
    }

    pub fn reach(&self, depth: usize) -> Result<(), Unreadable> {
        if depth > self.limits.depth {
            return Err(refusal(ErrorType::TooMany, self.limits.depth, "levels of nesting (--max-depth)"));
        }
        Ok(())
    }

    #[inline]
    pub fn charge(&mut self, cost: TreeCost) -> Result<(), Unreadable> {
        self.spent.bytes += cost.bytes;
        self.spent.values += cost.values;
        if self.spent.bytes > self.limits.object_bytes {
            Err(refusal(ErrorType::TooLong, self.limits.object_bytes, BYTES))
        } else if self.spent.values > self.limits.values {
            Err(refusal(ErrorType::TooMany, self.limits.values, VALUES))
        } else {
            Ok(())
        }
    }
}

#[cold]
fn refusal(error_type: ErrorType, limit: usize, what: &str) -> Unreadable {
    Unreadable { error_type, detail: format!("the object is over the limit of {limit} {what}"), place: Place::Unknown }
}
