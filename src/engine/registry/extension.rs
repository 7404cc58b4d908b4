//! The kinds that extend the API server itself.

use super::Entry;

pub fn kinds() -> Vec<Entry> {
    vec![]
}
