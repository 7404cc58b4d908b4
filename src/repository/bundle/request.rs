//! What a caller hands over as a bundle.

use std::time::Instant;

use crate::engine::Source;

/// Texts to judge together. Start from [`Bundle::new`].
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Bundle<'a> {
    /// The texts to judge.
    pub sources: &'a [Source<'a>],
    /// The texts before the change. An object with a counterpart here is judged as an update.
    pub old_sources: &'a [Source<'a>],
    /// What the cluster holds. It is not judged. With any, the bundle is judged with admission.
    pub state_sources: &'a [Source<'a>],
    /// All sources go to one cluster. Otherwise each goes to its own.
    pub one_cluster: bool,
    /// When to give up. It is checked between objects.
    pub deadline: Option<Instant>,
    /// How many objects there may be, old ones and the state included.
    pub max_documents: usize,
    /// About how many bytes the verdicts, and the objects kept for later, may take.
    pub max_memory: usize,
    /// Use all cores.
    pub parallel: bool,
    /// An old object without a new one is deleted. Each deletion gets a verdict, after those of the sources.
    pub prune: bool,
}

impl<'a> Bundle<'a> {
    /// Creates, each source in its own cluster, on the calling thread and without limits on the total.
    pub fn new(sources: &'a [Source<'a>]) -> Self {
        Self {
            sources,
            old_sources: &[],
            state_sources: &[],
            one_cluster: false,
            deadline: None,
            max_documents: usize::MAX,
            max_memory: usize::MAX,
            parallel: false,
            prune: false,
        }
    }
}
