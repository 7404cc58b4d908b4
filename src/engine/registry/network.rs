//! Services, and the rest of the network.

use super::Entry;

pub fn kinds() -> Vec<Entry> {
    vec![]
}
