//! Pods, and the kinds that make them.

use super::Entry;

pub fn kinds() -> Vec<Entry> {
    vec![]
}
