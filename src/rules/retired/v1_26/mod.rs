//! Kubernetes 1.26: `resource.k8s.io/v1alpha1`, the first design of dynamic resource allocation.

mod claim;
mod class;
mod pod_scheduling;

use crate::{
    field::ErrorType,
    model::core_v1::NodeSelector,
    rules::{core::node_selector::node_selector, meta::SelectorValues, prelude::*},
};

/// This API reports a list with too many items as TooLong.
fn short_list<T>(e: &mut Errors, at: Path, list: &[T], max: usize) {
    if list.len() > max {
        e.add(at, ErrorType::TooLong, None, &format_args!("has {} items; keep {max} or fewer", list.len()));
    }
}

fn nodes(e: &mut Errors, at: Path, selector: Option<&NodeSelector>) {
    if let Some(selector) = selector {
        node_selector(e, at, selector, SelectorValues::LabelValues);
    }
}
