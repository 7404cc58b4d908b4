//! Bounds what is derived from a request, such as the Pods of a workload or the defaults of its containers.
//!
//! Each input is limited, but two of them can multiply. Whoever derives something charges it here first, and returns
//! early with any result when that fails. The pipeline then answers with an error in place of a verdict.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// What any request may derive, and the most that one step may.
const FLOOR_BYTES: usize = 32 << 20;
const BYTES_PER_OBJECT: usize = 16 << 10;
/// For each byte that the request's objects take in memory.
const BYTES_PER_INPUT_BYTE: usize = 64;

/// In bytes that are made or read. All threads of a request share it.
pub struct WorkBudget {
    limit: usize,
    spent: AtomicUsize,
    is_exceeded: AtomicBool,
}

impl WorkBudget {
    /// For a request whose objects take so many bytes each.
    pub fn for_objects(weights: impl Iterator<Item = usize>) -> Self {
        let earned = weights.map(|weight| BYTES_PER_OBJECT + weight.saturating_mul(BYTES_PER_INPUT_BYTE));
        Self { limit: earned.fold(FLOOR_BYTES, usize::saturating_add), ..Self::default() }
    }

    /// Charges `count` things of a size, and tells whether they may be made.
    pub fn spend(&self, count: usize, bytes_each: usize) -> bool {
        let bytes = count.saturating_mul(bytes_each);
        if bytes > FLOOR_BYTES || (bytes > 0 && self.spent.fetch_add(bytes, Relaxed) + bytes > self.limit) {
            self.is_exceeded.store(true, Relaxed);
        }
        !self.is_exceeded()
    }

    pub fn is_exceeded(&self) -> bool {
        self.is_exceeded.load(Relaxed)
    }
}

/// For a request with one object.
impl Default for WorkBudget {
    fn default() -> Self {
        Self { limit: 2 * FLOOR_BYTES, spent: AtomicUsize::new(0), is_exceeded: AtomicBool::new(false) }
    }
}
