//! DefaultTolerationSeconds: a Pod stays for five minutes on a node that fails, unless it says otherwise.

use super::{AdmissionRequest, Subject};
use crate::{
    field::Findings,
    model::core_v1::{Pod, Toleration},
    rules::core::pod::TAINTS_TOLERATED_BY_DEFAULT,
};

pub fn fill_in(_: &AdmissionRequest, subject: &mut dyn Subject, _: &mut Findings) {
    let Some((pod, _)) = subject.typed_mut::<Pod>() else { return };
    for &taint in TAINTS_TOLERATED_BY_DEFAULT {
        let covers = |it: &Toleration| ["", taint].contains(&&*it.key) && ["", "NoExecute"].contains(&&*it.effect);
        if !pod.spec.tolerations.iter().any(covers) {
            pod.spec.tolerations.push(Toleration {
                key: taint.into(),
                operator: "Exists".into(),
                effect: "NoExecute".into(),
                toleration_seconds: Some(300),
                ..Toleration::default()
            });
        }
    }
}
