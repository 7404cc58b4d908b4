//! Pods, and the kinds that make them.

use super::{Entry, namespaced};
use crate::model::core_v1;

pub fn kinds() -> Vec<Entry> {
    vec![namespaced::<core_v1::Pod>("v1", "Pod"), namespaced::<core_v1::PodTemplate>("v1", "PodTemplate")]
}
