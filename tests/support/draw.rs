//! Seeded choices that stay as they are when a case is added.
//!
//! An index into a list would shift with every new case. Here each candidate gets a rank from its own identity and the
//! draw's, so a newcomer changes only the draws that it wins (rendezvous hashing).

use std::hash::{DefaultHasher, Hash, Hasher};

pub fn seed_of(identity: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    identity.hash(&mut hasher);
    hasher.finish()
}

/// The lowest rank wins the draw.
pub fn rank(draw: u64, identity: impl Hash) -> u64 {
    seed_of((draw, identity))
}
