//! Configuration, access, scheduling and the cluster's own records.

use super::{Entry, namespaced};
use crate::model::core_v1;

pub fn kinds() -> Vec<Entry> {
    vec![namespaced::<core_v1::ConfigMap>("v1", "ConfigMap")]
}
