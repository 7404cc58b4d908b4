//! TaintNodesByCondition: nothing is scheduled on a new Node until it reports that it is ready.

use super::{AdmissionRequest, Subject};
use crate::{
    field::Findings,
    model::core_v1::{Node, Taint},
    rules::core::pod::NOT_READY,
};

pub fn fill_in(_: &AdmissionRequest, subject: &mut dyn Subject, _: &mut Findings) {
    let Some((node, None)) = subject.typed_mut::<Node>() else { return };
    if !node.spec.taints.iter().any(|taint| taint.key == NOT_READY && taint.effect == "NoSchedule") {
        node.spec.taints.push(Taint { key: NOT_READY.into(), effect: "NoSchedule".into(), ..Taint::default() });
    }
}
