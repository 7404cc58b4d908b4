//! Volumes, storage and devices.

use super::Entry;

pub fn kinds() -> Vec<Entry> {
    vec![]
}
