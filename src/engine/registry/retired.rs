//! The kinds of past releases, and OpenShift's.

use super::Entry;

pub fn kinds() -> Vec<Entry> {
    vec![]
}
