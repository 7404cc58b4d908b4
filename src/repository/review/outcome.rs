//! What a review of a change has found.

use std::collections::{BTreeSet, HashMap};

use crate::{
    engine::{ObjectReference, Verdict},
    release::Release,
};

/// The texts of the files that findings point into, by name.
pub type Texts = HashMap<String, &'static str>;

#[derive(Default)]
pub struct Review {
    pub verdicts: Vec<Verdict>,
    pub texts: Texts,
    /// Those that some cluster was judged by.
    pub releases: BTreeSet<Release>,
    pub coverage: Vec<Coverage>,
    /// `None` without a base or old manifests.
    pub changes: Option<Vec<Change>>,
    /// One for each repository that has a base.
    pub bases: Vec<String>,
    /// The indexes of the verdicts whose object has changed, or deploys something unbuilt whose files have.
    pub(super) touched: HashMap<usize, Touch>,
    /// Nothing differs from the base, so every finding is the base's too.
    pub(super) is_like_base: bool,
    /// How many files the named paths have, and how many more are excluded.
    pub files: usize,
    pub excluded: usize,
    /// Whether any object got a verdict.
    pub has_judged: bool,
    /// How many findings were taken out by the settings, and for being the base's too.
    pub ignored: usize,
    pub left_to_base: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Touch {
    Object,
    Build,
}

/// How much of what goes to a cluster was built.
pub struct Coverage {
    /// Empty for what no cluster deploys.
    pub cluster: String,
    pub rendered: usize,
    pub releases: usize,
    /// There is a state, and it is not this cluster's.
    pub lacks_state: bool,
}

pub struct Change {
    pub effect: Effect,
    pub cluster: String,
    pub object: ObjectReference,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Created,
    Changed,
    MadeAnew,
    Deleted,
}
